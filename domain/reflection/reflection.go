// Package reflection is what a learner does with its conversations between turns: it writes them up, draws
// lessons from those that went wrong, and tidies its facts. Each piece of work is kept together with the mark
// of how far it got, so it can be cut short at any time.
package reflection

import (
	"context"
	"errors"
	"slices"
	"time"

	"sbox/domain/event"
	"sbox/domain/memory"
	"sbox/domain/notebook"
	"sbox/domain/recall"
)

// A Reflector works by rules, and with a helper if it has one.
type Reflector struct {
	recall.Recaller
	Settings notebook.Settings
	// Helper may be nil.
	Helper *Helper
}

// progress is how far the turns and the work on them have got.
type progress struct {
	memory.Marks
	turns int
	// last is when the last turn was.
	last time.Time
}

func (r Reflector) progress(ctx context.Context) (p progress, _ error) {
	err := r.Memory.View(ctx, func(v memory.View) error {
		last, err := v.LastTurns(1)
		if len(last) > 0 {
			p.last = last[0].Time
		}
		var marksErr, countErr error
		p.Marks, marksErr = v.Marks()
		p.turns, countErr = v.TurnCount()
		return errors.Join(err, marksErr, countErr)
	})
	return p, err
}

// Due reports whether the conversation has ended, and whether it is time for an idle reflection.
func (r Reflector) Due(ctx context.Context) (ended, reflect bool, _ error) {
	p, err := r.progress(ctx)
	now, s := r.Memory.Now(), r.Settings
	quiet := now.Sub(p.last)
	return p.turns > p.Written && quiet >= s.Break(),
		(s.Lessons || s.TidyFacts) && p.turns > p.Reflected && quiet.Minutes() >= s.ReflectIdle && now.Sub(p.ReflectedAt).Hours() >= s.ReflectEveryHours, err
}

// A Report is what a reflection did.
type Report struct {
	// Written are the new notes, Credited the lessons that were written again, and Retired those that made room.
	Written  []notebook.Note `json:"written"`
	Credited []notebook.Note `json:"credited"`
	Retired  []notebook.Note `json:"retired"`
	// Tidied are the facts that were retired.
	Tidied []Tidied `json:"tidied"`
}

// Reflect draws lessons from the turns since the last time, and tidies the facts, as far as those are switched on.
func (r Reflector) Reflect(ctx context.Context) (report Report, _ error) {
	p, err := r.progress(ctx)
	var lessons []notebook.Note
	if err == nil && r.Settings.TidyFacts {
		report.Tidied, err = r.tidy(ctx, p.Tidied)
	}
	if err == nil && r.Settings.Lessons {
		lessons, err = r.draw(ctx, p)
	}
	twins := make([]string, len(lessons))
	for i := 0; i < len(lessons) && err == nil; i++ {
		twins[i], err = r.twin(ctx, lessons[i])
	}
	if err != nil {
		return report, err
	}
	err = r.Memory.Update(ctx, func(c *memory.Change) error {
		for i, lesson := range lessons {
			if len(report.Written) == notebook.MostLessonsInReflection {
				break
			}
			if lesson.Status = notebook.Active; r.Settings.ReviewLessons {
				lesson.Status = notebook.Proposed
			}
			if err := r.keep(c, lesson, twins[i], &report); err != nil {
				return err
			}
		}
		counts := map[string]int{"turns": p.turns - p.Reflected, "written": len(report.Written), "credited": len(report.Credited), "tidied": len(report.Tidied)}
		return errors.Join(c.Mark(func(m *memory.Marks) { m.Reflected, m.ReflectedAt = p.turns, r.Memory.Now() }), c.Journal(event.Reflected, counts))
	})
	if err != nil {
		return Report{Tidied: report.Tidied}, err
	}
	return report, nil
}

// Keep stores a lesson or a recipe. One that repeats an older one credits that, and a recipe's steps replace that one's.
func (r Reflector) Keep(ctx context.Context, n notebook.Note) (report Report, _ error) {
	twin, err := r.twin(ctx, n)
	if n.Status = notebook.Active; err == nil {
		err = r.Memory.Update(ctx, func(c *memory.Change) error { return r.keep(c, n, twin, &report) })
	}
	return report, err
}

// twin returns the id of a note that means what a new one does, if any. The rules' own are alike in all but their topics.
func (r Reflector) twin(ctx context.Context, n notebook.Note) (string, error) {
	const same = 0.88
	hits, err := r.Notes(ctx, n.Kind, n.Text+" "+n.Purpose, 1)
	if len(hits) > 0 && hits[0].Cosine >= same && (n.By != notebook.ByRules || hits[0].By != notebook.ByRules) && !n.Opposes(hits[0].Note) {
		return hits[0].ID(), err
	}
	return "", err
}

func (r Reflector) keep(c *memory.Change, n notebook.Note, twin string, report *Report) error {
	notes, err := c.Notes(n.Kind)
	if err != nil {
		return err
	}
	// A lesson that the owner has hidden stays so, unless they ask for it again.
	if i := slices.IndexFunc(notes, func(old notebook.Note) bool { return old.ID() == twin || n.Repeats(old) }); i >= 0 {
		old := notes[i]
		old.Credit, old.Turns = old.Credit+1, slices.Compact(slices.Sorted(slices.Values(slices.Concat(old.Turns, n.Turns))))
		if n.By == notebook.ByOwner || n.By == notebook.ByModel {
			old.Status = notebook.Active
		}
		if n.Kind == notebook.Recipe {
			old.Purpose, old.Steps, old.Tools = n.Purpose, n.Steps, n.Tools
		}
		old, err = c.PutNote(old)
		report.Credited = append(report.Credited, old)
		return err
	}
	n, err = c.PutNote(n)
	report.Written = append(report.Written, n)
	for _, spare := range notebook.Surplus(append(notes, n), map[notebook.Kind]int{notebook.Lesson: r.Settings.MaxLessons, notebook.Recipe: r.Settings.MaxRecipes}[n.Kind]) {
		if spare.Status = notebook.Retired; err == nil {
			spare, err = c.PutNote(spare)
			report.Retired = append(report.Retired, spare)
		}
	}
	return err
}
