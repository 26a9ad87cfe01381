package curriculum

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"sbox/domain/fact"
	"sbox/domain/life"
)

// A Size is a part of the invented world. Each has the lessons of the smaller ones.
type Size string

// The sizes.
const (
	Full   Size = "full"
	Medium Size = "medium"
	Small  Size = "small"
)

// Sizes returns the sizes, the default first.
func Sizes() []Size { return []Size{Full, Medium, Small} }

// within reports whether a world of another size has what belongs to this one.
func (s Size) within(other Size) bool {
	return slices.Index(Sizes(), s) >= slices.Index(Sizes(), other)
}

// InventWorld returns the lessons of a seed's world, as a curriculum named "world" has them.
func InventWorld(seed life.Seed, size Size) []Lesson {
	return NewLibrary(seed).inventWorld("world", size)
}

// An inventor writes a world's lessons. Results depend on every word list and wording that it uses.
type inventor struct {
	seed   life.Seed
	prefix string
	size   Size
	// names are the invented words that are yet to be used. Every size draws them alike.
	names   []string
	lessons []Lesson
}

func (l *Library) inventWorld(name string, size Size) []Lesson {
	const names = 256
	w := &inventor{seed: l.seed, prefix: name + "-", size: size, names: l.names(l.seed.Stream("world", name), names, false)}
	w.instructions()
	w.language()
	w.mathematics()
	w.science()
	w.customs()
	return w.lessons
}

func (w *inventor) random(purpose string) *rand.Rand {
	return w.seed.Stream("world", w.prefix, purpose)
}

func (w *inventor) name() (name string) {
	name, w.names = w.names[0], w.names[1:]
	return name
}

// share returns the one of three amounts that goes with the world's size.
func (w *inventor) share(small, medium, full int) int {
	return map[Size]int{Small: small, Medium: medium, Full: full}[w.size]
}

func (w *inventor) ids(names []string) (ids []string) {
	for _, name := range names {
		ids = append(ids, w.prefix+name)
	}
	return ids
}

func (w *inventor) add(l Lesson, field string, stage life.Stage) {
	l.ID, l.Prerequisites, l.Concepts, l.Stage = w.prefix+l.ID, w.ids(l.Prerequisites), []string{field}, string(stage)
	l.SourceURL, l.License = "urn:sbox:invented:world", "CC0-1.0"
	if l.Supersedes != "" {
		l.Supersedes = w.prefix + l.Supersedes
	}
	for i := range l.Tasks {
		l.Tasks[i].Lesson, l.Tasks[i].Needs = l.ID, w.ids(l.Tasks[i].Needs)
	}
	w.lessons = append(w.lessons, l)
}

// revise adds a claim that holds at first, and a later lesson that gives it another value.
func (w *inventor) revise(l Lesson, field string, stage, later life.Stage, value string) {
	w.add(l, field, stage)
	w.add(Lesson{ID: l.ID + "-revised", Supersedes: l.ID, Claim: fact.Claim{Subject: l.Subject, Relation: l.Relation, Value: value}}, field, later)
}

// A problem fills the places {1}, {2} and {3} of a wording.
type problem struct {
	parts  []string
	answer string
	hard   bool
	needs  []string
	// use is practice, or what the problem is kept for. [split] sets it.
	use Use
}

func (p problem) task(use Use, wording string) Task {
	for i, part := range p.parts {
		wording = strings.ReplaceAll(wording, fmt.Sprintf("{%d}", i+1), part)
	}
	task := Task{Use: use, Question: wording, Answers: []string{p.answer}, Difficulty: 1, Needs: p.needs}
	if p.hard {
		task.Difficulty = 2
	}
	return task
}

// wordings are three to practise, one to test and one to hold out.
type wordings [5]string

// mostExamined bounds a skill's tasks of each use but practice.
const mostExamined = 8

// tasks puts each problem that is practised in every wording, and each other one in a practised wording.
func (ws wordings) tasks(problems []problem) (tasks []Task) {
	practised := 0
	for i, p := range problems {
		if p.use != Practice {
			tasks = append(tasks, p.task(p.use, ws[i%3]))
			continue
		}
		tasks = append(tasks, p.task(Practice, ws[0]), p.task(Practice, ws[1]), p.task(Practice, ws[2]))
		if practised++; practised <= mostExamined {
			tasks = append(tasks, p.task(Test, ws[3]), p.task(Wording, ws[4]))
		}
	}
	return tasks
}

// split shuffles problems, and keeps up to a quarter for an exam, an eighth for transfer, and so many to practise.
func (w *inventor) split(id string, problems []problem, practised int, held Use) (kept []problem) {
	problems = shuffled(w.random(id), problems)
	examined, moved := min(mostExamined, len(problems)/4), min(mostExamined/2, len(problems)/8)
	for i, p := range problems[:min(len(problems), examined+moved+practised)] {
		if p.use = Practice; i < examined {
			p.use = held
		} else if i < examined+moved {
			p.use = Transfer
		}
		kept = append(kept, p)
	}
	return kept
}

// aside returns tasks of a use, in one wording, for a few of some problems.
func (w *inventor) aside(use Use, wording string, problems []problem) (tasks []Task) {
	for _, p := range shuffled(w.random(wording), problems)[:min(mostExamined, len(problems))] {
		tasks = append(tasks, p.task(use, wording))
	}
	return tasks
}

func shuffled[T any](random *rand.Rand, values []T) []T {
	values = slices.Clone(values)
	random.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
	return values
}

func numbered(kind string, i int) string { return kind + "-" + strconv.Itoa(i+1) }
