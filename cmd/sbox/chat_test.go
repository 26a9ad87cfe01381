package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"sbox/domain/episode"
	"sbox/domain/notebook"
)

// A talk is a box that chats with an actor, one process after another.
type talk struct {
	*victim
	*actor
	process *exec.Cmd
	input   io.WriteCloser
	output  *bufio.Reader
	// heard is what the process has printed so far.
	heard string
}

func newTalk(t *testing.T) *talk {
	t.Parallel()
	dir := t.TempDir()
	k := &talk{victim: &victim{T: t, box: filepath.Join(dir, "box")}, actor: newActor(dir)}
	k.flags = []string{"--json", "--box", k.box, "--embedder", "none", "--reranker", "none", "--model", k.model("small")}
	t.Cleanup(k.Close)
	return k
}

// begin starts a chat that streams its replies. One that hangs is killed, which ends each wait for it.
func (k *talk) begin(flags ...string) {
	ctx, cancel := context.WithTimeout(k.Context(), time.Minute)
	k.Cleanup(cancel)
	k.process, k.heard = exec.CommandContext(ctx, "sbox", slices.Concat([]string{"chat", "--set", "situation=false"}, k.flags[1:], flags)...), ""
	k.process.Env = k.command().Env
	output, err := k.process.StdoutPipe()
	k.must(err)
	k.input, err = k.process.StdinPipe()
	k.must(err)
	k.process.Stderr, k.output = k.process.Stdout, bufio.NewReader(output)
	k.must(k.process.Start())
}

func (k *talk) must(err error) {
	k.Helper()
	if err != nil {
		k.Fatalf("%v, after:\n%s", err, k.heard)
	}
}

func (k *talk) say(lines ...string) {
	k.Helper()
	_, err := io.WriteString(k.input, strings.Join(lines, "\n")+"\n")
	k.must(err)
}

func (k *talk) await(text string) {
	k.Helper()
	for !strings.HasSuffix(k.heard, text) {
		letter, _, err := k.output.ReadRune()
		k.must(err)
		k.heard += string(letter)
	}
}

func (k *talk) awaitStall() {
	k.Helper()
	select {
	case <-k.stalled:
	case <-time.After(time.Minute):
		k.Fatal("the reply that stalls was never asked for")
	}
}

// end sends a signal, or for nil ends the input, and checks the exit code.
func (k *talk) end(signal os.Signal, code int) {
	k.Helper()
	if signal == nil {
		k.must(k.input.Close())
	} else {
		k.must(k.process.Process.Signal(signal))
	}
	rest, _ := io.ReadAll(k.output)
	if k.heard += string(rest); k.process.Wait() != nil && code == 0 || k.process.ProcessState.ExitCode() != code {
		k.Fatalf("the chat ended with %v, want %d, after:\n%s", k.process.ProcessState, code, k.heard)
	}
}

// kept is what a new chat finds in the box.
type kept struct {
	Turns             []episode.Episode
	Facts             []struct{ Text string }
	Episodes, Lessons []notebook.Note
}

func (k *talk) reopen(first ...string) (all kept) {
	k.Helper()
	k.begin("--json")
	k.say(append(first, "/history", "/facts", "/episodes all", "/lessons all")...)
	k.end(nil, 0)
	for line := range strings.Lines(k.heard) {
		one := decode[kept](k.victim, line)
		all = kept{append(all.Turns, one.Turns...), append(all.Facts, one.Facts...), append(all.Episodes, one.Episodes...), append(all.Lessons, one.Lessons...)}
	}
	results[struct{}](k.victim, "check")
	return all
}

const toldAndAsked = "My sister Ana is vegan. Can you suggest a dinner?"

func TestCtrlCStopsAReplyAndTheChatGoesOn(t *testing.T) {
	k := newTalk(t)
	k.queue("stall Try some lentils", "Good night.")
	k.begin()
	k.say(toldAndAsked)
	k.await("Try some lentils")
	k.must(k.process.Process.Signal(os.Interrupt))
	k.await("  stopped\n")
	k.say("Thanks.")
	k.await("Good night.")
	k.end(nil, 0)

	got := k.reopen()
	if len(got.Turns) != 2 || got.Turns[0].Said.Text != "Try some lentils" || !got.Turns[0].Chat.Stopped || got.Turns[1].Chat.Stopped {
		t.Errorf("the turns are %s", show(got.Turns))
	}
	if len(got.Facts) != 1 || got.Facts[0].Text != "The owner's sister Ana is vegan." {
		t.Errorf("the facts are %q", got.Facts)
	}
}

func TestAnEndInMidReplyKeepsTheMessageAndItsFacts(t *testing.T) {
	for signal, want := range map[os.Signal]struct {
		code  int
		reply string
	}{os.Kill: {-1, ""}, syscall.SIGTERM: {exitFailure, "Try some lentils"}} {
		t.Run(signal.String(), func(t *testing.T) {
			k := newTalk(t)
			k.queue("stall Try some lentils")
			k.begin()
			k.say(toldAndAsked)
			k.await("Try some lentils")
			k.end(signal, want.code)

			got := k.reopen()
			if len(got.Turns) != 1 || got.Turns[0].Seen != toldAndAsked || got.Turns[0].Said.Text != want.reply || !got.Turns[0].Chat.Stopped {
				t.Errorf("the turns are %s", show(got.Turns))
			}
			if len(got.Facts) != 1 || len(got.Episodes) != 1 {
				t.Errorf("the facts are %q, and the episodes %s", got.Facts, show(got.Episodes))
			}
		})
	}
}

func TestAKillDuringBackgroundWorkLosesAndRepeatsNothing(t *testing.T) {
	k := newTalk(t)
	k.queue("It has 4817 steps.", "It is 2953 metres.")
	k.begin("--helper", k.model("helper"))
	k.say("How tall is the Brannia lighthouse?", "Anyway, how deep is lake Karsolin?")
	k.end(nil, 0)

	// The first kill comes between two episodes, and the second once both are kept and the lessons are not.
	for _, work := range []string{"Karsolin.*UNFINISHED:", "LESSON:"} {
		k.hint(work, "stall")
		k.begin("--set", "reflect_idle_minutes=0")
		k.awaitStall()
		k.end(os.Kill, -1)
		k.hint(work, "NONE")
	}
	for _, first := range [][]string{nil, {"/reflect"}} {
		got := k.reopen(first...)
		for _, notes := range [][]notebook.Note{got.Episodes, got.Lessons} {
			var cited []string
			for _, n := range notes {
				if cited = append(cited, n.Turns...); n.Credit > 0 {
					t.Errorf("this was written twice: %s", show(n))
				}
			}
			if slices.Sort(cited); len(notes) != 2 || !slices.Equal(cited, []string{episode.ID(1), episode.ID(2)}) {
				t.Errorf("want a note on each turn, and got %s", show(notes))
			}
		}
	}
}
