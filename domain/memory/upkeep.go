package memory

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"sbox/domain/event"
	"sbox/domain/fact"
	"sbox/ports"
)

// A Census counts what a memory holds.
type Census struct {
	Events   int `json:"events"`
	Lessons  int `json:"lessons"`
	Episodes int `json:"episodes"`
	Facts    int `json:"facts"`
	Adapters int `json:"adapters"`
}

// Check verifies the journal's chain, that every record it names is there, and that
// each fact stands as the rules say. It fails with [ports.ErrDamaged]. It then
// rebuilds the text index, which costs little more than checking it would.
func (m *Memory) Check(ctx context.Context) (census Census, _ error) {
	err := m.View(ctx, func(v View) (err error) {
		census, err = v.check()
		return err
	})
	if err == nil {
		err = m.words.rebuild(ctx, m)
	}
	return census, err
}

func (v View) check() (census Census, err error) {
	err = v.journal(func(e event.Event) error {
		census.Events++
		_, err := v.Kept(e.Facts)
		if err == nil {
			_, err = v.documents(e)
		}
		return err
	})
	if errors.Is(err, ports.ErrNotFound) {
		err = fmt.Errorf("the box is %w: %w", ports.ErrDamaged, err)
	}
	if err != nil {
		return census, err
	}
	facts, err := v.Facts()
	if err != nil {
		return census, err
	}
	for i, f := range fact.Settle(facts) {
		if !reflect.DeepEqual(f.Standing, facts[i].Standing) {
			return census, fmt.Errorf("the box is %w: fact %s is stored as %s, which does not follow from what was taught", ports.ErrDamaged, f.ID, facts[i].Status)
		}
	}
	count := func(table string, n *int) error {
		return v.reader.Scan(table, "", func(string, []byte) error { *n++; return nil })
	}
	if _, _, err := v.Solved(fact.Moment{}); err != nil {
		return census, err
	}
	if _, err := v.LastTurns(math.MaxInt); err != nil {
		return census, fmt.Errorf("the box is %w: %w", ports.ErrDamaged, err)
	}
	if _, err := v.Biography(); err != nil {
		return census, err
	}
	adapters, err := v.Adapters()
	census.Facts, census.Adapters = len(facts), len(adapters)
	return census, errors.Join(err, count(lessonsTable, &census.Lessons), count(episodesTable, &census.Episodes))
}

// Export returns every record, in an order that depends on nothing else.
func (m *Memory) Export(ctx context.Context) (records []ports.Record, _ error) {
	err := m.View(ctx, func(v View) error {
		for _, table := range tables {
			err := v.reader.Scan(table, "", func(id string, data []byte) error {
				records = append(records, ports.Record{Table: table, ID: id, Data: json.RawMessage(data)})
				return nil
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
	return records, err
}

// Import fills an empty memory with exported records, if they pass [Memory.Check].
// Otherwise it fails with [ports.ErrInvalid], and keeps none of them. Just before
// they are kept, provide is to store the files of the adapters that they name.
func (m *Memory) Import(ctx context.Context, records []ports.Record, provide func([]Adapter) error) (census Census, _ error) {
	err := m.store.Update(ctx, func(w ports.Writer) error {
		if head, err := (View{w}).head(); err != nil || head.Sequence > 0 {
			return errors.Join(err, ports.Invalid(errors.New("the box is not empty; import into a new one, with --box")))
		}
		for _, record := range records {
			if !slices.Contains(tables, record.Table) {
				return ports.Invalid(fmt.Errorf("the export has records of an unknown kind, %q", record.Table))
			}
			if err := w.Put(record.Table, record.ID, record.Data); err != nil {
				return err
			}
		}
		var err error
		if census, err = (View{w}).check(); err != nil {
			return ports.Invalid(err)
		}
		adapters, err := View{w}.Adapters()
		if err != nil {
			return ports.Invalid(err)
		}
		return provide(adapters)
	})
	if err != nil {
		return Census{}, err
	}
	return census, m.catchUp(context.WithoutCancel(ctx))
}
