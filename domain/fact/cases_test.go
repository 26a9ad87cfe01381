package fact_test

import (
	"os"
	"strings"
	"testing"

	"sbox/domain/fact"
	"sbox/domain/internal/words"
)

// cases returns the cells of each line of a file, without its comments.
func cases(t testing.TB, name string) (rows [][]string) {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			rows = append(rows, strings.Split(line, " | "))
		}
	}
	if len(rows) == 0 {
		t.Fatalf("%s has no cases", name)
	}
	return rows
}

// read returns the facts of a text, which may open with its title in brackets.
func read(text string) []fact.Fact {
	title := ""
	if rest, ok := strings.CutPrefix(text, "["); ok {
		title, text, _ = strings.Cut(rest, "] ")
	}
	return fact.Read(words.Sentences(text), title)
}

func last(text string) fact.Fact {
	facts := read(text)
	return facts[len(facts)-1]
}
