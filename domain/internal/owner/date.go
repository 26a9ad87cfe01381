package owner

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	weekdays = `(?:monday|tuesday|wednesday|thursday|friday|saturday|sunday)`
	months   = `(?:january|february|march|april|may|june|july|august|september|october|november|december|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)`
	spelled  = `(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen|` +
		`(?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)(?:[- ](?:one|two|three|four|five|six|seven|eight|nine))?)`
	counted = `(\d{1,4}|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)`
	// linked takes in a preposition that stands before a time.
	linked = `\b(?:(on|in|to|for|until|till|by|from|since|of|before|after) )?`
)

// A relative time is a phrase, and the time that it means, with the preposition that suits that.
type relative struct {
	phrase *regexp.Regexp
	means  func(parts []string, now time.Time) (link, when string)
}

func day(t time.Time) (link, when string) { return "on", t.Format("Monday 2006-01-02") }

func amount(text string) int {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	return max(1, slices.Index(strings.Fields("zero one two three four five six seven eight nine ten eleven twelve"), strings.ToLower(text)))
}

// moved returns the time so many units from now, no more exactly than the unit tells it.
func moved(now time.Time, n int, unit string) (link, when string) {
	switch strings.ToLower(unit) {
	case "day":
		return day(now.AddDate(0, 0, n))
	case "week":
		return day(now.AddDate(0, 0, 7*n))
	case "fortnight":
		return day(now.AddDate(0, 0, 14*n))
	case "month":
		return "in", time.Date(now.Year(), now.Month()+time.Month(n), 1, 0, 0, 0, 0, time.UTC).Format("January 2006")
	}
	return "in", strconv.Itoa(now.Year() + n)
}

func direction(word string) int { return map[string]int{"last": -1, "next": 1}[strings.ToLower(word)] }

// weekday returns the nearest such day after today, or before it if way is negative.
func weekday(now time.Time, name string, way int) time.Time {
	for now = now.AddDate(0, 0, way); !strings.EqualFold(now.Weekday().String(), name); {
		now = now.AddDate(0, 0, way)
	}
	return now
}

func monday(now time.Time) time.Time { return weekday(now.AddDate(0, 0, 1), "monday", -1) }

func inDays(n int) func([]string, time.Time) (string, string) {
	return func(_ []string, now time.Time) (string, string) { return day(now.AddDate(0, 0, n)) }
}

var relatives = []relative{
	{pattern(linked + `(?:the )?day after tomorrow\b`), inDays(2)},
	{pattern(linked + `(?:the )?day before yesterday\b`), inDays(-2)},
	{pattern(linked + counted + ` (day|week|fortnight)s? (?:from )?(today|now|tomorrow)\b`), func(parts []string, now time.Time) (string, string) {
		if strings.EqualFold(parts[4], "tomorrow") {
			now = now.AddDate(0, 0, 1)
		}
		return moved(now, amount(parts[2]), parts[3])
	}},
	{pattern(linked + `tomorrow\b`), inDays(1)},
	{pattern(linked + `(?:yesterday|last night)\b`), inDays(-1)},
	{pattern(linked + `(?:today|tonight|this (?:morning|afternoon|evening))\b`), inDays(0)},
	{pattern(linked + `(` + weekdays + `),? (next|last|this) week\b`), func(parts []string, now time.Time) (string, string) {
		return day(weekday(monday(now).AddDate(0, 0, 7*direction(parts[3])-1), parts[2], 1))
	}},
	{pattern(linked + `(next|last|this coming|this past|this) (` + weekdays + `)\b`), func(parts []string, now time.Time) (string, string) {
		switch strings.ToLower(parts[2]) {
		case "last", "this past":
			return day(weekday(now, parts[3], -1))
		case "this":
			now = now.AddDate(0, 0, -1)
		}
		return day(weekday(now, parts[3], 1))
	}},
	{pattern(linked + `(next|last|this) (weekend|week|month|year)\b`), func(parts []string, now time.Time) (string, string) {
		week := monday(now).AddDate(0, 0, 7*direction(parts[2]))
		switch strings.ToLower(parts[3]) {
		case "weekend":
			return "on", "the weekend of " + week.AddDate(0, 0, 5).Format(time.DateOnly)
		case "week":
			return "in", "the week of " + week.Format(time.DateOnly)
		}
		return moved(now, direction(parts[2]), parts[3])
	}},
	{pattern(linked + counted + ` (day|week|fortnight|month|year)s? ago\b`), func(parts []string, now time.Time) (string, string) {
		return moved(now, -amount(parts[2]), parts[3])
	}},
	{pattern(`\b()in (?:exactly )?` + counted + ` (day|week|fortnight|month|year)s?(?:'?s?'? time)?\b`), func(parts []string, now time.Time) (string, string) {
		return moved(now, amount(parts[2]), parts[3])
	}},
}

var (
	bareDay = pattern(`\b(on|to|is|due|for) (` + weekdays + `)\b( \d{4}-| (?:the )?\d\d?(?:st|nd|rd|th)|,? \d* ?` + months + `)?`)
	// occasion has the signs that a weekday is one day, and habit that it is every such day.
	occasion = pattern(`\b(appointment|flight|interview|exam|test|party|wedding|deadline|due|surgery|operation|concert|viewing|presentation|reservation|` +
		`will|(?:am|is|are) (?:flying|leaving|going|coming|arriving|starting|moving|visiting|meeting|seeing))\b`)
	habit = pattern(`\b(every|each|usually|always|weekly|normally)\b`)
)

