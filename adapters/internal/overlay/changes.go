package overlay

import (
	"iter"
	"slices"
	"sort"
)

// runLength is the most entries in a run, and so the most that one write moves.
const runLength = 128

// Changes are one update's writes in key order, the last for each key. Unlike a
// [Tree] they change in place, which makes a write several times cheaper. The zero
// value is empty.
type Changes struct {
	// runs are never empty, and each lies wholly before the next.
	runs [][]Entry
	// lasts has each run's last key, where a search need not leave the cache for it.
	lasts []string
}

// A place is that of an entry, or else is just past the last run.
type place struct {
	run, index int
}

// seek returns the place of the first entry that does not come before key.
func (c *Changes) seek(key string) place {
	run := sort.SearchStrings(c.lasts, key)
	if run == len(c.runs) {
		return place{run: run}
	}
	entries := c.runs[run]
	return place{run, sort.Search(len(entries), func(i int) bool { return entries[i].Key >= key })}
}

// at returns nil past the last entry.
func (c *Changes) at(p place) *Entry {
	if p.run == len(c.runs) {
		return nil
	}
	return &c.runs[p.run][p.index]
}

func (c *Changes) after(p place) place {
	if p.index+1 < len(c.runs[p.run]) {
		return place{p.run, p.index + 1}
	}
	return place{run: p.run + 1}
}

// find returns nil if key has not been written.
func (c *Changes) find(key string) *Entry {
	if entry := c.at(c.seek(key)); entry != nil && entry.Key == key {
		return entry
	}
	return nil
}

func (c *Changes) set(entry Entry) {
	p := c.seek(entry.Key)
	switch next := c.at(p); {
	case len(c.runs) == 0:
		c.runs, c.lasts = [][]Entry{{entry}}, []string{entry.Key}
		return
	case next == nil:
		p = place{p.run - 1, len(c.runs[p.run-1])}
		c.lasts[p.run] = entry.Key
	case next.Key == entry.Key:
		*next = entry
		return
	}
	run := slices.Insert(c.runs[p.run], p.index, entry)
	if len(run) == runLength {
		const half = runLength / 2
		c.runs = slices.Insert(c.runs, p.run+1, append(make([]Entry, 0, runLength), run[half:]...))
		c.lasts = slices.Insert(c.lasts, p.run, run[half-1].Key)
		clear(run[half:])
		run = run[:half]
	}
	c.runs[p.run] = run
}

// Empty reports whether nothing was written.
func (c *Changes) Empty() bool { return len(c.runs) == 0 }

// All yields every entry in order.
func (c *Changes) All() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for _, run := range c.runs {
			for _, entry := range run {
				if !yield(entry) {
					return
				}
			}
		}
	}
}
