// Package phrase words the parts that diagnostics share: lists of names, and
// guesses at a misspelt one.
package phrase

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/agext/levenshtein"
)

// longestList keeps a message about a large grid readable.
const longestList = 16

// List quotes names and joins them, as `"a", "b" and "c"`.
func List(names []string, conjunction string) string {
	var items []string
	for _, name := range names[:min(len(names), longestList)] {
		items = append(items, strconv.Quote(name))
	}
	if more := len(names) - longestList; more > 0 {
		items = append(items, fmt.Sprintf("%d more", more))
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + conjunction + " " + items[len(items)-1]
}

// Has says what an owner has, as `Phase "p" has the exams "a" and "b".`
func Has(owner, noun string, names []string) string {
	plural := noun + "s"
	if stem, ok := strings.CutSuffix(noun, "um"); ok {
		plural = stem + "a"
	}
	switch len(names) {
	case 0:
		return fmt.Sprintf("%s has no %s.", owner, plural)
	case 1:
		return fmt.Sprintf("%s has only the %s %q.", owner, noun, names[0])
	}
	return fmt.Sprintf("%s has the %s %s.", owner, plural, List(names, "and"))
}

// Closest returns the name that given is likeliest a misspelling of, or "".
func Closest(given string, names []string) string {
	const longest = 100
	if len(given) > longest {
		return ""
	}
	best, least := "", min(3, (len(given)+1)/2)+1
	for _, name := range names {
		if distance := levenshtein.Distance(strings.ToLower(given), strings.ToLower(name), nil); distance < least && distance < len(given) {
			best, least = name, distance
		}
	}
	return best
}

// Remedy returns a question about the closest name, or else otherwise.
func Remedy(given string, names []string, otherwise string) string {
	if closest := Closest(given, names); closest != "" {
		return fmt.Sprintf("Did you mean %q?", closest)
	}
	return otherwise
}

// Sentence gives an error's text a capital and a full stop.
func Sentence(err error) string {
	text := strings.TrimRight(err.Error(), ".\n")
	if text != "" && 'a' <= text[0] && text[0] <= 'z' {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	return text + "."
}
