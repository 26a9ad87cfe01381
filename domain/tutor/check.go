package tutor

import (
	"slices"

	"sbox/domain/consolidate"
	"sbox/domain/curriculum"
	"sbox/domain/internal/words"
	"sbox/domain/life"
)

// check draws the consequences of a test or a review. A test that is passed below the lesson's
// greatest difficulty raises the level, and only one at that difficulty completes the lesson.
func (d *day) check(o *option, h *happening) {
	u, p := o.unit, d.b.Lessons[o.unit.ID]
	_, top := d.levels(u)
	passed, rating, turns := o.share() >= passMark, life.Good, 1
	switch {
	case !passed && o.activity == life.Review && o.share() >= 0.5:
		passed, rating, h.Outcome = true, life.Hard, "passed"
	case !passed:
		rating, turns, h.Outcome = life.Again, consolidate.FullTurns, "failed"
		h.Diagnosis, h.Other = d.diagnose(o)
		if p.Failures, p.Lapsed = p.Failures+1, p.Passed; p.Failures > d.ways.Retakes {
			p.SetAside, h.Outcome = true, "set aside"
		}
	case p.Level < top:
		p.Level, turns, h.Outcome = p.Level+1, consolidate.FullTurns, "advanced"
	case o.activity == life.Test && !p.Passed:
		p.Passed, h.Outcome = true, "mastered"
		if d.report.Mastered++; d.ways.RequireMastery {
			turns = consolidate.FullTurns
		}
	default:
		h.Outcome = "passed"
	}
	if passed {
		p.Failures, p.Lapsed, p.SetAside = 0, false, false
	}
	if !d.ways.Has(life.Adaptive) {
		turns = consolidate.FullTurns - 1
	}
	p.Checked, p.Card = d.b.Age, p.Card.Review(rating, d.b.Today(), d.ways.Retention)
	d.owe(u, turns)
}

// diagnose says why a check's first wrong answer was, and names any other lesson that had a part in it.
func (d *day) diagnose(o *option) (diagnosis life.Diagnosis, lesson string) {
	if !d.ways.Has(life.Diagnosing) {
		return "", ""
	}
	a := o.asks[slices.IndexFunc(o.asks, func(a *ask) bool { return !a.grade.Correct })]
	says := func(value string) bool {
		return value != "" && words.Contains(words.Of(a.answer.Text), words.Phrase(value))
	}
	needs := slices.DeleteFunc(slices.Clone(o.unit.Needs), func(need *curriculum.Unit) bool { return need == o.unit.Revises })
	for i := 0; a.Task != nil && i < len(a.Task.Needs); i++ {
		needs = append(needs, d.world.Unit(a.Task.Needs[i]))
	}
	lacking := slices.IndexFunc(needs, func(need *curriculum.Unit) bool {
		p := d.b.Lessons[need.ID]
		return p == nil || !p.Closed && !p.Mastered() && d.ways.Has(life.Mastery)
	})
	mistaken := slices.IndexFunc(d.world.Units, func(u *curriculum.Unit) bool {
		p := d.b.Lessons[u.ID]
		return a.Task == nil && u != o.unit && p != nil && !p.Closed && u.Relation == a.Fact.Relation && says(u.Value)
	})
	var other *curriculum.Unit
	switch held := d.held(d.b, o.unit); {
	case a.grade.Stale || held.ID != o.unit.ID && says(held.Value):
		diagnosis = life.Stale
	case lacking >= 0:
		diagnosis, other = life.MissingPrerequisite, needs[lacking]
	case mistaken >= 0:
		diagnosis, other = life.Confused, d.world.Units[mistaken]
	case d.b.Lessons[o.unit.ID].Passed:
		diagnosis = life.Forgot
	default:
		diagnosis = life.Unlearned
	}
	if d.b.Current.Mistakes[diagnosis]++; other == nil {
		return diagnosis, ""
	}
	d.remedy(other)
	return diagnosis, other.ID
}

// remedy adds a lesson to the night, with adaptive choice.
func (d *day) remedy(u *curriculum.Unit) {
	if d.ways.Has(life.Adaptive) {
		d.owe(u, 1)
	}
}
