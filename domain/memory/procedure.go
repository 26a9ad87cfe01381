package memory

import (
	"errors"
	"fmt"
	"reflect"

	"sbox/domain/episode"
	"sbox/domain/event"
	"sbox/domain/fact"
	"sbox/domain/procedure"
	"sbox/ports"
)

// Kit returns the built-in procedures and those that the box has declared.
func (v View) Kit() (procedure.Kit, error) {
	formulas, err := all[procedure.Formula](v.reader, proceduresTable)
	if err != nil {
		return procedure.Kit{}, err
	}
	kit, err := procedure.NewKit(formulas...)
	if err != nil {
		return kit, fmt.Errorf("the box is %w: %w", ports.ErrDamaged, err)
	}
	return kit, nil
}

// Declare adds a formula, in the place of any of its name. It fails with [ports.ErrInvalid].
func (c *Change) Declare(f procedure.Formula) error {
	if _, err := procedure.NewKit(f); err != nil {
		return ports.Invalid(err)
	}
	old, err := getOrZero[procedure.Formula](c.reader, proceduresTable, f.Name)
	if err != nil || reflect.DeepEqual(old, f) {
		return err
	}
	return errors.Join(put(c.writer, proceduresTable, f.Name, f), c.Journal(event.Declared, f))
}

// Withdraw takes a declared formula away. It fails with [ports.ErrNotFound].
func (c *Change) Withdraw(name string) error {
	f, err := get[procedure.Formula](c.reader, proceduresTable, name)
	if err != nil {
		return err
	}
	return errors.Join(c.writer.Delete(proceduresTable, name), c.Journal(event.Withdrawn, f))
}

// Holds returns the facts by which a lesson holds at a moment: each of its sentences is verified
// and in force, or repeats one that is, or has been restored. Otherwise it returns a phrase that says why not.
func (v View) Holds(lesson string, moment fact.Moment) (facts []fact.Fact, fault string, _ error) {
	t, err := getOrZero[taught](v.reader, lessonsTable, lesson)
	switch {
	case err != nil:
		return nil, "", err
	case len(t.Facts) == 0:
		return nil, "has not been taught", nil
	case t.Shortened:
		return nil, "has been partly purged", nil
	}
	own, err := v.Kept(t.Facts)
	for _, f := range own {
		then, holder, err := v.At(f, moment)
		switch {
		case err != nil:
			return nil, "", err
		case then.ID == "":
			return nil, "does not hold at that time", nil
		case holder.Status == fact.Retired:
			return nil, "has been retired", nil
		case holder.ID != then.ID && holder.Text != then.Text && (then.Status != fact.Merged || holder.ID != then.By):
			return nil, "has been superseded", nil
		case !holder.Trusted():
			return nil, "is not verified", nil
		}
		facts = append(facts, holder)
	}
	return facts, "", err
}

// Judge records an evaluator's mark on an answer, in the place of any earlier one.
func (c *Change) Judge(e episode.Episode, correct bool) (episode.Episode, error) {
	if e.Feedback == nil {
		e.Feedback = &episode.Feedback{}
	}
	e.Feedback.Correct = correct
	mark := map[string]any{"episode": e.ID, "correct": correct, "buffered": e.Solved()}
	return e, errors.Join(c.putEpisode(e), c.buffer(e), c.Journal(event.Judged, mark))
}

// buffer keeps an answer in the replay buffer for as long as it is a result that is marked correct.
func (c *Change) buffer(e episode.Episode) error {
	if e.Solved() {
		return put(c.writer, bufferTable, e.ID, true)
	} else if e.Working == nil {
		return nil
	}
	return c.writer.Delete(bufferTable, e.ID)
}

// Buffer returns the results that are marked correct, oldest first.
func (v View) Buffer() (solved []episode.Episode, _ error) {
	err := v.reader.Scan(bufferTable, "", func(id string, _ []byte) error {
		solved = append(solved, episode.Episode{ID: id})
		return nil
	})
	kept := solved[:0]
	for _, listed := range solved {
		e, readErr := v.Episode(listed.ID)
		if err = errors.Join(err, readErr); e.Solved() {
			kept = append(kept, e)
		}
	}
	return kept, err
}

// Solved returns those of the buffer that the procedures would still give: their lessons hold,
// and no formula has changed.
func (v View) Solved(moment fact.Moment) (solved []episode.Episode, _ procedure.Kit, _ error) {
	buffer, err := v.Buffer()
	kit, kitErr := v.Kit()
	gate := v.Gate(moment)
	for _, e := range buffer {
		if now := kit.Call(e.Working.Chain, gate.Check); now != nil && now.Result().Text == e.Said.Text {
			solved = append(solved, e)
		}
	}
	return solved, kit, errors.Join(err, kitErr, gate.Err)
}

// A Gate asks a view whether lessons hold, and keeps what it finds.
type Gate struct {
	view   View
	moment fact.Moment
	// Facts has those that it has named, by id.
	Facts map[string]fact.Fact
	// Err has any failure to read, for which it let nothing through.
	Err error
}

// Gate returns one for a moment.
func (v View) Gate(moment fact.Moment) *Gate {
	return &Gate{view: v, moment: moment, Facts: map[string]fact.Fact{}}
}

// Check is a [procedure.Gate].
func (g *Gate) Check(lesson string) (ids []string, fault string) {
	facts, fault, err := g.view.Holds(lesson, g.moment)
	if err != nil {
		g.Err = err
		return nil, "cannot be read"
	}
	for _, f := range facts {
		g.Facts[f.ID] = f
	}
	return fact.IDs(facts), fault
}
