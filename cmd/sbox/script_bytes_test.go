package main

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	zap "github.com/blevesearch/zapx/v17"
	"github.com/rogpeppe/go-internal/testscript"
)

// holds FOLDER TEXT checks that the bytes of some file, however deep in a folder, have a text
// in any letter case.
func holdsCommand(ts *testscript.TestScript, negated bool, args []string) {
	expectFiles(ts, negated, args, hasText)
}

// indexes FOLDER TERM checks that the dictionary of some bleve segment has a term, even for a
// deleted document or in a segment that is out of use. A search of the bytes would miss it.
func indexesCommand(ts *testscript.TestScript, negated bool, args []string) {
	expectFiles(ts, negated, args, hasTerm)
}

func expectFiles(ts *testscript.TestScript, none bool, args []string, has func(path, text string) (bool, error)) {
	if len(args) != 2 {
		ts.Fatalf("this command takes a folder and a text")
	}
	found, err := filesWith(ts.MkAbs(args[0]), args[1], has)
	if ts.Check(err); (len(found) == 0) != none {
		ts.Fatalf("%q is in %d files %q", args[1], len(found), found)
	}
}

func filesWith(dir, text string, has func(path, text string) (bool, error)) (found []string, _ error) {
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		yes, err := has(path, text)
		if yes {
			found = append(found, path)
		}
		return err
	})
	return found, err
}

func hasText(path, text string) (bool, error) {
	data, err := os.ReadFile(path)
	return bytes.Contains(bytes.ToLower(data), bytes.ToLower([]byte(text))), err
}

func hasTerm(path, term string) (has bool, err error) {
	if filepath.Ext(path) != ".zap" {
		return false, nil
	}
	segment, err := new(zap.ZapPlugin).Open(path)
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, segment.Close()) }()
	for _, field := range segment.Fields() {
		dictionary, err := segment.Dictionary(field)
		if err != nil {
			return false, err
		}
		if has, err := dictionary.Contains([]byte(term)); has || err != nil {
			return has, err
		}
	}
	return false, nil
}
