package overlay

import (
	"iter"
	"math/rand/v2"
	"strings"

	"github.com/blevesearch/gtreap"
)

// An Entry is a record under its key: the table, a zero byte and the id.
type Entry struct {
	Key  string
	Data []byte
	// Deleted marks a change that removes the record.
	Deleted bool
}

// A Tree is an immutable set of entries in key order, so a copy is a snapshot.
// The zero value is empty. Its entries' data must not be changed.
type Tree struct {
	treap *gtreap.Treap
}

func compareEntries(a, b any) int {
	return strings.Compare(asEntry(a).Key, asEntry(b).Key)
}

func asEntry(item any) *Entry {
	entry, _ := item.(*Entry)
	return entry
}

// With returns a tree that has entry in place of any with the same key.
func (t Tree) With(entry Entry) Tree {
	if t.treap == nil {
		t.treap = gtreap.NewTreap(compareEntries)
	}
	return Tree{t.treap.Upsert(&entry, rand.Int())}
}

// Without returns a tree that has no entry under key.
func (t Tree) Without(key string) Tree {
	if t.treap == nil {
		return t
	}
	return Tree{t.treap.Delete(&Entry{Key: key})}
}

// Find returns the entry under key, if there is one.
func (t Tree) Find(key string) (Entry, bool) {
	if t.treap == nil {
		return Entry{}, false
	}
	if entry := asEntry(t.treap.Get(&Entry{Key: key})); entry != nil {
		return *entry, true
	}
	return Entry{}, false
}

// Range yields, in order, the entries whose keys begin with prefix and do not
// come before from, which itself begins with prefix.
func (t Tree) Range(prefix, from string) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		if t.treap == nil {
			return
		}
		t.treap.VisitAscend(&Entry{Key: from}, func(item gtreap.Item) bool {
			entry := asEntry(item)
			return strings.HasPrefix(entry.Key, prefix) && yield(*entry)
		})
	}
}

// All yields every entry in order.
func (t Tree) All() iter.Seq[Entry] {
	return t.Range("", "")
}
