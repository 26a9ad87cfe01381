package workspace_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"testing"

	"sbox/adapters/workspace"
	"sbox/ports"
)

func TestAnExportIsReadWholeOrRefused(t *testing.T) {
	snapshot := ports.Snapshot{
		Records:  []ports.Record{{Table: "facts", ID: "a\n<é>", Data: json.RawMessage(`{"text":"\u003c \n"}`)}},
		Adapters: [][]byte{{0, 1, '\n'}},
	}
	file, err := workspace.Export{Snapshot: snapshot}.Encode()
	if err != nil {
		t.Fatal(err)
	}
	windows := slices.Concat([]byte("\ufeff"), bytes.ReplaceAll(file, []byte("\n"), []byte("\r\n")), []byte("\r\n"))
	for _, sound := range [][]byte{file, windows} {
		if got, err := workspace.DecodeExport("x", sound); err != nil || !reflect.DeepEqual(got.Snapshot, snapshot) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
	for i := range len(file) - 1 {
		changed := slices.Clone(file)
		changed[i] ^= 1
		for _, spoilt := range [][]byte{file[:i], changed} {
			if _, err := workspace.DecodeExport("x", spoilt); !errors.Is(err, ports.ErrInvalid) {
				t.Fatalf("%q gives %v", spoilt, err)
			}
		}
	}
}
