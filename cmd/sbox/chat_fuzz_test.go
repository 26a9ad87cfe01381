package main

import (
	"errors"
	"io"
	"os"
	"regexp"
	"testing"

	"sbox/adapters/system"
	"sbox/adapters/terminal"
	"sbox/app"
	"sbox/domain/episode"
	"sbox/domain/prompt"
	"sbox/ports"
)

// A command either works or is the user's mistake, and the box stays sound.
func FuzzChatCommand(f *testing.F) {
	for _, s := range slashes() {
		f.Add(s.name)
	}
	for _, line := range []string{
		"/facts correct 1 I live in Porto.", "/lessons edit 1 Be brief.", "/recipes add tea | thirsty | boil | pour", "/projects add kiln | fire it | buy clay",
		"/reminders add call Oda in 20 minutes", "/beliefs retract 1", "/history 3", "/set budget=200", "/public Hello.",
	} {
		f.Add(line)
	}
	reachesOut := regexp.MustCompile(`(?i)helper|judge|folder|web|sleep`)
	nowhere, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = nowhere.Close() })
	f.Fuzz(func(t *testing.T, line string) {
		if !isCommand(line) || reachesOut.MatchString(line) {
			t.Skip()
		}
		p := &program{given: func(string) bool { return false }}
		box := &openBox{dir: t.TempDir(), storage: newScratch(), models: &models{program: p}}
		box.settings.Prompt = prompt.DefaultFrame()
		c := &chat{program: p, box: box, approval: "all", editor: terminal.NewEditor(nowhere, nowhere, true, nil)}
		var err error
		options := app.BoxOptions{Clock: system.Clock{}, Faculties: use{mode: episode.Safe, searches: true}.faculties(box.settings)}
		if box.Box, err = app.OpenBox(t.Context(), box.storage, options); err != nil {
			t.Fatal(err)
		} else if err := c.equip(t.Context(), []string{"situation=false"}); err != nil {
			t.Fatal(err)
		}
		for _, before := range []string{"I live in Lisbon.", "/lessons add Be exact."} {
			if err := errors.Join(c.take(t.Context(), before), c.failure); err != nil {
				t.Fatal(err)
			}
		}
		if err := c.command(t.Context(), line); err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, ports.ErrInvalid) {
			t.Fatal(err)
		}
		if _, err := box.Check(t.Context()); err != nil {
			t.Fatal(err)
		}
	})
}
