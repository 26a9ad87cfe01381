package consolidate

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"sbox/domain/episode"
	"sbox/domain/fact"
	"sbox/domain/internal/names"
	"sbox/domain/internal/words"
	"sbox/domain/training"
)

// A mixer adds refusals and anchors to steps of facts.
//
// Each is the twin of a row in its own step, with only the name or the relation changed.
// So nothing else tells the two apart, and the model reads their common opening once.
type mixer struct {
	Syllabus
	random *rand.Rand
	// fixed are the unknown names, if the recipe has a fixed list.
	fixed []string
	// owed has the fraction of a row that is due of each group.
	owed [3]float64
}

// tries bounds the draws of one row, some of which turn out to be taught or reserved.
const tries = 40

func (s Syllabus) mix(steps []training.Step, random, ofNames *rand.Rand) {
	m := mixer{Syllabus: s, random: ofNames}
	refusal, anchor := s.recipe.Refusal, s.recipe.Anchor
	for i := 0; i < refusal.Names*tries && len(m.fixed) < refusal.Names && len(s.names) > 0; i++ {
		if name := m.stranger(s.names[m.random.IntN(len(s.names))]); m.free(name) {
			m.fixed = append(m.fixed, name)
		}
	}
	m.random = random
	for i := range steps {
		taught, ramp := slices.Clone(steps[i].Rows), 1.0
		if s.recipe.Replay.Policy == training.Retrain || len(s.Old) == 0 && (!s.studied || s.parent == 0) {
			ramp = min(1, float64(i+1)/(refusal.Ramp*float64(len(steps))))
		}
		twinned := len(taught)
		for j, row := range taught {
			if steps[i].Rows[j].Weight = refusal.Oversample; row.Kind == training.Task {
				twinned--
			}
		}
		for group, g := range []struct {
			ratio float64
			rows  int
			twin  func(training.Row) (training.Row, bool)
		}{{ramp * refusal.Share / (1 - refusal.Share), twinned, m.refusal}, {anchor.Neighbors, twinned, m.neighbor}, {anchor.General, len(taught), m.passage}} {
			m.owed[group] += g.ratio * float64(g.rows)
			due := int(math.Round(m.owed[group]))
			m.owed[group] -= float64(due)
			for turn, left := 0, due*tries; due > 0 && left > 0; turn, left = turn+1, left-1 {
				if row, ok := g.twin(taught[turn%len(taught)]); ok {
					steps[i].Rows, due = append(steps[i].Rows, row), due-1
				}
			}
		}
	}
}

// refusal returns a question like a row's that has no answer.
func (m *mixer) refusal(row training.Row) (training.Row, bool) {
	r, f := m.recipe.Refusal, m.facts[row.Fact]
	if row.Kind != "" || f.Name() == "" {
		return row, false
	}
	drill := row.Drill
	if !drill.Form.Asks() {
		drill = m.question(f)
	}
	var question string
	var kind training.Kind
	for range tries {
		name, ok := "", false
		if kind == "" {
			kind = pick(m.random, []training.Kind{training.UnknownName, training.NearMiss, training.UntaughtRelation}, r.Unknown, r.NearMiss, r.Relation)
		}
		switch {
		case kind == training.UntaughtRelation:
			question, ok = m.untaught(f)
		case kind == training.NearMiss:
			name = names.NearMiss(m.random, f.Name())
		case m.fixed != nil:
			name = m.fixed[m.random.IntN(len(m.fixed))]
		default:
			name = m.stranger(f.Name())
		}
		if m.free(name) {
			question, ok = f.Rename(drill.Question, name)
		}
		if ok {
			return training.Row{Kind: kind, Fact: f.ID, Lesson: row.Lesson, Example: m.refuse(question)}, true
		}
	}
	return row, false
}

// refuse mostly stops at the refusal's first word, which makes the choice. The rest is soon
// learned, and would cost a third of the row.
func (m *mixer) refuse(question string) training.Example {
	const oneIn = 8
	example := m.frame.Example(question, episode.Refusal)
	if m.random.IntN(oneIn) > 0 {
		first, _, _ := strings.Cut(episode.Refusal, " ")
		example.Answer, example.End = " "+first, false
	}
	return example
}

