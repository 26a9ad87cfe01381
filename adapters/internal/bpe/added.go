package bpe

import (
	"slices"
	"strings"
)

// added are tokens that are found in a text as they stand. The zero value has none.
type added struct {
	ids    map[string]int
	starts [256]bool
	// lengths has the longest first.
	lengths []int
}

func (a *added) add(text string, id int) {
	if a.ids == nil {
		a.ids = map[string]int{}
	}
	a.ids[text], a.starts[text[0]] = id, true
	if i, found := slices.BinarySearchFunc(a.lengths, len(text), func(a, b int) int { return b - a }); !found {
		a.lengths = slices.Insert(a.lengths, i, len(text))
	}
}

// find returns the leftmost token, the longest there, or else the text's length.
func (a *added) find(text string) (at int, token string) {
	for at = 0; at < len(text) && a.ids != nil; at++ {
		for i := 0; a.starts[text[at]] && i < len(a.lengths); i++ {
			token = text[at:min(len(text), at+a.lengths[i])]
			if _, ok := a.ids[token]; ok {
				return at, token
			}
		}
	}
	return len(text), ""
}

// wedge is a noncharacter, which is set into a special token's text so that it is not found.
const wedge = "\ufdd0"

// Escape returns a text in which [Tokenizer.EncodeMarked] finds no special token.
func (t *Tokenizer) Escape(text string) string {
	var escaped strings.Builder
	for {
		at, found := t.special.find(text)
		if found == "" {
			return escaped.String() + text
		}
		escaped.WriteString(text[:at+1] + wedge)
		text = text[at+1:]
	}
}

// EncodeMarked encodes a text in which special tokens are written out, such as a chat template gives.
func (t *Tokenizer) EncodeMarked(text string) (ids []int) {
	for first := true; text != ""; first = false {
		at, found := t.special.find(text)
		plain := *t
		if !first && t.leadsOnce {
			plain.lead = nil
		}
		if ids = append(ids, plain.Encode(strings.ReplaceAll(text[:at], wedge, ""))...); found != "" {
			ids = append(ids, t.special.ids[found])
		}
		text = text[at+len(found):]
	}
	return ids
}