// Dated returns a text with each relative date replaced by the one that it means at a time.
func Dated(text string, now time.Time) string {
	for _, r := range relatives {
		text = replace(r.phrase, text, func(parts []string) string {
			link, when := r.means(parts, now)
			if given := strings.ToLower(parts[1]); given != "" && given != "on" && given != "in" {
				link = parts[1]
			}
			return link + " " + when
		})
	}
	if !occasion.MatchString(text) || habit.MatchString(text) || pastTense.MatchString(text) {
		return text
	}
	return replace(bareDay, text, func(parts []string) string {
		if parts[3] != "" {
			return parts[0]
		}
		_, when := day(weekday(now, parts[2], 1))
		return fmt.Sprint(parts[1], " ", when)
	})
}

var pastTense = pattern(`\b(had|went|were)\b|\bwas (on|last)\b`)

var (
	delay   = pattern(`\bin (half an|` + counted[1:] + ` (second|sec|minute|min|hour|hr)s?\b`)
	hourOf  = pattern(`\b(?:at (\d\d?)(?:[:.](\d\d))? ?([ap]m)?|(\d\d?)(?::(\d\d))? ?([ap]m)|(?:at )?(noon|midnight))\b`)
	dateOf  = pattern(`\b(?:(?:on|by|for) )?(?:` + weekdays + ` )?(\d{4}-\d\d-\d\d)\b`)
	namedOn = pattern(`\b(?:on )?(?:the )?(?:(\d\d?)(?:st|nd|rd|th)? (?:of )?(` + months + `)|(` + months + `) (\d\d?)(?:st|nd|rd|th)?)\b(?:,? (\d{4})\b)?`)
	onDay   = pattern(`\b(?:on )?(` + weekdays + `)\b`)
)

// When returns the next time that a text names, and the text without it. A day alone means nine
// in the morning, and a bare hour from 1 to 6 the afternoon. It reports false if the text names none, or one that does not exist.
func When(text string, now time.Time) (at time.Time, rest string, ok bool) {
	if parts := delay.FindStringSubmatch(text); parts != nil {
		unit := map[byte]time.Duration{'s': time.Second, 'm': time.Minute, 'h': time.Hour}[strings.ToLower(parts[2])[0]]
		if strings.EqualFold(parts[1], "half an") {
			unit /= 2
		}
		return now.Add(time.Duration(amount(parts[1])) * unit), squeezed(strings.Replace(text, parts[0], "", 1)), true
	}
	date, rest, dated := dayIn(Dated(text, now), now)
	hour, minute := 9, 0
	clock := hourOf.FindStringSubmatch(strings.ToLower(rest))
	if clock != nil {
		rest = hourOf.ReplaceAllString(rest, "")
		hour, _ = strconv.Atoi(clock[1] + clock[4])
		minute, _ = strconv.Atoi(clock[2] + clock[5])
		if half := clock[3] + clock[6]; half == "pm" || clock[7] == "noon" || half == "" && hour < 12 && (evening.MatchString(text) || 0 < hour && hour < 7 && clock[1][0] != '0' && !morning.MatchString(text)) {
			hour = hour%12 + 12
		} else if half == "am" {
			hour %= 12
		}
	} else if evening.MatchString(text) {
		hour = 19
	}
	if at = time.Date(date.Year(), date.Month(), date.Day(), hour, minute, 0, 0, now.Location()); !dated && !at.After(now) {
		at = at.AddDate(0, 0, 1)
	}
	return at, squeezed(rest), (dated || clock != nil) && !date.IsZero() && hour < 24 && minute < 60
}

var evening, morning = pattern(`\b(tonight|evening)\b`), pattern(`\bmorning\b`)

// dayIn returns the day that a text names, or else today. It is zero if there is no such day.
func dayIn(text string, now time.Time) (date time.Time, rest string, named bool) {
	if parts := dateOf.FindStringSubmatch(text); parts != nil {
		date, _ = time.Parse(time.DateOnly, parts[1])
		return date, strings.Replace(text, parts[0], "", 1), true
	}
	if parts := namedOn.FindStringSubmatch(text); parts != nil {
		for year := now.Year(); year <= now.Year()+1 && (date.IsZero() || date.Format(time.DateOnly) < now.Format(time.DateOnly)); year++ {
			if parts[5] != "" {
				year = max(year, amount(parts[5]))
			}
			date, _ = time.Parse("2 Jan 2006", fmt.Sprintf("%s %s %d", parts[1]+parts[4], (parts[2] + parts[3])[:3], year))
		}
		return date, strings.Replace(text, parts[0], "", 1), true
	}
	if parts := onDay.FindStringSubmatch(text); parts != nil {
		return weekday(now, parts[1], 1), strings.Replace(text, parts[0], "", 1), true
	}
	return now, text, false
}

// HasClock reports whether a text names a time of day, or a delay shorter than one.
func HasClock(text string) bool { return hourOf.MatchString(text) || delay.MatchString(text) }
