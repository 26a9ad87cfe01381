package route

import (
	"slices"

	"sbox/domain/procedure/internal/doubt"
	"sbox/domain/procedure/internal/token"
)

// stranger refuses quantities that seem to be of different things, as in "the car has a mass of
// 900 kg and the bike goes at 9 m/s".
func (s scene) stranger() error {
	var last *given
	for i, g := range s.givens {
		if g.still || !g.is(mass) && !g.is(velocity) && !g.is(acceleration) {
			continue
		}
		if found, _ := s.lexicon.nounAt(s.l, g.to+2); g.is(mass) && s.l.Is(g.to+1, "'s") && found == nil && !s.l.Is(g.to+2, "final|initial|new|net|total") {
			return doubt.Ambiguous.Because("%s is the mass of one thing, and the question is about another", g)
		}
		for at := g.from - 1; last != nil && at >= last.to; at-- {
			if s.introduces(at, g.from) {
				return doubt.Ambiguous.Because("%s and %s may be of different things", last, g)
			}
		}
		last = &s.givens[i]
	}
	return nil
}

// introduces reports whether a new subject starts at i, and is spoken of up to end.
func (s scene) introduces(i, end int) bool {
	const (
		indefinite = "and a|while a|. a|. an|. another|and another|, a nearby|; a|. meanwhile|watches a|sees a|passes a #"
		definite   = "and the|while the|whereas the|but the|; the"
		familiar   = "#|same|whole|total|combined|net|constant|steady|driver|rider|brake*|engine|moment|second|few|little|short|gust|rope|motor|push|bit|while"
	)
	l := s.l
	// "Car A ... car B".
	if l.At(i+1).Letter() && l[i+1].Raw == "B" && l.Cut(0, i).Has(l[i].Text+" a") {
		return true
	}
	n := l.Match(i, indefinite+"|"+definite)
	subject := l.Cut(i+n, min(end, i+n+3))
	return n > 0 && len(subject) > 0 && !subject.Is(0, familiar+"|=|is|equals") && !slices.ContainsFunc(subject, func(t token.Token) bool {
		found, _ := s.lexicon.nounAt(token.Line{t}, 0)
		return found != nil || l.Is(i, definite) && len(t.Text) > 2 && l.Cut(0, i).Has(t.Text) && !(token.Line{t}).Has("has|the|was|with")
	})
}
