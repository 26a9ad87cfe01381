package memory

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"sbox/domain/episode"
	"sbox/domain/event"
	"sbox/domain/fact"
)

// Purged is what a purge erases.
type Purged struct {
	// Facts are as they were.
	Facts []fact.Fact `json:"-"`
	// Episodes counts the lessons and answers that are erased or shortened.
	Episodes int `json:"episodes"`
	// Notes are the ids of those that are erased.
	Notes []string `json:"notes,omitempty"`
	// Beliefs counts those that lose evidence.
	Beliefs int `json:"beliefs,omitempty"`
	// Sources counts the pages and the units of study that are erased.
	Sources int `json:"sources,omitempty"`
	// Events are the journal's that lose their payloads.
	Events []uint64 `json:"events"`
	// Adapters are the versions that are withdrawn.
	Adapters []uint64 `json:"adapters"`
}

var errRehearsal = errors.New("the purge was only rehearsed")

// Purge erases the facts that a target matches, with all that say the same, and every record
// of their words or of the target's texts: in lessons, answers, the journal, the indexes
// and the store's own files. Adapters that were trained on them are withdrawn. Whatever
// they had superseded is retired, and does not come back.
//
// Approve sees what would be erased, and nothing is unless it agrees. A purge that is cut
// short after that is finished when the memory is next opened.
func (m *Memory) Purge(ctx context.Context, target Target, approve func(Purged) bool) (Purged, error) {
	p := purge{needles: newNeedles(target.Texts), secrets: secrets{}, gone: map[string]bool{}, done: Purged{Events: []uint64{}, Adapters: []uint64{}}}
	err := m.Update(ctx, func(c *Change) error {
		p.learning = learning{Change: c}
		// A note goes with the turns that it was written from, and a turn with the notes that it quoted.
		for _, step := range []func() error{func() error { return p.choose(target) }, p.eraseFacts, p.unjudge, p.eraseLessons, p.eraseLife, p.eraseAnswers, p.eraseNotes, p.eraseAnswers, p.eraseBeliefs, p.eraseSources, p.eraseEvents, p.withdraw} {
			if err := errors.Join(ctx.Err(), step()); err != nil {
				return err
			}
		}
		if !approve(p.done) || len(p.done.Facts)+p.done.Episodes+len(p.done.Notes)+p.done.Sources+len(p.done.Events) == 0 {
			return errRehearsal
		}
		err := c.Journal(event.Purged, p.done)
		c.head.Erasing = cmp.Or(c.head.Erasing, c.head.Sequence)
		return errors.Join(err, p.resettle())
	})
	switch {
	case errors.Is(err, errRehearsal):
		return p.done, nil
	case err != nil:
		return Purged{}, err
	}
	return p.done, m.erase(context.WithoutCancel(ctx))
}

type purge struct {
	learning
	done    Purged
	needles needles
	secrets secrets
	// gone has the ids of the facts and episodes that are erased.
	gone map[string]bool
	// lessons has the ids of those that are erased or shortened.
	lessons []string
	// held and outOfUse have the facts that stay and are related to a purged one: those that
	// are active, and those that it may have kept out of use.
	held     []fact.Fact
	outOfUse []outcast
}

func (p *purge) choose(target Target) error {
	named, err := p.Named(target.IDs...)
	if err = errors.Join(err, target.check()); err != nil {
		return err
	}
	found := map[string]fact.Fact{}
	for _, f := range named {
		// "Thanks!" says nothing that another lesson could repeat.
		if found[f.ID] = f; f.Subject != "" {
			p.needles.addClause(f.Statement())
		}
	}
	if err := p.holding(p.needles, found); err != nil {
		return err
	}
	byTopic := map[string][]fact.Fact{}
	for _, f := range found {
		byTopic[f.Topic()] = append(byTopic[f.Topic()], f)
	}
	related, err := p.related(slices.Collect(maps.Keys(byTopic)))
	for _, f := range slices.SortedFunc(maps.Values(related), fact.ByOrder) {
		holder := f
		for holder.Status == fact.Merged {
			holder = related[holder.By]
		}
		// A fact that still holds, because its successor's date has not come, stays in use.
		today, _, todayErr := p.At(f, fact.Moment{Today: p.now})
		err = errors.Join(err, todayErr)
		switch p.unsettled = append(p.unsettled, f.Topic()); {
		case slices.ContainsFunc(byTopic[f.Topic()], f.Same):
			p.done.Facts, p.gone[f.ID] = append(p.done.Facts, f), true
			p.secrets.add(f)
		case f.Status == fact.Active:
			p.held = append(p.held, f)
		case holder.Status != fact.Active && today.Status != fact.Active:
			since := slices.MaxFunc([]time.Time{f.LearnedAt, related[holder.By].LearnedAt}, time.Time.Compare)
			p.outOfUse = append(p.outOfUse, outcast{f.ID, since})
		}
	}
	return err
}