func pick[T any](random *rand.Rand, options []T, odds ...float64) T {
	total := 0.0
	for _, o := range odds {
		total += o
	}
	at := random.Float64() * total
	for i, o := range odds {
		if at -= o; at < 0 {
			return options[i]
		}
	}
	return options[0]
}

// question returns one of the questions that the recipe makes of a fact.
func (m *mixer) question(f fact.Fact) fact.Drill {
	forms := slices.DeleteFunc(slices.Clone(m.recipe.Forms), func(form fact.Form) bool { return !form.Asks() })
	drills := f.Drills(forms...)
	if len(drills) == 0 {
		return fact.Drill{}
	}
	return drills[m.random.IntN(len(drills))]
}

// untaught asks about a fact's name what is known only of others or, now and then, of none.
func (m *mixer) untaught(f fact.Fact) (string, bool) {
	const oneIn = 3
	other := m.facts[m.ids[m.random.IntN(len(m.ids))]]
	if attributes := names.Attributes(false); m.random.IntN(oneIn) == 0 {
		other = fact.Fact{Claim: fact.Claim{Subject: "X", Relation: attributes[m.random.IntN(len(attributes))], Value: "unknown"}}
	}
	if !m.known.Lacks(f.Name(), other) || names.Reserved(append(other.Asked(), f.Name())...) {
		return "", false
	}
	return other.Rename(m.question(other).Question, f.Name())
}

// stranger returns a name that the base model imagined, or a blend of such names and taught ones.
func (m *mixer) stranger(like string) string {
	if len(m.Imagined) == 0 {
		return names.Blend(m.random, like, m.names)
	}
	imagined := m.Imagined[m.random.IntN(len(m.Imagined))]
	switch m.random.IntN(4) {
	case 0:
		return imagined
	case 1:
		return names.Blend(m.random, imagined, m.Imagined)
	case 2:
		return names.Blend(m.random, like, m.Imagined)
	}
	return names.Blend(m.random, like, m.names)
}

// free reports whether a name may be trained on as unknown.
func (m *mixer) free(name string) bool {
	return len(words.Content(name)) > 0 && !m.known.Has(name) && !names.Reserved(name)
}

// neighbor returns a statement like a fact's about another name, on which nothing should change.
func (m *mixer) neighbor(row training.Row) (training.Row, bool) {
	f, drill := m.facts[row.Fact], row.Drill
	if row.Kind != "" || f.Name() == "" {
		return row, false
	}
	if !drill.Form.Plain() {
		drills := f.Drills(fact.Statements)
		if len(drills) == 0 {
			return row, false
		}
		drill = drills[m.random.IntN(len(drills))]
	}
	name := m.stranger(f.Name())
	opening, ok := f.Rename(drill.Question, name)
	// Only the place of the first target matters to an anchor.
	example := training.Example{Prompt: opening, Answer: " the", Anchor: true, Weight: m.recipe.Anchor.Weight}
	return training.Row{Kind: training.Neighbor, Fact: f.ID, Lesson: row.Lesson, Example: example}, ok && m.free(name)
}

// passage returns a stretch of general text. Half are read from the start of a document and
// half from nothing, as questions are, so that the adapter cannot tell text by its first token.
func (m *mixer) passage(training.Row) (training.Row, bool) {
	if len(m.Passages) == 0 {
		return training.Row{}, false
	}
	all := strings.SplitAfter(m.Passages[m.random.IntN(len(m.Passages))], " ")
	const mostWords = 24
	n := min(len(all), mostWords)
	all = all[m.random.IntN(len(all)-n+1):][:n]
	example := training.Example{Answer: strings.TrimRight(strings.Join(all, ""), " "), Anchor: true, Weight: m.recipe.Anchor.Weight}
	if first, rest, ok := strings.Cut(example.Answer, " "); ok && first != "" && m.random.IntN(2) == 0 {
		example.Prompt, example.Answer = first, " "+rest
	}
	return training.Row{Kind: training.GeneralText, Example: example}, example.Answer != ""
}
