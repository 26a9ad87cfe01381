package dialogue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sbox/domain/episode"
	"sbox/domain/fact"
	"sbox/domain/internal/owner"
	"sbox/domain/memory"
	"sbox/domain/notebook"
	"sbox/domain/recall"
	"sbox/ports"
)

// The usual budgets of a prompt, without its tools: a model in this process reads each turn anew, and so gets less.
const localBudget, serverBudget = 640, 3072

// mostHistory bounds the turns that are considered for a prompt, and nearHistory of them go before its other parts.
const mostHistory, nearHistory = 64, 2

func (s *Session) clockLine() string {
	return "It is " + s.Clock.Now().Format("Monday 2006-01-02, 15:04 MST") + "."
}

// draft gathers all that the model could be shown. A public turn gets the persona and the clock, and the model without its adapter.
func (t *turn) draft(ctx context.Context, grounded *episode.Answer) (*draft, error) {
	s, info := t.Settings, t.Model.Info()
	d := &draft{model: t.Model, converses: t.Converses, persona: strings.TrimSpace(s.Persona + t.System + "\n" + t.clockLine()), message: t.Text, inText: info.Device != ports.OnServer}
	d.prompt = ports.Prompt{MaxTokens: min(s.MaxTokens, max(1, info.Context/3)), Temperature: s.Temperature, Seed: episode.Number(t.record.ID), Spell: s.Calibration}
	if !t.Converses || grounded != nil {
		d.prompt.MaxTokens = min(d.prompt.MaxTokens, shortReply)
	}
	d.limit, d.budget = info.Context-d.prompt.MaxTokens, cmp.Or(s.Budget, localBudget)
	if !d.inText {
		// A server's tokens are only estimated.
		d.limit, d.budget = d.limit*9/10, cmp.Or(s.Budget, serverBudget)
	}
	if t.Public {
		d.model, d.items = t.Base, t.brought()
		return d, nil
	}
	if grounded == nil && t.Converses && !t.toolless && (s.ModelCalls == "always" || s.ModelCalls == "auto" && !d.inText) {
		d.tools = t.described()
	}
	facts, factsErr := t.facts(ctx, grounded)
	history, historyErr := t.history(ctx)
	notes, notesErr := t.notes(ctx, d)
	situation, situationErr := t.Situation(ctx)
	views, viewsErr := t.self(ctx, d)
	if err := errors.Join(factsErr, historyErr, notesErr, situationErr, viewsErr); err != nil {
		return nil, err
	}
	if older := notes[episodesPart]; grounded == nil {
		if err := errors.Join(t.rerank(ctx, facts), t.rerank(ctx, older[min(1, len(older)):])); err != nil {
			return nil, err
		}
	}
	var around []item
	for _, line := range situation {
		around = append(around, item{part: situationPart, text: line})
	}
	latest, near := min(1, len(notes[episodesPart])), min(nearHistory, len(history))
	d.items = slices.Concat(facts[:min(1, len(facts))], views, notes[episodesPart][:latest], notes[lessonsPart], history[:near], facts[min(1, len(facts)):], t.sureness(),
		notes[projectsPart], notes[recipesPart], around, notes[episodesPart][latest:])
	return d, t.remember(ctx, d, history, near)
}

