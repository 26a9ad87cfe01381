package memory

import (
	"errors"
	"slices"
	"strings"

	"sbox/domain/fact"
	"sbox/ports"
)

// The concept graph's nodes are names, and its edges facts: a fact joins its subject to
// its value and to its lesson's concepts. Only ids are stored, so an edge or a summary
// leaves with the fact that it rests on.

// errEnough ends a scan.
var errEnough = errors.New("enough")

func scanPrefix(r ports.Reader, table, prefix string, visit func(id string, data []byte) error) error {
	err := r.Scan(table, prefix, func(id string, data []byte) error {
		if !strings.HasPrefix(id, prefix) {
			return errEnough
		}
		return visit(id, data)
	})
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}

// About returns the ids of at most limit facts that have a subject, or correct one that has.
func (v View) About(subject string, limit int) (ids []string, _ error) {
	err := scanPrefix(v.reader, topicsTable, fact.SubjectKey(subject), func(topic string, data []byte) error {
		filed, err := decode[[]string](topicsTable, topic, data)
		if ids = append(ids, filed...); err == nil && len(ids) >= limit {
			return errEnough
		}
		return err
	})
	return ids[max(0, len(ids)-limit):], err
}

// Linked returns the ids of at most limit facts that consolidation has linked to a concept.
func (v View) Linked(concept string, limit int) (ids []string, _ error) {
	key := fact.SubjectKey(concept)
	err := scanPrefix(v.reader, linksTable, key, func(id string, _ []byte) error {
		if ids = append(ids, id[len(key):]); len(ids) >= limit {
			return errEnough
		}
		return nil
	})
	return ids, err
}

// Subject returns the facts of [View.About].
func (v View) Subject(subject string, limit int) ([]fact.Fact, error) {
	ids, err := v.About(subject, limit)
	if err != nil {
		return nil, err
	}
	return v.Kept(ids)
}

// Concerning returns the facts of [View.About] and [View.Linked].
func (v View) Concerning(concept string, limit int) ([]fact.Fact, error) {
	ids, err := v.Linked(concept, limit)
	if err != nil {
		return nil, err
	}
	linked, err := v.Kept(ids)
	if err != nil {
		return nil, err
	}
	about, err := v.Subject(concept, limit)
	return append(about, linked...), err
}

// Link joins a fact to the concepts that it names beside its subject, and returns how many.
func (c *Change) Link(f fact.Fact) (int, error) {
	concepts := f.Concepts()
	for _, concept := range concepts {
		if err := put(c.writer, linksTable, fact.SubjectKey(concept)+f.ID, true); err != nil {
			return 0, err
		}
	}
	return len(concepts), nil
}

// Summary returns the facts that consolidation chose to sum up a concept, without any
// that have left use since. Each names the episode that taught it.
func (v View) Summary(concept string) ([]fact.Fact, error) {
	ids, err := getOrZero[[]string](v.reader, summariesTable, fact.SubjectKey(concept))
	if err != nil {
		return nil, err
	}
	facts, err := v.Kept(ids)
	return slices.DeleteFunc(facts, func(f fact.Fact) bool { return f.Status != fact.Active }), err
}

// Summarise makes some facts a concept's summary, and reports whether that is a change.
func (c *Change) Summarise(concept string, facts []fact.Fact) (bool, error) {
	key, ids := fact.SubjectKey(concept), fact.IDs(facts)
	old, err := getOrZero[[]string](c.reader, summariesTable, key)
	if err != nil || slices.Equal(old, ids) {
		return false, err
	}
	return true, put(c.writer, summariesTable, key, ids)
}
