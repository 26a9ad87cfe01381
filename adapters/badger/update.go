package badger

import (
	"encoding/binary"
	"errors"
	"iter"
	"slices"
	"strings"

	"sbox/adapters/internal/overlay"
	"sbox/ports"
)

// An update is the writes to Badger's own keys that make some changes. It shares the
// changes' data, which can be hundreds of megabytes.
type update struct {
	changes *overlay.Changes
	// parts write and delete the further parts of large records, in key order.
	parts []overlay.Entry
	// size is about what the writes cost in transactions.
	size int64
}

func (s *snapshot) updateFor(changes *overlay.Changes) (update, error) {
	// Most stores have no large record, which saves reading each that is replaced.
	errFound := errors.New("found")
	anyParts := s.values(partPrefix, partPrefix, func(string, []byte) error { return errFound })
	if anyParts != nil && !errors.Is(anyParts, errFound) {
		return update{}, anyParts
	}
	u := update{changes: changes}
	for change := range changes.All() {
		u.size += int64(cost(change))
		var parts uint64
		for part := range slices.Chunk(change.Data[min(partSize, len(change.Data)):], partSize) {
			u.parts = append(u.parts, overlay.Entry{Key: partKey(change.Key, parts), Data: part})
			parts++
		}
		if anyParts == nil {
			continue
		}
		old, err := s.value(recordPrefix + change.Key)
		if err != nil && !errors.Is(err, ports.ErrNotFound) {
			return update{}, err
		}
		for oldParts, _ := binary.Uvarint(old); oldParts > parts; oldParts-- {
			u.parts = append(u.parts, overlay.Entry{Key: partKey(change.Key, oldParts-1), Deleted: true})
		}
	}
	slices.SortFunc(u.parts, func(a, b overlay.Entry) int { return strings.Compare(a.Key, b.Key) })
	return u, nil
}

// writes yields them in key order, after first, whose key comes before any part's. A
// write's data is good only until the next is yielded.
func (u update) writes(first overlay.Entry) iter.Seq[overlay.Entry] {
	return func(yield func(overlay.Entry) bool) {
		for _, write := range append([]overlay.Entry{first}, u.parts...) {
			if !yield(write) {
				return
			}
		}
		var value []byte
		for change := range u.changes.All() {
			start, parts := change.Data[:min(partSize, len(change.Data))], max(0, len(change.Data)-1)/partSize
			value = append(binary.AppendUvarint(value[:0], uint64(parts)), start...)
			if !yield(overlay.Entry{Key: recordPrefix + change.Key, Data: value, Deleted: change.Deleted}) {
				return
			}
		}
	}
}
