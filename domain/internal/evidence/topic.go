package evidence

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sbox/domain/internal/words"
)

// candidates returns the runs of words that could name a topic.
func candidates(all []term) (spans []words.Range) {
	const longest = 5
	edge := func(t term) bool {
		return strings.HasPrefix(t.form, "-") && t.class != "NOT" && t.class != "THAN" && t.class != "BUT"
	}
	for from, first := range all {
		if first.Start == at(all, from-1).Start || !edge(first) && first.Start != at(all, from+1).Start {
			continue
		}
		for to := from + 1; to <= min(len(all), from+longest) && (to == from+1 || !all[to-1].Break); to++ {
			if last := all[to-1]; last.Start != at(all, to).Start && (edge(last) || last.Start == at(all, to-2).Start) {
				spans = append(spans, words.Range{From: from, To: to})
			}
		}
	}
	return spans
}

// nearest returns the first n classes from a term onwards, going by a step.
func nearest(all []term, from, step, n int) (found string) {
	for i := from; i >= 0 && i < len(all) && n > 0; i += step {
		if all[i].class != "" {
			found, n = found+all[i].class+" ", n-1
		}
	}
	return found
}

// topicMarks describes a candidate: its own words, its neighbours, and its place in the message.
func topicMarks(all []term, span words.Range) (m marks) {
	first, last := all[span.From], all[span.To-1]
	before, before2, after, after2 := at(all, span.From-1), at(all, span.From-2), at(all, span.To), at(all, span.To+1)
	opens, closes := fmt.Sprint(first.Break, first.First), fmt.Sprint(after.Break, after.First)
	if words.IsArticle(before.Word) {
		m.add("article", before.Word)
		opens, before, before2 = fmt.Sprint(before.Break, before.First), before2, at(all, span.From-3)
	}
	inner, forms := "", ""
	for _, t := range all[span.From:span.To] {
		inner, forms = inner+t.tag()+" ", forms+t.form+" "
		m.add("has", t.tag())
		m.add("word", t.stem)
		if t.Start == first.Start && t != first {
			m.add("hyphen")
		}
	}
	m.add("inner", inner)
	m.add("forms", forms)
	m.add("length", strconv.Itoa(span.To-span.From))
	m.add("first", first.tag(), before.tag(), opens)
	m.add("last", last.tag(), after.tag(), closes)
	m.add("head", last.stem)
	m.add("head tag", last.tag())
	m.add("first tag", first.tag())
	m.add("ending", last.Word[max(0, len(last.Word)-3):])
	m.add("before", before.Word, opens)
	m.add("before tag", before.tag(), opens)
	m.add("before form", before.form, opens)
	m.add("before two", before2.tag(), before.tag())
	m.add("before words", before2.stem, before.stem)
	m.add("after", after.Word, closes)
	m.add("after tag", after.tag(), closes)
	m.add("after form", after.form, closes)
	m.add("after two", after.tag(), after2.tag())
	m.add("around", before.tag(), after.tag(), opens)
	for n := 1; n <= 3; n++ {
		m.add("classes before", nearest(all, span.From-1, -1, n))
		m.add("classes after", nearest(all, span.To, 1, n))
	}
	m.add("classes", nearest(all, span.From-1, -1, 1), nearest(all, span.To, 1, 1))
	m.add("place", strconv.Itoa(min(span.From, 6)+min(span.From, 24)/4))
	count := func(in []term, is func(term) bool) string {
		return strconv.Itoa(min(3, len(slices.DeleteFunc(slices.Clone(in), func(t term) bool { return !is(t) }))))
	}
	judges := func(t term) bool { return valence[t.class] != 0 || changes[t.class] != 0 }
	m.add("judged", count(all[:span.From], judges), count(all[span.To:], judges))
	m.add("plain", count(all[:span.From], func(t term) bool { return t.class == "" && (t.form == "-" || t.form == "-s") }))
	m.add("again", count(all, func(t term) bool { return t.stem == last.stem }))
	return m
}