// remember adds the rest of the history. What does not fit is summed up at once, and written up after the turn.
func (t *turn) remember(ctx context.Context, d *draft, history []item, near int) error {
	others := d.items
	d.items = slices.Concat(others, history[near:])
	d.fit()
	fitted := len(d.of(historyPart))
	if fitted == len(history) || !t.Settings.Episodes || t.History != nil {
		return nil
	}
	// The summary takes the room of a turn or two, so it covers those as well.
	t.Outgrown, fitted = max(1, fitted/2), max(min(near, fitted), fitted-2)
	var turns []episode.Episode
	err := t.Memory.View(ctx, func(v memory.View) error {
		for _, it := range slices.Backward(history[fitted:]) {
			turn, err := v.Episode(it.ids[0])
			if turns = append(turns, turn); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	summary, err := t.Reflector().Sum(ctx, turns)
	if summary.Text != "" {
		d.items = slices.Concat(others, []item{{part: episodesPart, text: "(earlier in this conversation) " + summary.Text, order: 1, ids: summary.Turns}}, history[near:max(near, fitted)])
	}
	return err
}

// history returns the turns that have not been written up, the latest first.
func (t *turn) history(ctx context.Context) (items []item, _ error) {
	if t.History != nil {
		return t.brought(), nil
	}
	err := t.Memory.View(ctx, func(v memory.View) error {
		marks, marksErr := v.Marks()
		n, countErr := v.TurnCount()
		turns, err := v.Turns(max(marks.Written, n-mostHistory), n)
		for i, turn := range slices.Backward(turns) {
			if turn.ID == t.record.ID || turn.Chat.Undone {
				continue
			}
			it := item{part: historyPart, text: turn.Seen, reply: cmp.Or(turn.Said.Text, "…"), order: i, ids: []string{turn.ID}, outside: turn.Chat.Outside}
			if turn.Said.Source == episode.Memory || turn.Said.Source == episode.Tool {
				it.evidence = &episode.Evidence{}
			}
			items = append(items, it)
		}
		return errors.Join(marksErr, countErr, err)
	})
	return items, err
}

// brought returns the history that a client has sent, the latest first. Its replies may have anything in them.
func (t *turn) brought() (items []item) {
	for i := len(t.History) - 1; i >= max(0, len(t.History)-mostHistory); i-- {
		items = append(items, item{part: historyPart, text: t.History[i][0], reply: cmp.Or(t.History[i][1], "…"), order: i, outside: true})
	}
	return items
}

// facts returns those that answer the message, or else those that bear on it.
func (t *turn) facts(ctx context.Context, grounded *episode.Answer) (items []item, _ error) {
	const related = 0.4
	add := func(evidence episode.Evidence, verified bool) {
		it := item{part: factsPart, text: evidence.Text, evidence: &evidence, ids: []string{evidence.Fact}, outside: !verified && !strings.HasPrefix(evidence.SourceURL, memory.TurnURL)}
		if !verified {
			it.text = "(unverified) " + it.text
		}
		items = append(items, it)
	}
	if grounded != nil {
		for _, evidence := range grounded.Evidence {
			add(evidence, true)
		}
	}
	if grounded != nil || !t.Recall {
		return items, nil
	}
	near, err := t.Recaller().Near(ctx, owner.Keywords(t.Text), t.Text, max(nearDepth, t.Settings.FactsInPrompt))
	near = slices.DeleteFunc(near, func(f fact.Fact) bool { return slices.Contains(t.reply.Stored, f.ID) })
	near = near[:min(len(near), t.Settings.FactsInPrompt)]
	topic := notebook.Topic(t.Text)
	likeness, failed := t.Recaller().Likeness(ctx, texts(near)...)
	for _, f := range near {
		shared := notebook.Shared(topic, notebook.Topic(f.Statement()+" "+strings.Join(f.Tags, " ")))
		if shared >= 2 || shared == 1 && (likeness == nil || owner.Tells(f)) || likeness != nil && likeness(t.Text, f.Text) >= related {
			add(episode.Cite(f), f.Verified)
		}
	}
	return items, errors.Join(err, failed())
}

// notes returns the items of each part that comes from the notebook. The first episode is the latest.
func (t *turn) notes(ctx context.Context, d *draft) (map[string][]item, error) {
	s, items := t.Settings, map[string][]item{}
	add := func(part string, notes ...notebook.Note) {
		for _, n := range notes {
			items[part] = append(items[part], item{part: part, text: n.Line(t.Clock.Now()), note: n.ID(), order: n.Number - 1<<30})
		}
	}
	var lessons, projects []notebook.Note
	var latest notebook.Note
	err := t.Memory.View(ctx, func(v memory.View) error {
		var errs [3]error
		lessons, errs[0] = v.Notes(notebook.Lesson)
		projects, errs[1] = v.Notes(notebook.Project)
		latest, errs[2] = v.LatestNote(notebook.Summary, func(notebook.Note) bool { return true })
		return errors.Join(errs[:]...)
	})
	bearing := func(kind notebook.Kind, most int) (notes []notebook.Note) {
		hits, searchErr := t.Recaller().Notes(ctx, kind, t.Text, most+2)
		for _, hit := range slices.DeleteFunc(hits, func(hit recall.NoteHit) bool { return hit.ID() == latest.ID() }) {
			if len(notes) < most && (kind == notebook.Lesson || hit.Bears(t.Text, hit.Cosine)) {
				notes = append(notes, hit.Note)
			}
		}
		err = errors.Join(err, searchErr)
		return notes
	}
	// All are shown while there are few, and otherwise those that bear on the message, and then the ones last touched.
	choose := func(kind notebook.Kind, active []notebook.Note, most int) []notebook.Note {
		if len(active) <= most {
			return active
		}
		chosen := bearing(kind, most)
		slices.SortStableFunc(active, func(a, b notebook.Note) int { return cmp.Or(b.Touched.Compare(a.Touched), b.Number-a.Number) })
		others := slices.DeleteFunc(active, func(n notebook.Note) bool {
			return slices.ContainsFunc(chosen, func(c notebook.Note) bool { return c.Number == n.Number })
		})
		return append(chosen, others...)[:most]
	}
	if s.Lessons {
		d.lessons = choose(notebook.Lesson, notebook.Among(lessons, notebook.Active), s.LessonsInPrompt)
		add(lessonsPart, d.lessons...)
	}
	if s.Episodes && latest.Number > 0 {
		add(episodesPart, append([]notebook.Note{latest}, bearing(notebook.Summary, s.EpisodesInPrompt)...)...)
	}
	if s.Recipes {
		add(recipesPart, bearing(notebook.Recipe, s.RecipesInPrompt)...)
	}
	if s.Projects {
		for _, n := range choose(notebook.Project, notebook.Among(projects, notebook.Active), s.ProjectsInPrompt) {
			n.Text = fmt.Sprintf("#%d %s", n.Number, n.Text)
			add(projectsPart, n)
		}
		for _, n := range notebook.Among(projects, notebook.Paused) {
			items[projectsPart] = append(items[projectsPart], item{part: projectsPart, text: fmt.Sprintf("#%d %s (paused)", n.Number, n.Text), ids: []string{n.ID()}})
		}
	}
	return items, err
}

// sureness tells the model how sure its last reply was, if that was a guess.
func (t *turn) sureness() []item {
	last, ok := t.last()
	if !ok || !t.Settings.Calibration || !last.Chat.Has(episode.LowConfidence) || last.Chat.Sureness == nil {
		return nil
	}
	return []item{{part: surenessPart, text: fmt.Sprintf("You were only %.0f%% sure of your last reply.", 100*last.Chat.Sureness.Mean)}}
}

// Situation returns the lines that tell the model what is around it. What cannot be read is left out.
func (s *Session) Situation(ctx context.Context) (lines []string, err error) {
	const longest = 120
	add := func(on bool, label string, read func(context.Context) string) {
		if !on || !s.Settings.Situation {
			return
		}
		if text := read(ctx); text != "" {
			lines = append(lines, label+": "+notebook.Brief(text, longest))
		}
	}
	if s.Senses != nil {
		add(s.Settings.SituationWindow, "Focused window", s.Senses.Window)
		add(s.Settings.SituationMusic, "Playing", s.Senses.Music)
		add(s.Settings.SituationMachine, "Machine", s.Senses.Machine)
	}
	add(s.Settings.SituationTools, "Tools", func(context.Context) string { return strings.Join(s.groups(), ", ") })
	add(s.Settings.SituationReminders, "Next reminder", func(ctx context.Context) string {
		var waiting []notebook.Note
		if waiting, err = s.reminders(ctx); len(waiting) == 0 {
			return ""
		} else if len(waiting) > 1 {
			return fmt.Sprintf("%s, and %d more", waiting[0].Line(s.Clock.Now()), len(waiting)-1)
		}
		return waiting[0].Line(s.Clock.Now())
	})
	return lines, err
}

// A Context is what a prompt takes.
type Context struct {
	Parts []Part `json:"parts"`
	// Tokens is their sum, Reply what is kept free, and Limit the model's context.
	Tokens int `json:"tokens"`
	Reply  int `json:"reply"`
	Limit  int `json:"limit"`
	// Prompt is all of it, as the journal would keep it.
	Prompt string `json:"prompt"`
}

// A Part is one of a prompt's.
type Part struct {
	Name   string `json:"part"`
	Tokens int    `json:"tokens"`
}

// Context returns the prompt that a message would get now, and leaves no trace. It needs a model.
func (s *Session) Context(ctx context.Context, message Message) (Context, error) {
	outgrown := s.Outgrown
	defer func() { s.Outgrown = outgrown }()
	d, err := (&turn{Session: s, Message: message}).draft(ctx, nil)
	if err != nil {
		return Context{}, err
	}
	c := Context{Prompt: transcript(d.render()), Reply: d.prompt.MaxTokens, Limit: s.Model.Info().Context}
	for _, name := range []string{personaPart, selfPart, featuresPart, lessonsPart, episodesPart, projectsPart, recipesPart, situationPart, surenessPart, beliefsPart, factsPart, toolsPart, historyPart, messagePart} {
		c.Parts, c.Tokens = append(c.Parts, Part{name, d.sizes[name]}), c.Tokens+d.sizes[name]
	}
	return c, nil
}
