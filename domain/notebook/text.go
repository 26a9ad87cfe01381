package notebook

import (
	"fmt"
	"strings"
	"time"
)

// Relative says how long before or after now a time is.
func Relative(t, now time.Time) string {
	const minute, hour, day = 60, 60 * 60, 24 * 60 * 60
	// A time.Duration holds only 292 years.
	span, unit, size := max(t.Unix()-now.Unix(), now.Unix()-t.Unix()), "minute", int64(minute)
	switch {
	case span < minute/2:
		return "just now"
	case span >= 2*day:
		unit, size = "day", day
	case span >= 90*minute:
		unit, size = "hour", hour
	}
	length := Count(int((span+size/2)/size), unit)
	if t.After(now) {
		return "in " + length
	}
	return length + " ago"
}

// Count returns a number with a noun that takes "s".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Brief returns a text on one line, and cut at a word to at most so many characters.
func Brief(text string, most int) string {
	text = strings.Join(strings.Fields(text), " ")
	letters := []rune(text)
	if len(letters) <= most {
		return text
	}
	text = string(letters[:most-1])
	if space := strings.LastIndexByte(text, ' '); space > len(text)/2 {
		text = text[:space]
	}
	return text + "…"
}
