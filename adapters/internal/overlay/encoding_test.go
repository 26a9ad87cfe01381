package overlay_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"sbox/adapters/internal/overlay"
	"sbox/ports"
)

func TestDecodeGivesBackWholeEntriesOnly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		entries := rapid.SliceOf(rapid.Make[overlay.Entry]()).Draw(t, "entries")
		var buffer []byte
		ends := []int{0}
		for _, entry := range entries {
			buffer = entry.Append(buffer)
			ends = append(ends, len(buffer))
		}
		for cut := range len(buffer) + 1 {
			got, err := overlay.Decode(buffer[:cut])
			whole := slices.Index(ends, cut)
			if whole < 0 && !errors.Is(err, ports.ErrDamaged) {
				t.Fatalf("a cut at %d gives %v, want ErrDamaged", cut, err)
			}
			if whole >= 0 && (err != nil || !slices.EqualFunc(got, entries[:whole], func(a, b overlay.Entry) bool {
				return a.Key == b.Key && a.Deleted == b.Deleted && bytes.Equal(a.Data, b.Data)
			})) {
				t.Fatalf("got %v, %v; want %v", got, err, entries[:whole])
			}
		}
	})
}
