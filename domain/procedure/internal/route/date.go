package route

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"sbox/domain/procedure/internal/doubt"
	"sbox/domain/procedure/internal/token"
	"sbox/domain/procedure/internal/unit"
)

// A date is as much of one as a question gives. What it leaves out is zero.
type date struct {
	year, month, day int
	// doubtful is true if the day and the month could be each other.
	doubtful bool
}

func (d date) String() string { return fmt.Sprintf("%04d-%02d-%02d", d.year, d.month, d.day) }

var holidays = []struct {
	names      string
	month, day int
}{
	{"christmas eve", 12, 24}, {"christmas day|christmas|xmas", 12, 25}, {"boxing day", 12, 26}, {"new year 's eve|new years eve", 12, 31},
	{"new year 's day|new years day", 1, 1}, {"halloween", 10, 31}, {"valentine 's day|valentines day", 2, 14}, {"leap day", 2, 29},
}

const (
	askingWeekday = "day of the week|day of week|weekday|week day"
	askingDate    = "what date|which date|the date|what day|which day|when|date|due|add|plus|minus|subtract|+|-|land*|move|shift"
	askingSpan    = "how many|how long|number of|days between|days from|days until|days since|weeks between|how far apart|gap|days apart|in days|count the days"
	backward      = "before|ago|earlier|prior|back|backward*|minus|subtract*|preced*|-|take|ahead of"
	forward       = "after|later|from|add*|plus|+|forward|move|by|on from|following|past|next|lasts|expires|due|in|starting|starts"
)

func monthOf(t token.Token) int {
	for m := time.January; m <= time.December; m++ {
		if name := strings.ToLower(m.String()); t.Text == name || t.Text == name[:3] || t.Text == "sept" && m == time.September {
			return int(m)
		}
	}
	return 0
}

func yearAt(l token.Line, i int) int {
	if year, ok := l.At(i).Whole(); ok && year >= 1000 && year <= lastYear && !strings.Contains(l[i].Raw, ",") && !l.Is(i+1, "days|weeks|hours") {
		return year
	}
	return 0
}

// dateAt reads one in figures or in words. Next is i if there is none.
func dateAt(l token.Line, i int) (d date, next int) {
	if l.Is(i, "# - # - #|# / # / #") || l.Is(i, "# . #") && l[i+1].Tight && l[i+2].Tight {
		parts := strings.FieldsFunc(l.Cut(i, i+5).String(), func(r rune) bool { return r < '0' || r > '9' })
		var a, b, c int
		if _, err := fmt.Sscan(strings.Join(trimmed(parts), " "), &a, &b, &c); err != nil || len(parts[0]) != 4 && len(parts[2]) != 4 || !l[i+1].Tight {
			return d, i
		}
		switch next = i + 5; {
		case len(parts[0]) == 4:
			return date{year: a, month: b, day: c}, next
		case b > 12:
			return date{year: c, month: a, day: b}, next
		}
		dayFirst, monthFirst := l.Has("dd / mm|day / month|day first|uk format|british"), l.Has("mm / dd|month / day|month first|us format|american")
		if monthFirst {
			a, b = b, a
		}
		return date{year: c, month: b, day: a, doubtful: a <= 12 && a != b && !dayFirst && !monthFirst}, next
	}
	for _, h := range holidays {
		if n := l.Match(i, h.names); n > 0 && d.month == 0 {
			d.month, d.day, next = h.month, h.day, i+n
		}
	}
	if day, end, ok := l.Rank(i); ok && day <= 31 && monthOf(l.At(l.Skip(end, "of|day of|-"))) > 0 {
		next = l.Skip(end, "of|day of|-") + 1
		d.day, d.month = day, monthOf(l[next-1])
	} else if month := monthOf(l.At(i)); month > 0 {
		d.month, next = month, i+1
		if day, end, ok := l.Rank(l.Skip(next, ".|the")); ok && day <= 31 {
			d.day, next = day, end
		}
	}
	if at := l.Skip(next, ",|of|in|the year|-"); d.month > 0 && yearAt(l, at) > 0 {
		d.year, next = yearAt(l, at), at+1
	}
	if d.month == 0 || d.day == 0 && d.year == 0 {
		return date{}, i
	}
	return d, next
}

// trimmed drops leading zeros, which would be read as octal.
func trimmed(numbers []string) (out []string) {
	for _, n := range numbers {
		out = append(out, cmp.Or(strings.TrimLeft(n, "0"), "0"))
	}
	return out
}

// A diary is what a question says of the calendar.
type diary struct {
	dates []date
	years []int
	spans []unit.Quantity
	// rest has a comma in the place of each of those.
	rest token.Line
}

