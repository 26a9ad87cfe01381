package httpapi

import (
	"cmp"
	"path"

	"sbox/app"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/ports"
)

type (
	upload struct {
		Name    string `json:"name" jsonschema:"only tells the format, as in facts.csv; no file is opened"`
		Content string `json:"content"`
		Verify  bool   `json:"verify,omitempty"`
		Source  string `json:"source_url,omitempty" jsonschema:"for lessons that give none"`
		License string `json:"license,omitempty" jsonschema:"for lessons that give none"`
	}
	lessonQuery struct {
		search
		Linked bool `json:"linked,omitempty" jsonschema:"only those that have or are a prerequisite"`
	}
	examination struct {
		Name    string       `json:"name,omitempty"`
		Content string       `json:"content,omitempty" jsonschema:"an exam file"`
		Lessons []string     `json:"lessons,omitempty" jsonschema:"or the ids of lessons to ask about"`
		Mode    episode.Mode `json:"mode,omitempty" jsonschema:"safe (the default), hybrid or model"`
	}
)

func (s *Server) schoolRoutes() []route {
	return []route{
		on("POST /lessons", "Teach a curriculum, all of it or none", func(c *call, u upload) (app.Learned, error) {
			lessons, err := s.Material.Lessons(path.Base(u.Name), []byte(u.Content), ports.LessonOptions{SourceURL: u.Source, License: u.License})
			if err != nil {
				return app.Learned{}, ports.Invalid(err)
			}
			return s.Service.Teach(c, lessons, u.Verify)
		}).withFiles(),
		on("GET /lessons", "List lessons with their prerequisites and mastery, the latest first", func(c *call, q lessonQuery) (app.Page[app.LessonCard], error) {
			return s.Service.Lessons(c, q.Text, q.Linked, q.Window)
		}),
		on("POST /exams", "Examine the box, which teaches it nothing", func(c *call, e examination) (_ experiment.Sitting, err error) {
			var questions []curriculum.Question
			if e.Name = path.Base(cmp.Or(e.Name, "lessons")); e.Content != "" {
				if questions, err = s.Material.Questions(e.Name, []byte(e.Content)); err != nil {
					return experiment.Sitting{}, ports.Invalid(err)
				}
			}
			return s.Service.Examine(c, e.Name, questions, e.Lessons, e.Mode)
		}),
	}
}
