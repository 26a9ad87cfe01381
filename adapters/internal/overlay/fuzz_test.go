package overlay

import (
	"errors"
	"reflect"
	"testing"

	"sbox/ports"
)

func FuzzDecode(f *testing.F) {
	f.Add(Entry{Key: "b", Deleted: true}.Append(Entry{Key: "a", Data: []byte("data")}.Append(nil)))
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, err := Decode(data)
		if err != nil && !errors.Is(err, ports.ErrDamaged) {
			t.Fatal(err)
		}
		var encoded []byte
		for _, entry := range entries {
			encoded = entry.Append(encoded)
		}
		if again, err := Decode(encoded); err != nil || !reflect.DeepEqual(again, entries) {
			t.Fatalf("%v comes back as %v and %v", entries, again, err)
		}
	})
}