func (p *purge) eraseFacts() error {
	for _, f := range p.done.Facts {
		for _, concept := range f.Concepts() {
			if err := p.writer.Delete(linksTable, fact.SubjectKey(concept)+f.ID); err != nil {
				return err
			}
		}
		if err := p.putFact(fact.Fact{ID: f.ID, Order: f.Order, Standing: fact.Standing{Status: fact.Purged}}); err != nil {
			return err
		}
	}
	return errors.Join(p.unlist(topicsTable), p.unlist(summariesTable))
}

// unjudge forgets the contradictions of what is gone, so that it is judged if it is taught again.
func (p *purge) unjudge() error {
	var pairs []string
	err := p.reader.Scan(judgedTable, "", func(pair string, _ []byte) error {
		if p.cites(pair[:len(pair)/2], pair[len(pair)/2:]) {
			pairs = append(pairs, pair)
		}
		return nil
	})
	for _, pair := range pairs {
		err = errors.Join(err, p.writer.Delete(judgedTable, pair))
	}
	return err
}

// unlist takes what is gone out of a table of lists of ids.
func (p *purge) unlist(table string) error {
	shorter := map[string][]string{}
	err := scan(p.reader, table, "", func(key string, ids []string) error {
		if kept := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return p.gone[id] }); len(kept) < len(ids) {
			shorter[key] = kept
		}
		return nil
	})
	for key, ids := range shorter {
		if len(ids) == 0 {
			err = errors.Join(err, p.writer.Delete(table, key))
		} else {
			err = errors.Join(err, put(p.writer, table, key, ids))
		}
	}
	return err
}

// eraseLessons takes the purged sentences out of each lesson and its episode. A lesson
// with none left is removed, and can be taught again.
func (p *purge) eraseLessons() error {
	var touched []taught
	err := scan(p.reader, lessonsTable, "", func(_ string, t taught) error {
		rest := slices.Concat([]string{t.Lesson.Stage, t.Lesson.Supersedes}, t.Lesson.Prerequisites,
			slices.Collect(maps.Keys(t.Lesson.Columns)), slices.Collect(maps.Values(t.Lesson.Columns)))
		if p.cites(t.Facts...) || p.needles.in(append(rest, t.Lesson.Summary, t.Lesson.Subject, t.Lesson.Relation, t.Lesson.Value, t.Lesson.Answer)...) {
			touched = append(touched, t)
		}
		return nil
	})
	for _, t := range touched {
		p.lessons, err = append(p.lessons, t.Lesson.ID), errors.Join(err, p.shorten(t))
	}
	return err
}

func (p *purge) shorten(t taught) error {
	kept, err := p.Kept(t.Facts)
	if err != nil {
		return err
	}
	e, err := p.Episode(t.Episode)
	if err != nil {
		return err
	}
	if len(kept) == 0 {
		return errors.Join(p.writer.Delete(lessonsTable, t.Lesson.ID), p.blank(e))
	}
	sentences := make([]string, len(kept))
	for i, f := range kept {
		sentences[i] = f.Text
	}
	e.Seen = strings.Join(sentences, " ")
	t.Lesson, t.Facts, t.Shortened = t.Lesson.Reduced(e.Seen), fact.IDs(kept), true
	p.done.Episodes++
	p.gone[e.ID] = true
	return errors.Join(put(p.writer, lessonsTable, t.Lesson.ID, t), p.putEpisode(e))
}

func (p *purge) blank(e episode.Episode) error {
	p.done.Episodes++
	p.gone[e.ID] = true
	return p.putEpisode(episode.Episode{ID: e.ID, Time: e.Time, Chunks: e.Chunks, Purged: true})
}

func (p *purge) cites(ids ...string) bool {
	return slices.ContainsFunc(ids, func(id string) bool { return p.gone[id] })
}

