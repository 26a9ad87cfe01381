package dialogue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"sbox/domain/internal/owner"
	"sbox/domain/memory"
	"sbox/domain/notebook"
	"sbox/ports"
)

// Notes returns those of a kind, oldest first.
func (s *Session) Notes(ctx context.Context, kind notebook.Kind) (notes []notebook.Note, _ error) {
	err := s.Memory.View(ctx, func(v memory.View) (err error) {
		notes, err = v.Notes(kind)
		return err
	})
	return notes, err
}

func (s *Session) put(ctx context.Context, n notebook.Note) (notebook.Note, error) {
	err := s.Memory.Update(ctx, func(c *memory.Change) (err error) {
		n, err = c.PutNote(n)
		return err
	})
	return n, err
}

// The owner's edits need no approval, and fail with [ports.ErrInvalid] for a mistake.

func invalid(err error) error {
	if _, failed := errors.AsType[failure](err); failed {
		return ports.Invalid(err)
	}
	return err
}

// Note returns one by its number.
func (s *Session) Note(ctx context.Context, kind notebook.Kind, number int) (n notebook.Note, _ error) {
	err := s.Memory.View(ctx, func(v memory.View) (err error) {
		n, err = v.Note(notebook.Note{Kind: kind, Number: number}.ID())
		return err
	})
	if errors.Is(err, ports.ErrNotFound) {
		err = ports.Invalid(fmt.Errorf("there is no %s %d", kind.Name(), number))
	}
	return n, err
}

// written fills a note from what the owner has typed: a text, and after "|" a purpose and then a recipe's steps or a project's next step.
func written(n notebook.Note, text string) (notebook.Note, error) {
	parts := []string{text}
	if n.Kind == notebook.Recipe || n.Kind == notebook.Project || n.Kind == notebook.Summary {
		parts = strings.Split(text, "|")
	}
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	n.Text, n.By = notebook.Brief(parts[0], 2*notebook.LongestText), notebook.ByOwner
	switch rest := parts[1:]; {
	case n.Text == "":
		return n, failuref("a %s needs a text", n.Kind.Name())
	case n.Kind == notebook.Summary:
		n.Next = strings.Join(rest, " ")
	case len(rest) > 1 && n.Kind == notebook.Recipe:
		n.Purpose, n.Steps = rest[0], steps(strings.Join(rest[1:], "\n"))
	case len(rest) > 1:
		n.Purpose, n.Next = rest[0], strings.Join(rest[1:], " ")
	case len(rest) > 0:
		n.Purpose = rest[0]
	}
	if n.Kind == notebook.Recipe && (len(n.Steps) < notebook.FewestSteps || len(n.Steps) > notebook.MostSteps) {
		return n, failuref("a recipe is written NAME | WHEN | STEP | STEP, with from %d to %d steps", notebook.FewestSteps, notebook.MostSteps)
	}
	return n, nil
}

// Add stores a note that the owner has typed.
func (s *Session) Add(ctx context.Context, kind notebook.Kind, text string) (notebook.Note, error) {
	n, err := written(notebook.Note{Kind: kind, Status: notebook.Active}, text)
	switch {
	case err != nil:
	case kind == notebook.Reminder:
		_, rest, _ := owner.When(text, s.Clock.Now())
		n, err = s.remind(ctx, errand(rest), text, notebook.ByOwner)
	case kind == notebook.Project:
		n, err = s.start(ctx, n)
	case kind == notebook.Summary:
		n, err = s.put(ctx, n)
	default:
		report, err := s.Reflector().Keep(ctx, n)
		return append(append(report.Written, report.Credited...), n)[0], err
	}
	return n, invalid(err)
}

// Edit gives a note a new text, and a reminder any time that the text names.
func (s *Session) Edit(ctx context.Context, n notebook.Note, text string) (notebook.Note, error) {
	if at, rest, ok := owner.When(text, s.Clock.Now()); ok && n.Kind == notebook.Reminder {
		n.Due, n.Status, text = at.UTC(), notebook.Active, cmp.Or(errand(rest), n.Text)
	}
	n, err := written(n, text)
	if err != nil {
		return n, invalid(err)
	}
	return s.put(ctx, n)
}

// Move gives a note a status. To put a lesson or a recipe back in use may not exceed their limit.
func (s *Session) Move(ctx context.Context, n notebook.Note, status notebook.Status) (notebook.Note, error) {
	if n.Kind == notebook.Project {
		n, err := s.move(ctx, n, status)
		return n, invalid(err)
	}
	all, err := s.Notes(ctx, n.Kind)
	most, limited := map[notebook.Kind]int{notebook.Lesson: s.Settings.MaxLessons, notebook.Recipe: s.Settings.MaxRecipes}[n.Kind]
	if err == nil && limited && status == notebook.Active && n.Status != status && len(notebook.Among(all, notebook.Active)) >= most {
		err = ports.Invalid(fmt.Errorf("%s are in use already; forget one first, or raise max_%ss", notebook.Count(most, string(n.Kind)), n.Kind))
	}
	if n.Status = status; err != nil {
		return n, err
	}
	return s.put(ctx, n)
}
