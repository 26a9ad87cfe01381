package memory

import (
	"encoding/json"
	"errors"
	"slices"

	"sbox/domain/curriculum"
	"sbox/domain/event"
	"sbox/domain/fact"
	"sbox/domain/source"
)

// Sources returns the record of each page that has been read.
func (v View) Sources() ([]source.Record, error) { return all[source.Record](v.reader, sourcesTable) }

// Units returns what has been made of each topic.
func (v View) Units() ([]source.Unit, error) { return all[source.Unit](v.reader, unitsTable) }

// Unit returns that of a topic, or the zero value.
func (v View) Unit(topic source.Topic) (source.Unit, error) {
	return getOrZero[source.Unit](v.reader, unitsTable, topic.Key())
}

// PutPage records a retrieval, and reports whether the page had said something else.
func (c *Change) PutPage(p source.Page, engine string) (r source.Record, changed bool, err error) {
	id := fact.ID(p.URL, 0)
	if r, err = getOrZero[source.Record](c.reader, sourcesTable, id); err != nil {
		return r, false, err
	}
	r, changed = r.Updated(p, engine)
	return r, changed, errors.Join(put(c.writer, sourcesTable, id, r), c.Journal(event.Fetched, map[string]any{"url": p.URL, "sha256": r.SHA256, "retrieved": p.Retrieved, "changed": changed}))
}

// PutUnit replaces a topic's.
func (c *Change) PutUnit(u source.Unit) error {
	verdicts := map[string]source.Verdict{}
	for _, f := range u.Findings {
		if f.Lesson != "" {
			verdicts[f.Lesson] = f.Verdict
		}
	}
	return errors.Join(put(c.writer, unitsTable, u.Topic.Key(), u), c.Journal(event.Studied, map[string]any{"topic": u.Topic, "lessons": verdicts}))
}

// Revise teaches some lessons, each verified or not, and retires those of some facts that the lessons do not supersede.
func (c *Change) Revise(lessons []curriculum.Lesson, verified map[string]bool, withdrawn []fact.Fact) error {
	l := learning{Change: c}
	for _, f := range withdrawn {
		if !slices.ContainsFunc(lessons, func(lesson curriculum.Lesson) bool { return lesson.Supersedes == f.Source.Lesson }) {
			// Only this fact goes, and not the operator's own statement of the same.
			if _, err := l.amend([]string{f.ID}, event.Retired, func(f *fact.Fact) { f.Retire(fact.Retirement{From: l.now, After: l.head.Facts}) }); err != nil {
				return err
			}
		}
	}
	for _, lesson := range lessons {
		if err := l.teach(lesson, verified[lesson.ID], nil); err != nil {
			return err
		}
	}
	return l.settle()
}

// eraseSources takes out each unit that has a purged lesson or a purged text, and each page that has such a text or that such a lesson came from.
func (p *purge) eraseSources() error {
	cited := map[string]bool{}
	holds := func(record any) bool {
		data, _ := json.Marshal(record) // It came from JSON.
		texts, _, _ := textsIn(data)
		return p.needles.in(texts...)
	}
	units, err := p.Units()
	for _, u := range units {
		gone := holds(u)
		for _, f := range u.Findings {
			for _, c := range f.Citations {
				if slices.Contains(p.lessons, f.Lesson) {
					gone, cited[c.URL] = true, true
				}
			}
		}
		if gone {
			p.done.Sources, err = p.done.Sources+1, errors.Join(err, p.writer.Delete(unitsTable, u.Topic.Key()))
		}
	}
	records, readErr := p.Sources()
	for _, r := range records {
		if cited[r.URL] || holds(r) {
			p.done.Sources, err = p.done.Sources+1, errors.Join(err, p.writer.Delete(sourcesTable, fact.ID(r.URL, 0)))
		}
	}
	return errors.Join(err, readErr)
}
