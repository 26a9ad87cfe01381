//go:build kelindar

package main

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestKelindarRecallsAsFlatDoes needs kelindar/search's native library on the library path,
// which need_kelindar in .ci/tools puts there.
func TestKelindarRecallsAsFlatDoes(t *testing.T) {
	params := scenario(map[string]string{"curricula": "curricula", "bert": "testdata/tiny-bert"})
	params.Dir = filepath.Join(repository, "testdata", "scripts", "kelindar")
	testscript.Run(t, params)
}
