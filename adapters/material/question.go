package material

import "sbox/domain/curriculum"

var (
	idNames       = []string{"id", "question_id", "qid", "uid", "uuid", "identifier"}
	questionNames = []string{"question", "prompt", "query"}
)

func questionSchema() *schema {
	return &schema{needs: `"id", "question", and "answers" or "lesson"`, keys: [][]string{
		idNames,
		questionNames,
		{"answers", "answer", "expected", "expected_answer", "correct_answer"},
		{"lesson", "lesson_id"},
	}}
}

// Questions implements [ports.MaterialReader]. A row that repeats another is
// dropped, and keys that an exam does not have are ignored.
func (Reader) Questions(name string, data []byte) ([]curriculum.Question, error) {
	found, keys := &problems{file: name}, questionSchema()
	text := decode(data, found)
	if !found.none() {
		return nil, found.err()
	}
	rows := records(text, formatOf(name, text, keys), keys, found)
	var missing gaps
	questions := newDistinct[curriculum.Question](len(rows))
	for _, row := range rows {
		e := keys.read(row, found)
		question := questionOf(e)
		if question.ID == "" {
			missing.add(row, "id", `give each question its own, in a column or key named "id"`)
		}
		if question.Text == "" {
			missing.add(row, "question", "give the text to ask")
		}
		if e.field("answers").kind == absent && e.field("lesson").kind == absent {
			missing.add(row, "answers", `give the right answers, or the "lesson" that has them, or empty "answers" to expect a refusal`)
		}
		found.checkLength(row.line, question.Text)
		questions.add(question.ID, question, row.line, found)
	}
	missing.report(len(rows), keys, found)
	if !found.none() {
		return nil, found.err()
	}
	return questions.values, nil
}

// questionOf lets an empty list or a null lesson call for a refusal whatever else
// the row holds. A blank cell cannot, since it is also how a spreadsheet leaves a
// key out.
func questionOf(e entry) curriculum.Question {
	question := curriculum.Question{
		ID: e.text("id"), Text: e.text("question"), Answers: e.list("answers", false), Lesson: e.text("lesson"),
	}
	if e.field("answers").kind == list && len(question.Answers) == 0 || e.field("lesson").kind == null {
		question.Answers, question.Lesson = nil, ""
	}
	return question
}
