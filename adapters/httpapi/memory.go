package httpapi

import (
	"fmt"
	"slices"
	"strconv"

	"sbox/app"
	"sbox/domain/fact"
	"sbox/domain/notebook"
	"sbox/ports"
)

type (
	search struct {
		Text string `json:"q,omitempty"`
		app.Window
	}
	recallQuery struct {
		Text  string `json:"q"`
		Limit int    `json:"limit,omitempty"`
	}
	correction struct {
		Text     string `json:"text,omitempty" jsonschema:"the whole new sentence"`
		Value    string `json:"value,omitempty" jsonschema:"or only the new value"`
		Source   string `json:"source_url,omitempty"`
		Proposed bool   `json:"proposed,omitempty" jsonschema:"leave it unverified, so that it waits for the owner"`
	}
	conceptQuery struct {
		Name string `json:"name"`
	}
	noteChange struct {
		Text   string          `json:"text,omitempty"`
		Status notebook.Status `json:"status,omitempty" jsonschema:"active or retired or, for a project, paused or done"`
	}
	timelineQuery struct {
		Kind string `json:"kind,omitempty" jsonschema:"stage, lesson, exam, correction, sleep, study or belief"`
		app.Window
	}
)

func (s *Server) memoryRoutes() []route {
	amend := func(verb, summary string) route {
		return on("POST /facts/{id}/"+verb, summary, func(c *call, _ none) (list[fact.Fact], error) {
			return listOf(s.Service.Amend(c, c.request.PathValue("id"), verb))
		})
	}
	return []route{
		on("GET /facts", "List facts, the latest first", func(c *call, q app.FactQuery) (app.Page[fact.Fact], error) { return s.Service.Facts(c, q) }),
		on("POST /facts", "Remember a statement", func(c *call, statement app.Statement) (list[fact.Fact], error) {
			return listOf(s.Service.Remember(c, statement))
		}),
		on("GET /facts/{id}", "Show a fact with its history and sources", func(c *call, _ none) (app.Dossier, error) { return s.Service.Dossier(c, c.request.PathValue("id")) }),
		amend("verify", "Verify a fact, or a lesson's"), amend("retire", "Take a fact out of use"), amend("restore", "Put a fact back in use"),
		on("POST /facts/{id}/correct", "Supersede a fact", func(c *call, in correction) (list[fact.Fact], error) {
			return listOf(s.Service.Correct(c, app.Correction{ID: c.request.PathValue("id"), Text: in.Text, Value: in.Value, Source: in.Source, Proposed: in.Proposed}))
		}),
		on("GET /recall", "Search by words and meaning", func(c *call, q recallQuery) (list[app.Hit], error) {
			return listOf(s.Service.Recall(c, q.Text, q.Limit))
		}),
		on("GET /concepts", "List the subjects of facts, the best known first", func(c *call, q search) (app.Page[app.Subject], error) { return s.Service.Subjects(c, q.Text, q.Window) }),
		on("GET /concept", "Show a concept with its neighbors", func(c *call, q conceptQuery) (fact.Concept, error) { return s.Service.Concept(c, q.Name) }),
		on("GET /beliefs", "List beliefs with their evidence and course", func(c *call, w app.Window) (app.Page[app.Conviction], error) { return s.Service.Beliefs(c, w) }),
		on("GET /notes/{kind}", "List the notes of a kind: lesson, episode, recipe, project or reminder", func(c *call, w app.Window) (page app.Page[notebook.Note], _ error) {
			kind, err := kindOf(c)
			if err != nil {
				return page, err
			}
			return s.Service.Notes(c, kind, w)
		}),
		on("POST /notes/{kind}", "Add a note", func(c *call, m message) (notebook.Note, error) { return s.note(c, 0, noteChange{Text: m.Text}) }),
		on("POST /notes/{kind}/{number}", "Change a note's text or status", func(c *call, change noteChange) (notebook.Note, error) {
			number, _ := strconv.Atoi(c.request.PathValue("number"))
			if number < 1 {
				return notebook.Note{}, fmt.Errorf("the note: %w", ports.ErrNotFound)
			}
			return s.note(c, number, change)
		}),
		on("GET /timeline", "List the life's stages, lessons, exams, corrections and sleeps, the latest first", func(c *call, q timelineQuery) (app.Page[app.Entry], error) {
			return s.Service.Timeline(c, q.Kind, q.Window)
		}),
	}
}

func kindOf(c *call) (notebook.Kind, error) {
	kinds := []notebook.Kind{notebook.Lesson, notebook.Summary, notebook.Recipe, notebook.Project, notebook.Reminder}
	if at := slices.IndexFunc(kinds, func(k notebook.Kind) bool { return k.Name() == c.request.PathValue("kind") }); at >= 0 {
		return kinds[at], nil
	}
	return "", fmt.Errorf("the kind of note: %w; give lesson, episode, recipe, project or reminder", ports.ErrNotFound)
}

func (s *Server) note(c *call, number int, change noteChange) (notebook.Note, error) {
	kind, err := kindOf(c)
	if err != nil {
		return notebook.Note{}, err
	}
	return s.Service.Note(c, kind, number, change.Text, change.Status)
}
