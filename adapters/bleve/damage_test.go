package bleve_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rs/zerolog"
	"go.etcd.io/bbolt"

	"sbox/adapters/bleve"
	"sbox/adapters/internal/sealed"
	"sbox/ports"
)

var (
	question = ports.Query{Shelf: "facts", Text: "the colour7 of m9", Limit: 20}
	built    = ports.Position{Sequence: 7, Hash: "beef"}
	// unclosed is the seal that a killed process leaves.
	unclosed = sealed.Format{Name: "sbox-text-index", Version: 1}.Seal(nil)
)

// build returns the folder of a closed index, and its hits for the question.
func build(t *testing.T) (dir string, hits []ports.Hit) {
	dir = t.TempDir()
	index := open(t, dir, bleve.Options{})
	must(t, index.Apply(t.Context(), facts(300), built))
	hits = search(t, index, question)
	must(t, index.Close())
	return dir, hits
}

func expectIntact(t *testing.T, dir string, hits []ports.Hit) {
	t.Helper()
	var log strings.Builder
	index := open(t, dir, bleve.Options{Log: zerolog.New(&log)})
	if got := search(t, index, question); position(t, index) != built || !slices.Equal(got, hits) || log.Len() > 0 {
		t.Errorf("the index is at %v, finds %v and logged %q", position(t, index), got, log.String())
	}
	must(t, index.Close())
}

// rewrite returns a damage that edits a file's bytes.
func rewrite(edit func([]byte) []byte) func(string) error {
	return func(path string) error {
		data, err := os.ReadFile(path)
		return errors.Join(err, os.WriteFile(path, edit(data), 0o600))
	}
}

func TestDamagedIndexOpensEmptyAndRebuilds(t *testing.T) {
	sound, hits := build(t)
	halve := rewrite(func(data []byte) []byte { return data[:len(data)/2] })
	flip := rewrite(func(data []byte) []byte { data[len(data)/2] ^= 1; return data })
	empty := rewrite(func([]byte) []byte { return nil })
	for name, test := range map[string]struct {
		file   string
		killed bool
		damage func(path string) error
	}{
		"segment cut":                  {"store/*.zap", false, halve},
		"segment emptied":              {"store/*.zap", false, empty},
		"segment changed":              {"store/*.zap", false, flip},
		"segment changed after a kill": {"store/*.zap", true, flip},
		"segment gone":                 {"store/*.zap", true, os.Remove},
		"root cut":                     {"store/root.bolt", false, halve},
		"root cut after a kill":        {"store/root.bolt", true, rewrite(func(data []byte) []byte { return data[:2*os.Getpagesize()] })},
		"root emptied":                 {"store/root.bolt", true, empty},
		"root changed":                 {"store/root.bolt", false, flip},
		"root gone":                    {"store/root.bolt", false, os.Remove},
		"seal gone":                    {"seal", false, os.Remove},
		"older format":                 {"seal", false, rewrite(func([]byte) []byte { return sealed.Format{Name: "sbox-text-index"}.Seal(nil) })},
		"stray file":                   {"store", false, func(path string) error { return os.WriteFile(path+"/._01.zap", []byte("mac"), 0o600) }},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			must(t, os.CopyFS(dir, os.DirFS(sound)))
			if test.killed {
				must(t, os.WriteFile(filepath.Join(dir, "seal"), unclosed, 0o600))
			}
			paths, err := filepath.Glob(filepath.Join(dir, test.file))
			must(t, err)
			must(t, test.damage(paths[0]))

			var log strings.Builder
			index := open(t, dir, bleve.Options{Log: zerolog.New(&log)})
			if got := search(t, index, question); len(got) > 0 || position(t, index) != (ports.Position{}) {
				t.Fatalf("the index is at %v and finds %v, want it empty", position(t, index), got)
			}
			if !strings.Contains(log.String(), `"level":"warn"`) {
				t.Errorf("the log is %q, want a warning", log.String())
			}
			must(t, index.Apply(t.Context(), facts(300), built))
			must(t, index.Close())
			expectIntact(t, dir, hits)
		})
	}
}

func TestHalfWrittenSegmentIsNoDamage(t *testing.T) {
	dir, hits := build(t)
	must(t, os.WriteFile(filepath.Join(dir, "seal"), unclosed, 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "store", "0000000000ff.zap"), []byte("half"), 0o600))
	expectIntact(t, dir, hits)
}

func TestLockedIndexIsLeftAlone(t *testing.T) {
	dir, hits := build(t)
	for holder, hold := range map[string]func() (io.Closer, error){
		"sbox":            func() (io.Closer, error) { return bleve.Open(dir, bleve.Options{}) },
		"another program": func() (io.Closer, error) { return bbolt.Open(dir+"/store/root.bolt", 0, nil) },
	} {
		held, err := hold()
		must(t, err)
		stray := filepath.Join(dir, "store", "._01.zap")
		must(t, os.WriteFile(stray, nil, 0o600))
		if _, err := bleve.Open(dir, bleve.Options{}); !errors.Is(err, ports.ErrLocked) {
			t.Errorf("held by %s, the index gives %v, want ErrLocked", holder, err)
		}
		must(t, errors.Join(held.Close(), os.RemoveAll(stray)))
		expectIntact(t, dir, hits)
	}
}

func TestNewerIndexIsLeftAlone(t *testing.T) {
	dir, hits := build(t)
	must(t, os.WriteFile(filepath.Join(dir, "seal"), []byte("sbox-text-index 2\n"), 0o600))
	if _, err := bleve.Open(dir, bleve.Options{}); !errors.Is(err, ports.ErrNewerFormat) {
		t.Errorf("got %v, want ErrNewerFormat", err)
	}
	must(t, os.WriteFile(filepath.Join(dir, "seal"), unclosed, 0o600))
	expectIntact(t, dir, hits)
}

func TestFailureToSaveIsReported(t *testing.T) {
	dir := t.TempDir()
	index, err := bleve.Open(dir, bleve.Options{})
	must(t, err)
	must(t, os.Rename(filepath.Join(dir, "store"), filepath.Join(dir, "elsewhere")))
	must(t, index.Apply(t.Context(), facts(1), built))
	if err := index.Close(); err == nil || !strings.Contains(err.Error(), "cannot save") {
		t.Errorf("Close gives %v", err)
	}
}
