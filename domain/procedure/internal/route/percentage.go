package route

import (
	"cmp"
	"slices"

	"sbox/domain/procedure/internal/doubt"
	"sbox/domain/procedure/internal/token"
)

const (
	percent = "%|percent|per cent|percentage|pct"
	rising  = "increas*|rise|rises|rose|risen|rais*|grow*|grew|up|more|markup|mark up|plus|+|add*|gain*|higher|greater|bigger|larger|above|boost*|bump*|hike*|" +
		"jump*|climb*|profit|appreciat*"
	falling = "decreas*|off|discount*|reduc*|less|fall*|fell|drop*|cut|cuts|down|markdown|minus|lower*|smaller|below|shr*|los*|fewer|declin*|subtract*|slash*|" +
		"depreciat*|sale|knock*"
	charges  = "tax|vat|gst|tip|gratuity|interest|fee|surcharge|service charge|commission"
	currency = "$|£|€|¥|the|a|an|my|about"
)

// A share is a question of percentages: those that it gives, and its other amounts.
type share struct {
	l                 token.Line
	percents, amounts []amount
	// asked is its last request.
	asked token.Line
}

func readPercentage(l token.Line) (string, error) {
	if !l.Has(percent) {
		return "", nil
	}
	s := share{l: l, asked: l}
	for _, a := range amountsIn(l) {
		if a.percent() {
			s.percents = append(s.percents, a)
		} else if !a.Bare() || !labels(l, a.from) {
			s.amounts = append(s.amounts, a)
		}
	}
	if at := l.Last("what|whats|how|find|calculate|work out|determine|compute|which|need"); at > 0 {
		_, to := l.Around(at, fullStop)
		s.asked = l[at-1 : to]
	}
	if len(s.percents)+len(s.amounts) == 0 || !l.Has(asking+"|?|increase|decrease|add|take|reduce|as|of|in|into|to|off") {
		return "", nil
	}
	if err := barred(l, beyond+"|compound*|percentile|percentage point*|points|annual*|per year|a year|each year|every|apr|margin|error|twice|split|each pay|"+
		"per person|^|or #|or $"); err != nil {
		return "", err
	}
	for _, asked := range askedUnits(l, slices.Concat(s.percents, s.amounts)) {
		if !asked.percent() && !slices.ContainsFunc(s.amounts, func(a amount) bool { return a.Symbol == asked.Symbol || a.Bare() }) {
			return "", doubt.Dimension.Because("a percentage keeps its unit, and gives no %s", asked.Symbol)
		}
	}
	for _, a := range s.amounts {
		if s.follows(a, "is greater than|is more than|is less than|at least|at most|is over|is under") {
			return "", doubt.Ambiguous.Because("%s is not the exact value of anything", a)
		}
	}
	switch count := [2]int{len(s.percents), len(s.amounts)}; {
	case count == [2]int{1, 0} && l.Has("decimal|fraction"):
		number := token.Decimal(s.percents[0].Amount, 15)
		if l.Has("fraction") {
			return write("fraction", "expression", number+" / 100"), nil
		}
		return write("percent_of", "whole", "1", "percent", number), nil
	case count == [2]int{0, 1} && s.amounts[0].Bare() &&
		l.Has("as a percent*|to a percent*|to percent*|into a percent*|in percent*|as percent*|into percent*|as a %|to %|in %|percent is|percentage is|as %|"+
			"percent equivalent|percentage equivalent") && !l.Has("of|"+rising+"|"+falling):
		if a := s.amounts[0]; a.to-a.from == 3 {
			return write("percent_of", "whole", l[a.to-1].Text, "part", l[a.from].Text), nil
		}
		return write("percent_of", "whole", "1", "part", s.amounts[0].String()), nil
	case count == [2]int{2, 1} && l.Is(s.percents[0].to, "of") && s.percents[1].from == s.percents[0].to+1 && l.Is(s.percents[1].to, "of") &&
		s.amounts[0].from == s.percents[1].to+1:
		return write("percent_of", "whole", s.amounts[0].String(), "percent", s.percents[1].String()) + "; " + write("percent_of", "whole", "$0.part", "percent",
			s.percents[0].String()), nil
	case count == [2]int{0, 2}:
		return s.ratio()
	case count == [2]int{1, 1}:
		return s.portion()
	case len(s.percents)+len(s.amounts) < 2:
		return "", provided(l.Has("what is #|what 's #|"+calculate+"|"+rising+"|"+falling),
			doubt.Incomplete.Because("a percentage needs two of the whole, the part and the percent"))
	}
	return "", doubt.Unsupported.Because("it has more numbers than one percentage takes")
}

