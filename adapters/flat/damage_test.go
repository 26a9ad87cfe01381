package flat_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rs/zerolog"

	"sbox/adapters/flat"
	"sbox/ports"
)

// contents returns an index's sequence number, and every hit for one query.
func contents(t *testing.T, index ports.VectorIndex, dimensions int) (uint64, []ports.Hit) {
	t.Helper()
	position, _, err := index.Position()
	must(t, err)
	hits, err := index.Search(t.Context(), ports.VectorQuery{Shelf: "facts", Values: facts(-1, 1, dimensions)[0].Values, Limit: 1 << 20})
	must(t, err)
	return position.Sequence, hits
}

func readLog(t *testing.T, dir string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, "log"))
	must(t, err)
	return data
}

func writeLog(t *testing.T, dir string, data []byte) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(dir, "log"), data, 0o600))
}

func TestDamageTakesTheIndexBackToAWholeBatch(t *testing.T) {
	for name, test := range map[string]struct{ batch, dimensions, stride int }{
		"at every byte":             {2, 3, 1},
		"in batches of many frames": {200, 384, 50_021},
	} {
		t.Run(name, func(t *testing.T) {
			const batches = 3
			dir := t.TempDir()
			apply := func(index ports.VectorIndex, number int) {
				must(t, index.Apply(t.Context(), facts(number*test.batch, test.batch, test.dimensions), ports.Position{Sequence: uint64(number)}))
			}
			index, ends, want := open(t, dir, flat.Options{}), []int{}, [][]ports.Hit{nil}
			for number := 1; number <= batches; number++ {
				apply(index, number)
				_, hits := contents(t, index, test.dimensions)
				ends, want = append(ends, len(readLog(t, dir))), append(want, hits)
			}
			must(t, index.Close())
			sound := readLog(t, dir)
			for at := 0; at < len(sound); at += test.stride {
				flipped := slices.Clone(sound)
				flipped[at] ^= 2 // This makes the version 3.
				whole, _ := slices.BinarySearch(ends, at+1)
				for _, damaged := range [][]byte{sound[:at], flipped} {
					writeLog(t, dir, damaged)
					var log strings.Builder
					index = open(t, dir, flat.Options{Log: zerolog.New(&log)})
					sequence, hits := contents(t, index, test.dimensions)
					if sequence != uint64(whole) || !slices.Equal(hits, want[whole]) || (log.Len() > 0) != (len(readLog(t, dir)) < len(damaged)) {
						t.Fatalf("damaged at %d, it is at %d with %d hits and logged %q; want %d", at, sequence, len(hits), log.String(), whole)
					}
					for number := whole + 1; number <= batches; number++ {
						apply(index, number)
					}
					if must(t, index.Close()); !bytes.Equal(readLog(t, dir), sound) {
						t.Fatalf("damaged at %d and filled again, the log differs", at)
					}
				}
			}
		})
	}
}

func TestStrayFilesAreHarmless(t *testing.T) {
	dir := t.TempDir()
	index := open(t, dir, flat.Options{})
	must(t, errors.Join(index.Apply(t.Context(), facts(0, 5, 3), ports.Position{Sequence: 1}), index.Close()))
	for _, name := range []string{"._log", "log.bak", ".incomplete/.log123"} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte("stray"), 0o600))
	}
	if sequence, hits := contents(t, open(t, dir, flat.Options{}), 3); sequence != 1 || len(hits) != 5 {
		t.Errorf("the index is at %d and finds %v", sequence, hits)
	}
	if _, err := os.Stat(filepath.Join(dir, ".incomplete/.log123")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("looking for a killed rewrite's file gives %v", err)
	}
}

func TestNewerIndexIsLeftAlone(t *testing.T) {
	dir, newer := t.TempDir(), []byte("sbox-vectors 2\nanything")
	writeLog(t, dir, newer)
	for range 2 {
		if _, err := flat.Open(dir, flat.Options{}); !errors.Is(err, ports.ErrNewerFormat) || !bytes.Equal(readLog(t, dir), newer) {
			t.Errorf("got %v and the log %q, want ErrNewerFormat and no change", err, readLog(t, dir))
		}
	}
}

func TestFailureToSaveChangesNothing(t *testing.T) {
	dir := t.TempDir()
	index, path := open(t, dir, flat.Options{}), filepath.Join(dir, "log")
	must(t, index.Apply(t.Context(), facts(0, 2, 3), ports.Position{Sequence: 1}))
	must(t, errors.Join(os.Remove(path), os.MkdirAll(path+"/in the way", 0o700)))
	for _, changes := range [][]ports.Vector{facts(2, 1, 3), {{Shelf: "facts", ID: "fact-000000"}}} {
		err := index.Apply(t.Context(), changes, ports.Position{Sequence: 2})
		if sequence, hits := contents(t, index, 3); err == nil || sequence != 1 || len(hits) != 2 {
			t.Fatalf("Apply gives %v, and leaves the index at %d with %v", err, sequence, hits)
		}
	}
	must(t, errors.Join(os.RemoveAll(path), index.Apply(t.Context(), facts(2, 1, 3), ports.Position{Sequence: 2}), index.Close()))
	if sequence, hits := contents(t, open(t, dir, flat.Options{}), 3); sequence != 2 || len(hits) != 3 {
		t.Errorf("once it can save again, the index is at %d and finds %v", sequence, hits)
	}
}
