package material

import (
	"encoding/json/jsontext"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"
)

// text returns a key's single value as it was written, or "".
func (e entry) text(key string) string {
	f := e.field(key)
	if f.kind == nested || len(f.items) > 1 {
		e.found.add(e.line, "%q holds %s; give one text or number", key, excerpt(f.text))
	}
	return f.text
}

// list returns a key's values. A JSON string is one value, unless split is true.
func (e entry) list(key string, split bool) []string {
	switch f := e.field(key); {
	case f.kind == nested:
		e.found.add(e.line, "%q holds %s; give a list of texts", key, excerpt(f.text))
	case f.kind == list:
		return f.items
	case f.text == "":
	case f.kind == cell || split:
		return splitList(f.text)
	default:
		return []string{f.text}
	}
	return nil
}

// flag returns whether a key says yes.
func (e entry) flag(key string) bool {
	switch written := e.text(key); strings.ToLower(written) {
	case "true", "yes", "y", "1":
		return true
	case "false", "no", "n", "0", "":
	default:
		e.found.add(e.line, "%q is %s; give true or false", key, excerpt(written))
	}
	return false
}

// splitList reads a list from one cell. Where there is a "|", a ";" is part of a
// value. A list that a script wrote into the cell, in brackets, is a list too.
func splitList(text string) []string {
	if strings.HasPrefix(text, "[") {
		for _, written := range []string{text, strings.ReplaceAll(text, "'", `"`)} {
			if value := jsontext.Value(written); value.IsValid() {
				if f := jsonField(value, new(jsontext.Decoder)); f.kind == list {
					return f.items
				}
			}
		}
	}
	separator := ";"
	if strings.Contains(text, "|") {
		separator = "|"
	}
	var items []string
	for item := range strings.SplitSeq(text, separator) {
		if item = tidy(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// whole returns a key's number from 0 to some bound, or 0.
func (e entry) whole(key string, most int) int {
	written := e.text(key)
	n, err := strconv.Atoi(written)
	if written != "" && (err != nil || n < 0 || n > most) {
		e.found.add(e.line, "%q is %s; give a whole number from 0 to %d", key, excerpt(written), most)
	}
	return n
}

// share returns a key's number from 0 to 1, or nil. In that range a comma can
// only be a decimal one.
func (e entry) share(key string) *float64 {
	written := e.text(key)
	if written == "" {
		return nil
	}
	digits, percent := strings.CutSuffix(width.Narrow.String(written), "%")
	digits = strings.Replace(strings.TrimSpace(digits), ",", ".", 1)
	if percent {
		digits += "e-2"
	}
	if share, err := strconv.ParseFloat(digits, 64); err == nil && share >= 0 && share <= 1 {
		return &share
	}
	e.found.add(e.line, "%q is %s; give a number from 0 to 1, such as 0.8", key, excerpt(written))
	return nil
}

// timeLayouts all put the year first or spell the month, so none is ambiguous.
var timeLayouts = []string{
	"2006-1-2", "2006", "2006-01", "2006/1/2",
	"2006-01-02T15:04:05Z07:00", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04Z07:00",
	"2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z0700", "2006-01-02 15:04:05Z07", "2006-01-02 15:04Z07:00",
	"2006-01-02T15:04:05", "2006-01-02T15:04", "2006-01-02 15:04:05", "2006-01-02 15:04",
	"2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2, 2006", "January 2, 2006",
}

// time returns a key's time in UTC, which is also the zone of one that names none.
func (e entry) time(key string) time.Time {
	written := e.text(key)
	if written == "" {
		return time.Time{}
	}
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, written); err == nil {
			return t.UTC()
		}
	}
	e.found.add(e.line, "%q is %s; write the year first, so that day and month cannot be confused: 2024, 2024-01-31 or 2024-01-31T09:30:00Z",
		key, excerpt(written))
	return time.Time{}
}
