package evidence

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sbox/domain/internal/words"
)

var (
	valence  = map[string]int{"GOOD": 1, "BAD": -1}
	changes  = map[string]int{"UP": 1, "DOWN": -1}
	outcomes = map[string]int{"BOON": 1, "GOOD": 1, "ILL": -1, "BAD": -1}
)

// A verdict is a place where a message says that something is good or has got better, or the opposite.
type verdict struct {
	at, side int
	kind     string
}

// within returns the first of some steps from a term, in its own clause, at which a test holds, or -1.
func within(all []term, i, step, reach int, holds func(term) bool) int {
	for j := i + step; j >= 0 && j < len(all) && reach > 0 && !all[max(j, j-step)].Break && all[j].class != "BUT"; j, reach = j+step, reach-1 {
		if holds(all[j]) {
			return j
		}
	}
	return -1
}

// verdicts multiplies each change by whether its outcome is wanted, and each judgement by any denial.
func verdicts(all []term) (found []verdict) {
	used := map[int]bool{}
	outcome := func(t term) bool { return outcomes[t.class] != 0 }
	for i, t := range all {
		v := verdict{i, valence[t.class], "judged"}
		switch {
		case used[i]:
			continue
		case changes[t.class] != 0:
			if within(all, i, -1, 3, func(t term) bool { return changes[t.class] != 0 }) >= 0 && outcomes[at(all, i+1).class] == 0 {
				continue
			}
			ahead, behind := within(all, i, 1, 5, outcome), within(all, i, -1, 9, outcome)
			if ahead >= 0 && slices.ContainsFunc(all[i+1:ahead], func(t term) bool {
				return t.class == "TOPIC" || t.class == "THAN" || t.Word == "and" || behind >= 0 && words.Links(t.Word) && t.Word != "to" && t.Word != "of" && all[i].form != "-s" && !words.IsArticle(at(all, i-1).Word)
			}) || ahead < 0 {
				ahead = behind
			}
			v.side, v.kind, used[ahead] = changes[t.class], "changed", true
			if ahead < 0 && t.stem == words.Stem("cause") {
				v.side, v.kind = -1, "weighed" // What a thing is said to cause is seldom wanted.
			} else if ahead >= 0 {
				// The last noun of "hail damage" or "breeding success" decides.
				for ahead > i && outcome(at(all, ahead+1)) && !all[ahead+1].Break && all[ahead+1].form != "-ed" && all[ahead+1].form != "-ing" {
					ahead++
					used[ahead] = true
				}
				v.side, v.kind = v.side*outcomes[all[ahead].class], "weighed"
				if ahead < i && valence[all[ahead].class] != 0 && len(found) > 0 && found[len(found)-1].at == ahead {
					found = found[:len(found)-1]
				}
			}
		case t.class == "NULL":
			v.side, v.kind = -1, "same"
		case t.class == "NOT" && within(all, i, 1, 4, func(t term) bool { return valence[t.class]+changes[t.class] != 0 }) < 0:
			v.side, v.kind = -1, "denied"
			if next := within(all, i, 1, 4, outcome); next >= 0 && all[next].class == "ILL" && at(all, i-1).class != "DOWN" {
				v.side = 1
			}
		}
		if v.side != 0 && within(all, i, -1, 4, func(t term) bool { return t.class == "NOT" || t.stem == "fail" }) >= 0 && v.kind != "denied" {
			v.side, v.kind = -v.side, "not "+v.kind
		}
		if v.side != 0 {
			found = append(found, v)
		}
	}
	return found
}

// contrast reads "12% with it, against 30%": whether the figure on the topic's side of a comparison is the better one.
func contrast(all []term, topic int) verdict {
	figure := func(from, step int) (float64, bool) {
		for i := from; i >= 0 && i < len(all); i += step {
			if value, err := strconv.ParseFloat(all[i].Word, 64); err == nil && !words.IsYear(all[i].Word) {
				return value, true
			}
		}
		return 0, false
	}
	place := slices.IndexFunc(all, func(t term) bool { return t.class == "THAN" && t.Word != "than" })
	first, before := figure(place, -1)
	second, after := figure(place, 1)
	if place < 0 || !before || !after {
		return verdict{}
	}
	v := verdict{topic + 1, cmp.Compare(first, second), "contrasted"}
	for _, t := range all[:place] {
		if outcomes[t.class] != 0 {
			v.side, v.kind = cmp.Compare(first, second)*outcomes[t.class], "contrasted outcome"
		}
	}
	return v
}

