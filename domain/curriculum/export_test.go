package curriculum

func (l Lesson) CorrectedTo(value, summary string) (Lesson, error) {
	return l.correctedTo(value, summary)
}
