package curriculum

import "fmt"

// A Register has the lessons that have been taught so far, by id. It holds the rule
// that a lesson is taught before anything is done with it.
type Register map[string]Lesson

// An UntaughtError reports a lesson that is used before it is taught.
type UntaughtError struct {
	ID string
	// By is the id of the lesson that supersedes it, if that is the use.
	By string
}

func (e UntaughtError) Error() string {
	if e.By != "" {
		return fmt.Sprintf("lesson %q supersedes %q, which has not been taught by then", e.By, e.ID)
	}
	return fmt.Sprintf("lesson %q has not been taught by then", e.ID)
}

// Need fails with an [UntaughtError] for the first lesson that has not been taught.
func (r Register) Need(ids ...string) error {
	for _, id := range ids {
		if _, ok := r[id]; !ok {
			return UntaughtError{ID: id}
		}
	}
	return nil
}

// Teach enters lessons in teaching order, and returns those that were new. It fails
// with an [UntaughtError], or as [InTeachingOrder] does.
func (r Register) Teach(lessons []Lesson) (fresh []Lesson, _ error) {
	lessons, err := InTeachingOrder(lessons)
	for _, lesson := range lessons {
		if r.Need(lesson.ID) == nil {
			continue
		}
		if lesson.Supersedes != "" && r.Need(lesson.Supersedes) != nil {
			return nil, UntaughtError{ID: lesson.Supersedes, By: lesson.ID}
		}
		r[lesson.ID], fresh = lesson, append(fresh, lesson)
	}
	return fresh, err
}

// Correction returns a lesson that corrects a taught one, without entering it. It
// fails with an [UntaughtError], or as [Lesson.correctedTo] does.
func (r Register) Correction(id, value, summary string) (Lesson, error) {
	if err := r.Need(id); err != nil {
		return Lesson{}, err
	}
	lesson, err := r[id].correctedTo(value, summary)
	// Going back to an earlier value is a new lesson too.
	for base, n := lesson.ID, 2; r.Need(lesson.ID) == nil; n++ {
		lesson.ID = fmt.Sprintf("%s-%d", base, n)
	}
	return lesson, err
}

// IDs returns the ids of the curriculum's lessons, in order.
func (c Curriculum) IDs() []string {
	ids := make([]string, len(c.Lessons))
	for i, lesson := range c.Lessons {
		ids[i] = lesson.ID
	}
	return ids
}
