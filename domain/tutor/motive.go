package tutor

import (
	"cmp"
	"slices"

	"sbox/domain/curriculum"
	"sbox/domain/life"
)

// choose returns the options that the day's effort has room for: those with the highest scores or,
// without motivation, the first.
func (d *day) choose(kinds ...[]*option) (chosen []*option) {
	options := slices.Concat(kinds...)
	if d.ways.Has(life.Motivation) {
		unexplored := d.unexplored()
		for _, o := range options {
			o.motives = new(d.score(o, unexplored))
		}
		slices.SortStableFunc(options, func(a, b *option) int {
			return cmp.Compare(b.motives.Under(d.ways.Drives), a.motives.Under(d.ways.Drives))
		})
	}
	left := d.left
	for _, o := range options {
		if o.effort <= left.Questions && (!o.teaches() || left.Lessons > 0) {
			if chosen, left.Questions = append(chosen, o), left.Questions-o.effort; o.teaches() {
				left.Lessons--
			}
		}
	}
	return chosen
}

// unexplored returns the share of each field's lessons that have not been given.
func (d *day) unexplored() map[string]float64 {
	shares, sizes := map[string]float64{}, map[string]float64{}
	for _, u := range d.world.Units {
		if sizes[u.Field]++; d.b.Lessons[u.ID] == nil {
			shares[u.Field]++
		}
	}
	for field := range shares {
		shares[field] /= sizes[field]
	}
	return shares
}

// score is the table in docs/life.md.
func (d *day) score(o *option, unexplored map[string]float64) (m life.Motives) {
	if o.role != "" {
		m.Social = d.b.Ties[o.role].Bond * d.trust(o.role)
	}
	m.Preference = d.b.Preferences[o.field]
	if u := o.unit; u != nil && slices.ContainsFunc(d.b.Goals, func(g life.Goal) bool { return !g.Reached && d.serves(u, g) }) {
		m.Project = 1
	}
	switch {
	case o.teaches():
		m.Curiosity, m.Mastery = unexplored[o.field], 1-1/float64(1+o.unit.Unlocks)
		if o.activity == life.Research {
			m.Uncertainty = 1
		}
	case o.activity == life.Test:
		p := d.b.Lessons[o.unit.ID]
		chance := float64(p.Right+1) / float64(p.Asked+2)
		m.Uncertainty, m.Mastery = 4*chance*(1-chance), 1/float64(1+p.Failures)
	case o.activity == life.Review:
		p := d.b.Lessons[o.unit.ID]
		if m.Uncertainty = min(1, (1-p.Card.Recall(d.b.Today()))/(1-d.ways.Retention)); p.Lapsed {
			m.Mastery = 1
		}
	case o.activity == life.Project:
		m.Project = 1
	default:
		m.Social = d.trust(o.role)
	}
	return m
}

// enjoy moves the preference for a field towards the share of right answers in something done in it.
func (d *day) enjoy(o *option) {
	const rate = 0.1
	if o.motives != nil && o.field != "" && len(o.asks) > 0 {
		d.b.Preferences[o.field] += rate * (o.share() - d.b.Preferences[o.field])
	}
}

// serves reports whether mastering a unit is part of what is left of a goal.
func (d *day) serves(u *curriculum.Unit, g life.Goal) bool {
	p := d.b.Lessons[u.ID]
	return (u.Field == g.Field || slices.Contains(g.Lessons, u.ID)) && !d.b.Bars(u.ID) && (p == nil || !p.Closed && !p.Mastered())
}

// favorite returns the field that is most preferred, and among equals the first in the world.
func (d *day) favorite() (field string) {
	for _, u := range d.world.Units {
		if !d.b.Bars(u.ID) && (field == "" || d.b.Preferences[u.Field] > d.b.Preferences[field]) {
			field = u.Field
		}
	}
	return field
}

// aim sets the goal of mastering the favorite field, unless that is one already.
func (d *day) aim(role life.Role) {
	field := d.favorite()
	if d.ways.Has(life.Motivation) && field != "" && !slices.ContainsFunc(d.b.Goals, func(g life.Goal) bool { return g.Field == field }) {
		d.b.Goals = append(d.b.Goals, life.Goal{Field: field, Set: d.b.Age})
		d.tell(happening{Activity: life.Planning, Role: role, Field: field, Outcome: "set"})
	}
}

// specialize chooses a career, which decides the mentor's lessons and the employer's projects.
func (d *day) specialize() {
	d.b.Specialization = d.favorite()
	d.tell(happening{Activity: life.Career, Field: d.b.Specialization})
	d.aim("")
}
