package curriculum

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"sbox/domain/fact"
	"sbox/domain/internal/names"
	"sbox/domain/life"
)

// A Generator invents lessons from the seed.
type Generator struct {
	Kind  GeneratorKind `json:"kind"`
	Count int           `json:"count"`
	// Relations are what invented facts are about, in turn. None means all of
	// [Relations].
	Relations []string `json:"relations,omitempty"`
	// PerSubject is how many relations each invented subject has. Zero means one.
	PerSubject int `json:"per_subject,omitempty"`
	// Of has the lessons to repeat or correct. Zero means those that the
	// curriculum has so far.
	Of Ref `json:"of,omitzero"`
	// Size is a world's, which has no count.
	Size Size `json:"size,omitempty"`
}

// A GeneratorKind says what a generator invents.
type GeneratorKind string

// The kinds of generator. Repeats state a fact again, in other words and from
// another source. Corrections supersede a fact with another value. A world has
// lessons with tasks, for a life.
const (
	Facts       GeneratorKind = "facts"
	Repeats     GeneratorKind = "repeats"
	Corrections GeneratorKind = "corrections"
	WholeWorld  GeneratorKind = "world"
)

// MostGenerated bounds a generator's count.
const MostGenerated = 200_000

// invented has twelve values for each relation, so that a guess is right one time
// in twelve. No value belongs to two relations.
var invented = map[string][]string{
	"color":   strings.Fields("red orange yellow green blue purple pink brown black white gray teal"),
	"habitat": strings.Fields("desert forest ocean swamp mountain cave river prairie jungle island glacier valley"),
	"shape":   strings.Fields("cube sphere cone spiral ring star pyramid cylinder disk crescent wedge oval"),
	"smell":   strings.Fields("mint lemon smoke honey pepper coffee vanilla garlic cedar ginger leather vinegar"),
}

// Relations returns the relations that facts can be invented about.
func Relations() []string {
	return slices.Sorted(maps.Keys(invented))
}

func (l *Library) generate(g Generator, name string, index int, sofar []Lesson) ([]Lesson, error) {
	if g.Kind == WholeWorld {
		return l.inventWorld(name, g.Size), nil
	}
	if g.Count < 1 || g.Count > MostGenerated {
		return nil, fmt.Errorf("count must be from 1 to %d", MostGenerated)
	}
	random := l.seed.Stream("generate", name, strconv.Itoa(index))
	originals := sofar
	if g.Of != (Ref{}) {
		of, ok := l.Get(g.Of)
		if !ok {
			return nil, fmt.Errorf("there is no curriculum %s", g.Of)
		}
		originals = of.Lessons
	}
	var lessons []Lesson
	var err error
	switch g.Kind {
	case Facts:
		lessons, err = l.inventFacts(g, random)
	case Repeats, Corrections:
		lessons, err = revisit(g, originals, random)
	default:
		err = fmt.Errorf("there is no generator %q", g.Kind)
	}
	for i := range lessons {
		lessons[i].ID = fmt.Sprintf("%s-%d", name, len(sofar)+i+1)
		lessons[i].SourceURL, lessons[i].License = "urn:sbox:invented:"+string(g.Kind), "CC0-1.0"
	}
	return lessons, err
}

func (l *Library) inventFacts(g Generator, random *rand.Rand) ([]Lesson, error) {
	relations := g.Relations
	if len(relations) == 0 {
		relations = Relations()
	}
	values := map[string][]int{}
	for _, relation := range relations {
		if invented[relation] == nil || values[relation] != nil {
			return nil, fmt.Errorf("relations must be among %s, each once", strings.Join(Relations(), ", "))
		}
		values[relation] = life.Deal(random, len(invented[relation]), g.Count/len(relations)+1)
	}
	perSubject := max(1, g.PerSubject)
	if perSubject > len(relations) {
		return nil, fmt.Errorf("a subject cannot have %d of %d relations", perSubject, len(relations))
	}
	subjects := l.names(random, (g.Count+perSubject-1)/perSubject, false)
	lessons := make([]Lesson, g.Count)
	for i := range lessons {
		relation := relations[i%len(relations)]
		value := invented[relation][values[relation][i/len(relations)]]
		lessons[i].Claim = fact.Claim{Subject: subjects[i/perSubject], Relation: relation, Value: value}
	}
	return lessons, nil
}

