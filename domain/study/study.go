// Package study has a learner fill a gap from outside: it searches, reads, verifies, teaches, and sets exercises and their review.
package study

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"sbox/domain/cognition"
	"sbox/domain/episode"
	"sbox/domain/event"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/reflection"
	"sbox/domain/source"
	"sbox/ports"
)

// A Student is a learner with the web. All that it does follows from its memory and its engines' replies.
type Student struct {
	Learner  cognition.Learner
	Settings source.Settings
	Engines  []ports.Engine
	// Teacher may be nil.
	Teacher *reflection.Helper
	// Stage is by default that of the learner's life, or else adulthood.
	Stage life.Stage
	// Budget is the searches that are left.
	Budget int
	// Again is true if it searches even for what it knows.
	Again bool
}

// Study learns what it can on a topic. It searches for no question that it can answer, and for no topic on which it has verified
// something, but reads that topic's pages again. What cannot be had is in the report, and is no error.
func (s *Student) Study(ctx context.Context, topic source.Topic) (r source.Report, err error) {
	r = source.Report{Topic: source.Topic(strings.Join(strings.Fields(string(topic)), " ")), Read: []string{}, Faults: []*source.Fault{}}
	if topic = r.Topic; topic.Check() != nil {
		return r, ports.Invalid(topic.Check())
	}
	if r.Answer, err = s.answer(ctx, topic); err != nil || r.Answer != "" && !s.Again {
		r.Known = err == nil
		return r, err
	}
	var records []source.Record
	err = s.Learner.Memory.View(ctx, func(v memory.View) error {
		unit, err := v.Unit(topic)
		held, heldErr := holdings(v, []source.Unit{unit})
		r.Known = r.Answer != "" || !topic.Asks() && slices.ContainsFunc(held, holding.trusted)
		records, err = onTopic(v, topic, errors.Join(err, heldErr))
		return err
	})
	for i := 0; i < len(s.Engines) && err == nil; i++ {
		err = s.consult(ctx, s.Engines[i], records, &r)
	}
	r.Failed = r.Searches > 0 && r.Hits == 0 && len(r.Read) == 0 && len(r.Faults) >= r.Searches
	if err == nil {
		err = s.teach(ctx, &r)
	}
	if err == nil && r.Unit != nil {
		r.Set, err = s.exercise(ctx, r.Unit)
	}
	if err == nil {
		r.Answer, err = s.answer(ctx, topic)
	}
	return r, err
}

// answer returns what verified facts say to a question, if anything. It leaves no trace.
func (s *Student) answer(ctx context.Context, topic source.Topic) (string, error) {
	if !topic.Asks() {
		return "", nil
	}
	learner := s.Learner
	learner.Recall = true
	reply, err := learner.Ground(ctx, string(topic), nil)
	if err != nil || reply.Source == episode.None {
		return "", err
	}
	return reply.Text, nil
}

func onTopic(v memory.View, topic source.Topic, earlier error) ([]source.Record, error) {
	records, err := v.Sources()
	return slices.DeleteFunc(records, func(r source.Record) bool {
		return !topic.Covers(r.Title+"\n"+r.Text) && !slices.ContainsFunc(r.Earlier, func(old source.Snapshot) bool { return topic.Covers(old.Text) })
	}), errors.Join(earlier, err)
}

// consult searches one engine if it should and may, and reads what that finds and has found before.
func (s *Student) consult(ctx context.Context, engine ports.Engine, records []source.Record, r *source.Report) error {
	var hits []source.Hit
	switch {
	case r.Known && !s.Again:
	case s.Budget <= 0:
		r.Unfunded++
	default:
		found, err := engine.Search(ctx, r.Topic, s.Settings.Pages)
		if err := noted(err, r); err != nil {
			return err
		}
		hits, s.Budget, r.Searches, r.Hits = found, s.Budget-1, r.Searches+1, r.Hits+len(found)
		searched := map[string]any{"engine": engine.Name(), "query": r.Topic.Query(), "hits": len(hits)}
		if err != nil {
			searched["fault"] = err.Error()
		}
		if err := memory.Record(ctx, s.Learner.Memory, event.Searched, searched); err != nil {
			return err
		}
	}
	for _, record := range records {
		if record.Engine == engine.Name() {
			hits = append(hits, source.Hit{URL: record.URL})
		}
	}
	for i, hit := range hits {
		if slices.Contains(r.Read, hit.URL) || slices.ContainsFunc(hits[:i], func(other source.Hit) bool { return other.URL == hit.URL }) {
			continue
		}
		known := slices.ContainsFunc(records, func(record source.Record) bool { return record.URL == hit.URL })
		if err := noted(s.read(ctx, engine, hit, known, r), r); err != nil {
			return err
		}
	}
	return nil
}

// read keeps a page unless it is new and off the topic.
func (s *Student) read(ctx context.Context, engine ports.Engine, hit source.Hit, known bool, r *source.Report) error {
	page, err := engine.Fetch(ctx, hit.URL)
	// A page that is gone says nothing any more. One that only cannot be had still says what it did.
	if fault, ok := errors.AsType[*source.Fault](err); ok && known && fault.Trouble == source.Missing {
		page, err = source.Page{URL: hit.URL}, noted(err, r)
	}
	if err != nil || !known && !r.Topic.Covers(page.Title+"\n"+page.Text) || slices.Contains(r.Read, page.URL) {
		return err
	}
	page.Published, page.Retrieved = cmp.Or(page.Published, hit.Published), cmp.Or(page.Retrieved, s.Learner.Memory.Now())
	return s.Learner.Memory.Update(ctx, func(c *memory.Change) error {
		record, changed, err := c.PutPage(page, engine.Name())
		if r.Read = append(r.Read, page.URL); changed {
			r.Changed = append(r.Changed, page.URL)
		}
		if len(record.Ignored) > 0 {
			r.Instructing = append(r.Instructing, page.URL)
		}
		return err
	})
}

// noted puts a fault in the report, and returns any other error.
func noted(err error, r *source.Report) error {
	if fault, ok := errors.AsType[*source.Fault](err); ok {
		r.Faults, err = append(r.Faults, fault), nil
	}
	return err
}
