package memory

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"sbox/domain/event"
	"sbox/domain/notebook"
	"sbox/ports"
)

// Notes returns those of a kind that have not been purged, oldest first.
func (v View) Notes(kind notebook.Kind) (notes []notebook.Note, _ error) {
	err := scanPrefix(v.reader, notesTable, string(kind)+"-", func(id string, data []byte) error {
		n, err := decode[notebook.Note](notesTable, id, data)
		if n.Status != notebook.Purged {
			notes = append(notes, n)
		}
		return err
	})
	return notes, err
}

// Note returns one by its id. It fails with [ports.ErrNotFound], for one that was purged too.
func (v View) Note(id string) (notebook.Note, error) {
	n, err := get[notebook.Note](v.reader, notesTable, id)
	if n.Status == notebook.Purged {
		return n, fmt.Errorf("note %s was purged, and so is %w", id, ports.ErrNotFound)
	}
	return n, err
}

func (v View) noteCounts() (map[notebook.Kind]int, error) {
	return getOrZero[map[notebook.Kind]int](v.reader, stateTable, notesID)
}

// LatestNote returns the last active note of a kind that passes a test, or the zero value.
func (v View) LatestNote(kind notebook.Kind, passes func(notebook.Note) bool) (notebook.Note, error) {
	counts, err := v.noteCounts()
	for number := counts[kind]; number > 0 && err == nil; number-- {
		var n notebook.Note
		if n, err = get[notebook.Note](v.reader, notesTable, notebook.Note{Kind: kind, Number: number}.ID()); n.Status == notebook.Active && passes(n) {
			return n, err
		}
	}
	return notebook.Note{}, err
}

// PutNote stores and journals a note. One with no number gets the next, and is returned with it.
func (c *Change) PutNote(n notebook.Note) (notebook.Note, error) {
	if n.Touched = c.now; n.Number == 0 {
		counts, err := c.noteCounts()
		if counts == nil {
			counts = map[notebook.Kind]int{}
		}
		counts[n.Kind]++
		if n.Number = counts[n.Kind]; n.Created.IsZero() {
			n.Created = c.now
		}
		if err = errors.Join(err, put(c.writer, stateTable, notesID, counts)); err != nil {
			return n, err
		}
	}
	return n, errors.Join(put(c.writer, notesTable, n.ID(), n), c.Journal(event.Noted, n))
}

// Show counts one use of each of some notes. The turn's event is the record of that.
func (c *Change) Show(ids []string) error {
	for _, id := range ids {
		n, err := get[notebook.Note](c.reader, notesTable, id)
		if n.Uses, n.Used = n.Uses+1, c.now; err == nil {
			err = put(c.writer, notesTable, id, n)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func noteOf(e event.Event) (n notebook.Note) {
	_ = json.Unmarshal(e.Payload, &n) // What is no note has no id.
	return n
}

// noteDocuments returns what an index should hold for the notes that an event wrote or erased. Each kind has a shelf.
func (v View) noteDocuments(e event.Event) (documents []ports.Document, _ error) {
	var payload Purged
	if e.Kind == event.Noted && !e.Erased() {
		payload.Notes = []string{noteOf(e).ID()}
	} else if e.Kind == event.Purged {
		if err := json.Unmarshal(e.Payload, &payload); err != nil {
			return nil, fmt.Errorf("journal event %d is %w: %w", e.Sequence, ports.ErrDamaged, err)
		}
	}
	for _, id := range payload.Notes {
		n, err := get[notebook.Note](v.reader, notesTable, id)
		if err != nil {
			return nil, err
		}
		documents = append(documents, ports.Document{Shelf: string(n.Kind), ID: id, Text: n.Searched()})
	}
	return documents, nil
}

// eraseNotes erases each that holds a text, or was written from a turn that is gone.
func (p *purge) eraseNotes() error {
	var touched []notebook.Note
	err := p.reader.Scan(notesTable, "", func(id string, data []byte) error {
		n, err := decode[notebook.Note](notesTable, id, data)
		texts := slices.Concat([]string{n.Text, n.Purpose, n.Next, n.Contradiction}, n.Steps, n.Topic)
		for _, entry := range n.Log {
			texts = append(texts, entry.Text)
		}
		if p.cites(n.Turns...) || p.needles.in(texts...) || p.secrets.in(texts...) {
			touched = append(touched, n)
		}
		return err
	})
	for _, n := range touched {
		p.done.Notes, p.gone[n.ID()] = append(p.done.Notes, n.ID()), true
		err = errors.Join(err, put(p.writer, notesTable, n.ID(), notebook.Note{Kind: n.Kind, Number: n.Number, Status: notebook.Purged}))
	}
	return err
}
