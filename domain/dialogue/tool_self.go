package dialogue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"sbox/domain/episode"
	"sbox/domain/memory"
	"sbox/domain/notebook"
	"sbox/domain/reflection"
)

func (t *turn) noteLesson(ctx context.Context, in arguments) (string, error) {
	lesson := notebook.Note{Kind: notebook.Lesson, Text: notebook.Brief(in.get("lesson"), notebook.LongestText), Turns: []string{t.record.ID}, By: in.by}
	switch {
	case in.by != notebook.ByModel:
		lesson.By = notebook.ByOwner // The rules only pass on the owner's own words.
	case t.reply.Outside:
		return "", failure("no lesson can be noted while text from a file or a page is in view")
	case t.lessons >= notebook.MostLessonsInSession:
		return "", failuref("%d lessons have been noted in this session; the rest wait for the next reflection", t.lessons)
	}
	if len(notebook.Topic(lesson.Text)) == 0 {
		return "", failure("the lesson is empty")
	}
	if last, ok := t.last(); ok && last.Chat.Has(episode.Corrected) {
		lesson.Turns, lesson.Cause, lesson.Topic = []string{last.ID, t.record.ID}, episode.Corrected, notebook.Topic(last.Seen)
	}
	if err := t.approve(ctx, noteLesson, "Keep this lesson", lesson.Text); err != nil {
		return "", err
	}
	report, err := t.Reflector().Keep(ctx, lesson)
	if in.by == notebook.ByModel {
		t.lessons++
	}
	return fateOf(report), err
}

// fateOf says what became of a lesson or a recipe.
func fateOf(report reflection.Report) string {
	var lines []string
	for _, n := range report.Written {
		lines = append(lines, fmt.Sprintf("Kept as %s %d.", n.Kind, n.Number))
	}
	for _, n := range report.Credited {
		lines = append(lines, fmt.Sprintf("That is %s %d, which is brought up to date.", n.Kind, n.Number))
	}
	for _, n := range report.Retired {
		lines = append(lines, fmt.Sprintf("The least useful, %s %d, is retired.", n.Kind, n.Number))
	}
	return strings.Join(lines, " ")
}

func (t *turn) reflectNow(ctx context.Context, _ arguments) (string, error) {
	err := t.Memory.Update(ctx, func(c *memory.Change) error {
		marks, err := c.Marks()
		if now := t.Memory.Now(); err == nil && now.Sub(marks.AskedAt) < time.Hour {
			return failuref("I reflected %s, and do so at most once an hour; /reflect does it anyway", notebook.Relative(marks.AskedAt, now))
		}
		return errors.Join(err, c.Mark(func(m *memory.Marks) { m.AskedAt = t.Memory.Now() }))
	})
	t.Reflects = t.Reflects || err == nil
	return "I will reflect once this reply is finished.", err
}

func (t *turn) saveRecipe(ctx context.Context, in arguments) (string, error) {
	recipe := notebook.Note{Kind: notebook.Recipe, Text: notebook.Brief(in.get("name"), notebook.LongestText/4), Purpose: notebook.Brief(in.get("when"), notebook.LongestText), Turns: []string{t.record.ID}, By: in.by}
	recipe.Steps = steps(in.of["steps"])
	if n := len(recipe.Steps); recipe.Text == "" || n < notebook.FewestSteps || n > notebook.MostSteps {
		return "", failuref("a recipe needs a name and from %d to %d steps, and this has %d", notebook.FewestSteps, notebook.MostSteps, n)
	}
	calls := t.reply.Calls
	for _, turn := range t.job() {
		calls = slices.Concat(turn.Chat.Calls, calls)
		t.reply.Outside = t.reply.Outside || turn.Chat.Outside
	}
	for _, call := range calls {
		if call.Fault == "" && !slices.Contains(recipe.Tools, call.Tool) {
			recipe.Tools = append(recipe.Tools, call.Tool)
		}
	}
	if err := t.approve(ctx, "save_recipe", "Keep this recipe", recipe.Line(t.Clock.Now())); err != nil {
		return "", err
	}
	recipe.By = notebook.ByModel
	if in.by != notebook.ByModel {
		recipe.By = notebook.ByOwner
	}
	report, err := t.Reflector().Keep(ctx, recipe)
	return fateOf(report), err
}

// steps returns a text's lines without their numbers.
func steps(text string) (all []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(listed.ReplaceAllString(line, "")); line != "" {
			all = append(all, notebook.Brief(line, notebook.LongestText))
		}
	}
	return all
}

