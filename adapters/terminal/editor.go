package terminal

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/term"

	"sbox/ports"
)

// ErrCleared reports Ctrl-C at a prompt.
var ErrCleared = errors.New("the line was cleared")

// longestLine bounds the memory that input with no line ends can take.
const longestLine = 16 << 20

// An Editor reads lines: on a terminal with editing, history and completion, and otherwise as they come.
type Editor struct {
	in, out *os.File
	// screen is nil unless both are a terminal, and lines is nil if they are.
	screen *term.Terminal
	lines  *bufio.Reader
	// overrun is true once a line was too long. Its rest must not pass for another.
	overrun bool
	// raw is true while the screen has a prompt on it, and cleared once Ctrl-C has ended that.
	raw, cleared atomic.Bool
	history      history
	// pending is a read that is under way, or whose line has been put back.
	pending chan read
}

type read struct {
	line string
	err  error
}

// history has the latest line last. Only what [Editor.Remember] is given goes in.
type history []string

func (history) Add(string)        {}
func (h history) Len() int        { return len(h) }
func (h history) At(i int) string { return h[len(h)-1-i] }

// NewEditor returns an editor, which is plain if it is told to be. Tab completes a line to one of some others.
func NewEditor(in, out *os.File, plain bool, completions []string) *Editor {
	e := &Editor{in: in, out: out}
	if plain || !term.IsTerminal(int(in.Fd())) || !term.IsTerminal(int(out.Fd())) || os.Getenv("TERM") == "dumb" {
		e.lines = bufio.NewReader(in)
		return e
	}
	e.screen = term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{&keys{Editor: e}, out}, "")
	e.screen.History = &e.history
	e.screen.AutoCompleteCallback = func(line string, at int, key rune) (string, int, bool) {
		matches := slices.DeleteFunc(slices.Clone(completions), func(whole string) bool { return !strings.HasPrefix(whole, line) })
		if key != '\t' || at != len(line) || line == "" || len(matches) == 0 {
			return "", 0, false
		}
		common := matches[0]
		for slices.ContainsFunc(matches, func(whole string) bool { return !strings.HasPrefix(whole, common) }) {
			common = common[:len(common)-1]
		}
		return common, len(common), true
	}
	return e
}

// keys stands between the keyboard and the editor. Ctrl-C clears and ends the line, where it would otherwise end the
// input, and a line break in a paste is a sign in the line, where it would otherwise send that.
type keys struct {
	*Editor
	rest    []byte
	pasting bool
}

const pasteStart, pasteEnd, lineBreak = "\x1b[200~", "\x1b[201~", "↵"

var (
	// shortcuts are other editors' keys for moving and erasing by words.
	shortcuts = strings.NewReplacer("\x1bb", "\x1b[1;3D", "\x1b[1;5D", "\x1b[1;3D", "\x1bf", "\x1b[1;3C", "\x1b[1;5C", "\x1b[1;3C", "\x1b\x7f", "\x17")
	pasted    = strings.NewReplacer("\r\n", lineBreak, "\r", lineBreak, "\n", lineBreak)
)

func (k *keys) translate(typed string) (keys string) {
	for typed != "" {
		mark, replacer := pasteStart, shortcuts
		if k.pasting {
			mark, replacer = pasteEnd, pasted
		}
		before, after, found := strings.Cut(typed, mark)
		if keys, typed = keys+replacer.Replace(before), after; found {
			keys, k.pasting = keys+mark, !k.pasting
		}
	}
	return keys
}

func (k *keys) Read(p []byte) (int, error) {
	if len(k.rest) == 0 {
		typed := make([]byte, 1<<16)
		n, err := k.in.Read(typed)
		// A paste's mark may be cut in two.
		for err == nil && slices.ContainsFunc([]int{1, 2, 3, 4, 5}, func(size int) bool { return k.pasting && bytes.HasSuffix(typed[:n], []byte(pasteEnd[:size])) }) && n < len(typed) {
			var more int
			more, err = k.in.Read(typed[n:])
			n += more
		}
		if n == 0 {
			return 0, err
		}
		if k.rest = []byte(k.translate(string(typed[:n]))); !k.pasting && bytes.IndexByte(k.rest, 3) >= 0 {
			k.cleared.Store(true)
			k.rest = []byte("\x05\x15\r") // to the end, erase, enter
		}
	}
	n := copy(p, k.rest)
	k.rest = k.rest[n:]
	return n, nil
}

// Interactive reports whether a person is typing.
func (e *Editor) Interactive() bool { return term.IsTerminal(int(e.in.Fd())) }

// Remember adds a line to the history.
func (e *Editor) Remember(line string) {
	if line = pasted.Replace(line); len(e.history) == 0 || e.history.At(0) != line {
		e.history = append(e.history, line)
	}
}

// Write writes above the prompt, if there is one.
func (e *Editor) Write(p []byte) (int, error) {
	if e.raw.Load() {
		return e.screen.Write(p)
	}
	return e.out.Write(p)
}

// Read returns the next line, or all that was pasted. It fails with [io.EOF], with [ErrCleared] or as the context does.
func (e *Editor) Read(ctx context.Context, prompt string) (string, error) {
	if e.screen != nil {
		state, err := term.MakeRaw(int(e.in.Fd()))
		if err != nil {
			return "", err
		}
		if width, height, err := term.GetSize(int(e.out.Fd())); err == nil && width > 0 {
			_ = e.screen.SetSize(width, height) // It only fails to write, as the prompt then will.
		}
		e.screen.SetPrompt(prompt)
		e.screen.SetBracketedPasteMode(true)
		e.raw.Store(true)
		defer func() {
			e.raw.Store(false)
			e.screen.SetBracketedPasteMode(false)
			_ = term.Restore(int(e.in.Fd()), state) // Nothing more can be done for a terminal that is gone.
		}()
	} else if e.Interactive() && e.pending == nil {
		fmt.Fprint(os.Stderr, prompt)
	}
	// A read cannot be interrupted, so it is left for the next call.
	if e.pending == nil {
		e.pending = make(chan read, 1)
		go func(done chan<- read) { done <- e.next() }(e.pending)
	}
	select {
	case r := <-e.pending:
		e.pending = nil
		return r.line, r.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// Unread puts a line back, for the next read.
func (e *Editor) Unread(line string) {
	e.pending = make(chan read, 1)
	e.pending <- read{line: line}
}

func (e *Editor) next() read {
	if e.screen == nil {
		line, err := e.plainLine()
		return read{strings.TrimPrefix(strings.TrimRight(line, "\r\n"), "\ufeff"), err}
	}
	line, err := e.screen.ReadLine()
	switch {
	case e.cleared.Swap(false):
		return read{err: ErrCleared}
	case errors.Is(err, term.ErrPasteIndicator):
		err = nil
	case errors.Is(err, io.EOF):
		fmt.Fprint(e.out, "\r\n")
	}
	return read{strings.ReplaceAll(line, lineBreak, "\n"), err}
}

// plainLine fails with [ports.ErrInvalid] from the first line that is too long.
func (e *Editor) plainLine() (string, error) {
	for line := []byte{}; !e.overrun; e.overrun = len(line) > longestLine {
		piece, err := e.lines.ReadSlice('\n')
		if line = append(line, piece...); len(line) == 0 {
			return "", err
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return string(line), nil
		}
	}
	return "", ports.Invalid(fmt.Errorf("a line of the input is longer than the limit of %d MB; give one message on each line", longestLine>>20))
}
