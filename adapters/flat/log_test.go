package flat_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"sbox/adapters/flat"
	"sbox/ports"
)

func TestFormatIsPinned(t *testing.T) {
	dir := t.TempDir()
	index := open(t, dir, flat.Options{})
	must(t, index.Reset(t.Context(), "space"))
	must(t, index.Apply(t.Context(), []ports.Vector{{Shelf: "facts", ID: "a", Values: []float32{0, -5}}}, ports.Position{Sequence: 7, Hash: "beef"}))
	const want = "sbox-vectors 1 6b86b273ff34fce19d6b804eff5a3f5747ada4eaa22f1d49c01e52ddb7875b4b\n" +
		"\x15\x00\x00\x00" + "\x09\xd0\xa7\x05" + "\x06 space\x0c\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
		"\x2b\x00\x00\x00" + "\x0d\x8a\x9c\x6c" + "\x07facts a\x08\x00\x00\x00\x00\x00\x00\x80\xbf\x00" +
		"\x06 space\x10\x07\x00\x00\x00\x00\x00\x00\x00\x02\x00\x00\x00beef\x00"
	if got := readLog(t, dir); string(got) != want {
		t.Errorf("the log is %q; a new layout needs a new version", got)
	}
}

func TestOnlyALossRewritesTheLog(t *testing.T) {
	dir := t.TempDir()
	index := open(t, dir, flat.Options{})
	must(t, errors.Join(index.Apply(t.Context(), facts(0, 100, 8), ports.Position{}), index.Close()))
	before := readLog(t, dir)
	must(t, os.Link(filepath.Join(dir, "log"), filepath.Join(dir, "link")))
	changes := append(facts(50, 51, 8), ports.Vector{Shelf: "facts", ID: "unknown"}) // One is new.
	must(t, open(t, dir, flat.Options{}).Apply(t.Context(), changes, ports.Position{Sequence: 1}))
	linked, err := os.ReadFile(filepath.Join(dir, "link"))
	must(t, err)
	if added, appended := bytes.CutPrefix(linked, before); !appended || bytes.Count(added, []byte("fact-")) != 1 {
		t.Errorf("the log's file gained %q, want one vector at its end", added)
	}
}

func TestPositionsDoNotPileUp(t *testing.T) {
	const moves = 20_000
	dir := t.TempDir()
	index := open(t, dir, flat.Options{})
	must(t, index.Apply(t.Context(), facts(0, 5, 3), ports.Position{}))
	for i := range uint64(moves) {
		must(t, index.Apply(t.Context(), nil, ports.Position{Sequence: i + 1}))
	}
	must(t, index.Close())
	if sequence, hits := contents(t, open(t, dir, flat.Options{}), 3); sequence != moves || len(hits) != 5 || len(readLog(t, dir)) > 120_000 {
		t.Errorf("the index is at %d, finds %v and takes %d bytes", sequence, hits, len(readLog(t, dir)))
	}
}