const lastYear = 9999

// spokenYears makes one number of "nineteen ninety-eight".
func spokenYears(l token.Line) token.Line {
	for i := 0; i+1 < len(l); i++ {
		century, _ := l[i].Whole()
		if rest, _ := l[i+1].Whole(); l[i].Spelled && l[i+1].Spelled && century >= 16 && century <= 21 && rest >= 10 && rest < 100 {
			l = slices.Concat(l[:i], token.Read(fmt.Sprint(100*century+rest)), l[i+2:])
		}
	}
	return l
}

func readDiary(l token.Line) (d diary) {
	for i := 0; i < len(l); {
		found, next := dateAt(l, i)
		span, end := unit.ReadQuantity(l, i)
		if u, after := unit.Read(l, i+1); l.Is(i, "a|the") && l.Is(i+1, "day|week|fortnight|month|year") && l.Is(after, backward+"|after|later|from|following") {
			span, end = unit.Quantity{Amount: 1, Unit: u}, after
		} else if u, after := unit.Read(l, end+1); span.Bare() && l.Is(end, "calendar|full|whole|more") && after > end+1 {
			span.Unit, end = u, after
		}
		switch {
		case next > i:
			d.dates = slices.Compact(append(d.dates, found))
		case end > i && !span.Bare() && (yearAt(l, i) == 0 || span.Dimension == unit.Time):
			// A span that is said twice is one.
			if next = end; !slices.Contains(d.spans, span) || l.After(i, "and|then|another|plus") {
				d.spans = append(d.spans, span)
			}
		case l[i].Number() && (labels(l, i) && yearAt(l, i) == 0 || labels(l, i) && !l.After(i, "in|from|since") ||
			tallies(l, i) && yearAt(l, i) == 0 && !l.Is(i+1, "days|business|working")):
			i++
			continue
		case yearAt(l, i) > 0:
			d.years, next = slices.Compact(append(d.years, yearAt(l, i))), i+1
		default:
			d.rest, i = append(d.rest, l[i]), i+1
			continue
		}
		d.rest, i = append(d.rest, token.Token{Text: "@", Raw: "@"}), next
	}
	return d
}

func readDates(l token.Line) (string, error) {
	d := readDiary(spokenYears(l))
	if chain := d.period(l); chain != "" {
		return chain, cmp.Or(barred(l, "next|previous|last|julian|between|working|business|weekdays|sundays|mondays|days since|"+
			"days until"), stray(d.rest.Drop("29|366|28|365")))
	}
	weekday := l.Has(askingWeekday) || len(d.spans) == 0 && l.Has("what day|which day") && len(d.dates) == 1 && d.dates[0].year > 0 &&
		(d.bare() || l.Has("day was that|day is that|day was it|day is it|day will that|day will it|day does that"))
	var chain string
	switch {
	case len(d.dates) == 0 && len(d.spans) == 1 && l.Has("what date|which date|the date") && l.Has("today|tomorrow|now"):
		return "", doubt.Incomplete.Because("the date to count from is not given")
	case len(d.dates) == 0 || d.dates[0].day == 0:
		return "", nil
	case len(d.dates) == 2 && len(d.spans) == 0 && l.Has(askingSpan):
	case len(d.dates) == 1 && len(d.spans) > 0 && (weekday || l.Has(askingDate) || d.bare()) && !l.Has("how many"):
	case len(d.dates) == 1 && weekday:
	case l.Has("how many days|number of days") && l.Has("until|till|since|between"):
		return "", doubt.Incomplete.Because("it does not give two dates")
	default:
		return "", nil
	}
	if err := cmp.Or(d.complete(), stray(d.rest), barred(l, "business|working|workday*|work days|weekdays|weekend*|holidays|julian|lunar|time zone|timezone|o'clock|"+
		"sundays|mondays|tuesdays|wednesdays|thursdays|fridays|saturdays|school days|trading|week number|or|every|about|roughly|few|several")); err != nil {
		return "", err
	}
	switch {
	case len(d.dates) == 2:
		return d.between(l)
	case len(d.spans) == 0:
		return write("weekday", "date", d.dates[0].String()), barred(d.rest, "before|after|next|following|previous|ago|later")
	}
	chain, err := d.shift()
	return chain + when(weekday && !l.Has("what date|which date"), "; "+write("weekday", "date", fmt.Sprintf("$%d.date", len(d.spans)-1))), err
}

// bare reports whether the question has no words but those of a calculation.
func (d diary) bare() bool {
	return !slices.ContainsFunc(d.rest.Drop(asking+"|"+backward+"|"+forward+"|day|is|was|will|be|it|'s|the|on|does|did|fall|would|to|of|exactly|please"), token.Token.Word)
}

