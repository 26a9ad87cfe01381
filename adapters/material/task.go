package material

import (
	"slices"
	"strconv"
	"strings"

	"sbox/domain/curriculum"
)

func taskSchema() *schema {
	return &schema{needs: `"lesson", "question" and "answers"`, keys: [][]string{
		{"lesson", "lesson_id"}, questionNames, {"answers", "answer", "expected", "expected_answer", "correct_answer"}, {"use"}, {"difficulty"}, {"needs"},
	}}
}

// Tasks implements [ports.MaterialReader].
func (Reader) Tasks(name string, data []byte) ([]curriculum.Task, error) {
	const hardest = 9
	found, keys := &problems{file: name}, taskSchema()
	text := decode(data, found)
	if !found.none() {
		return nil, found.err()
	}
	rows := records(text, formatOf(name, text, keys), keys, found)
	var missing gaps
	var tasks []curriculum.Task
	first := map[string]int{}
	for _, row := range rows {
		e := keys.read(row, found)
		task := curriculum.Task{
			Lesson: e.text("lesson"), Use: curriculum.Practice, Question: e.text("question"), Answers: e.list("answers", false), Difficulty: 1, Needs: e.list("needs", true),
		}
		if task.Lesson == "" {
			missing.add(row, "lesson", "give the id of the lesson that it goes with")
		}
		if task.Question == "" {
			missing.add(row, "question", "give the text to ask")
		}
		if len(task.Answers) == 0 {
			missing.add(row, "answers", "give the right answer")
		}
		// A slip in the first of these names would have an exam's tasks trained on.
		for _, key := range []string{"use", "difficulty", "needs"} {
			if hint := keys.misspelling(row, key); hint != "" && e.field(key).kind == absent {
				found.add(row.line, "%q is missing%s", key, hint)
			}
		}
		if use := e.text("use"); use != "" {
			if task.Use = curriculum.Use(strings.ToLower(use)); !slices.Contains(curriculum.Uses(), task.Use) {
				found.add(row.line, `"use" is %s; give one of %v`, excerpt(use), curriculum.Uses())
			}
		}
		if written := e.text("difficulty"); written != "" {
			level, _ := strconv.ParseFloat(written, 64)
			if task.Difficulty = int(level); float64(task.Difficulty) != level || level < 1 || level > hardest {
				found.add(row.line, `"difficulty" is %s; give a whole number from 1 to %d`, excerpt(written), hardest)
			}
		}
		asked := strings.ToLower(task.Question)
		if at, seen := first[asked]; !seen {
			first[asked] = len(tasks)
		} else if other := tasks[at]; asked != "" && (other.Use.HeldOut() != task.Use.HeldOut() || !slices.Equal(other.Answers, task.Answers)) {
			found.add(row.line, "the question is on line %d too, with other answers, or is held out in only one of the two; keep one", rows[at].line)
		}
		tasks = append(tasks, task)
	}
	missing.report(len(rows), keys, found)
	if !found.none() {
		return nil, found.err()
	}
	return tasks, nil
}
