package material_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"sbox/adapters/material"
	"sbox/ports"
)

func TestWhatIsTooLargeIsRefusedWithItsLimit(t *testing.T) {
	sentence, wide := strings.Repeat("word ", 20_001), ""
	for i := range 10_000 {
		wide += fmt.Sprintf(",c%d", i)
	}
	check := func(err error, want string) {
		t.Helper()
		if !errors.Is(err, ports.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %.300v", want, err)
		}
	}
	for _, c := range []struct{ name, text, want string }{
		{"a.jsonl", `{"id":"a","summary":"` + sentence + `"}`, "a.jsonl:1: a sentence, title or question is longer than the limit of 100000"},
		{"a.txt", strings.Repeat("It is. ", 150_000), "the limit is 1000000"},
		{"a.jsonl", `{"id":"a","title":"A","steps":[` + strings.Repeat(`"x",`, 1000) + `"x"]}`, "1000 items"},
		{"a.jsonl", `{"id":` + strings.Repeat("[", 10_001), "max depth"},
		{"a.csv", "id,summary" + wide + "\na,b" + wide, "the limit is 10000"},
	} {
		_, err := material.Reader{}.Lessons(c.name, []byte(c.text), ports.LessonOptions{SourceURL: "urn:test", License: "CC0-1.0"})
		check(err, c.want)
	}
	row := []byte(`{"id":"a","answers":[],"question":"` + sentence + `","say":"` + sentence + `"}`)
	_, err := material.Rows("a.jsonl", row, "question")
	check(err, "a message is 100000")
	_, err = material.Reader{}.Questions("a.jsonl", row)
	check(err, "a message is 100000")
	_, err = material.Reader{}.Script("a.jsonl", row)
	check(err, "a message is 100000")
}
