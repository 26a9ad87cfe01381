package fact

import (
	"strings"
	"time"
)

// ParseDate returns the start and the last instant of a year, a month, a day or an
// instant: 2031, 2031-05, 2031-05-17 or 2031-05-17T09:30:00Z. Both are zero for any other text.
func ParseDate(text string) (start, end time.Time) {
	for _, period := range []struct {
		layout              string
		years, months, days int
	}{{"2006", 1, 0, 0}, {"2006-01", 0, 1, 0}, {time.DateOnly, 0, 0, 1}} {
		if start, err := time.Parse(period.layout, text); err == nil {
			return start, start.AddDate(period.years, period.months, period.days).Add(-time.Nanosecond)
		}
	}
	instant, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return time.Time{}, time.Time{}
	}
	if instant = instant.UTC(); strings.ContainsAny(text, ".,") {
		return instant, instant
	}
	return instant, instant.Add(time.Second - time.Nanosecond)
}
