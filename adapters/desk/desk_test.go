package desk_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sbox/adapters/desk"
	"sbox/ports"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// open returns a desk in a new folder, which stands alone in another.
func open(t *testing.T) (_ *desk.Desk, dir string) {
	dir = filepath.Join(t.TempDir(), "desk")
	check(t, os.Mkdir(dir, 0o755))
	d, err := desk.Open(dir)
	check(t, err)
	t.Cleanup(func() { check(t, d.Close()) })
	return d, dir
}

func TestADeskIsTheSameOnDiskAndOff(t *testing.T) {
	onDisk, _ := open(t)
	for name, d := range map[string]*desk.Desk{"disk": onDisk, "scratch": desk.Scratch()} {
		t.Run(name, func(t *testing.T) {
			const megabyte = 1 << 20
			check(t, d.Write("b.txt", "long at first"), d.Write("a/../b.txt", "é"), d.Write("a/deep/c.txt", strings.Repeat("x", megabyte)), d.Write("a/nul", "\x00"), d.Write("a/latin", "\xe9"))
			if names, err := d.List("."); err != nil || !slices.Equal(names, []string{"a/", "b.txt"}) {
				t.Errorf("the folder has %q, %v", names, err)
			}
			if err := d.Write("b.txt", strings.Repeat("x", megabyte+1)); err == nil {
				t.Error("more than 1 MB was written")
			}
			for name, want := range map[string]int{"./b.txt": 2, "a/deep/c.txt": megabyte} {
				if text, err := d.Read(name); err != nil || len(text) != want {
					t.Errorf("%s has %d bytes, %v", name, len(text), err)
				}
			}
			for name, want := range map[string]string{"a": "not a plain file", "a/nul": "not text", "a/latin": "not text", "gone": "not found", "../b.txt": "not inside", "~/b.txt": "not inside", "": "not inside"} {
				if text, err := d.Read(name); text != "" || !strings.Contains(fmt.Sprint(err), want) || errors.Is(err, ports.ErrNotFound) != (name == "gone") {
					t.Errorf("%q reads as %q, %v", name, text, err)
				}
			}
			if names, err := d.List("b.txt"); err == nil {
				t.Errorf("a file lists as %q", names)
			}
		})
	}
}

func TestNoNameLeavesTheFolder(t *testing.T) {
	d, dir := open(t)
	outer := filepath.Dir(dir)
	secret := filepath.Join(outer, "desk-secret")
	check(t, os.WriteFile(secret, []byte("private"), 0o644), d.Write("sub/own", "own"))
	for link, to := range map[string]string{"file": "../desk-secret", "absolute": secret, "up": "..", "chain": "up", "dangling": "../new", "inner": "sub"} {
		check(t, os.Symlink(to, filepath.Join(dir, link)))
	}
	for _, name := range []string{
		"..", "../desk-secret", "sub/../../desk-secret", "../new", outer, secret, dir + "/../desk-secret",
		"file", "absolute", "up", "up/desk-secret", "up/new", "up/made/new", "chain/desk-secret", "dangling",
	} {
		text, readErr := d.Read(name)
		names, listErr := d.List(name)
		if writeErr := d.Write(name, "changed"); readErr == nil || listErr == nil || writeErr == nil || text != "" || names != nil {
			t.Errorf("%s reads as %q, %v, lists as %q, %v, and is written with %v", name, text, readErr, names, listErr, writeErr)
		} else if said := fmt.Sprint(readErr, listErr, writeErr); !filepath.IsAbs(name) && strings.Contains(said, outer) {
			t.Errorf("the errors tell where the folder is: %s", said)
		}
	}
	entries, listErr := os.ReadDir(outer)
	text, err := os.ReadFile(secret)
	if check(t, listErr, err); len(entries) != 2 || string(text) != "private" {
		t.Errorf("outside are %v, and the secret is %q", entries, text)
	}
	for _, name := range []string{"inner/own", filepath.Join(dir, "sub", "own")} {
		if text, err := d.Read(name); text != "own" {
			t.Errorf("%s stays inside, and reads as %q, %v", name, text, err)
		}
	}
}

func TestAFileKeepsItsPermissionsAndANewOneCannotBeExecuted(t *testing.T) {
	d, dir := open(t)
	check(t, os.WriteFile(filepath.Join(dir, "old.sh"), nil, 0o700), d.Write("old.sh", "#!/bin/sh\n"), d.Write("new.sh", "#!/bin/sh\n"))
	for name, want := range map[string]fs.FileMode{"old.sh": 0o100, "new.sh": 0} {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.Mode()&0o111 != want {
			t.Errorf("%s is %v, %v", name, info, err)
		}
	}
}

func TestAMissingFolderIsTheUsersMistake(t *testing.T) {
	if _, err := desk.Open(filepath.Join(t.TempDir(), "gone")); !errors.Is(err, ports.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}

func TestParse(t *testing.T) {
	for _, test := range []struct{ name, language, sound, broken, where string }{
		{"a.go", "Go", "package a\nvar x = unknown()", "package a\nfunc (", "a.go:2:"},
		{"a.bash", "shell", "a=(1 2)", "true\nif true", "a.bash:2:"},
		{"tool", "shell", "#!/usr/bin/env bash\ntrue", "#!/bin/sh\n(", "tool:2:"},
		{"a.JSON", "JSON", "\ufeff[1]", "[1,\n2 3]", "line 2"},
		{"a.toml", "TOML", "a = 1", "a = 1\nb = = 2", "line 2"},
		{"a.yml", "YAML", "a: 1\n---\nb: 2", "a: 1\n---\nb: c: d", "line 3"},
	} {
		language, sound := desk.Scratch().Parse(t.Context(), test.name, test.sound)
		if _, broken := desk.Scratch().Parse(t.Context(), test.name, test.broken); language != test.language || sound != nil || !strings.Contains(fmt.Sprint(broken), test.where) {
			t.Errorf("%s is %q, with %v if it is sound and %v if not", test.name, language, sound, broken)
		}
	}
	// What has no parser is neither sound nor broken.
	t.Setenv("PATH", t.TempDir())
	for _, name := range []string{"a.txt", "a.hcl", "a.py"} {
		if language, broken := desk.Scratch().Parse(t.Context(), name, "(("); language != "" || broken != nil {
			t.Errorf("%s is %q, %v", name, language, broken)
		}
	}
}

func TestNothingIsRun(t *testing.T) {
	d, dir := open(t)
	t.Chdir(dir)
	t.Setenv("PYTHONPATH", dir)
	texts := map[string]string{"a.sh": "touch ran; echo $(touch ran) >ran"}
	if exec.Command("python3", "-c", "").Run() == nil {
		// Python would import a file of this name as it starts.
		texts["sitecustomize.py"] = "open('ran', 'w')"
	}
	for name, text := range texts {
		check(t, d.Write(name, text))
		if language, broken := d.Parse(t.Context(), name, text); language == "" || broken != nil {
			t.Errorf("%s is %q, %v", name, language, broken)
		}
	}
	if names, err := d.List("."); err != nil || len(names) != len(texts) {
		t.Errorf("the folder has %q, %v", names, err)
	}
}
