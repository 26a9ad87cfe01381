package terminal_test

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/sys/unix"

	"sbox/adapters/terminal"
	"sbox/ports"
)

// A screen is a pseudo-terminal, and all that has been written to it.
type screen struct {
	tty     *os.File
	chunks  chan []byte
	written []byte
}

func newScreen(t *testing.T) *screen {
	t.Setenv("TERM", "xterm")
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skipf("there is no pseudo-terminal: %v", err)
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(unix.IoctlSetPointerInt(int(master.Fd()), unix.TIOCSPTLCK, 0))
	must(unix.IoctlSetWinsize(int(master.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 80}))
	number, err := unix.IoctlGetUint32(int(master.Fd()), unix.TIOCGPTN)
	must(err)
	s := &screen{chunks: make(chan []byte, 1<<12)}
	s.tty, err = os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|unix.O_NOCTTY, 0)
	must(err)
	t.Cleanup(func() { _ = s.tty.Close() })
	go func() {
		defer master.Close()
		for {
			chunk := make([]byte, 4096)
			n, err := master.Read(chunk)
			if err != nil {
				return
			}
			s.chunks <- chunk[:n]
		}
	}()
	return s
}

var wipe = regexp.MustCompile(`\x1b\[(\d+)A\x1b\[J`)

// lines returns what is to be seen, once the lines that were wiped are gone.
func (s *screen) lines() []string {
	var seen []string
	for line := range strings.Lines(string(s.written)) {
		for _, up := range wipe.FindAllStringSubmatch(line, -1) {
			n, _ := strconv.Atoi(up[1])
			seen = seen[:max(0, len(seen)-n)]
		}
		if text, whole := strings.CutSuffix(wipe.ReplaceAllString(line, ""), "\r\n"); whole {
			seen = append(seen, text)
		}
	}
	return seen
}

// await waits until the lines on the screen match a pattern.
func (s *screen) await(t *testing.T, pattern string) {
	t.Helper()
	for !regexp.MustCompile(pattern).MatchString(strings.Join(s.lines(), "\n")) {
		select {
		case chunk := <-s.chunks:
			s.written = append(s.written, chunk...)
		case <-time.After(time.Minute):
			t.Fatalf("the screen has %q, and never came to match %q", s.lines(), pattern)
		}
	}
}

// finish prints a result, as a command does, and checks the lines above it.
func (s *screen) finish(t *testing.T, want ...string) {
	t.Helper()
	fmt.Fprintln(s.tty, "result")
	s.await(t, "(?m)^result$")
	if got := s.lines(); !slices.Equal(got, append(want, "result")) {
		t.Errorf("the screen has %q, want %q and the result", got, want)
	}
}

func TestLogLinesStandAboveBarsAndNoBarIsLeft(t *testing.T) {
	s := newScreen(t)
	console := terminal.New(s.tty, terminal.Options{Level: zerolog.InfoLevel})
	log := console.Log()
	log.Info().Msg("before")
	train, download := console.Begin("train", 10, ports.Steps), console.Begin("weights", 5e6, ports.Bytes)
	train.Set(3)
	s.await(t, `^before\ntrain.* 3/10 steps.*\nweights.* 5 MB.*$`)
	log.Warn().Msg("during")
	s.await(t, `^before\nwarning: during\ntrain.*\nweights.*$`)
	train.Set(10)
	train.End()
	s.await(t, `^before\nwarning: during\nweights.*$`)
	download.End()
	download.End()
	console.Begin("nothing", 0, ports.Questions).End()
	s.finish(t, "before", "warning: during")
}

func TestNoBarIsDrawnWhereItIsNotWanted(t *testing.T) {
	for name, c := range map[string]struct {
		term    string
		options terminal.Options
	}{
		"json":  {"xterm", terminal.Options{Level: zerolog.InfoLevel, JSON: true}},
		"quiet": {"xterm", terminal.Options{Level: zerolog.WarnLevel}},
		"dumb":  {"dumb", terminal.Options{Level: zerolog.InfoLevel}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScreen(t)
			t.Setenv("TERM", c.term)
			terminal.New(s.tty, c.options).Begin("train", 10, ports.Steps).End()
			if s.finish(t); !bytes.Equal(s.written, []byte("result\r\n")) {
				t.Errorf("the terminal was sent %q", s.written)
			}
		})
	}
}

func TestNoLogLineIsLostAsBarsEnd(t *testing.T) {
	s := newScreen(t)
	console := terminal.New(s.tty, terminal.Options{Level: zerolog.InfoLevel})
	log := console.Log()
	var want []string
	for round := range 2 {
		task := console.Begin("train", 1, ports.Steps)
		task.Set(1)
		// The work goes on for a few frames after its count is full.
		time.Sleep(350 * time.Millisecond)
		var logging sync.WaitGroup
		logging.Go(func() {
			for line := range 20 {
				want = append(want, fmt.Sprint(round, line))
				log.Info().Msg(fmt.Sprint(round, line))
			}
		})
		if round == 0 {
			logging.Wait()
		}
		task.End()
		logging.Wait()
	}
	s.finish(t, want...)
}