// follows reports whether an amount comes after a phrase.
func (s share) follows(a amount, phrases string) bool {
	return s.l.After(s.l.Back(a.from, currency+"|possible|total of|total|all"), phrases)
}

// direction is 1 for a rise and -1 for a fall. It is 0 for neither, and 2 for both.
func direction(l token.Line) int {
	l = l.Drop("sales|add up|make up|made up|makes up|showed up|turned up|show up|write down|signed up|end up|ends up")
	switch up, down := l.Has(rising), l.Has(falling); {
	case up && down:
		return 2
	case up:
		return 1
	case down:
		return -1
	}
	return 0
}

// ratio reads a question that gives two amounts and asks for the percentage.
func (s share) ratio() (string, error) {
	a, b := s.amounts[0], s.amounts[1]
	l := s.l
	if way := direction(l); way != 0 || l.Has("chang*") {
		switch {
		case s.follows(a, "by|off|saved|save|of") && !s.follows(b, "to|now") || s.follows(b, "by|off|saved|save") || l.Is(a.to, "off") || l.Is(b.to, "off"):
			return "", doubt.Unsupported.Because("it gives the change itself, and not the old and the new value")
		case s.follows(b, "from|than|was|originally|were|of|been|used to be|previously") ||
			l.Cut(a.from-4, a.to+1).Has("now|today|currently") && !l.Cut(b.from-4, b.to+1).Has("now|today|currently") || s.follows(a, "to|now") && !s.follows(b, "to|now") ||
			l.Cut(b.to, b.to+3).Has("before|originally|last"):
			a, b = b, a
		}
		// "The percentage decrease" is a size.
		return write("percent_change", "old", a.String(), "new", b.String(), "magnitude", when(way == -1 && b.SI() < a.SI() && !s.asked.Has("chang*"), "true")), nil
	}
	if err := cmp.Or(barred(s.asked, negation+"|rest|remain*|left|other|difference|didn't|weren't"), s.sameThing(a, b)); err != nil {
		return "", err
	}
	const of = "of|out of|/|from|in|among"
	switch {
	case s.follows(b, of) && (!s.follows(a, of) || s.follows(b, "out of")):
		a, b = b, a
	case !s.follows(a, of) && (!l.Cut(a.to, b.from).Has("and|,|.") || !l.Cut(b.to, b.to+2).Has("of them|of those|of these|of which") || a.SI() < b.SI()):
		return "", doubt.Ambiguous.Because("it is not clear which amount is the whole")
	}
	return write("percent_of", "whole", a.String(), "part", b.String()), nil
}

// sameThing refuses a question that may ask about the other part of a whole: one whose request has
// a word that is new to it.
func (s share) sameThing(about ...amount) error {
	const plain = asking + "|" + percent + "|many|much|is|are|was|were|'s|that|this|it|the|a|an|of|as|in|to|be|do|does|did|have|has|had|i|my|me|we|they|them|" +
		"there|would|will|" +
		"number|value|amount|score|grade|mark|rate|result|answer|out|please|equal*|represent*|make*|come*|exactly|for|terms|people|her|his|their|its|share|on|and|can|you"
	if len(s.asked) == len(s.l) || slices.ContainsFunc(s.asked, func(t token.Token) bool { return t.Number() && t.Text == s.l[about[0].from].Text }) {
		return nil
	}
	for _, t := range s.asked.Drop(plain) {
		if _, next := readUnit(token.Line{t}, 0); t.Word() && next == 0 &&
			len(slices.DeleteFunc(slices.Clone(s.l), func(other token.Token) bool { return stem(other) != stem(t) })) < 2 {
			return doubt.Ambiguous.Because("it is not clear whether %q is the part that is given", t.Raw)
		}
	}
	return nil
}

func stem(t token.Token) string { return t.Text[:min(len(t.Text), 4)] }

