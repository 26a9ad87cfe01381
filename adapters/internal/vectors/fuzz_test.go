package vectors

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"sbox/ports"
)

// Each payload gets a true length and checksum, so that its entries are reached.
func FuzzFrames(f *testing.F) {
	var sound bytes.Buffer
	if _, err := writeFrames(&sound, cursor{}, []ports.Vector{{Shelf: "s", ID: "a", Values: []float32{1, 0}}}, mark{space: "x", dimensions: 2}); err != nil {
		f.Fatal(err)
	}
	f.Add(sound.Bytes()[frameHead:])
	f.Fuzz(func(t *testing.T, payload []byte) {
		head := order.AppendUint32(order.AppendUint32(nil, uint32(len(payload))), cursor{}.after(payload).sum)
		for _, file := range [][]byte{slices.Concat(head, payload), payload} {
			r := frameReader{file: bytes.NewReader(file), size: int64(len(file))}
			var err error
			for err == nil {
				_, _, err = r.next()
			}
			if !errors.Is(err, ports.ErrDamaged) || r.at.offset > r.size {
				t.Fatalf("reading ends at %d of %d with %v", r.at.offset, r.size, err)
			}
		}
	})
}
