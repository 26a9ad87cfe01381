package sealed_test

import (
	"bytes"
	"errors"
	"testing"

	"pgregory.net/rapid"

	"sbox/adapters/internal/sealed"
	"sbox/ports"
)

var format = sealed.Format{Name: "sbox-test", Version: 2}

func TestOnlyAnUntouchedFileOpens(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		payload := rapid.SliceOf(rapid.Byte()).Draw(t, "payload")
		file := format.Seal(payload)
		if got, err := format.Open(file); err != nil || !bytes.Equal(got, payload) {
			t.Fatalf("got %q, %v", got, err)
		}
		at := rapid.IntRange(0, len(file)-1).Draw(t, "at")
		if _, err := format.Open(file[:at]); !errors.Is(err, ports.ErrDamaged) {
			t.Fatalf("a truncated file gives %v", err)
		}
		file[at] ^= rapid.ByteMin(1).Draw(t, "flip")
		if _, err := format.Open(file); err == nil {
			t.Fatalf("the changed file %q opens", file)
		}
	})
}

func TestOtherFormatsAreRefused(t *testing.T) {
	for other, want := range map[sealed.Format]error{
		{Name: "sbox-test", Version: 10}: ports.ErrNewerFormat,
		{Name: "sbox-test", Version: 1}:  ports.ErrDamaged,
		{Name: "sbox-tests", Version: 3}: ports.ErrDamaged,
	} {
		if _, err := format.Open(other.Seal(nil)); !errors.Is(err, want) {
			t.Errorf("%v gives %v, want %v", other, err, want)
		}
	}
}
