package material

import (
	"fmt"
	"html"
	"regexp"
	"strings"
)

// verbatim matches code spans and escapes, in which nothing is markup.
var verbatim = regexp.MustCompile("``(.+?)``|`([^`]+)`|\\\\([[:punct:]])")

// entity needs its semicolon, or a link's "&copy=1" would lose its text.
var entity = regexp.MustCompile(`&#?\w+;`)

// markup has what to put in place of each inline form. Emphasis must stand at a
// word's edges, so that a*b*c and snake_case_name are left alone, and only common
// tags are removed, so that a<b and List<T> are.
var markup = []struct {
	form *regexp.Regexp
	text string
}{
	{regexp.MustCompile(`<!--.*?-->|!\[[^\]]*\]\((?:[^()]|\([^()]*\))*\)|\[\^\w+\]:?|~~[^~]+~~`), ""},
	{regexp.MustCompile(`\[([^\]]*)\]\((?:[^()]|\([^()]*\))*\)`), "$1"},
	{regexp.MustCompile(`(^|\s)\[([^\]]+)\]\[[^\]]*\]`), "$1$2"},
	{regexp.MustCompile(`<(https?://[^\s>]+)>`), "$1"},
	{regexp.MustCompile(`(?i)</?(br|p|div|details|summary|img)(\s+\w+=[^<>]*)?\s*/?>`), " "},
	{regexp.MustCompile(`(?i)</?(a|b|i|u|em|strong|code|kbd|span|mark)(\s+\w+=[^<>]*)?>`), ""},
	{regexp.MustCompile(`\B\*\*([^\s*](?:.*?\S)??)\*\*\B`), "$1"},
	{regexp.MustCompile(`(^|[^\w*])\*([^\s*](?:[^*]*[^\s*])?)\*\B`), "$1$2"},
	{regexp.MustCompile(`\b_{1,3}([^\s_](?:[^_]*[^\s_])?)_{1,3}\b`), "$1"},
}

// withoutMarkup returns the words that a line of Markdown shows. Struck-out words
// are left out, since they are what the writer no longer says.
func withoutMarkup(text string) string {
	if !strings.ContainsAny(text, "`\\<[*_~&") {
		return text
	}
	// Verbatim text passes through the other rules as character references.
	text = verbatim.ReplaceAllStringFunc(text, func(match string) string {
		var hidden strings.Builder
		for _, r := range strings.Join(verbatim.FindStringSubmatch(match)[1:], "") {
			fmt.Fprintf(&hidden, "&#%d;", r)
		}
		return hidden.String()
	})
	for _, m := range markup {
		text = m.form.ReplaceAllString(text, m.text)
	}
	return entity.ReplaceAllStringFunc(text, html.UnescapeString)
}
