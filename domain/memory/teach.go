package memory

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/event"
	"sbox/domain/fact"
	"sbox/ports"
)

// Learned counts what teaching or verifying changed.
type Learned struct {
	// Lessons were new. Known had been taught before, and were not stored again.
	Lessons int `json:"lessons"`
	Known   int `json:"known"`
	// Facts were new. Verified were there already, and are now verified.
	Facts    int `json:"facts"`
	Verified int `json:"verified"`
	// Merged and Superseded count the facts, new or old, that became so.
	Merged     int `json:"merged"`
	Superseded int `json:"superseded"`
	// Conflicts are those that a date, a confidence or the order of teaching settled.
	// No lesson asked for them, so whoever teaches should see them.
	Conflicts []Conflict `json:"conflicts,omitempty"`
	// Gaps are for whoever teaches to fill in, from [View.Gaps].
	Gaps []curriculum.Gap `json:"missing_prerequisites,omitempty"`
}

// A Conflict is a fact that lost to another on its topic.
type Conflict struct {
	Fact   string      `json:"fact"`
	Lost   string      `json:"lost"`
	Won    string      `json:"won"`
	Reason fact.Reason `json:"reason"`
}

// Teach stores each lesson as an episode and as the facts that it states, and
// settles those against what is known. It teaches all of the lessons or none.
// A lesson that was taught before changes nothing, except that it may now be
// verified. A lesson that cannot be taught fails with [ports.ErrInvalid].
func (m *Memory) Teach(ctx context.Context, lessons []curriculum.Lesson, verified bool) (Learned, error) {
	lessons, err := curriculum.InTeachingOrder(lessons)
	if err != nil {
		return Learned{}, ports.Invalid(err)
	}
	return m.learn(ctx, len(lessons), func(l *learning, i int) error { return l.teach(lessons[i], verified, nil) })
}

// Gaps returns those of some lessons' prerequisites that name no lesson in the memory.
func (v View) Gaps(lessons []curriculum.Lesson) ([]curriculum.Gap, error) {
	gaps := curriculum.Gaps(lessons)
	if len(gaps) == 0 {
		return nil, nil
	}
	known, err := v.Lessons()
	open := map[curriculum.Gap]bool{}
	for _, gap := range curriculum.Gaps(known) {
		open[gap] = true
	}
	return slices.DeleteFunc(gaps, func(gap curriculum.Gap) bool { return !open[gap] }), err
}

// Verify marks the facts of lessons as verified, all of them or none. A lesson
// that was never taught fails with [ports.ErrInvalid].
func (m *Memory) Verify(ctx context.Context, lessons []string) (Learned, error) {
	return m.learn(ctx, len(lessons), func(l *learning, i int) error {
		t, err := get[taught](l.reader, lessonsTable, lessons[i])
		if errors.Is(err, ports.ErrNotFound) {
			return ports.Invalid(fmt.Errorf("lesson %q cannot be verified, because it was never taught", lessons[i]))
		} else if err != nil {
			return err
		}
		return l.verify(t.Facts)
	})
}

// A learning is a change that adds or verifies facts.
type learning struct {
	*Change
	// source is that of a correction which is not the operator's.
	source string
	Learned
	// unsettled has the topics whose facts have changed.
	unsettled []string
	// previous is the lesson that was added last.
	previous curriculum.Lesson
}

// mostProblems bounds how many bad lessons one error names.
const mostProblems = 20

func (m *Memory) learn(ctx context.Context, n int, each func(l *learning, i int) error) (Learned, error) {
	var l learning
	err := m.Update(ctx, func(c *Change) error {
		l.Change = c
		var problems []error
		for i := range n {
			switch err := errors.Join(ctx.Err(), each(&l, i)); {
			case errors.Is(err, ports.ErrInvalid):
				problems = append(problems, err)
			case err != nil:
				return err
			}
		}
		if more := len(problems) - mostProblems; more > 0 {
			problems = append(problems[:mostProblems], fmt.Errorf("and %d more", more))
		}
		if len(problems) > 0 {
			return errors.Join(problems...)
		}
		return l.settle()
	})
	if err != nil {
		return Learned{}, err
	}
	return l.Learned, nil
}

