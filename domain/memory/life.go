package memory

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"sbox/domain/curriculum"
	"sbox/domain/life"
	"sbox/ports"
)

// Biography returns the learner's, or nil if it has begun no life.
func (v View) Biography() (*life.Biography, error) {
	b, err := getOrZero[*life.Biography](v.reader, stateTable, lifeID)
	if b == nil {
		return nil, err
	}
	lacks := slices.ContainsFunc(life.Roles(), func(role life.Role) bool { return b.Ties[role] == nil }) || slices.Contains(slices.Collect(maps.Values(b.Lessons)), nil)
	if lacks || b.Stage.Rank() < 0 || b.Lessons == nil || b.Offered == nil || b.Preferences == nil || b.Current.Activities == nil || b.Current.Mistakes == nil {
		return nil, fmt.Errorf("the box is %w: the record of its life is incomplete", ports.ErrDamaged)
	}
	return b, nil
}

// PutBiography replaces the learner's.
func (c *Change) PutBiography(b *life.Biography) error { return put(c.writer, stateTable, lifeID, b) }

// Lessons returns all that were taught, in that order.
func (v View) Lessons() ([]curriculum.Lesson, error) {
	records, err := all[taught](v.reader, lessonsTable)
	slices.SortFunc(records, func(a, b taught) int { return slices.Compare([]byte(a.Episode), []byte(b.Episode)) })
	lessons := make([]curriculum.Lesson, len(records))
	for i, t := range records {
		lessons[i] = t.Lesson
	}
	return lessons, err
}

// Has reports whether a lesson was taught, whatever has become of it.
func (v View) Has(lesson string) (bool, error) {
	_, err := v.Lesson(lesson)
	if errors.Is(err, ports.ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// eraseLife bars the lessons that a purge has touched from the learner's life.
func (p *purge) eraseLife() error {
	b, err := p.Biography()
	if b == nil {
		return err
	}
	b.Purge(p.lessons, func(field string) bool { return p.needles.in(field) })
	return p.PutBiography(b)
}
