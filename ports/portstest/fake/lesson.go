package fake

import "sbox/domain/curriculum"

// Lesson returns a lesson with only the required keys.
func Lesson(id, summary string) curriculum.Lesson {
	return curriculum.Lesson{ID: id, Summary: summary, SourceURL: "urn:test:" + id, License: "CC0-1.0"}
}

// Correction returns a [Lesson] that supersedes another.
func Correction(id, summary, of string) curriculum.Lesson {
	lesson := Lesson(id, summary)
	lesson.Supersedes = of
	return lesson
}
