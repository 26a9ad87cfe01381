package curriculum

import (
	"fmt"
	"slices"
	"strings"
)

// A Gap is a prerequisite that names no lesson.
type Gap struct {
	Lesson       string `json:"lesson"`
	Prerequisite string `json:"prerequisite"`
}

func (g Gap) String() string { return fmt.Sprintf("%q of lesson %q", g.Prerequisite, g.Lesson) }

// prerequisites returns the ids of the lessons among these that each must wait for. A prerequisite
// is a lesson's id, or else a concept, which stands for the first lesson that has it.
func prerequisites(lessons []Lesson) (needs map[string][]string, gaps []Gap) {
	ids, concepts := map[string]bool{}, map[string]string{}
	for _, l := range slices.Backward(lessons) {
		ids[l.ID] = true
		for _, concept := range l.Concepts {
			concepts[concept] = l.ID
		}
	}
	needs = map[string][]string{}
	for _, l := range lessons {
		if ids[l.Supersedes] {
			needs[l.ID] = []string{l.Supersedes}
		}
		for _, name := range l.Prerequisites {
			id := name
			if !ids[name] {
				id = concepts[name]
			}
			if id == "" {
				gaps = append(gaps, Gap{l.ID, name})
			} else if (id != l.ID || id == name) && !slices.Contains(needs[l.ID], id) {
				needs[l.ID] = append(needs[l.ID], id)
			}
		}
	}
	return needs, gaps
}

// Gaps returns the prerequisites that name none of the lessons.
func Gaps(lessons []Lesson) []Gap {
	_, gaps := prerequisites(lessons)
	return gaps
}

// InTeachingOrder returns the lessons as they are, except that each waits for its prerequisites
// among them, and for the lesson that it supersedes. If that cannot be, it names a circle.
func InTeachingOrder(lessons []Lesson) ([]Lesson, error) {
	needs, _ := prerequisites(lessons)
	given, waiting := map[string]bool{}, map[string][]Lesson{}
	lacking := func(id string) string {
		if i := slices.IndexFunc(needs[id], func(need string) bool { return !given[need] }); i >= 0 {
			return needs[id][i]
		}
		return ""
	}
	ordered := make([]Lesson, 0, len(lessons))
	for _, l := range lessons {
		for ready := []Lesson{l}; len(ready) > 0; ready = ready[1:] {
			next := ready[0]
			if need := lacking(next.ID); need != "" {
				waiting[need] = append(waiting[need], next)
				continue
			}
			ordered, given[next.ID], ready = append(ordered, next), true, append(ready, waiting[next.ID]...)
			delete(waiting, next.ID)
		}
	}
	i := slices.IndexFunc(lessons, func(l Lesson) bool { return !given[l.ID] })
	if i < 0 {
		return ordered, nil
	}
	var path []string
	at, id := map[string]int{}, lessons[i].ID
	for ; at[id] == 0; id = lacking(id) {
		path = append(path, fmt.Sprintf("%q", id))
		at[id] = len(path)
	}
	path = append(path, path[at[id]-1])
	return nil, fmt.Errorf("lessons need or supersede one another in a circle: %s", strings.Join(path[at[id]-1:], " → "))
}