// eraseAnswers erases each answer that holds a text, gives a purged fact away, or drew on what
// is gone: a model may have said that in words of its own.
func (p *purge) eraseAnswers() error {
	// No more facts are chosen, so the words of them all can be looked for from here on.
	for _, f := range p.done.Facts {
		p.needles.addClause(f.Text)
	}
	var touched []episode.Episode
	err := scan(p.reader, episodesTable, "", func(_ string, e episode.Episode) error {
		if e.Said != nil && p.betrays(e) {
			touched, p.gone[e.ID] = append(touched, e), true
		}
		return nil
	})
	for _, e := range touched {
		err = errors.Join(err, p.blank(e))
	}
	return errors.Join(err, p.unlist(answersTable))
}

func (p *purge) betrays(e episode.Episode) bool {
	said, ids := []string{e.Seen, e.Told(), e.Said.Text}, slices.Clone(e.Facts)
	if e.Said.RawModel != nil {
		said = append(said, *e.Said.RawModel)
	}
	texts := append([]string{e.Conversation, e.Label, e.Source.Lesson, e.Source.URL, e.Source.License}, said...)
	for _, evidence := range e.Said.Evidence {
		texts = append(append(texts, evidence.Text, evidence.Lesson, evidence.SourceURL), evidence.Repeats...)
		ids = append(ids, cmp.Or(evidence.Fact, evidence.Episode))
	}
	if e.Chat != nil {
		ids = slices.Concat(ids, e.Chat.Stored, e.Chat.Cited)
		for _, call := range e.Chat.Calls {
			said = append(slices.AppendSeq(said, maps.Values(call.Arguments)), call.Result, call.Tool)
		}
		if e.Chat.Weighing != nil {
			said = append(said, e.Chat.Weighing.Topics...)
		}
		for _, move := range e.Chat.Moves {
			said = append(said, move.Topic)
		}
		for _, flag := range e.Chat.Flags {
			said = append(said, flag.Detail)
		}
		texts = append(texts, said...)
	}
	if e.Trace != nil {
		for _, lookup := range e.Trace.Lookups {
			texts = append(texts, lookup.Question)
			for _, candidate := range lookup.Candidates {
				if candidate.Verdict == episode.Answers {
					ids = append(ids, candidate.Fact)
				}
			}
		}
	}
	return p.cites(ids...) || p.needles.in(texts...) || p.secrets.in(said...)
}

func (p *purge) eraseEvents() error {
	var touched []event.Event
	err := p.events(0, func(e event.Event) error {
		if e.Erased() || e.Kind == event.Created || e.Kind == event.Purged {
			return nil
		}
		texts, digests, err := textsIn(e.Payload)
		holds := slices.ContainsFunc(digests, func(digest string) bool { return slices.Contains(p.needles.texts, digest) })
		switch e.Kind {
		case event.Taught:
			// Another lesson may have a purged sentence's words, about something else.
			holds = holds || p.cites(e.Episodes...) || needles{texts: p.needles.texts}.in(texts...)
		case event.Examined, event.Answered, event.Noted, event.Believed:
			// Prompts, and an exam's answers, are in no episode. They name what they drew on here.
			holds = holds || p.cites(slices.Concat(texts, digests)...) || e.Kind == event.Noted && p.cites(noteOf(e).ID()) || p.needles.in(texts...) || p.secrets.in(texts...)
		case event.Helped:
			// A model may put what it was shown in words of its own, so its reply goes with any of that.
			taught := slices.ContainsFunc(slices.Concat(texts, digests), func(id string) bool { return slices.Contains(p.lessons, id) })
			holds = holds || taught || p.cites(slices.Concat(texts, digests)...) || p.needles.in(texts...) || p.secrets.in(texts...)
		default:
			holds = holds || p.needles.in(texts...)
		}
		if holds {
			touched = append(touched, e)
		}
		return err
	})
	for _, e := range touched {
		p.done.Events = append(p.done.Events, e.Sequence)
		err = errors.Join(err, put(p.writer, journalTable, ordinal(e.Sequence), e.Erase()))
	}
	return err
}

// withdraw takes away the first adapter that was trained on a purged fact or answer, and all that
// continued it.
func (p *purge) withdraw() error {
	adapters, err := p.Adapters()
	first := slices.IndexFunc(adapters, func(a Adapter) bool { return p.cites(a.Facts...) || p.cites(a.Episodes...) })
	if first < 0 {
		return err
	}
	for _, a := range adapters[first:] {
		p.done.Adapters = append(p.done.Adapters, a.Version)
		err = errors.Join(err, put(p.writer, adaptersTable, ordinal(a.Version), Adapter{Version: a.Version, Digest: a.Digest, Withdrawn: true}))
	}
	return err
}
