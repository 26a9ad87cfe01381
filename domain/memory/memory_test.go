package memory_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"testing"

	"sbox/domain/event"
	"sbox/domain/fact"
	"sbox/domain/memory"
	"sbox/ports"
	"sbox/ports/portstest/fake"
)

func journal(m *memory.Memory) (kinds []event.Kind, err error) {
	err = m.Journal(context.Background(), func(e event.Event) error {
		kinds = append(kinds, e.Kind)
		return nil
	})
	return kinds, err
}

func TestADamagedJournalIsReported(t *testing.T) {
	const table = "journal"
	id := func(n int) string { return fmt.Sprintf("%020d", n) }
	for name, damage := range map[string]func(w ports.Writer) error{
		"change": func(w ports.Writer) error {
			return w.Put(table, id(2), bytes.ReplaceAll(must(w.Get(table, id(2))), []byte("green"), []byte("brown")))
		},
		"garbage":          func(w ports.Writer) error { return w.Put(table, id(2), []byte("{")) },
		"loss":             func(w ports.Writer) error { return w.Delete(table, id(2)) },
		"loss of the last": func(w ports.Writer) error { return w.Delete(table, id(4)) },
		"reordering": func(w ports.Writer) error {
			second, third := must(w.Get(table, id(2))), must(w.Get(table, id(3)))
			return errors.Join(w.Put(table, id(2), third), w.Put(table, id(3), second))
		},
	} {
		box := fake.NewBox()
		m := open(box)
		teach(m, true, lesson("a", green), correction("b", "a"))
		if got := fmt.Sprint(must(journal(m))); got != "[created taught taught settled]" {
			t.Fatalf("got %s", got)
		}
		if err := box.Records.Update(t.Context(), damage); err != nil {
			t.Fatal(err)
		}
		if _, err := journal(m); !errors.Is(err, ports.ErrDamaged) {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestAChangeWithoutAnEventIsRefused(t *testing.T) {
	m := fresh()
	err := m.Update(t.Context(), func(c *memory.Change) error { return c.PutFact(fact.Fact{ID: "f"}) })
	if err == nil || len(facts(m)) > 0 {
		t.Errorf("got %v, and the facts %v", err, facts(m))
	}
}
