package memory

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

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
	return m.learn(ctx, len(lessons), func(l *learning, i int) error { return l.teach(lessons[i], verified) })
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
		return l.verify(t)
	})
}

// A learning is a change that adds or verifies facts.
type learning struct {
	*Change
	Learned
	// unsettled has the topics whose facts have changed.
	unsettled []string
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

func (l *learning) teach(lesson curriculum.Lesson, verified bool) error {
	if err := lesson.Validate(); err != nil {
		return ports.Invalid(fmt.Errorf("lesson %q: %w", lesson.ID, err))
	}
	switch earlier, err := get[taught](l.reader, lessonsTable, lesson.ID); {
	case errors.Is(err, ports.ErrNotFound):
		return l.add(lesson, verified)
	case err != nil:
		return err
	case !earlier.Lesson.SameAs(lesson):
		return ports.Invalid(fmt.Errorf(`lesson %q was already taught as %q; give this one a new id, with "supersedes": %q if it is a correction`,
			lesson.ID, earlier.Lesson.Text(), lesson.ID))
	case verified:
		l.Known++
		return l.verify(earlier)
	}
	l.Known++
	return nil
}

func (l *learning) add(lesson curriculum.Lesson, verified bool) error {
	var corrects taught
	if lesson.Supersedes != "" {
		var err error
		if corrects, err = get[taught](l.reader, lessonsTable, lesson.Supersedes); errors.Is(err, ports.ErrNotFound) {
			return ports.Invalid(fmt.Errorf("lesson %q supersedes %q, which was never taught; teach that first", lesson.ID, lesson.Supersedes))
		} else if err != nil {
			return err
		}
	}
	facts := lesson.Facts()
	record := taught{Lesson: lesson}
	for _, f := range facts {
		l.head.Facts++
		f.Order, f.LearnedAt, f.Verified, f.Corrects, f.Status = l.head.Facts, l.now, verified, corrects.Facts, fact.Active
		if err := errors.Join(l.PutFact(f), l.file(f)); err != nil {
			return err
		}
		record.Facts = append(record.Facts, f.ID)
	}
	l.Lessons++
	l.Facts += len(facts)
	_, err := l.AddEpisode(episode.Episode{Seen: lesson.Text(), Source: facts[0].Source, Facts: record.Facts})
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
	}
	// A fact that is alone on its topic is settled as it stands.
	if ids, err := get[[]string](l.reader, topicsTable, topics[0]); err != nil || len(ids) > 1 || len(topics) > 1 {
		l.unsettled = append(l.unsettled, topics[0])
		return err
	}
	return nil
}

// topics returns a fact's topic, and then those of the facts that it corrects.
func (l *learning) topics(f fact.Fact) ([]string, error) {
	topics := []string{f.Topic()}
	for _, id := range f.Corrects {
		old, err := l.Fact(id)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(topics, old.Topic()) {
			topics = append(topics, old.Topic())
		}
	}
	return topics, nil
}

func (l *learning) verify(t taught) error {
	before := l.Verified
	for _, id := range t.Facts {
		f, err := l.Fact(id)
		if err != nil {
			return err
		}
		if f.Verified {
			continue
		}
		f.Verified = true
		l.Verified++
		l.unsettled = append(l.unsettled, f.Topic())
		if err := l.PutFact(f); err != nil {
			return err
		}
	}
	if l.Verified == before {
		return nil
	}
	return l.Journal(event.Verified, map[string]string{"lesson": t.Lesson.ID})
}

// settle works out the standing of every fact that the change can have touched,
// and journals each one that is new.
func (l *learning) settle() error {
	before, err := l.related()
	if err != nil {
		return err
	}
	var facts []fact.Fact
	for _, f := range before {
		facts = append(facts, f)
	}
	for _, f := range fact.Settle(facts) {
		was := before[f.ID].Standing
		if reflect.DeepEqual(f.Standing, was) {
			continue
		}
		if f.Status != was.Status && f.Status == fact.Merged {
			l.Merged++
		} else if f.Status != was.Status && f.Status == fact.Superseded {
			l.Superseded++
		}
		if err := errors.Join(l.PutFact(f), l.Journal(event.Settled, f.Standing)); err != nil {
			return err
		}
	}
	return nil
}

// related returns the facts on the unsettled topics and on all linked to those.
func (l *learning) related() (map[string]fact.Fact, error) {
	facts, seen := map[string]fact.Fact{}, map[string]bool{}
	for queue := l.unsettled; len(queue) > 0; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		ids, err := get[[]string](l.reader, topicsTable, queue[0])
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			if facts[id], err = l.Fact(id); err != nil {
				return nil, err
			}
			linked, err := l.topics(facts[id])
			if err != nil {
				return nil, err
			}
			queue = append(queue, linked...)
		}
	}
	return facts, nil
}
