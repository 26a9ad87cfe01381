package portstest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"sbox/ports"
)

// Artifacts tests the contract of [ports.Artifacts], on empty ones.
func Artifacts(t *testing.T, artifacts ports.Artifacts) {
	t.Run("Blobs", func(t *testing.T) { Blobs(t, artifacts) })
	t.Run("Cache", func(t *testing.T) { Cache(t, artifacts.Cache()) })
	t.Run("Agree", func(t *testing.T) {
		got := make([]string, 8)
		var racing sync.WaitGroup
		for i := range got {
			racing.Go(func() {
				data, err := artifacts.Agree(t.Context(), "abc", fmt.Append(nil, "offer ", i))
				if got[i] = string(data); err != nil {
					t.Error(err)
				}
			})
		}
		if racing.Wait(); len(slices.Compact(got)) != 1 || !strings.HasPrefix(got[0], "offer ") {
			t.Errorf("the callers got %q", got)
		}
	})
	t.Run("Has", func(t *testing.T) {
		ctx := t.Context()
		digest, err := artifacts.Put(ctx, []byte("sent to every worker"))
		if err != nil {
			t.Fatal(err)
		}
		for name, want := range map[string]bool{digest: true, strings.Repeat("e", 64): false} {
			if has, err := artifacts.Has(ctx, name); has != want || err != nil {
				t.Errorf("Has(%s) = %v, %v, want %v", name, has, err, want)
			}
		}
		if _, err := artifacts.Cache().Get(ctx, digest); !errors.Is(err, ports.ErrNotFound) {
			t.Errorf("a blob is in the cache too: %v", err)
		}
	})
}
