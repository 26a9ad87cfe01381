package sealed_test

import (
	"bytes"
	"errors"
	"testing"

	"sbox/adapters/internal/sealed"
	"sbox/ports"
)

// A file opens only if it is exactly what sealing its payload gives.
func FuzzOpen(f *testing.F) {
	f.Add(sealed.Cache.Seal([]byte("a\nb")))
	f.Add([]byte("sbox-cache 2 x"))
	f.Fuzz(func(t *testing.T, file []byte) {
		payload, err := sealed.Cache.Open(file)
		if err == nil && !bytes.Equal(sealed.Cache.Seal(payload), file) || err != nil && !errors.Is(err, ports.ErrDamaged) && !errors.Is(err, ports.ErrNewerFormat) {
			t.Fatalf("it gives %q and %v", payload, err)
		}
		if payload, err := sealed.Cache.Open(sealed.Cache.Seal(file)); err != nil || !bytes.Equal(payload, file) {
			t.Fatalf("sealed, it comes back as %q and %v", payload, err)
		}
	})
}
