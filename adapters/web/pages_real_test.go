//go:build real

package web

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

var data = flag.String("data", "", "the `folder` that has pages/NAME/source.html, with expected.html and expected-metadata.json")

// TestPages holds the extraction against Readability's own test pages: just pages DATA.
func TestPages(t *testing.T) {
	dirs, _ := filepath.Glob(filepath.Join(*data, "pages", "*"))
	if len(dirs) == 0 {
		t.Skip("it needs -data")
	}
	for _, dir := range dirs {
		read := func(name string) []byte {
			data, err := os.ReadFile(filepath.Join(dir, name))
			if err != nil {
				t.Fatal(err)
			}
			return data
		}
		var want struct{ Title string }
		page, err := Extract("source.html", "", read("source.html"))
		if err != nil || json.Unmarshal(read("expected-metadata.json"), &want) != nil || page.Title != want.Title {
			t.Errorf("%s has the title %q, want %q: %v", dir, page.Title, want.Title, err)
		}
		// The expected text is taken without the code under test.
		expected, tokens := "", html.NewTokenizer(strings.NewReader(string(read("expected.html"))))
		for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
			if kind == html.TextToken {
				expected += string(tokens.Text())
			}
		}
		left, both := map[string]int{}, 0
		for _, word := range strings.Fields(expected) {
			left[word]++
		}
		for _, word := range strings.Fields(page.Text) {
			if left[word]--; left[word] >= 0 {
				both++
			}
		}
		f1 := 2 * float64(both) / float64(len(strings.Fields(expected))+len(strings.Fields(page.Text)))
		if t.Logf("%s: F1 %.3f", filepath.Base(dir), f1); f1 < 0.96 {
			t.Error("that is under 0.96")
		}
	}
}
