package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var storeAs = flag.String("store", "", "the `name` of a new archive in testdata/stored, for TestStore to make")

// An asking is a command, and the JSON that it printed when an archive was made.
type asking struct {
	Args  []string `json:"args"`
	Input string   `json:"input,omitempty"`
	// Keys, if there are any, are the only ones of each line that are kept. They leave out what depends on the date or the build.
	Keys    []string `json:"keys,omitempty"`
	Printed []any    `json:"printed"`
}

const askingsFile = "askings.json"

// ask runs each command in turn on a copy of some files, which have the tiny models beside them.
func ask(t *testing.T, files fs.FS) (earlier, now []asking) {
	r := newRig(t)
	r.dir = filepath.Join(r.dir, "kept")
	r.env = append(r.env, "SBOX_EMBEDDER=", "SBOX_CACHE="+t.TempDir())
	r.must(os.CopyFS(r.dir, files))
	for _, model := range []string{"tiny-gpt2", "tiny-bert"} {
		r.must(os.CopyFS(filepath.Join(r.dir, model), os.DirFS(filepath.Join(repository, "testdata", model))))
	}
	earlier = decode[[]asking](t, contents(t, filepath.Join(r.dir, askingsFile)))
	for _, a := range earlier {
		var stderr strings.Builder
		command := r.command(append([]string{"--json"}, a.Args...)...)
		command.Stdin, command.Stderr, a.Printed = strings.NewReader(a.Input), &stderr, nil
		printed, err := command.Output()
		for lines := json.NewDecoder(bytes.NewReader(printed)); err == nil; {
			var line map[string]any
			if err = lines.Decode(&line); len(only(line, a.Keys)) > 0 {
				a.Printed = append(a.Printed, only(line, a.Keys))
			}
		}
		if !errors.Is(err, io.EOF) || len(a.Printed) == 0 {
			t.Fatalf("sbox %q printed %d lines: %v\n%s", a.Args, len(a.Printed), err, &stderr)
		}
		now = append(now, a)
	}
	return earlier, now
}

func only(line map[string]any, keys []string) map[string]any {
	if len(keys) == 0 {
		return line
	}
	kept := map[string]any{}
	for _, key := range keys {
		if value, ok := line[key]; ok {
			kept[key] = value
		}
	}
	return kept
}

// lost says what of was is not in is. An object may have gained keys, and a fraction may be rounded otherwise.
func lost(at string, was, is any) (losses []string) {
	switch was := was.(type) {
	case map[string]any:
		object, _ := is.(map[string]any)
		for key, value := range was {
			losses = append(losses, lost(at+"/"+key, value, object[key])...)
		}
		return losses
	case []any:
		if list, _ := is.([]any); len(list) == len(was) {
			for i := range was {
				losses = append(losses, lost(fmt.Sprint(at, "/", i), was[i], list[i])...)
			}
			return losses
		}
	case float64:
		if number, ok := is.(float64); ok && math.Abs(number-was) < 1e-3 {
			return nil
		}
	default:
		if was == is {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s was %.200s, and is %.200s", at, show(was), show(is))}
}

// TestStoredFilesOpenWhole puts to the files of each release the commands that were put to them then.
func TestStoredFilesOpenWhole(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob(filepath.Join(repository, "testdata", "stored", "*.zip"))
	if len(paths) == 0 {
		t.Fatal("there are no stored files")
	}
	for _, path := range paths {
		archive, err := zip.OpenReader(path)
		if err != nil {
			t.Fatal(err)
		}
		defer archive.Close()
		earlier, now := ask(t, archive)
		for i, a := range earlier {
			for _, loss := range lost("", a.Printed, now[i].Printed) {
				t.Errorf("%s, sbox %q: %s", filepath.Base(path), a.Args, loss)
			}
		}
	}
}

// TestStore makes an archive of what this build stores, by the script beside the others.
func TestStore(t *testing.T) {
	if *storeAs == "" {
		t.Skip("it needs -store")
	}
	params := scenario(map[string]string{"curricula": "curricula", "kept/tiny-gpt2": "testdata/tiny-gpt2", "kept/tiny-bert": "testdata/tiny-bert", "kept": "testdata/scripts/given"})
	params.Files = []string{filepath.Join(repository, "testdata", "stored", "make.txtar")}
	params.Cmds["keep"] = always(1, func(ts *testscript.TestScript, args []string) {
		dir := ts.MkAbs(args[0])
		ts.Check(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && strings.Contains(ts.ReadFile(filepath.Join(dir, name)), ts.Getenv("WORK")) {
				err = fmt.Errorf("%s has a path of this machine", name)
			}
			return err
		}))
		_, answered := ask(t, os.DirFS(dir))
		ts.Check(os.WriteFile(filepath.Join(dir, askingsFile), []byte(show(answered)), 0o644))
		file, err := os.OpenFile(filepath.Join(repository, "testdata", "stored", *storeAs+".zip"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		ts.Check(err)
		archive := zip.NewWriter(file)
		ts.Check(errors.Join(archive.AddFS(os.DirFS(dir)), archive.Close(), file.Close()))
	})
	testscript.Run(t, params)
}