// teach teaches a lesson that corrects some facts, beside those of any lesson that
// it supersedes.
func (l *learning) teach(lesson curriculum.Lesson, verified bool, corrects []string) error {
	lesson.Tasks = nil // Some are an exam's.
	if err := lesson.Validate(); err != nil {
		return ports.Invalid(fmt.Errorf("lesson %q: %w", lesson.ID, err))
	}
	switch earlier, err := get[taught](l.reader, lessonsTable, lesson.ID); {
	case errors.Is(err, ports.ErrNotFound):
		return l.add(lesson, verified, corrects)
	case err != nil:
		return err
	case earlier.Shortened:
		return l.refill(earlier, lesson, verified)
	case !earlier.Lesson.SameAs(lesson):
		return ports.Invalid(fmt.Errorf(`lesson %q was already taught as %q; give this one a new id, with "supersedes": %q if it is a correction`,
			lesson.ID, earlier.Lesson.Text(), lesson.ID))
	case verified:
		l.Known++
		return l.verify(earlier.Facts)
	}
	l.Known++
	return nil
}

func (l *learning) add(lesson curriculum.Lesson, verified bool, corrects []string) error {
	if lesson.Supersedes != "" {
		old, err := get[taught](l.reader, lessonsTable, lesson.Supersedes)
		if errors.Is(err, ports.ErrNotFound) {
			return ports.Invalid(fmt.Errorf("lesson %q supersedes %q, which was never taught; teach that first", lesson.ID, lesson.Supersedes))
		} else if err != nil {
			return err
		}
		corrects = append(corrects, old.Facts...)
	}
	facts := lesson.Facts()
	record := taught{Lesson: lesson, Episode: episode.ID(l.head.Episodes + 1)}
	sentences := make([]string, len(facts))
	for i, f := range facts {
		l.head.Facts++
		sentences[i], f.Filed, f.Episode = f.Text, f.Topic(), record.Episode
		f.Order, f.LearnedAt, f.Verified, f.Corrects, f.Status = l.head.Facts, l.now, verified, corrects, fact.Active
		if err := errors.Join(l.putFact(f), l.file(f)); err != nil {
			return err
		}
		record.Facts = append(record.Facts, f.ID)
	}
	l.Lessons++
	l.Facts += len(facts)
	_, err := l.AddEpisode(episode.Episode{
		Seen: strings.Join(sentences, " "), Source: facts[0].Source, Facts: record.Facts,
		Chunks: episode.Cut(sentences), Continues: lesson.Continues(l.previous),
	})
	l.previous = lesson
	return errors.Join(err, put(l.writer, lessonsTable, lesson.ID, record),
		l.Journal(event.Taught, map[string]any{"lesson": lesson, "verified": verified}))
}

// file lists a new fact under its own topic and those of the facts it corrects.
func (l *learning) file(f fact.Fact) error {
	topics, err := l.topics(f)
	if err != nil {
		return err
	}
	for _, topic := range topics {
		ids, err := getOrZero[[]string](l.reader, topicsTable, topic)
		if err != nil {
			return err
		}
		if err := put(l.writer, topicsTable, topic, append(ids, f.ID)); err != nil {
			return err
		}
		// A fact that is alone on its topic is settled as it stands.
		if len(ids) > 0 {
			l.unsettled = append(l.unsettled, topic)
		}
	}
	return nil
}

func (l *learning) verify(ids []string) error {
	n, err := l.amend(ids, event.Verified, func(f *fact.Fact) {
		if !f.Verified {
			f.Verified, f.VerifiedAt = true, l.now
		}
	})
	l.Verified += n
	return err
}

// amend changes facts, journals an event for each that is then different, and
// returns how many were.
func (l *learning) amend(ids []string, kind event.Kind, change func(*fact.Fact)) (changed int, _ error) {
	for _, id := range ids {
		was, err := l.Fact(id)
		if err != nil {
			return 0, err
		}
		f := was
		if change(&f); reflect.DeepEqual(f, was) {
			continue
		}
		changed++
		l.unsettled = append(l.unsettled, f.Topic())
		if err := errors.Join(l.putFact(f), l.Journal(kind, map[string]string{"lesson": f.Source.Lesson})); err != nil {
			return 0, err
		}
	}
	return changed, nil
}

// settle works out the standing of every fact that the change can have touched,
// and journals each one that is new.
func (l *learning) settle() error {
	before, err := l.related(l.unsettled)
	if err != nil {
		return err
	}
	for _, f := range fact.Settle(slices.Collect(maps.Values(before))) {
		was := before[f.ID].Standing
		if reflect.DeepEqual(f.Standing, was) {
			continue
		}
		if f.Status != was.Status && f.Status == fact.Merged {
			l.Merged++
		} else if f.Status != was.Status && f.Status == fact.Superseded {
			if l.Superseded++; f.Reason != fact.Corrected && f.Reason != fact.Unverified {
				l.Conflicts = append(l.Conflicts, Conflict{Fact: f.ID, Lost: f.Text, Won: before[f.By].Text, Reason: f.Reason})
			}
		}
		if err := errors.Join(l.putFact(f), l.Journal(event.Settled, f.Standing)); err != nil {
			return err
		}
	}
	return nil
}
