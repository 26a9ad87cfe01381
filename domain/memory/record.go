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
	journalTable    = "journal"    // sequence → event.Event
	lessonsTable    = "lessons"    // lesson id → taught
	factsTable      = "facts"      // fact id → fact.Fact
	topicsTable     = "topics"     // topic → ids of its facts, and of their corrections
	episodesTable   = "episodes"   // episode id → episode.Episode
	answersTable    = "answers"    // digest of a conversation or a label → ids of its last episodes
	linksTable      = "links"      // a concept's key and a fact's id → true
	summariesTable  = "summaries"  // a concept's key → ids of facts
	judgedTable     = "judged"     // the ids of two facts that were held against each other → true
	adaptersTable   = "adapters"   // version → Adapter
	proceduresTable = "procedures" // name → procedure.Formula
	bufferTable     = "buffer"     // the id of an episode that was marked correct → true
	turnsTable      = "turns"      // a turn's number → its episode's id
	notesTable      = "notes"      // note id → notebook.Note
	beliefsTable    = "beliefs"    // number → belief.Belief
	sourcesTable    = "sources"    // digest of a URL → source.Record
	unitsTable      = "units"      // a topic's key → source.Unit
	markedTable     = "marked"     // the digest of a client's message → the number of its turn
	stateTable      = "state"

	headID  = "head"  // in stateTable
	lifeID  = "life"  // in stateTable
	marksID = "marks" // in stateTable
	notesID = "notes" // in stateTable: how many of each kind
)

var tables = []string{
	journalTable, lessonsTable, factsTable, topicsTable, episodesTable, answersTable, linksTable, summariesTable, judgedTable, adaptersTable,
	proceduresTable, bufferTable, turnsTable, notesTable, beliefsTable, sourcesTable, unitsTable, markedTable, stateTable,
}

// A head has the journal's last event, and counters that only learning advances.
// Ids come from those and not from the journal, so that exams shift none.
type head struct {
	ports.Position
	Episodes uint64 `json:"episodes"`
	Facts    uint64 `json:"facts"`
	Turns    uint64 `json:"turns,omitempty"`
	// Distilled is the last episode, and Reviewed the last event, that consolidation saw.
	// Waiting counts the episodes since then in which something was told.
	Distilled    uint64    `json:"distilled"`
	Reviewed     uint64    `json:"reviewed"`
	Waiting      int       `json:"waiting"`
	WaitingSince time.Time `json:"waiting_since,omitzero"`
	// Erasing is the event of a purge that has yet to be cleared from the box's files.
	Erasing uint64 `json:"erasing,omitempty"`
}

type taught struct {
	Lesson  curriculum.Lesson `json:"lesson"`
	Episode string            `json:"episode"`
	Facts   []string          `json:"facts"`
	// Shortened is true once a purge has taken something out of the lesson.
	Shortened bool `json:"shortened,omitempty"`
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

// Kept returns those of some facts that have not been purged.
func (v View) Kept(ids []string) ([]fact.Fact, error) {
	facts := make([]fact.Fact, 0, len(ids))
	for _, id := range ids {
		f, err := v.Fact(id)
		if err != nil {
			return nil, err
		}
		if f.Status != fact.Purged {
			facts = append(facts, f)
		}
	}
	return facts, nil
}

// Facts returns the facts that have not been purged, in the order in which they were learned.
func (v View) Facts() ([]fact.Fact, error) {
	facts, err := all[fact.Fact](v.reader, factsTable)
	facts = slices.DeleteFunc(facts, func(f fact.Fact) bool { return f.Status == fact.Purged })
	slices.SortFunc(facts, fact.ByOrder)
	return facts, err
}

// Episode returns an episode, distilled or not.
func (v View) Episode(id string) (episode.Episode, error) {
	return get[episode.Episode](v.reader, episodesTable, id)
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

// putFact replaces a fact.
func (c *Change) putFact(f fact.Fact) error {
	c.facts = append(c.facts, f.ID)
	return put(c.writer, factsTable, f.ID, f)
}

// AddEpisode stores an episode as happening now, and returns it with its id.
func (c *Change) AddEpisode(e episode.Episode) (episode.Episode, error) {
	c.head.Episodes++
	e.ID, e.Time = episode.ID(c.head.Episodes), c.now
	if e.Told() != "" {
		if c.head.Waiting++; c.head.Waiting == 1 {
			c.head.WaitingSince = c.now
		}
	}
	if e.Said == nil {
		return e, c.putEpisode(e)
	}
	e.Chunks = episode.Cut([]string{e.Told()})
	return e, errors.Join(c.putEpisode(e), c.fileAnswer(e), c.buffer(e))
}

func (c *Change) putEpisode(e episode.Episode) error {
	c.episodes = append(c.episodes, e.ID)
	return put(c.writer, episodesTable, e.ID, e)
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
