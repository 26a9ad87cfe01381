package owner

import (
	"cmp"
	"slices"
	"strings"

	"sbox/domain/fact"
	"sbox/domain/internal/words"
)

var (
	// changeTerms say that something has changed, and not what.
	changeTerms = terms(`move relocate switch change swap replace rename upgrade up upped upping bump raise lower drop increase reduce push postpone reschedule delay extend
		transfer update go put make hit turn new spelled spelt forward brought cut set earlier later only instead be been say mean meant said fully officially`)
	dismissing = pattern(`^(?:I )?(?:forget|scrap|scratch|ignore|cancel|rip)\b`)
)

// revise settles each piece of news against what is known, and adds it to the records.
func (h *hearing) revise(all []*news) {
	// What a message says is over points to the facts that the rest of it replaces.
	var over []string
	for _, n := range all {
		if over = append(over, termsOf(n.former)...); ended(n.text) {
			over = append(over, n.written.terms...)
		}
	}
	olds := make([]*record, len(all))
	scores := make([]float64, len(all))
	for i, n := range all {
		if !ended(n.text) {
			in := setting{over: over}
			for _, other := range slices.Concat(all[:i], all[i+1:]) {
				in.beside = append(in.beside, other.written.terms...)
			}
			olds[i], scores[i] = h.rival(n, in)
		}
	}
	replaces := slices.ContainsFunc(olds, func(old *record) bool { return old != nil })
	for i, n := range all {
		beaten := func(j int) bool {
			return j != i && olds[i] != nil && olds[j] == olds[i] && (scores[j] > scores[i] || scores[j] == scores[i] && j > i)
		}
		lost, outgoing := false, false
		for j, old := range olds {
			lost = lost || beaten(j)
			outgoing = outgoing || j != i && old != nil && (olds[i] == nil || beaten(j)) && (len(n.slots) == 0 || ended(n.text)) && slices.ContainsFunc(n.written.terms, func(t string) bool { return slices.Contains(old.values(), t) })
		}
		switch known := slices.IndexFunc(h.records, func(r *record) bool { return !r.gone && words.Key(third(r.text)) == words.Key(third(n.text)) }); {
		case known >= 0:
			h.result.Known = append(h.result.Known, h.records[known].fact)
		case outgoing || olds[i] == nil && replaces && len(n.spans)+len(n.slots) == 0 && (isPast(firstWord(n.predicate)) || n.subject == "") || dismissing.MatchString(n.written.text) && replaces:
			// It only tells why the old value went, which a quote must not bring back.
		case olds[i] != nil && !lost:
			h.replace(olds[i], n)
		case ended(n.text):
			h.end(n, olds)
		case (h.own(n) || n.joined && i > 0 && h.own(all[i-1]) && n.subject != "") && (h.cue != correction || !n.vague || len(all) != 1):
			h.add(n, nil)
		case !n.vague && (h.ordered || fact.Extract(sentence(n.text)).Structured()):
			h.result.Statements = append(h.result.Statements, Statement{Text: sentence(n.text)})
		}
	}
}

func (h *hearing) add(n *news, old *record) *record {
	r := &record{reading: n.reading}
	if old != nil {
		r.tags, r.replaces, old.gone = old.frame(), slices.Concat(old.replaces, []string{old.id}), true
		r.replaces = slices.DeleteFunc(r.replaces, func(id string) bool { return id == "" })
	} else if n.leans != nil {
		r.tags, r.changed = append(keywords(n.leans.text), n.leans.tags...), h.cue > noCue
	}
	h.records = append(h.records, r)
	return r
}

// end stores that something is over, in the place of the fact that says it is so, unless that is among those which other clauses replace.
func (h *hearing) end(n *news, replaced []*record) {
	var old *record
	about := slices.DeleteFunc(slices.Clone(n.terms), func(t string) bool { return ending.MatchString(t) || t == "longer" || t == "use" })
	for _, r := range h.records[:h.told] {
		same := !r.holder.differs(n.holder) && len(about) > 0 && words.Within(about, append(r.terms, tagTerms(r.tags)...))
		gone := len(r.nouns) == 0 && r.slots["name"] != "" && n.holder.name != "" && strings.Contains(r.slots["name"], n.holder.name) && !kin[r.holder.role]
		had := strings.HasPrefix(r.predicate, "have ") && !strings.Contains(r.text, " and ") && slices.ContainsFunc(n.spans, func(s span) bool { return s.kind == name && !n.valued(s) && strings.Contains(r.text, s.of(n.text)) })
		if !r.gone && !ended(r.text) && (same || gone || had) {
			old = r
		}
	}
	if old == nil && h.own(n) || old != nil && !slices.Contains(replaced, old) {
		h.add(n, old)
	}
}

func tagTerms(tags []string) []string { return termsOf(strings.Join(tags, " ")) }

func keywords(text string) (all []string) {
	for _, t := range words.Tokens(text) {
		if meaningful(t) && !words.IsNumber(t.Word) {
			all = append(all, t.Word)
		}
	}
	return all
}

