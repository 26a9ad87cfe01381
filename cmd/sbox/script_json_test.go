package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// json FILE PATH WANT... checks what a path finds, joined by spaces. WANT is that
// text, or ~ and a regular expression, or >= and a number. FILE may be stdout or
// stderr, which must then be one JSON object a line and nothing else.
func jsonCommand(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) < 3 {
		ts.Fatalf("usage: json FILE PATH WANT...")
	}
	got, want := lookUp(ts, args[0], args[1]), strings.Join(args[2:], " ")
	holds := got == want
	switch args[2] {
	case "~":
		holds = regexp.MustCompile(args[3]).MatchString(got)
	case ">=":
		holds = number(ts, got) >= number(ts, args[3])
	}
	if holds == negated {
		ts.Fatalf("%s is: %s", args[1], got)
	}
}

// pick NAME FILE PATH puts what a path finds in a variable.
func pickCommand(ts *testscript.TestScript, args []string) {
	ts.Setenv(args[0], lookUp(ts, args[1], args[2]))
}

func lookUp(ts *testscript.TestScript, file, path string) string {
	found := follow(ts, documents(ts, file), path)
	if len(found) == 0 {
		ts.Fatalf("%s has nothing at %s", file, path)
	}
	texts := make([]string, len(found))
	for i, value := range found {
		texts[i] = show(value)
	}
	return strings.Join(texts, " ")
}

func documents(ts *testscript.TestScript, file string) (values []any) {
	text := ts.ReadFile(file)
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	for {
		var object map[string]any
		err := decoder.Decode(&object)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			ts.Fatalf("%s is not JSON: %v", file, err)
		}
		values = append(values, object)
	}
	if lines := strings.Count(text, "\n"); !strings.HasSuffix(file, ".json") && lines != len(values) {
		ts.Fatalf("%s has %d objects on %d lines", file, len(values), lines)
	}
	return values
}

// follow takes values through the steps of a path, which slashes divide:
//
//	key        that member of each object, or the elements of one that is a list
//	key=text   the objects with such a member
//	:N         the value at an index
//	:keys      the names of each object's members
//	:count, :sum, :unique
func follow(ts *testscript.TestScript, values []any, path string) []any {
	for step := range strings.SplitSeq(path, "/") {
		if verb, ok := strings.CutPrefix(step, ":"); ok {
			values = reduce(ts, values, verb)
			continue
		}
		var next []any
		key, want, filter := strings.Cut(step, "=")
		for _, value := range values {
			object, _ := value.(map[string]any)
			member, found := object[key]
			list, isList := member.([]any)
			switch {
			case !found, filter && show(member) != want:
			case filter:
				next = append(next, value)
			case isList:
				next = append(next, list...)
			default:
				next = append(next, member)
			}
		}
		values = next
	}
	return values
}

func reduce(ts *testscript.TestScript, values []any, verb string) (reduced []any) {
	switch verb {
	case "count":
		return []any{len(values)}
	case "sum":
		if len(values) == 0 {
			return nil
		}
		var sum float64
		for _, value := range values {
			sum += number(ts, show(value))
		}
		return []any{sum}
	case "unique":
		for _, value := range values {
			if text := any(show(value)); !slices.Contains(reduced, text) {
				reduced = append(reduced, text)
			}
		}
	case "keys":
		for _, value := range values {
			object, _ := value.(map[string]any)
			for _, key := range slices.Sorted(maps.Keys(object)) {
				reduced = append(reduced, key)
			}
		}
	default:
		if i := int(number(ts, verb)); i < len(values) {
			return values[i : i+1]
		}
	}
	return reduced
}

// show gives a string as it is, and anything else as JSON.
func show(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	data, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("%v came from JSON, and does not go back: %v", value, err))
	}
	return string(data)
}

func number(ts *testscript.TestScript, text string) float64 {
	n, err := strconv.ParseFloat(text, 64)
	ts.Check(err)
	return n
}
