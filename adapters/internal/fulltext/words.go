// Package fulltext is what every text index shares, so that all give the same
// hits with the same scores: how text is cut into words, and how they rank.
package fulltext

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blevesearch/segment"
	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"sbox/ports"
)

// Words returns the terms under which text is indexed: its Unicode words, case
// folded, without accents or possessives, and stemmed as English. No word is dropped, since
// "not" matters and BM25 discounts common words by itself. Stored indexes hold
// these terms, so a change here needs a new version of their format.
func Words(text string) []string {
	text = norm.NFC.String(strings.Map(unaccented, norm.NFKD.String(strings.ToValidUTF8(text, " "))))
	text = strings.ReplaceAll(cases.Fold().String(text), "’", "'")
	var words []string
	stemmer := snowballstem.NewEnv("")
	for segments := segment.NewWordSegmenterDirect([]byte(text)); segments.Segment(); {
		if segments.Type() == segment.None {
			continue
		}
		stemmer.SetCurrent(strings.TrimSuffix(segments.Text(), "'s"))
		english.Stem(stemmer)
		words = append(words, stemmer.Current())
	}
	return words
}

// unaccented drops the combining marks that Latin letters take.
func unaccented(r rune) rune {
	if '\u0300' <= r && r <= '\u036f' {
		return -1
	}
	return r
}

// QueryWords returns a query's distinct terms, sorted, so that a score does not
// depend on the order in which they were typed.
func QueryWords(text string) []string {
	words := Words(text)
	slices.Sort(words)
	return slices.Compact(words)
}

// CheckShelf fails unless shelf is a lower-case ASCII name.
func CheckShelf(shelf string) error {
	odd := func(c rune) bool { return c <= ' ' || c > '~' || 'A' <= c && c <= 'Z' }
	if shelf == "" || strings.ContainsFunc(shelf, odd) {
		return fmt.Errorf("%q cannot name a shelf: use lower-case ASCII without spaces", shelf)
	}
	return nil
}

// CheckDocuments fails unless every document has a shelf and an id.
func CheckDocuments(documents []ports.Document) error {
	for _, document := range documents {
		if err := CheckShelf(document.Shelf); err != nil {
			return err
		}
		if document.ID == "" {
			return fmt.Errorf("a document on the shelf %s has no id", document.Shelf)
		}
	}
	return nil
}
