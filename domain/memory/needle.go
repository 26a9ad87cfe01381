package memory

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sbox/domain/fact"
	"sbox/domain/internal/words"
	"sbox/ports"
)

// needles are what a purge looks for, in the form that [plain] gives.
type needles struct {
	// texts count wherever they stand, even inside a word.
	texts []string
	// clauses count only where they stand whole, since "Martin bends" does not say that
	// "tin bends". They are keyed by their first word.
	clauses map[string][]string
}

func newNeedles(texts []string) needles {
	n := needles{clauses: map[string][]string{}}
	for _, text := range texts {
		n.texts = append(n.texts, plain(text))
	}
	return n
}

func (n needles) addClause(sentence string) {
	clause := strings.TrimRight(plain(sentence), ".! ")
	if all := runs(clause); len(all) > 0 {
		n.clauses[all[0]] = append(n.clauses[all[0]], clause)
	}
}

func plain(text string) string {
	return strings.Join(strings.Fields(words.Fold(strings.ToLower(text))), " ")
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func runs(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !inWord(r) })
}

func (n needles) in(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool {
		flat := plain(text)
		if slices.ContainsFunc(n.texts, func(needle string) bool { return strings.Contains(flat, needle) }) {
			return true
		}
		return len(n.clauses) > 0 && slices.ContainsFunc(append(strings.Split(text, "\n"), flat), n.stated)
	})
}

func (n needles) stated(line string) bool {
	line = plain(line)
	return slices.ContainsFunc(runs(line), func(word string) bool {
		return slices.ContainsFunc(n.clauses[word], func(clause string) bool { return states(line, clause) })
	})
}

// openers are the words after which a clause can begin.
var openers = words.NewSet(`that because and but so since`)

// states reports whether a text has a clause, with nothing attached to either end.
func states(text, clause string) bool {
	for from := 0; ; from++ {
		at := strings.Index(text[from:], clause)
		if at < 0 {
			return false
		}
		from += at
		before, after := text[:from], text[from+len(clause):]
		previous, spaced := strings.CutSuffix(before, " ")
		last, _ := utf8.DecodeLastRuneInString(previous)
		opens := !inWord(last) && (spaced || !strings.ContainsRune("-.", last)) || spaced && openers[previous[strings.LastIndex(previous, " ")+1:]]
		mark, size := utf8.DecodeRuneInString(after)
		next, _ := utf8.DecodeRuneInString(after[size:])
		if opens && !inWord(mark) && !inWord(next) {
			return true
		}
	}
}

// across returns the indexes of the sentences that have a part of a text, when they are
// read as one.
func (n needles) across(sentences []string) (indexes []int) {
	if len(sentences) < 2 {
		return nil
	}
	whole := plain(strings.Join(sentences, " "))
	start := 0
	for i, sentence := range sentences {
		end := start + len(plain(sentence))
		if slices.ContainsFunc(n.texts, func(needle string) bool {
			return strings.Contains(whole[max(0, start-len(needle)+1):min(len(whole), end+len(needle)-1)], needle)
		}) {
			indexes = append(indexes, i)
		}
		start = end + 1
	}
	return indexes
}

// A secret is what a question gives away if it has the cue, and its answer the value.
type secret struct{ cue, value []string }

// secrets are keyed by the first word of their cues.
type secrets map[string][]secret

func (s secrets) add(f fact.Fact) {
	opening, ending := f.Cloze()
	for _, pair := range [][2]string{{f.Subject, f.Value}, {opening, ending}} {
		if cue, value := words.Phrase(pair[0]), words.Phrase(pair[1]); len(cue) > 0 && len(value) > 0 {
			s[cue[0]] = append(s[cue[0]], secret{cue, value})
		}
	}
}

// in reports whether some texts, taken together, give a secret away.
func (s secrets) in(texts ...string) bool {
	all := words.Of(strings.Join(texts, "\n"))
	return slices.ContainsFunc(all, func(word string) bool {
		return slices.ContainsFunc(s[word], func(one secret) bool { return words.Contains(all, one.cue) && words.Contains(all, one.value) })
	})
}

// textsIn returns the texts in some JSON, and apart from those the digests, which like the
// keys are the program's own.
func textsIn(data []byte) (texts, digests []string, _ error) {
	var whole any
	if err := json.Unmarshal(data, &whole); err != nil {
		return nil, nil, errors.Join(ports.ErrDamaged, err)
	}
	for queue := []any{whole}; len(queue) > 0; queue = queue[1:] {
		switch value := queue[0].(type) {
		case string:
			if len(value) >= len(fact.ID("", 0)) && strings.Trim(value, "0123456789abcdef") == "" {
				digests = append(digests, value)
			} else {
				texts = append(texts, value)
			}
		case []any:
			queue = append(queue, value...)
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				queue = append(queue, value[key])
			}
		}
	}
	return texts, digests, nil
}
