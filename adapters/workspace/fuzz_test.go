package workspace_test

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"sbox/adapters/workspace"
	"sbox/ports"
)

// Each body gets a true checksum, so that its lines are reached.
func FuzzExport(f *testing.F) {
	snapshot := ports.Snapshot{Records: []ports.Record{{Table: "facts", ID: "a", Data: []byte(`{"text":"b"}`)}}, Adapters: [][]byte{{0, 1}}}
	file, err := workspace.Export{Settings: someSettings(), Snapshot: snapshot}.Encode()
	if err != nil {
		f.Fatal(err)
	}
	f.Add(file[:bytes.LastIndex(file, []byte(`{"sha256"`))])
	f.Fuzz(func(t *testing.T, body []byte) {
		export, err := workspace.DecodeExport("x", fmt.Appendf(bytes.Clone(body), `{"sha256":"%x"}`, sha256.Sum256(body)))
		if errors.Is(err, ports.ErrInvalid) {
			return
		}
		must(t, err)
		first, err := export.Encode()
		must(t, err)
		export, err = workspace.DecodeExport("x", first)
		must(t, err)
		if second, err := export.Encode(); err != nil || !bytes.Equal(first, second) {
			t.Fatalf("%q comes back as %q and %v", first, second, err)
		}
	})
}

func FuzzSettings(f *testing.F) {
	f.Add([]byte(`{"format":"sbox.box","version":1,"prompt":{"budget":9,"max_tokens":1},"without":["text"],"chat":{},"life":{"world":{"source":"own"}},"web":{}}`))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		must(t, os.WriteFile(filepath.Join(dir, "box.json"), data, 0o644))
		settings, err := workspace.ReadSettings(dir)
		refused := errors.Is(err, ports.ErrInvalid) || errors.Is(err, ports.ErrDamaged) || errors.Is(err, ports.ErrNewerFormat)
		if !refused && (err != nil || settings.Prompt.Budget < 1 || settings.Chat != nil && settings.Chat.Check() != nil) {
			t.Fatalf("it gives %+v and %v", settings, err)
		}
	})
}
