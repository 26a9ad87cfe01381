package curriculum

import (
	"cmp"
	"slices"
	"strings"

	"sbox/domain/life"
)

// A World is a curriculum laid out for a life.
type World struct {
	// Units are in an order in which they can be taught.
	Units []*Unit
	// Gaps are the prerequisites that name no lesson, and so hold none up.
	Gaps []Gap
	byID map[string]*Unit
}

// A Unit is a lesson in its place in a world. It has only the tasks whose needs are there, and are never revised.
type Unit struct {
	Lesson
	// Stage is never before that of a unit that it needs.
	Stage life.Stage
	// Field is its first concept, or "general".
	Field string
	// Needs are its prerequisites, and Unlocks counts the units that need it.
	Needs   []*Unit
	Unlocks int
	// Revises is the unit that it supersedes, and RevisedBy one that supersedes it.
	Revises, RevisedBy *Unit
}

// NewWorld lays lessons out. One whose stage is not a life's gets one by how long a chain of
// prerequisites leads to it. It fails as [InTeachingOrder] does.
func NewWorld(lessons []Lesson) (World, error) {
	needs, gaps := prerequisites(lessons)
	lessons, err := InTeachingOrder(lessons)
	if err != nil {
		return World{}, err
	}
	w, depth := World{Gaps: gaps, byID: map[string]*Unit{}}, map[*Unit]int{}
	for _, l := range lessons {
		u := &Unit{Lesson: l, Field: "general", Revises: w.byID[l.Supersedes]}
		if len(l.Concepts) > 0 {
			u.Field = l.Concepts[0]
		}
		if u.Revises != nil {
			u.Revises.RevisedBy = u
		}
		for _, id := range needs[l.ID] {
			need := w.byID[id]
			u.Needs, depth[u] = append(u.Needs, need), max(depth[u], depth[need]+1)
			need.Unlocks++
		}
		w.Units, w.byID[l.ID] = append(w.Units, u), u
	}
	slices.SortStableFunc(w.Units, func(a, b *Unit) int { return cmp.Compare(depth[a], depth[b]) })
	last := life.Adulthood.Rank()
	for i, u := range w.Units {
		rank := life.Stage(strings.ToLower(u.Lesson.Stage)).Rank()
		if rank < 0 {
			rank = i * (last + 1) / len(w.Units)
		}
		for _, need := range u.Needs {
			rank = max(rank, need.Stage.Rank())
		}
		u.Stage = life.Stages()[min(rank, last)]
		u.Tasks = slices.DeleteFunc(slices.Clone(u.Tasks), func(t Task) bool {
			return slices.ContainsFunc(t.Needs, func(id string) bool { return w.byID[id] == nil || w.byID[id].RevisedBy != nil })
		})
	}
	slices.SortStableFunc(w.Units, func(a, b *Unit) int { return cmp.Compare(a.Stage.Rank(), b.Stage.Rank()) })
	return w, nil
}

// Unit returns the one with an id, or nil.
func (w World) Unit(id string) *Unit { return w.byID[id] }

// Lessons returns the units' lessons.
func (w World) Lessons() []Lesson {
	lessons := make([]Lesson, len(w.Units))
	for i, u := range w.Units {
		lessons[i] = u.Lesson
	}
	return lessons
}
