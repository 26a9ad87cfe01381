package gate

import (
	"slices"

	"sbox/domain/internal/words"
)

var (
	placing = words.NewSet(`in at on from to near under behind inside outside into onto off beside between above below along
		across around within through throughout over upon`)
	reasons = words.NewSet(`why because since so due thanks owing reason reasons cause caused causes result results purpose order`)
	// hints may give a reason, among other things.
	hints = words.NewSet(`for to after by as when whenever if from following over with on`)
)

// An offer is what a fact adds to a question.
type offer struct {
	// Each is true if the fact's further words have such a thing.
	any, name, agent, place, placed, time, number, reason, hint bool
}

func (a *alignment) offer() (o offer) {
	link, dated := "", a.dated()
	for i, t := range a.told {
		o.reason, o.hint = o.reason || reasons[t.Word], o.hint || hints[t.Word]
		if words.Links(t.Word) && !t.Named() && t.Word != "of" {
			link = t.Word
		}
		timed := words.TellsTime(t.Word) && !words.IsNumber(t.Word) && (!t.Named() || words.NamesDay(t.Word))
		o.time = o.time || timed && (a.asked(t.Word) < 0 || timeNouns[t.Word] || t.Word == "when")
		if !a.novel(i) {
			continue
		}
		number := words.IsNumber(t.Word)
		name := t.Capital && !number && !words.NamesDay(t.Word) && (t.Named() || a.subject.Has(i))
		o.any, o.number, o.name = true, o.number || number, o.name || name
		o.time = o.time || number && (words.IsYear(t.Word) || slices.Contains([]string{"at", "on", "in", "from", "until"}, link) || !a.fact.Verb || a.fact.Relation == "is")
		o.place = o.place || !number && !timed && (placing[link] && !dated[link] || name && link == "")
		o.placed = o.placed || !timed && placing[link] && !dated[link]
		o.agent = o.agent || !number && !timed && (link == "by" || a.subject.Has(i) || name && link != "in" && link != "at" && link != "on")
	}
	return o
}

// agentless reports whether the question asks who did what the fact only says was done.
func (a *alignment) agentless() bool {
	verb := slices.IndexFunc(a.told, func(t words.Token) bool { return t.Word == a.word(a.wh+1) })
	return a.forward && verb > 0 && !beings[a.told[verb].Word] && role(a.told, a.main().told, verb) == patient && !slices.Contains(words.Spelled(a.told[verb:]), "by")
}

// dated returns the prepositions that lead to a time, as "on" does in "on the first Sunday".
func (a *alignment) dated() words.Set {
	dated, link := words.Set{}, ""
	for _, t := range a.told {
		if words.Links(t.Word) && t.Word != "of" {
			if link = t.Word; dated[link] {
				delete(dated, link)
			}
		} else if words.NamesDay(t.Word) {
			dated[link] = true
		}
	}
	return dated
}

// offers reports whether the fact adds the kind of thing that the question asks for.
func (a *alignment) offers() bool {
	o := a.offer()
	switch a.wants {
	case truth:
		return true
	case moment:
		return o.time
	case place:
		if len(a.askedWords()) == 0 {
			return o.placed
		}
		return o.place || o.name || !a.fact.Verb && o.any
	case cause:
		return o.reason || o.hint
	case person:
		if a.agentless() {
			return false
		}
	}
	return o.any || a.wh < 0
}
