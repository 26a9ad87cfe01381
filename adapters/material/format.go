package material

import (
	"path/filepath"
	"regexp"
	"strings"
)

type format int

const (
	jsonFormat format = iota
	tableFormat
	markdownFormat
	plainFormat
)

// opensJSON passes over comments, and tells an array from a Markdown link.
var opensJSON = regexp.MustCompile(`^\s*((#|//).*\n\s*)*(\{\s*["'}]|\[\s*(\{|\]\s*$))`)

// formatOf lets the content overrule the name where it is plain what it is, so
// that a renamed exam or a spreadsheet's "Unicode text" is never taught as prose.
func formatOf(name, text string, keys *schema) format {
	extension := strings.ToLower(filepath.Ext(name))
	text = unfenced(text)
	switch {
	case opensJSON.MatchString(text), extension == ".jsonl", extension == ".ndjson", extension == ".json":
		return jsonFormat
	case extension == ".csv", extension == ".tsv", extension == ".tab":
		return tableFormat
	case extension == ".md", extension == ".markdown":
		return markdownFormat
	case looksTabular(text, keys):
		return tableFormat
	case extension == ".txt":
		return plainFormat
	}
	return markdownFormat
}
