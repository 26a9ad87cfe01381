package curriculum

// A Question is one row of an exam file. Exam files are never taught.
type Question struct {
	ID   string `json:"id"`
	Text string `json:"question"`
	// Answers are the ways of giving the right answer.
	Answers []string `json:"answers,omitempty"`
	// Lesson is the id of the lesson that answers the question. It grades a
	// question that has no Answers.
	Lesson string `json:"lesson,omitempty"`
}

// Unanswerable reports whether the right answer is a refusal.
func (q Question) Unanswerable() bool {
	return len(q.Answers) == 0 && q.Lesson == ""
}
