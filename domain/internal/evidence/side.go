package evidence

import (
	_ "embed" // for the weights
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"sync"

	"sbox/domain/belief"
	"sbox/domain/internal/words"
)

// marks are the places of some hashed features.
type marks []int

const places = 1 << 16

func (m *marks) add(parts ...string) { *m = append(*m, hash(strings.Join(parts, "\x00"))%places) }

func (m marks) sum(weights []float64) (total float64) {
	for _, place := range m {
		total += weights[place]
	}
	return total
}

// A reader is linear over marks: one weight ranks topics, and the others give the logits of being for and against, beside that of neither, which is zero.
type reader struct{ topic, favours, opposes []float64 }

// sideWeights has a reader's, as 16-bit multiples of a unit. "just weigher" fits them.
//
//go:embed sides.bin
var sideWeights []byte

var shippedReader = sync.OnceValue(func() reader {
	all := decode(sideWeights, 3*places)
	return reader{all[:places], all[places : 2*places], all[2*places:]}
})

func decode(data []byte, n int) []float64 {
	all := make([]float64, n)
	for i := range min(n, len(data)/2) {
		all[i] = float64(int16(binary.LittleEndian.Uint16(data[2*i:]))) * unit
	}
	return all
}

// A Side is what a message says of a topic.
type Side struct {
	Topic string
	// Direction is 1 for it, -1 against it, and 0 if that is not clear.
	Direction int
}

// Mentions reports whether a text has every word of a topic.
func Mentions(text, topic string) bool {
	wanted := words.Content(topic)
	return len(wanted) > 0 && words.Within(wanted, words.Content(text))
}

// Claim returns the start of a message, without its questions.
func Claim(text string) string {
	return Read(strings.Join(slices.DeleteFunc(words.Sentences(text), func(sentence string) bool { return strings.HasSuffix(sentence, "?") && len(sentence) < 60 }), " "))
}

// SideOf returns the topic that a message is about, and its side on that. One of the known topics is preferred, and keeps its wording.
func SideOf(text string, kind belief.Type, known []string) Side {
	return shippedReader().side(Claim(text), kind, known)
}

func (r reader) side(text string, kind belief.Type, known []string) (s Side) {
	// familiar is what a known topic's logit gains, for each of its words up to two.
	const familiar = 3
	known = slices.DeleteFunc(slices.Clone(known), func(topic string) bool { return !Mentions(text, topic) })
	all, best := terms(text), math.Inf(-1)
	for _, span := range candidates(all) {
		name, logit := text[all[span.From].Start:all[span.To-1].End], topicMarks(all, span).sum(r.topic)
		if !slices.ContainsFunc(all[span.From:span.To], func(t term) bool { return t.Named() }) && name != strings.ToUpper(name) {
			name = strings.ToLower(name)
		}
		if logit > best {
			s.Topic, best = name, logit
		}
		for _, topic := range known {
			if raised := logit + familiar*float64(min(2, len(words.Content(topic)))); raised > best && Mentions(name, topic) {
				s.Topic, best = topic, raised
			}
		}
	}
	s.Direction = r.direction(text, s.Topic, kind)
	return s
}

// Direction returns the side that a text takes on a topic, or 0 if that is not clear.
func Direction(text, topic string) int {
	return shippedReader().direction(Read(text), topic, belief.NoArgument)
}

// overturning turns a claim round from outside, which the marks do not follow.
var overturning = pattern(`\b(?:claim|idea|myth|belief|notion) that\b.*\b(?:refuted|debunked|disprove[dn]|false|wrong|untrue)\b|\bmyth that\b`)

func (r reader) direction(text, topic string, kind belief.Type) int {
	if overturning.MatchString(text) {
		return 0
	}
	// A move the wrong way is worse than none, and an argument is the hardest to read.
	sure := 0.65
	if kind == belief.LogicalArgument {
		sure = 0.75
	}
	switch favours, opposes := r.chances(directionMarks(text, topic)); {
	case favours >= sure:
		return 1
	case opposes >= sure:
		return -1
	}
	return 0
}

func (r reader) chances(m marks) (favours, opposes float64) {
	favours, opposes = math.Exp(m.sum(r.favours)), math.Exp(m.sum(r.opposes))
	return favours / (1 + favours + opposes), opposes / (1 + favours + opposes)
}

var pronoun = pattern(`^(?:\S+ ){0,12}?(it|they|them)\b`)

// Meant returns the side that a message takes on a topic that it only calls "it" or "them".
func Meant(text, topic string) int {
	at := pronoun.FindStringSubmatchIndex(text)
	if at == nil || topic == "" {
		return 0
	}
	if side := SideOf(text[:at[2]]+topic+text[at[3]:], belief.NoArgument, nil); side.Topic == topic {
		return side.Direction
	}
	return 0
}
