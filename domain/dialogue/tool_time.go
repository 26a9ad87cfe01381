package dialogue

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"sbox/domain/episode"
	"sbox/domain/internal/owner"
	"sbox/domain/memory"
	"sbox/domain/notebook"
)

func (t *turn) calculate(ctx context.Context, in arguments) (string, error) {
	learner := t.Learner
	learner.Tools, learner.Recall = true, false
	switch reply, err := learner.Ground(ctx, in.get("question"), nil); {
	case err != nil:
		return "", err
	case reply.Source == episode.Tool:
		return reply.Text, nil
	case reply.Working != nil && reply.Working.Refusal != nil:
		return "", failure(reply.Working.Refusal.Detail)
	}
	return "", failure("no procedure takes that; ask it as one plain question with its numbers")
}

func (t *turn) timeUntil(_ context.Context, in arguments) (string, error) {
	now, when := t.Clock.Now(), in.get("when")
	if when == "" || strings.EqualFold(when, "now") {
		return t.clockLine(), nil
	}
	at, _, ok := owner.When(when, now)
	if !ok {
		return "", failuref("%q is no date or time that I can read; write it like 2031-05-17 or tomorrow at 9am", when)
	}
	if owner.HasClock(when) {
		return fmt.Sprintf("%s is %s.", at.Format("Monday 2006-01-02 15:04"), notebook.Relative(at, now)), nil
	}
	date := func(t time.Time) time.Time { return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC) }
	days := int((date(at).Unix() - date(now).Unix()) / (24 * 60 * 60))
	off := map[int]string{-1: notebook.Count(-days, "day") + " ago", 0: "today", 1: "in " + notebook.Count(days, "day")}[cmp.Compare(days, 0)]
	return fmt.Sprintf("%s is a %s, %s.", at.Format(time.DateOnly), at.Weekday(), off), nil
}

func (t *turn) setReminder(ctx context.Context, in arguments) (string, error) {
	if err := t.guard(ctx, "set_reminder", in); err != nil {
		return "", err
	}
	n, err := t.remind(ctx, in.get("text"), in.get("when"), in.by)
	return fmt.Sprintf("Reminder %d is set: %s", n.Number, n.Line(t.Clock.Now())), err
}

func (s *Session) remind(ctx context.Context, text, when string, by notebook.Author) (notebook.Note, error) {
	now := s.Clock.Now()
	at, _, ok := owner.When(when, now)
	switch {
	case !ok:
		return notebook.Note{}, failure(`a reminder needs a time, such as "tomorrow at 9am" or "in 20 minutes"`)
	case !at.After(now):
		return notebook.Note{}, failuref("%s has passed", at.Format("2006-01-02 15:04"))
	case repeating.MatchString(text + " " + when):
		return notebook.Note{}, failure("a reminder rings once, and cannot repeat")
	case text == "":
		return notebook.Note{}, failure("a reminder needs a text")
	}
	return s.put(ctx, notebook.Note{Kind: notebook.Reminder, Status: notebook.Active, Text: notebook.Brief(text, notebook.LongestText), Due: at.UTC(), By: by})
}

var repeating = regexp.MustCompile(`(?i)\b(?:every|each) (?:\w*day|week|month|morning|evening|night|hour)\b|\b(?:daily|weekly|monthly|hourly)$`)

// cancel retires the reminder that has the most of some words, or the only one.
func (t *turn) cancel(ctx context.Context, what string) (bool, error) {
	waiting, err := t.reminders(ctx)
	shared := func(n notebook.Note) int { return notebook.Shared(notebook.Topic(what), notebook.Topic(n.Text)) }
	slices.SortStableFunc(waiting, func(a, b notebook.Note) int { return shared(b) - shared(a) })
	t.reply.Source, t.reply.Text = episode.Tool, "I cannot tell which reminder that is; /reminders lists them."
	if err != nil || len(waiting) == 0 || shared(waiting[0]) == 0 && (len(waiting) > 1 || len(notebook.Topic(what)) > 0) || len(waiting) > 1 && shared(waiting[0]) == shared(waiting[1]) {
		return true, err
	}
	_, err = t.Move(ctx, waiting[0], notebook.Retired)
	t.reply.Text = "Cancelled: " + t.lines(waiting[:1])
	return true, err
}

func (t *turn) listReminders(ctx context.Context, _ arguments) (string, error) {
	waiting, err := t.reminders(ctx)
	return cmp.Or(t.lines(waiting), "There are no reminders."), err
}

func (t *turn) lines(notes []notebook.Note) string {
	var lines []string
	for _, n := range notes {
		lines, t.reply.Cited = append(lines, n.Line(t.Clock.Now())), append(t.reply.Cited, n.ID())
	}
	return strings.Join(lines, "\n")
}

// reminders returns those that wait, the soonest first.
func (s *Session) reminders(ctx context.Context) ([]notebook.Note, error) {
	all, err := s.Notes(ctx, notebook.Reminder)
	return slices.SortedStableFunc(slices.Values(notebook.Among(all, notebook.Active)), func(a, b notebook.Note) int { return a.Due.Compare(b.Due) }), err
}

// Ring gives each reminder whose time has come to show, and then marks it as done.
func (s *Session) Ring(ctx context.Context, show func(notebook.Note)) error {
	waiting, err := s.reminders(ctx)
	for _, n := range waiting {
		if n.Status = notebook.Done; err == nil && s.Settings.ToolsReminders && !n.Due.After(s.Clock.Now()) {
			show(n)
			err = s.Memory.Update(context.WithoutCancel(ctx), func(c *memory.Change) error {
				_, err := c.PutNote(n)
				return err
			})
		}
	}
	return err
}
