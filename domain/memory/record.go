package memory

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/event"
	"sbox/domain/fact"
	"sbox/ports"
)

// The store's tables, whose records are JSON. They are part of the box's format.
const (
	journalTable  = "journal"  // sequence → event.Event
	lessonsTable  = "lessons"  // lesson id → taught
	factsTable    = "facts"    // fact id → fact.Fact
	topicsTable   = "topics"   // topic → ids of its facts, and of their corrections
	episodesTable = "episodes" // episode id → episode.Episode
	pendingTable  = "pending"  // episode id → time, until it is distilled
	adaptersTable = "adapters" // version → Adapter
	stateTable    = "state"

	headID = "head" // in stateTable
)

var tables = []string{journalTable, lessonsTable, factsTable, topicsTable, episodesTable, pendingTable, adaptersTable, stateTable}

// A head has the journal's last event, and counters that only learning advances.
// Ids come from those and not from the journal, so that exams shift none.
type head struct {
	ports.Position
	Episodes uint64 `json:"episodes"`
	Facts    uint64 `json:"facts"`
}

type taught struct {
	Lesson curriculum.Lesson `json:"lesson"`
	Facts  []string          `json:"facts"`
}

// An Adapter is one version of what the weights have learned.
type Adapter struct {
	// Version counts from 1. Each continues the one before.
	Version uint64 `json:"version"`
	// Digest names the adapter's file among the box's blobs.
	Digest string `json:"sha256"`
	// Phase says when it was trained, and Facts on which.
	Phase string   `json:"phase,omitempty"`
	Facts []string `json:"facts"`
	Steps int      `json:"steps"`
}

// A View reads a memory. Its look-ups fail with [ports.ErrNotFound].
type View struct {
	reader ports.Reader
}

// Lesson returns a lesson as it was taught.
func (v View) Lesson(id string) (curriculum.Lesson, error) {
	t, err := get[taught](v.reader, lessonsTable, id)
	return t.Lesson, err
}

// Fact returns a fact of any status.
func (v View) Fact(id string) (fact.Fact, error) {
	return get[fact.Fact](v.reader, factsTable, id)
}

// Facts returns the facts of every status, in the order in which they were learned.
func (v View) Facts() ([]fact.Fact, error) {
	facts, err := all[fact.Fact](v.reader, factsTable)
	slices.SortFunc(facts, fact.ByOrder)
	return facts, err
}

// Episode returns an episode, distilled or not.
func (v View) Episode(id string) (episode.Episode, error) {
	return get[episode.Episode](v.reader, episodesTable, id)
}

// Pending visits the episodes that wait to be distilled, oldest first.
func (v View) Pending(visit func(id string, at time.Time) error) error {
	return scan(v.reader, pendingTable, "", visit)
}

// Adapters returns every version of the adapter, oldest first.
func (v View) Adapters() ([]Adapter, error) {
	return all[Adapter](v.reader, adaptersTable)
}

func (v View) head() (head, error) {
	return getOrZero[head](v.reader, stateTable, headID)
}

func (v View) events(after uint64, visit func(event.Event) error) error {
	return scan(v.reader, journalTable, ordinal(after), func(_ string, e event.Event) error { return visit(e) })
}

// A Change writes a memory. Whatever it writes must be followed by a call of
// [Change.Journal], which is how the index learns of it.
type Change struct {
	View
	writer ports.Writer
	now    time.Time
	head   head
	// facts and episodes have the ids written since the last event.
	facts, episodes []string
}

// Journal appends an event, which names the records written since the last one.
func (c *Change) Journal(kind event.Kind, payload any) error {
	previous := event.Event{Sequence: c.head.Sequence, Hash: c.head.Hash}
	e, err := event.Event{Time: c.now, Kind: kind, Facts: c.facts, Episodes: c.episodes}.After(previous, payload)
	if err != nil {
		return err
	}
	c.facts, c.episodes, c.head.Position = nil, nil, ports.Position{Sequence: e.Sequence, Hash: e.Hash}
	return put(c.writer, journalTable, ordinal(e.Sequence), e)
}

// PutFact replaces a fact.
func (c *Change) PutFact(f fact.Fact) error {
	c.facts = append(c.facts, f.ID)
	return put(c.writer, factsTable, f.ID, f)
}

// AddEpisode stores an episode as happening now, and returns it with its id.
func (c *Change) AddEpisode(e episode.Episode) (episode.Episode, error) {
	c.head.Episodes++
	e.ID, e.Time = episode.ID(c.head.Episodes), c.now
	return e, c.PutEpisode(e)
}

// PutEpisode replaces an episode.
func (c *Change) PutEpisode(e episode.Episode) error {
	c.episodes = append(c.episodes, e.ID)
	if err := put(c.writer, episodesTable, e.ID, e); err != nil {
		return err
	}
	if readable(e) {
		return put(c.writer, pendingTable, e.ID, e.Time)
	}
	return c.writer.Delete(pendingTable, e.ID)
}

// AddAdapter stores the adapter's next version, with its event.
func (c *Change) AddAdapter(a Adapter) error {
	earlier, err := c.Adapters()
	if err != nil {
		return err
	}
	a.Version = uint64(len(earlier) + 1)
	if err := put(c.writer, adaptersTable, ordinal(a.Version), a); err != nil {
		return err
	}
	return c.Journal(event.Trained, a)
}

// ordinal returns an id that sorts as its number does.
func ordinal(n uint64) string { return fmt.Sprintf("%020d", n) }

func put(w ports.Writer, table, id string, record any) error {
	data, err := json.Marshal(record)
	if err != nil {
		return fmt.Errorf("encode %s record %q: %w", table, id, err)
	}
	return w.Put(table, id, data)
}

func decode[T any](table, id string, data []byte) (record T, err error) {
	if err := json.Unmarshal(data, &record); err != nil {
		return record, fmt.Errorf("%s record %q is %w: %w", table, id, ports.ErrDamaged, err)
	}
	return record, nil
}

func get[T any](r ports.Reader, table, id string) (record T, err error) {
	data, err := r.Get(table, id)
	if err != nil {
		return record, fmt.Errorf("read %s record %q: %w", table, id, err)
	}
	return decode[T](table, id, data)
}

func getOrZero[T any](r ports.Reader, table, id string) (T, error) {
	record, err := get[T](r, table, id)
	if errors.Is(err, ports.ErrNotFound) {
		return record, nil
	}
	return record, err
}

func scan[T any](r ports.Reader, table, after string, visit func(id string, record T) error) error {
	return r.Scan(table, after, func(id string, data []byte) error {
		record, err := decode[T](table, id, data)
		if err != nil {
			return err
		}
		return visit(id, record)
	})
}

func all[T any](r ports.Reader, table string) (records []T, err error) {
	err = scan(r, table, "", func(_ string, record T) error {
		records = append(records, record)
		return nil
	})
	return records, err
}
