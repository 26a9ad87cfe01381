package terminal_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sbox/adapters/terminal"
	"sbox/ports"
)

func TestNoPartOfAnEndlessLineIsRead(t *testing.T) {
	path, long := filepath.Join(t.TempDir(), "input"), strings.Repeat("a", 10_000)
	if err := os.WriteFile(path, []byte(long+"\n"+strings.Repeat("b", 17<<20)+"\nyes\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	in, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	editor := terminal.NewEditor(in, os.Stdout, true, nil)
	if line, err := editor.Read(t.Context(), ""); line != long || err != nil {
		t.Errorf("the first line has %d bytes: %v", len(line), err)
	}
	for range 2 {
		if line, err := editor.Read(t.Context(), ""); line != "" || !errors.Is(err, ports.ErrInvalid) {
			t.Errorf("a later line has %d bytes: %v", len(line), err)
		}
	}
}