// revisit repeats or corrects a sample of the originals' claims.
func revisit(g Generator, originals []Lesson, random *rand.Rand) ([]Lesson, error) {
	facts := latestClaims(originals)
	if g.Count > len(facts) {
		return nil, fmt.Errorf("%d %s need as many structured facts, but there are %d", g.Count, g.Kind, len(facts))
	}
	byID, latest := map[string]Lesson{}, map[string]fact.Fact{}
	for _, lesson := range originals {
		byID[lesson.ID] = lesson
	}
	for _, f := range facts {
		latest[f.Topic()] = f
	}
	lessons := make([]Lesson, g.Count)
	for i, pick := range random.Perm(len(facts))[:g.Count] {
		f := facts[pick]
		lessons[i].Claim = f.Claim
		if g.Kind == Repeats {
			lessons[i].Summary = "Once more: " + f.Sentence()
			continue
		}
		others := otherValues(f, facts)
		if len(others) == 0 {
			return nil, fmt.Errorf("lesson %q cannot be corrected: no other value of %q is known", f.Source.Lesson, f.Relation)
		}
		lessons[i].Value, lessons[i].Supersedes = others[random.IntN(len(others))], f.Source.Lesson
		latest[f.Topic()] = fact.Fact{Claim: lessons[i].Claim}
		if sentences := byID[f.Source.Lesson].Facts(); len(sentences) > 1 {
			lessons[i].Summary = restate(sentences, latest)
		}
	}
	return lessons, nil
}

// restate returns a lesson's sentences with the latest value on each topic. A
// correction supersedes the whole lesson, so it must say again what still holds.
func restate(facts []fact.Fact, latest map[string]fact.Fact) string {
	sentences := make([]string, len(facts))
	for i, f := range facts {
		sentences[i] = f.Text
		if now, ok := latest[f.Topic()]; ok && !now.Same(f) {
			sentences[i] = now.Sentence()
		}
	}
	return strings.Join(sentences, " ")
}

// latestClaims returns the last structured fact on each of the lessons' topics.
func latestClaims(lessons []Lesson) []fact.Fact {
	var facts []fact.Fact
	at := map[string]int{}
	for _, lesson := range lessons {
		for _, f := range lesson.Facts() {
			if i, ok := at[f.Topic()]; ok {
				facts[i] = f
			} else if f.Structured() {
				at[f.Topic()] = len(facts)
				facts = append(facts, f)
			}
		}
	}
	return facts
}

func otherValues(f fact.Fact, among []fact.Fact) []string {
	values := InventedValues(f.Relation)
	if values == nil {
		for _, other := range among {
			if other.Relation == f.Relation {
				values = append(values, other.Value)
			}
		}
	}
	return slices.DeleteFunc(values, func(value string) bool { return strings.EqualFold(value, f.Value) })
}

// InventedValues returns the values that invented facts have for a relation.
func InventedValues(relation string) []string {
	return slices.Clone(invented[relation])
}

// Stream returns the library's random stream for an exam's purpose.
func (l *Library) Stream(purpose string) *rand.Rand { return l.seed.Stream("exam", purpose) }

// Strangers returns n names that no lesson is about. They are drawn as invented
// subjects are, so nothing but knowledge tells the two apart. They are of those that
// training never uses.
func (l *Library) Strangers(purpose string, n int) []string {
	return l.names(l.seed.Stream("strangers", purpose), n, true)
}

var (
	onsets  = strings.Fields("b br d dr f g gr h j k kr l m n p qu r s sk t tr v w z")
	vowels  = strings.Fields("a e i o u")
	middles = strings.Fields("b d f g k l lb ld lm lv m mb n nd nt p r rb rn rv s sk t v x z")
	endings = strings.Fields("b ck d f g k l m n nd nt p r rk sh st t th x z")
)

func (l *Library) names(random *rand.Rand, n int, reserved bool) []string {
	names := make([]string, n)
	drawn := map[string]bool{}
	for i := range names {
		names[i] = newName(random, drawn, nil, reserved)
	}
	// Names are replaced last, so that one that is taken shifts no other.
	for i, name := range names {
		if l.taken[name] {
			name = newName(random, drawn, l.taken, reserved)
		}
		names[i] = strings.ToUpper(name[:1]) + name[1:]
	}
	return names
}

// newName returns a name that is neither drawn nor taken, and notes it as drawn.
func newName(random *rand.Rand, drawn, taken map[string]bool, reserved bool) string {
	for misses := 0; ; {
		sounds := [][]string{onsets, vowels, middles, vowels, endings}
		if misses > crowded {
			sounds = slices.Insert(sounds, 2, middles, vowels)
		}
		name := ""
		for _, choices := range sounds {
			name += choices[random.IntN(len(choices))]
		}
		if drawn[name] || taken[name] {
			misses++
		} else if !reserved || names.Reserved(name) {
			drawn[name] = true
			return name
		}
	}
}

// crowded is how many draws in a row may hit a name in use before names gain a
// syllable.
const crowded = 20