// period reads a question about a whole year or month.
func (d diary) period(l token.Line) string {
	leapDay := len(d.dates) == 1 && d.dates[0].month == 2 && (d.dates[0].day == 29 || l.Has("29 days"))
	switch {
	case leapDay && len(d.years) <= 1 && !l.Has("what|which|how") && l.Has("is there|was there|have|contain|include|exist*|valid|there be|real"):
		return write("leap_year", "year", fmt.Sprint(slices.Max(append(d.years, d.dates[0].year))))
	case len(d.dates) == 0 && len(d.years) == 1 && l.Has("leap|366 days|29 days") && !l.Has("how many|which|when"):
		return write("leap_year", "year", fmt.Sprint(d.years[0]))
	case len(d.spans) > 0 || !l.Has("how many days|number of days") || !d.bareCount():
	case len(d.dates) == 0 && len(d.years) == 1:
		month := slices.IndexFunc(d.rest, func(t token.Token) bool { return monthOf(t) > 0 })
		return write("days_in", "period", fmt.Sprint(d.years[0])+when(month >= 0, fmt.Sprintf("-%02d", monthOf(d.rest.At(month)))))
	case len(d.dates) == 1 && d.dates[0].day == 0 && len(d.years) == 0:
		return write("days_in", "period", d.dates[0].String()[:7])
	}
	return ""
}

func (d diary) bareCount() bool {
	at := d.rest.Find("how many days|number of days") + 3
	at = d.rest.Skip(at, "are|were|is|was|will|would|there|be|in|does|did|do|the|year|month|of|calendar")
	return d.rest.Is(at, "@") || monthOf(d.rest.At(at)) > 0
}

// complete gives a date with no year that of the other date, or the one that is named apart.
func (d *diary) complete() error {
	years := slices.Clone(d.years)
	for _, found := range d.dates {
		if found.doubtful {
			return doubt.Ambiguous.Because("the day and the month could be each other; write the date as 2024-03-01, or name the month")
		} else if found.year > 0 {
			years = append(years, found.year)
		}
	}
	years = slices.Compact(years)
	for i, found := range d.dates {
		if found.day == 0 || (found.year == 0 || len(d.years) > 0) && len(years) != 1 {
			return doubt.Incomplete.Because("a date lacks its day or its year")
		}
		if d.dates[i].year = cmp.Or(found.year, years[0]); found.year == 0 && d.dates[len(d.dates)-1].month < d.dates[0].month {
			return doubt.Ambiguous.Because("the dates may be in different years")
		}
	}
	return nil
}

func (d diary) between(l token.Line) (string, error) {
	asked := "days"
	if at := l.Find("how many|number of"); at >= 0 {
		u, next := unit.Read(l, l.Skip(at+2, "full|whole|calendar|complete"))
		if asked = u.Symbol; l.Is(next, "nights|sleeps") {
			asked = "days"
		} else if asked == "" || l.Is(next, "and") || asked != "days" && l.Has("full|whole|complete") {
			return "", doubt.Unsupported.Because("it counts something other than time")
		}
	}
	inclusive := asserted(l, "inclusive*|including both|counting both|count both|both days included|both dates included|both included|both ends") != ""
	return write("days_between", "from", d.dates[0].String(), "to", d.dates[1].String(), "inclusive", when(inclusive, "true"), "unit", when(asked != "days", asked)),
		barred(l, "strictly|neither|excluding both")
}

func (d diary) shift() (string, error) {
	back := d.rest.Has(backward)
	// A dash is a minus only between the date and the span.
	if back && !d.rest.Drop("-").Has(backward) {
		back = d.rest.Has("@ - @")
	}
	if at := d.rest.Find("@ after|@ before"); at >= 0 && d.rest.Is(at+2, "a|an|some|which|what") {
		return "", doubt.Ambiguous.Because("it counts from another date than the one that it gives")
	}
	if len(d.spans) > 1 && !d.rest.Has("@ and @|@ @|@ , @") || back && d.rest.Has("@ after @|@ later") {
		return "", doubt.Ambiguous.Because("it moves the date more than once")
	}
	var calls []string
	from := d.dates[0].String()
	for i, span := range d.spans {
		if back {
			span.Amount = -span.Amount
		}
		calls, from = append(calls, write("date_shift", "date", from, "by", span.String())), fmt.Sprintf("$%d.date", i)
	}
	return strings.Join(calls, "; "), barred(d.rest, "inclusive|counting the|including|as day|last day|final day")
}