// directionMarks describes what a message says of a topic, whose own words count for nothing. It has none if the message lacks the topic.
func directionMarks(text, topic string) (m marks) {
	own := words.Content(topic)
	var all []term
	for _, t := range terms(text) {
		if !slices.Contains(own, words.Stem(t.Word)) {
			all = append(all, t)
		} else if at(all, len(all)-1).class != "TOPIC" {
			all = append(all, term{Token: t.Token, stem: "TOPIC", class: "TOPIC"})
		}
	}
	place := slices.IndexFunc(all, func(t term) bool { return t.class == "TOPIC" })
	if place < 0 {
		return nil
	}
	// A verdict counts the other way if it is of doing without the topic, or of what the topic is set against.
	role := at(all, within(all, place, -1, 5, func(t term) bool { return t.class == "REMOVE" || t.class == "THAN" })).class
	if role == "" && within(all, place, 1, 3, func(t term) bool {
		return t.class == "REMOVE" && t.Word != "without" && t.form != "-does" || t.class == "DOWN" && t.form == "-ed" && at(all, place+1).Word == "was"
	}) >= 0 {
		role = "REMOVE"
	}
	found, sum := verdicts(all), 0
	if v := contrast(all, place); v.side != 0 {
		found = append(found, v)
	}
	if role != "" {
		m.add("role", role, strconv.FormatBool(len(found) == 0))
		for i := range found {
			found[i].side = -found[i].side
		}
	}
	turn := slices.IndexFunc(all, func(t term) bool { return t.class == "BUT" })
	for i, v := range found {
		side := strconv.Itoa(v.side)
		sum += v.side
		m.add("verdict", role, side, v.kind)
		m.add("any verdict", side, v.kind)
		m.add("placed", role, side, strconv.FormatBool(v.at > place), strconv.FormatBool(max(v.at-place, place-v.at) < 5))
		if turn >= 0 {
			m.add("turned", side, all[turn].Word, strconv.FormatBool(v.at > turn), strconv.FormatBool(place > turn))
		}
		if v.at > place && (i == 0 || found[i-1].at < place) {
			m.add("next", role, side, v.kind)
		}
		if gap := v.at - place; gap > 0 && gap <= 3 && (i == 0 || found[i-1].at < place) || gap < 0 && all[v.at].form == "-ed" {
			m.add("verb", side)
			m.add("verb", side, v.kind, strconv.FormatBool(gap < 0))
		}
		if i == len(found)-1 {
			m.add("last", role, side)
		}
	}
	m.add("sum", role, strconv.Itoa(max(-3, min(3, sum))), strconv.FormatBool(len(found) == 0))
	firm := 0
	for _, v := range found {
		if v.kind != "changed" && v.kind != "denied" {
			firm += v.side
		}
	}
	m.add("firm", strconv.Itoa(max(-2, min(2, firm))))
	m.add("agreed", strconv.Itoa(cmp.Compare(sum, 0)), strconv.FormatBool(max(sum, -sum) == len(found)), strconv.FormatBool(role == ""))
	m.add("side", role, strconv.Itoa(cmp.Compare(sum, 0)))
	var kinds []string
	for i, t := range all {
		if t.class != "" || !strings.HasPrefix(t.form, "-") {
			m.add("word", t.stem)
		}
		if t.class != "" && t.class != "SOURCE" && t.class != "REPORT" {
			kinds = append(kinds, t.class)
			m.add("pair", at(all, i-1).stem, t.class)
			m.add("then", t.class, at(all, i+1).stem)
			for n := 1; n <= min(3, len(kinds)); n++ {
				m.add("run", strings.Join(kinds[len(kinds)-n:], " "))
			}
		} else if near := within(all, i, -1, 3, func(t term) bool { return changes[t.class] != 0 }); near >= 0 {
			m.add("changed", all[near].class, t.stem)
		}
	}
	return m
}
