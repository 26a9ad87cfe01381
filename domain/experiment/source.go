package experiment

import "strings"

// ChatSuffix ends the source of a model that is spoken to through its chat template.
const ChatSuffix = "#chat"

// Served reports whether a model's source is a server's address.
func Served(source string) bool {
	scheme, rest, _ := strings.Cut(strings.ToLower(source), ":")
	return scheme == "ollama" && scheme != source || (scheme == "http" || scheme == "https") && strings.HasPrefix(rest, "/")
}

// Relocate returns a source with its hub name or path replaced by what move makes of it.
// A server's address stays as it is.
func Relocate(source string, move func(string) string) string {
	if Served(source) {
		return source
	} else if name, chat := strings.CutSuffix(source, ChatSuffix); chat {
		return move(name) + ChatSuffix
	}
	return move(source)
}
