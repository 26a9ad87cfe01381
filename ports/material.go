package ports

import "sbox/domain/curriculum"

// A MaterialReader reads teaching and exam material as people save it. Name is
// the file's, which gives the format and appears in messages. A bad file fails
// with [ErrInvalid], naming every bad line, and gives nothing.
type MaterialReader interface {
	// Lessons returns valid lessons with distinct ids. An exam file is a bad file.
	Lessons(name string, data []byte, options LessonOptions) ([]curriculum.Lesson, error)
	// Questions returns an exam's questions, with distinct ids.
	Questions(name string, data []byte) ([]curriculum.Question, error)
	// Tasks returns a world's, each with a lesson's id, a question and an answer.
	Tasks(name string, data []byte) ([]curriculum.Task, error)
	// Script returns a chat's lines, with distinct ids.
	Script(name string, data []byte) ([]curriculum.Line, error)
	// Scenes returns HellaSwag's, from the dataset's layout or that of lm-evaluation-harness.
	Scenes(name string, data []byte) ([]curriculum.Scene, error)
	// Text returns a plain text, in UTF-8 with "\n" ending its lines.
	Text(name string, data []byte) (string, error)
}

// LessonOptions fill in what a file of lessons leaves out.
type LessonOptions struct {
	// SourceURL and License are for lessons that have none of their own.
	SourceURL, License string
	// Map gives the file's own name for a lesson's key, as {"summary": "Note"}.
	Map map[string]string
	// HellaSwag declares that the file is of scenes, which are otherwise refused.
	HellaSwag bool
}