// values returns the terms of what the reading says of its subject, without the verb.
func (r reading) values() []string {
	var named []string
	for _, s := range r.spans {
		if s.kind == name && (s.from >= len(r.subject) || r.slots["name"] != "") {
			named = append(named, termsOf(s.of(r.text))...)
		}
	}
	if _, rest, _ := strings.Cut(r.predicate, " "); len(named) == 0 && len(r.spans) == 0 {
		return termsOf(rest)
	}
	for _, s := range r.spans {
		if s.kind == color {
			named = append(named, termsOf(s.of(r.text))...)
		}
	}
	return named
}

// frame returns the words that say what a record is about, whatever its value.
func (r *record) frame() []string {
	text := r.text
	for _, s := range slices.Backward(r.spans) {
		if s.from >= len(r.subject) {
			text = text[:s.from] + text[s.to:]
		}
	}
	return slices.Concat(slotNames(r.reading), keywords(text), r.tags, slices.DeleteFunc(fieldsOf(r.terms), func(name string) bool { return loose[name] }))
}

func shared(a, b []string) (n float64) {
	for _, t := range a {
		if slices.ContainsFunc(b, func(other string) bool { return meets(t, other) }) {
			n++
		}
	}
	return n
}

func count(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

// plainTerms returns the terms outside the reading's values of some kinds.
func (r reading) plainTerms(skip func(span) bool) []string {
	text := r.text
	for _, s := range slices.Backward(r.spans) {
		if skip(s) {
			text = text[:s.from] + text[s.to:]
		}
	}
	return slices.DeleteFunc(termsOf(text), func(t string) bool { return changeTerms[t] })
}

func typed(s span) bool { return s.kind != name }

// valued reports whether a span is something that the reading says, and not whom it says that of.
func (r reading) valued(s span) bool { return s.from >= len(r.subject) }

// rivals reports whether a span can stand in another's place.
func (s span) rivals(other span) bool {
	return s.kind == other.kind || s.kind == quantity && other.numeric() || s.kind == ordinal && (other.kind == date || other.kind == quantity) || s.kind == year && other.kind == quantity
}

// replace stores news in a record's place, and keeps whatever else the record says.
func (h *hearing) replace(old *record, n *news) {
	if was, now := old.holder.name, n.slots["name"]; was != "" && now != "" && h.renames(n, old) && h.cue == correction && !helpers[old.holder.role] {
		for _, r := range h.records[:h.told] {
			if !r.gone && r.holder.role == old.holder.role && r.holder.name == was {
				h.add(&news{reading: read(strings.ReplaceAll(r.text, was, now))}, r)
			}
		}
		return
	}
	// "Not cats, dogs" gives the words that go, and those that take their place.
	if at := strings.Index(strings.ToLower(old.text), strings.ToLower(n.former)); n.former != "" && at > 0 && len(n.written.spans) == 0 {
		if value := Value("it is " + strings.TrimPrefix(n.written.text, "it is ")); value != "" {
			h.add(&news{reading: read(article(old.text[:at], value) + value + old.text[at+len(n.former):])}, old).tags = old.tags
			return
		}
	}
	if text, ok := old.amended(n, h.cue == correction); ok {
		h.add(&news{reading: read(text)}, old).tags = old.tags
		return
	}
	if lead := impersonal.FindString(n.written.text); lead != "" && old.thing() != "" && n.written.subject == lead && !byOthers.MatchString(n.written.text) {
		n.reading = read(old.thing() + n.written.text[len(lead):])
	}
	r := h.add(n, old)
	for _, text := range old.remainder(n) {
		h.records = append(h.records, &record{reading: read(text)})
		r.tags = slices.DeleteFunc(r.tags, func(tag string) bool {
			return slices.Contains(termsOf(text), term(tag)) && !slices.Contains(termsOf(old.subject), term(tag))
		})
	}
}

// amended returns the record's own sentence with new values in it, if news brings nothing but those.
// Unless it corrects a slip, another name is another thing, of which the old one's colour or year does not hold.
func (r *record) amended(n *news, corrects bool) (string, bool) {
	w := n.written
	known := slices.Concat(r.terms, slotNames(r.reading), termsOf(n.holder.phrase))
	novel := slices.DeleteFunc(w.plainTerms(func(span) bool { return true }), func(t string) bool { return shared([]string{t}, known) > 0 })
	fresh := slices.DeleteFunc(slices.Clone(w.spans), func(s span) bool {
		return strings.Contains(strings.ToLower(r.text+"\n"+n.holder.phrase), strings.ToLower(s.of(w.text))) && (s.kind == name || s.kind == date || s.kind == color)
	})
	if len(fresh) == 0 || len(novel) > 0 && slices.ContainsFunc(fresh, func(s span) bool { return !typed(s) || s.kind == color }) || len(novel) > 2 || r.subject == "" {
		return "", false
	}
	// A name is put in another's place only where the same thing is said of the same holder.
	other := n.holder.phrase != "" && n.holder.differs(r.holder) && n.holder.role != "" || slices.ContainsFunc(slotNames(n.reading), func(slot string) bool { return r.slots[slot] == "" && slot != "name" })
	if other && slices.ContainsFunc(fresh, func(s span) bool { return !typed(s) }) {
		return "", false
	}
	anchors := slices.DeleteFunc(slices.Clone(w.terms), func(t string) bool { return shared([]string{t}, r.terms) == 0 })
	text, taken := r.text, map[span]string{}
	for _, s := range fresh {
		places := slices.DeleteFunc(slices.Clone(r.spans), func(old span) bool {
			_, used := taken[old]
			return used || !r.valued(old) || !s.rivals(old) || old.kind == name && strings.Contains(w.text, old.of(text))
		})
		if i := slices.IndexFunc(places, func(old span) bool { return n.former != "" && shared(termsOf(n.former), termsOf(old.of(text))) > 0 }); i >= 0 {
			places = places[i : i+1]
		}
		if len(places) == 0 || len(places) > 1 && s.kind == name && len(anchors) == 0 && n.slots["home"] == "" {
			return "", false
		}
		place := slices.MinFunc(places, func(a, b span) int {
			return cmp.Or(cmp.Compare(count(a.kind != s.kind), count(b.kind != s.kind)), r.distance(a, anchors)-r.distance(b, anchors))
		})
		if place.kind == name && !corrects && described(text[:place.from]) {
			return "", false
		}
		taken[place] = s.of(w.text)
	}
	for _, old := range slices.Backward(r.spans) {
		if value, ok := taken[old]; ok {
			text = article(text[:old.from], value) + value + text[old.to:]
		}
	}
	return text, true
}

// described reports whether a text ends in an article and a colour, a year or an adjective.
func described(before string) bool {
	const longest = 3
	all := words.Of(before)
	for i, word := range slices.Backward(all[max(0, len(all)-1-longest):]) {
		if word == "a" || word == "an" {
			return i < min(len(all)-1, longest)
		} else if !colorSet[word] && !words.IsYear(word) && !words.IsAdjective(word) {
			break
		}
	}
	return false
}

// distance returns how far a span lies from the nearest of some terms, with "and" as a gulf.
func (r reading) distance(s span, anchors []string) int {
	nearest := 1 << 20
	for _, t := range words.Tokens(r.text) {
		if t.Start >= len(r.subject) && shared([]string{term(t.Word)}, anchors) > 0 && (t.End <= s.from || t.Start >= s.to) {
			between := r.text[min(t.End, s.to):max(t.Start, s.from)]
			nearest = min(nearest, len(between)+len(r.text)*(strings.Count(between, " and ")+strings.Count(between, ",")))
		}
	}
	return nearest
}

// article makes an "a" or "an" that ends a text suit the word that is to follow.
func article(before, next string) string {
	for _, old := range []string{" a ", " an "} {
		if stem, ok := strings.CutSuffix(before, old); ok && strings.ContainsRune("aeiouAEIOU", rune(next[0])) {
			return stem + " an "
		} else if ok {
			return stem + " a "
		}
	}
	return before
}

// remainder returns what a record says beside the particular that news changes.
func (r *record) remainder(n *news) (texts []string) {
	verb := func(wording string) string {
		word, rest, _ := strings.Cut(wording, " ")
		if r.holder.phrase != "" {
			return inflected(word) + " " + rest
		}
		return strings.Replace(wording, "be ", "am ", 1)
	}
	changed := slotNames(n.reading)
	if len(changed) == 0 && len(r.slots) > 1 {
		changed = []string{"job"}
		if slices.ContainsFunc(n.spans, func(s span) bool { return s.kind == name && n.valued(s) }) {
			changed = []string{"employer"}
		}
	}
	for _, s := range slots {
		if value := r.slots[s.name]; value != "" && len(changed) > 0 && !slices.Contains(changed, s.name) && len(r.nouns) == 0 {
			texts = append(texts, r.subject+" "+verb(strings.Replace(s.wording, "%", value, 1)))
		}
	}
	// Of "I grow beans in the shed and garlic outside", one half may stay.
	left, right, halves := strings.Cut(r.text, " and ")
	if inLeft, inRight := shared(n.terms, termsOf(left[min(len(left), len(r.subject)):]))+shared(termsOf(n.former), termsOf(left)), shared(append(termsOf(n.former), n.terms...), termsOf(right)); halves && len(texts) == 0 && len(left) > len(r.subject) {
		switch {
		case inRight > inLeft:
			texts = append(texts, left)
		case inLeft > inRight && verbOf(words.Tokens(right)) > 0:
			texts = append(texts, right)
		case inLeft > inRight && len(termsOf(right)) > 1 && firstWord(r.predicate) != "be":
			texts = append(texts, r.subject+" "+firstWord(r.text[len(r.subject)+1:])+" "+right)
		}
	}
	return texts
}
