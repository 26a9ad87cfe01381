package portstest

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"sbox/ports"
)

// notDigests would name other files if they were taken as paths.
var notDigests = []string{"", "../abc", "ab/cd", "ABCD", "."}

// Blobs checks the contract of [ports.Blobs], given an empty one.
func Blobs(t *testing.T, blobs ports.Blobs) {
	mustSucceed(t, blobs.Delete(t.Context(), strings.Repeat("ab", 32)))
	other, err := blobs.Put(t.Context(), []byte("other"))
	mustSucceed(t, err)
	for text, want := range map[string]string{ // the standard's own examples
		"abc": "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
		"":    "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
	} {
		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := blobs.Put(cancelled, []byte(text))
		mustFailWith(t, err, context.Canceled)
		_, err = blobs.Get(t.Context(), want)
		mustFailWith(t, err, ports.ErrNotFound)
		for range 2 {
			data := []byte(text)
			if digest, err := blobs.Put(t.Context(), data); err != nil || digest != want {
				t.Fatalf("Put(%q) = %q, %v; want %q", text, digest, err, want)
			}
			for range 2 {
				clear(data)
				if data, err = blobs.Get(t.Context(), want); err != nil || string(data) != text {
					t.Fatalf("Get = %q, %v; want %q", data, err, text)
				}
			}
		}
		mustFailWith(t, blobs.Delete(cancelled, other), context.Canceled)
		for range 2 {
			mustSucceed(t, blobs.Delete(t.Context(), want))
			_, err = blobs.Get(t.Context(), want)
			mustFailWith(t, err, ports.ErrNotFound)
		}
	}
	if data, err := blobs.Get(t.Context(), other); err != nil || string(data) != "other" {
		t.Errorf("another blob is now %q, %v", data, err)
	}
	for _, digest := range notDigests {
		if _, err := blobs.Get(t.Context(), digest); err == nil || blobs.Delete(t.Context(), digest) == nil {
			t.Errorf("%q was accepted as a digest", digest)
		}
	}
}

// Cache checks the contract of [ports.Cache], given an empty one that keeps
// entries until they are deleted.
func Cache(t *testing.T, cache ports.Cache) {
	ctx := t.Context()
	key, other := strings.Repeat("ab", 32), strings.Repeat("cd", 32)
	mustSucceed(t, cache.Delete(ctx, key))
	mustSucceed(t, cache.Put(ctx, other, []byte("other")))
	for _, text := range []string{"first\nentry", "", "third"} {
		data := []byte(text)
		err := cache.Put(ctx, key, data)
		mustSucceed(t, err)
		for range 2 {
			clear(data)
			if data, err = cache.Get(ctx, key); err != nil || string(data) != text {
				t.Fatalf("Get = %q, %v; want %q", data, err, text)
			}
		}
	}
	mustSucceed(t, cache.Delete(ctx, key))
	_, err := cache.Get(ctx, key)
	mustFailWith(t, err, ports.ErrNotFound)
	if data, err := cache.Get(ctx, other); err != nil || string(data) != "other" {
		t.Errorf("another key's entry is now %q, %v", data, err)
	}
	for _, key := range notDigests {
		if cache.Put(ctx, key, nil) == nil || cache.Delete(ctx, key) == nil {
			t.Errorf("the cache accepted %q as a key", key)
		}
	}
	cacheReplacesWhole(t, cache, key)
}

func cacheReplacesWhole(t *testing.T, cache ports.Cache, key string) {
	const size = 200_000
	var users sync.WaitGroup
	for _, mark := range []string{"a", "b", "c", "d"} {
		users.Go(func() {
			for range 5 {
				putErr := cache.Put(t.Context(), key, []byte(strings.Repeat(mark, size)))
				data, err := cache.Get(t.Context(), key)
				if err = errors.Join(putErr, err); err != nil || len(data) != size || strings.Trim(string(data), string(data[:1])) != "" {
					t.Errorf("among other writers, Get gave %d bytes and %v; want one whole entry", len(data), err)
				}
			}
		})
	}
	users.Wait()
}
