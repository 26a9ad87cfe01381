package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"sbox/domain/experiment"
	"sbox/domain/life"
)

// lives has how far each staged life had come after each live step.
func (s *study) lives() table {
	t := table{Title: "Lives", Note: "after each live step; a range is over seeds", Lead: 2, Columns: slices.Concat(
		words("arm", "phase"), numbers("", "days", "questions"), words("stage"), numbers("lessons", "open", "given", "mastered", "set aside"), words("career"))}
	var steps grouped[[2]string, *experiment.Lived]
	for _, trial := range s.Trials {
		for i, lived := range trial.Lives {
			if trial.Status == experiment.Finished && lived.Stage != "" {
				steps.add([2]string{trial.Arm, lived.Phase}, &trial.Lives[i])
			}
		}
	}
	for _, step := range steps.keys.all {
		over := func(of func(*experiment.Lived) int, write func(int) string) string {
			var values []int
			for _, lived := range steps.of(step) {
				values = append(values, of(lived))
			}
			return span(values, write)
		}
		var careers ordered[string]
		for _, lived := range steps.of(step) {
			careers.add(lived.Specialization)
		}
		t.add(step[0], step[1], over(func(l *experiment.Lived) int { return l.Days }, count), over(func(l *experiment.Lived) int { return l.Questions }, count),
			over(func(l *experiment.Lived) int { return l.Stage.Rank() }, func(rank int) string { return string(life.Stages()[max(0, rank)]) }),
			over(func(l *experiment.Lived) int { return l.Lessons }, count), over(func(l *experiment.Lived) int { return l.Taught }, count),
			over(func(l *experiment.Lived) int { return l.Mastered }, count), over(func(l *experiment.Lived) int { return l.SetAside }, count), joined(", ", careers.all...))
	}
	return t.trimmed()
}

// Stage writes the summary of one that has ended, on one line.
func Stage(s life.Summary) string {
	var mistakes []string
	for _, d := range []life.Diagnosis{life.Unlearned, life.Forgot, life.Confused, life.Stale, life.MissingPrerequisite} {
		if n := s.Mistakes[d]; n > 0 {
			mistakes = append(mistakes, fmt.Sprintf("%d %s", n, strings.ReplaceAll(string(d), "_", " ")))
		}
	}
	return fmt.Sprintf("%s ended after %s: %d of %s mastered%s; %d of %s right%s.", sentence(string(s.Stage))[:len(s.Stage)], counted(s.To-s.From, "day"),
		s.Mastered, counted(s.Lessons, "lesson"), when(s.SetAside > 0, fmt.Sprintf(", %d set aside", s.SetAside)),
		s.Right, counted(s.Questions, "answer"), when(mistakes != nil, "; failed checks: "+strings.Join(mistakes, ", ")))
}

// Life writes how a life stands.
func Life(w io.Writer, b *life.Biography) error {
	var out screen
	all := b.Standing(life.Reflection)
	out.line("Stage        " + string(b.Stage) + when(b.Complete, " (complete)"))
	out.line("Age          " + counted(b.Age, "day"))
	out.line(fmt.Sprintf("Mastery      %d of %s", all.Mastered, counted(all.Lessons, "lesson")))
	out.line(fmt.Sprintf("Reviews due  %d", all.Due))
	if b.Specialization != "" {
		out.line("Career       " + oneLine(b.Specialization))
	}
	for _, g := range b.Goals {
		out.line("Goal         master " + oneLine(g.Field) + when(g.Field == "", counted(len(g.Lessons), "weak lesson")) + when(g.Reached, " (reached)"))
	}
	stages := table{Title: "Stages", Lead: 1, Columns: slices.Concat(words("stage"), numbers("", "lessons", "given", "mastered", "set aside", "due"))}
	for _, stage := range life.Stages()[:life.Reflection.Rank()] {
		s := b.Standing(stage)
		stages.add(string(stage), count(s.Lessons), count(s.Taught), count(s.Mastered), count(s.SetAside), count(s.Due))
	}
	out.table(stages)
	roles := table{Title: "Roles", Lead: 1, Columns: slices.Concat(words("role"), numbers("", "bond", "trust", "words kept", "broken"), words(""))}
	for _, role := range life.Roles() {
		tie := b.Ties[role]
		roles.add(string(role), figure(tie.Bond, 2), figure(tie.Trust(), 2), count(tie.Kept), count(tie.Broken), when(tie.Ended, "parted"))
	}
	out.table(roles.trimmed())
	return out.writeTo(w)
}
