package source

import (
	"slices"
	"strings"

	"sbox/domain/internal/words"
)

// runs returns a text's runs of a few words.
func runs(text string) map[string]bool {
	const length = 5
	all, found := words.Of(text), map[string]bool{}
	for i := range max(1, len(all)-length+1) {
		found[strings.Join(all[i:min(len(all), i+length)], " ")] = true
	}
	return found
}

// copied reports whether half of the shorter of two texts stands in the other.
func copied(a, b map[string]bool) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	n := 0
	for run := range a {
		if b[run] {
			n++
		}
	}
	return 2*n >= len(a)
}

// origins returns a number for each page, which is equal for those that are not independent: the pages of one site, copies, and whatever those join.
func origins(pages []Snapshot) []int {
	origin, texts := make([]int, len(pages)), make([]map[string]bool, len(pages))
	for i, p := range pages {
		origin[i], texts[i] = i, runs(p.Text)
		for j, q := range pages[:i] {
			if p.Site != q.Site && !copied(texts[i], texts[j]) && (p.Canonical == "" || p.Canonical != q.URL && p.Canonical != q.Canonical) && q.Canonical != p.URL {
				continue
			}
			from, to := max(origin[i], origin[j]), min(origin[i], origin[j])
			for k := range origin[:i+1] {
				if origin[k] == from {
					origin[k] = to
				}
			}
		}
	}
	return origin
}

// lifted reports whether two passages are too long to be the same words by chance.
func lifted(a, b string) bool {
	const longestByChance = 15
	return len(strings.Fields(a)) > longestByChance && slices.Equal(words.Of(a), words.Of(b))
}
