package curriculum

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Filter keeps some of a curriculum's lessons. Columns are a lesson's keys and
// its file's other columns; letter case does not matter in names or values.
type Filter struct {
	// Where keeps the lessons that have, in every column named, one of its values.
	Where map[string][]string `json:"where,omitempty"`
	// Except drops the lessons that have, in any column named, one of its values.
	Except map[string][]string `json:"except,omitempty"`
	// Limit keeps the first so many of the rest. Zero keeps all.
	Limit int `json:"limit,omitempty"`
}

func (f Filter) apply(lessons []Lesson) ([]Lesson, error) {
	kept := slices.Clone(lessons)
	for _, rule := range []struct {
		columns map[string][]string
		keep    bool
	}{{f.Where, true}, {f.Except, false}} {
		for _, column := range slices.Sorted(maps.Keys(rule.columns)) {
			if err := needColumn(lessons, column); err != nil {
				return nil, err
			}
			kept = slices.DeleteFunc(kept, func(l Lesson) bool { return l.has(column, rule.columns[column]) != rule.keep })
		}
	}
	if f.Limit > 0 && f.Limit < len(kept) {
		kept = kept[:f.Limit]
	}
	return kept, nil
}

// has takes an empty text among wanted to mean an empty column.
func (l Lesson) has(column string, wanted []string) bool {
	values := l.Column(column)
	if len(values) == 0 {
		values = []string{""}
	}
	return slices.ContainsFunc(values, func(value string) bool {
		return slices.ContainsFunc(wanted, func(w string) bool { return strings.EqualFold(w, value) })
	})
}

func needColumn(lessons []Lesson, column string) error {
	if slices.ContainsFunc(lessons, func(l Lesson) bool { return len(l.Column(column)) > 0 }) {
		return nil
	}
	return fmt.Errorf("no lesson has a value in the column %q; check its spelling", column)
}

// A Split cuts a curriculum into parts. At most one field is set.
type Split struct {
	// Parts makes so many runs of lessons, as even as can be, with keys from "1".
	Parts int `json:"parts,omitempty"`
	// Size makes runs of so many lessons, with keys from "1".
	Size int `json:"size,omitempty"`
	// By makes a part for each value of a column: in numeric order if all are
	// numbers, and else in the order in which they first appear.
	By string `json:"by,omitempty"`
}

func (s Split) apply(lessons []Lesson) ([]string, map[string][]Lesson, error) {
	if s == (Split{}) {
		return nil, nil, nil
	}
	if s.Parts > len(lessons) {
		return nil, nil, fmt.Errorf("%d lessons cannot fill %d parts", len(lessons), s.Parts)
	}
	if s.By != "" {
		if err := needColumn(lessons, s.By); err != nil {
			return nil, nil, err
		}
	}
	var keys []string
	parts := map[string][]Lesson{}
	spelling := map[string]string{}
	for i, lesson := range lessons {
		key, err := s.key(lesson, i, len(lessons))
		if err != nil {
			return nil, nil, err
		}
		folded := strings.ToLower(key)
		if spelling[folded] == "" {
			spelling[folded] = key
			keys = append(keys, key)
		}
		parts[spelling[folded]] = append(parts[spelling[folded]], lesson)
	}
	sortIfNumbers(keys)
	return keys, parts, nil
}

func (s Split) key(lesson Lesson, index, count int) (string, error) {
	switch {
	case s.Parts > 0:
		return strconv.Itoa(index*s.Parts/count + 1), nil
	case s.Size > 0:
		return strconv.Itoa(index/s.Size + 1), nil
	}
	values := lesson.Column(s.By)
	if len(values) != 1 {
		return "", fmt.Errorf("lesson %q needs exactly one value in the column %q, to say which part it is in", lesson.ID, s.By)
	}
	return values[0], nil
}

func sortIfNumbers(keys []string) {
	numbers := map[string]float64{}
	for _, key := range keys {
		number, err := strconv.ParseFloat(key, 64)
		if err != nil {
			return
		}
		numbers[key] = number
	}
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(numbers[a], numbers[b]) })
}
