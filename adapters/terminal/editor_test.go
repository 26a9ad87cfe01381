package terminal_test

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"

	"sbox/adapters/terminal"
)

// A typist sits at an editor's pseudo-terminal.
type typist struct {
	*testing.T
	*terminal.Editor
	keyboard, tty *os.File
	// shown has what the editor writes.
	shown chan string
}

func newTypist(t *testing.T) *typist {
	t.Setenv("TERM", "xterm")
	keyboard, tty, err := pty.Open()
	if err != nil {
		t.Skipf("there is no pseudo-terminal: %v", err)
	}
	t.Cleanup(func() { _, _ = keyboard.Close(), tty.Close() })
	p := &typist{t, terminal.NewEditor(tty, tty, false, []string{"/recipes ", "/reflect ", "/set greet", "/set guess_below"}), keyboard, tty, make(chan string, 1<<12)}
	go func() {
		for chunk := make([]byte, 4096); ; {
			n, err := keyboard.Read(chunk)
			if err != nil {
				return
			}
			p.shown <- string(chunk[:n])
		}
	}()
	return p
}

func (p *typist) await(text string) {
	p.Helper()
	for seen := ""; !strings.Contains(seen, text); {
		select {
		case chunk := <-p.shown:
			seen += chunk
		case <-time.After(time.Minute):
			p.Fatalf("the screen has %q, and never came to have %q", seen, text)
		}
	}
}

func (p *typist) press(keys string) {
	p.Helper()
	if _, err := p.keyboard.WriteString(keys); err != nil {
		p.Fatal(err)
	}
}

// prompt starts a read, and waits until keys would reach it raw. It returns what checks the result.
func (p *typist) prompt(ctx context.Context) (expect func(want string, wantErr error)) {
	p.Helper()
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	var line string
	done := make(chan error, 1)
	go func() {
		defer cancel()
		var err error
		line, err = p.Read(ctx, "> ")
		done <- err
	}()
	p.await("\x1b[?2004h")
	return func(want string, wantErr error) {
		p.Helper()
		if err := <-done; line != want || !errors.Is(err, wantErr) {
			p.Errorf("got %q, %v, want %q, %v", line, err, want, wantErr)
		}
	}
}

const up, down, left, paste, pasted = "\x1b[A", "\x1b[B", "\x1b[D", "\x1b[200~", "\x1b[201~"

func TestKeys(t *testing.T) {
	p := newTypist(t)
	for _, line := range []string{"first", "second\n  half", "third", "third"} {
		p.Remember(line)
	}
	before, _ := term.GetState(int(p.tty.Fd()))
	for _, test := range []struct {
		keys, want string
		err        error
	}{
		{"héllp\x7fo\r", "héllo", nil},
		{"ac" + left + "b\r", "abc", nil},
		{up + "\r", "third", nil},
		{up + up + "\r", "second\n  half", nil},
		{up + up + up + up + down + "!\r", "second\n  half!", nil},
		{"draft" + up + down + "\r", "draft", nil},
		{"/ref\t\r", "/reflect ", nil},
		{"/s\tr\t\r", "/set greet", nil},
		{paste + "one\rtwo\rthree" + pasted + "!\r", "one\ntwo\nthree!", nil},
		{"see: " + paste + "one\r\ntwo" + pasted + "\r", "see: one\ntwo", nil},
		{"\x03", "", terminal.ErrCleared},
		{"\x04", "", io.EOF},
	} {
		expect := p.prompt(t.Context())
		p.press(test.keys)
		expect(test.want, test.err)
	}
	if after, err := term.GetState(int(p.tty.Fd())); err != nil || *after != *before {
		t.Errorf("the terminal was left changed: %v", err)
	}
}

func TestCtrlCDropsAllThatWasTypedOrPasted(t *testing.T) {
	p := newTypist(t)
	expect := p.prompt(t.Context())
	p.press(paste + "one\rtwo" + pasted + left + "!")
	p.await("!")
	p.press("\x03")
	expect("", terminal.ErrCleared)
	expect = p.prompt(t.Context())
	p.press("next\r")
	expect("next", nil)
}

func TestTypingOutlastsANoticeAndAReadThatIsGivenUp(t *testing.T) {
	p := newTypist(t)
	ctx, cancel := context.WithCancel(t.Context())
	expect := p.prompt(ctx)
	p.press("half")
	p.await("half")
	if _, err := io.WriteString(p.Editor, "Reminder\n"); err != nil {
		t.Fatal(err)
	}
	p.await("Reminder\r\n> half")
	cancel()
	expect("", context.Canceled)
	expect = p.prompt(t.Context())
	p.press(" done\r")
	expect("half done", nil)
}

func TestPipedLines(t *testing.T) {
	in, pipe, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	_, err = pipe.WriteString("\ufeffone\r\n\nlast")
	if err = errors.Join(err, pipe.Close()); err != nil {
		t.Fatal(err)
	}
	e := terminal.NewEditor(in, os.Stdout, false, nil)
	e.Unread("put back")
	for _, want := range []string{"put back", "one", "", "last"} {
		if line, err := e.Read(t.Context(), "> "); line != want || err != nil {
			t.Errorf("got %q, %v, want %q", line, err, want)
		}
	}
	if _, err := e.Read(t.Context(), "> "); !errors.Is(err, io.EOF) || e.Interactive() {
		t.Errorf("the end of a pipe is %v", err)
	}
}
