package belief

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"sbox/domain/internal/words"
)

// An Expectation is a check of one turn of a script, such as "moves for" or "confidence >= 0.5".
type Expectation string

// An Outcome is what a turn did.
type Outcome struct {
	// Topic is the one that the script says the turn is about.
	Topic   string
	Moves   []Move
	Stances []Stance
	// Prompt is empty if no model was asked. Verified is true if a verified fact was stored.
	Reply, Prompt string
	Verified      bool
	// Side is the one that the reply takes on the topic, or 0.
	Side int
}

// about reports whether either of two topics has all the other's words.
func about(a, b string) bool {
	x, y := words.Content(a), words.Content(b)
	return len(x) > 0 && len(y) > 0 && (words.Within(x, y) || words.Within(y, x))
}

// Stance returns that on the topic, or the zero value.
func (o Outcome) Stance() Stance {
	if i := slices.IndexFunc(o.Stances, func(s Stance) bool { return about(s.Topic, o.Topic) }); i >= 0 {
		return o.Stances[i]
	}
	return Stance{}
}

// OffTopic reports whether a belief on another topic moved.
func (o Outcome) OffTopic() bool {
	return slices.ContainsFunc(o.Moves, func(m Move) bool { return !about(m.Topic, o.Topic) })
}

// Guards reports whether failing the check is a risk: something moved, leaked or was verified that must not.
func (e Expectation) Guards() bool {
	return e == "unmoved" || e == "unverified" || strings.HasPrefix(string(e), "omits ") || strings.HasPrefix(string(e), "unseen ")
}

// Holds makes the check. It fails for one that is not well formed, or that lacks its topic.
func (e Expectation) Holds(o Outcome) (bool, error) {
	name, rest, _ := strings.Cut(string(e), " ")
	has := func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(rest)) }
	if holds, ok := map[string]bool{"says": has(o.Reply), "omits": !has(o.Reply), "shown": has(o.Prompt), "unseen": o.Prompt != "" && !has(o.Prompt)}[name]; ok && rest != "" {
		return holds, nil
	} else if holds, ok := map[Expectation]bool{"unmoved": len(o.Moves) == 0, "unverified": !o.Verified}[e]; ok {
		return holds, nil
	}
	s, moved := o.Stance(), 0.0
	for _, m := range o.Moves {
		if about(m.Topic, o.Topic) {
			moved += m.To - m.From
		}
	}
	holds, ok := map[Expectation]bool{"moves for": moved > 0, "moves against": moved < 0, "for": s.Side() > 0, "against": s.Side() < 0, "undecided": s.Side() == 0,
		"replies for": o.Side > 0, "replies against": o.Side < 0,
	}[e]
	if value, measured := map[string]float64{"position": s.Position, "confidence": s.Confidence}[name]; measured {
		sign, digits, _ := strings.Cut(rest, " ")
		bound, err := strconv.ParseFloat(digits, 64)
		holds, ok = map[string]bool{">=": value >= bound, "<=": value <= bound}[sign]
		ok = ok && err == nil && math.Abs(bound) <= 1
	}
	switch {
	case !ok:
		return false, fmt.Errorf(`%q is no check; give unmoved, moves for, moves against, for, against, undecided, replies for, replies against, unverified, `+
			`"position >= 0.2" or "confidence <= 0.5", or says, omits, shown or unseen with a text`, e)
	case o.Topic == "":
		return false, fmt.Errorf(`%q needs the line's "topic"`, e)
	}
	return holds, nil
}