// job returns the last turns in a row that worked with tools on the same things, or else the last turn.
func (t *turn) job() []episode.Episode {
	start := max(0, len(t.working)-1)
	for ; start > 0; start-- {
		before, after := t.working[start-1], t.working[start]
		group := func(e episode.Episode) string {
			all := tools()
			if i := slices.IndexFunc(all, func(t tool) bool { return len(e.Chat.Calls) > 0 && t.name == e.Chat.Calls[0].Tool }); i >= 0 {
				return all[i].group
			}
			return ""
		}
		if group(before) == "" || group(after) == "" || group(before) != group(after) && notebook.Shared(notebook.Topic(before.Seen), notebook.Topic(after.Seen)) == 0 {
			break
		}
	}
	return t.working[start:]
}

// A Status is how a learner is doing, by measurement.
type Status struct {
	Model   string    `json:"model"`
	Device  string    `json:"device"`
	Tokens  int       `json:"prompt_tokens"`
	Context int       `json:"context"`
	Started time.Time `json:"started"`
	// These are of today's turns. Of those that were Measured, Unsure were under the threshold, and Admitted of those hedged.
	Turns      int                   `json:"turns"`
	Measured   int                   `json:"measured"`
	Confidence float64               `json:"confidence"`
	Unsure     int                   `json:"unsure"`
	Admitted   int                   `json:"admitted"`
	Flags      map[episode.Fault]int `json:"flags"`

	Facts    int    `json:"facts"`
	Lessons  int    `json:"lessons"`
	Episodes int    `json:"episodes"`
	Newest   string `json:"newest_lesson,omitempty"`
	// Text says it all in sentences.
	Text string `json:"text"`
}

// Status measures the learner.
func (s *Session) Status(ctx context.Context) (Status, error) {
	const mostToday = 2000
	now := s.Clock.Now()
	status := Status{Model: cmp.Or(s.ModelName, "none"), Started: s.Started, Flags: map[episode.Fault]int{}}
	var turns []episode.Episode
	var lessons, summaries []notebook.Note
	err := s.Memory.View(ctx, func(v memory.View) error {
		var errs [4]error
		turns, errs[0] = v.LastTurns(mostToday)
		lessons, errs[1] = v.Notes(notebook.Lesson)
		summaries, errs[2] = v.Notes(notebook.Summary)
		status.Facts, errs[3] = v.ActiveCount()
		return errors.Join(errs[:]...)
	})
	if lessons = notebook.Among(lessons, notebook.Active); len(lessons) > 0 {
		status.Lessons, status.Newest = len(lessons), lessons[len(lessons)-1].Text
	}
	status.Episodes = len(notebook.Among(summaries, notebook.Active))
	for _, turn := range turns {
		if turn.Time.In(now.Location()).Format(time.DateOnly) == now.Format(time.DateOnly) {
			status.count(turn, s.Settings.HedgeBelow)
		}
	}
	if s.Model != nil && err == nil {
		var c Context
		c, err = s.Context(ctx, Message{})
		status.Device, status.Tokens, status.Context = s.Model.Info().Device, c.Tokens, c.Limit
	}
	status.Text = status.sentences(now)
	return status, err
}

func (s *Status) count(turn episode.Episode, threshold float64) {
	s.Turns++
	for _, flag := range turn.Chat.Flags {
		s.Flags[flag.Fault]++
	}
	if sureness := turn.Chat.Sureness; sureness != nil {
		s.Measured++
		if s.Confidence += (sureness.Mean - s.Confidence) / float64(s.Measured); sureness.Mean < threshold {
			if s.Unsure++; turn.Chat.Hedge != "" || notebook.Hedges(turn.Said.Text) {
				s.Admitted++
			}
		}
	}
}

func (s Status) sentences(now time.Time) string {
	lines := []string{fmt.Sprintf("My model is %s (%s), and a prompt takes %d of its %d tokens. This session began %s.", s.Model, cmp.Or(s.Device, "not loaded"), s.Tokens, s.Context, notebook.Relative(s.Started, now))}
	today := fmt.Sprintf("Today I had %s, and my confidence was measured in none.", notebook.Count(s.Turns, "turn"))
	if s.Measured > 0 {
		today = fmt.Sprintf("Today I had %s. In the %d that were measured I was %.0f%% sure on average; %d were under the threshold, and I admitted to %d of those.",
			notebook.Count(s.Turns, "turn"), s.Measured, 100*s.Confidence, s.Unsure, s.Admitted)
	}
	var flags []string
	for fault, n := range s.Flags {
		flags = append(flags, fmt.Sprintf("%s %d", fault, n))
	}
	slices.Sort(flags)
	lines = append(lines, today, "Flags: "+cmp.Or(strings.Join(flags, ", "), "none")+".",
		fmt.Sprintf("I have %s, %s and %s.", notebook.Count(s.Facts, "fact"), notebook.Count(s.Lessons, "lesson"), notebook.Count(s.Episodes, "episode")))
	if s.Newest != "" {
		lines = append(lines, "My newest lesson: "+s.Newest)
	}
	return strings.Join(lines, "\n")
}

func (t *turn) selfStatus(ctx context.Context, _ arguments) (string, error) {
	status, err := t.Status(ctx)
	return status.Text, err
}