// portion reads a question that gives a percentage and one amount.
func (s share) portion() (string, error) {
	l, p, a := s.l, s.percents[0], s.amounts[0]
	number := token.Decimal(p.Amount, 15)
	ofAmount := l.Is(p.to, "of|from") && (l.Is(p.to, "of") || direction(l) == 0) && l.Skip(p.to+1, currency) == a.from
	way, charged := direction(l), l.Has(charges)
	switch {
	case ofAmount && !l.Cut(a.to, len(l)).Has("left|remain*|rest|pay|new|total|added|not") && !l.After(p.from, "by|add|plus|subtract|minus"):
		return write("percent_of", "whole", a.String(), "percent", number), nil
	case l.Is(p.to, "of") && !ofAmount && way == 0 && s.isPart(p, a):
		return write("percent_of", "part", a.String(), "percent", number), nil
	case way == 0 && l.Has("of what|of which number|of which amount"):
		return write("percent_of", "part", a.String(), "percent", number), nil
	case way == 0 && !charged && !l.Is(p.to, "of") && !s.asked.Has("how many|how much|what is that|what 's that|# %|# percent"):
		return "", doubt.Ambiguous.Because("it is not clear what the percentage is of")
	case way == 0 && !charged:
		return write("percent_of", "whole", a.String(), "percent", number), cmp.Or(
			barred(s.asked, negation+"|rest|remain*|left|other|total|altogether|whole|full|new|now|didn't"), barred(l, "chang*|adjust*|differ*"), s.sameThing(p))
	case way == 2:
		return "", doubt.Ambiguous.Because("it is not clear whether the amount goes up or down")
	}
	signed := when(way < 0, "-") + number
	const old = "original*|before|old|previous*|starting|initial*|pre|full price|regular|list price|usual*|normal*|used to|excluding|without|ex"
	isNew := s.follows(a, "to") && !l.Has("add*") || s.follows(a, "gives|becomes|makes|comes to|yields|results in|leaves|get|now|is now|now costs|paid|pay|reach*") ||
		l.Cut(a.to, p.from).Has("after|include*|including|with") ||
		l.Cut(0, p.from).Has("after") && a.from > p.to && !l.Cut(p.to, a.from+1).Has("off #|off $|to #|from #|on #") ||
		l.Is(l.Skip(a.to, "is|'s"), "# %|# percent") && l.Has("than what|than which|than a number")
	switch asked := s.asked; {
	case s.follows(a, "by|saved|save|saves|saving|saving of"):
		return write("percent_of", "part", a.String(), "percent", number), barred(asked, "new|now|pay|final|after")
	case isNew && (asked.Has(old) || asked.Has("was|did|what number|which number") || l.Has("than a number")):
		return write("percent_change", "new", a.String(), "percent", signed), barred(asked, "how much tax|how much vat|the tax|the vat|the discount|save*")
	case isNew || asked.Has(old) && !slices.ContainsFunc(asked, token.Token.Number):
		return "", doubt.Ambiguous.Because("it is not clear whether %s is the old amount or the new", a)
	case s.asksChange():
		return write("percent_of", "whole", a.String(), "percent", number), nil
	case way == 0 && !l.Has("total|with|include*|including|after|altogether|final|all in|pay"):
		return "", doubt.Ambiguous.Because("it is not clear whether the charge or the total is wanted")
	}
	return write("percent_change", "old", a.String(), "percent", signed), nil
}

// isPart reports whether the amount is what the percentage of something unknown comes to.
func (s share) isPart(p, a amount) bool {
	const is = "is|are|was|equals|=|comes to|be|'s|represents|represent|makes|make up|amounts to|equal to|gives|exactly"
	return s.l.Is(s.l.Skip(a.to, "dollars|euros|pounds|,|which|that"), is) && a.to < p.from && p.from-a.to <= 4 || a.from > p.to && s.follows(a, is) ||
		s.asked.Has("total|altogether|whole|full|in all|entire") && s.l.Cut(a.to, p.from).Has("which|that|this")
}

// asksChange reports whether the request is for the amount that is added or taken off.
func (s share) asksChange() bool {
	const change = charges + "|discount|saving*|save*|increase|decrease|reduction|raise|rise|markup|profit|loss|deposit|extra|taken off|knocked off|come off"
	asked := s.asked
	if asked.Has("total|new|final|after|include*|including|with|plus|sale price|discounted|altogether|now|add*") {
		return false
	}
	at := asked.Find(change)
	return at >= 0 && !asked.Is(at+1, "#|$|£|€|it|the") || asked.Has("how much off|by how much")
}
