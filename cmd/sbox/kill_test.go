package main

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

var (
	kills    = flag.Int("kills", 8, "how often TestKills kills sbox")
	killSeed = flag.Uint64("kills.seed", 1, "the seed of TestKills' moments")
)

// TestKills kills the program at random moments of the commands that write. The box must then
// have all that was acknowledged on standard output, and all or none of anything else.
func TestKills(t *testing.T) {
	t.Parallel()
	embedder, err := filepath.Abs(filepath.Join(repository, "testdata", "tiny-bert"))
	if err != nil {
		t.Fatal(err)
	}
	v := &victim{T: t, box: filepath.Join(t.TempDir(), "box"), groups: map[string]*group{}, random: rand.New(rand.NewPCG(*killSeed, 0))}
	v.flags = []string{"--json", "--box", v.box, "--embedder", embedder, "--reranker", "none"}
	writes := []func() write{v.teach, v.add, v.ask, v.purge}
	// Each command first runs to its end, which shows how late a kill can come.
	took := make([]time.Duration, len(writes))
	for i, next := range writes {
		_, took[i] = v.attempt(next(), time.Hour, false)
	}
	v.audit()
	for killed := 0; killed < *kills; {
		i := killed % len(writes)
		// Some kills come on the heels of the first acknowledgement.
		delay, onAck := time.Duration(v.random.Float64()*float64(took[i])), v.random.IntN(5) == 0
		if onAck {
			delay = time.Hour
		}
		died, lasted := v.attempt(writes[i](), delay, onAck)
		if !died {
			took[i] = lasted
			continue
		}
		// Some go unaudited, so that the next may strike while the box recovers.
		if killed++; killed == *kills || v.random.IntN(4) > 0 {
			v.audit()
		}
	}
	t.Logf("%d kills, %d of them after an acknowledgement; %d audits found %d unacknowledged writes whole and %d absent",
		*kills, v.acknowledged, v.audits, v.whole, v.absent)
}

// A victim is a box, and what it may hold.
type victim struct {
	*testing.T
	box    string
	flags  []string
	random *rand.Rand
	// groups are by the word that each of their lessons has.
	groups map[string]*group
	// answers are the episodes that ask printed.
	answers []string

	acknowledged, audits, whole, absent int
}

// A group is the lessons of one command.
type group struct {
	size int
	// held says if the box must have them, unless a write that was cut short leaves it in doubt.
	held, doubtful bool
	// purging is true if the last write to touch them was a purge.
	purging bool
}

// A write is a command, and what follows from each line that it prints.
type write struct {
	args         []string
	input        string
	acknowledged func(line string)
}

// firstWord names the group that is asked about, which is never purged.
const firstWord = "kiln0x"

func (v *victim) newGroup(size int) (word string, acknowledged func(string)) {
	word, g := fmt.Sprintf("kiln%dx", len(v.groups)), &group{size: size, doubtful: true}
	v.groups[word] = g
	return word, func(string) { g.held, g.doubtful = true, false }
}

func (v *victim) teach() write {
	const size = 40
	word, acknowledged := v.newGroup(size)
	var lessons strings.Builder
	for i := range size {
		fmt.Fprintf(&lessons, `{"id": "%s-%d", "summary": "The glaze of Pot%d%s is %s."}`+"\n", word, i, i, word, word)
	}
	return write{[]string{"teach", "-", "--verify", "--source", "urn:test", "--license", "CC0-1.0"}, lessons.String(), acknowledged}
}

func (v *victim) add() write {
	word, acknowledged := v.newGroup(1)
	return write{[]string{"facts", "add", fmt.Sprintf("The glaze of Jug%s is %s.", word, word), "--verify"}, "", acknowledged}
}

// ask holds a conversation, whose turns are stored one by one.
func (v *victim) ask() write {
	var questions strings.Builder
	for i := range 8 {
		fmt.Fprintf(&questions, `{"question": "What is the glaze of Pot%d%s?"}`+"\n", i, firstWord)
	}
	return write{[]string{"ask", "--file", "-", "--conversation", "talk"}, questions.String(), func(line string) {
		v.answers = append(v.answers, decode[struct{ Episode string }](v, line).Episode)
	}}
}

func (v *victim) purge() write {
	var words []string
	for _, word := range slices.Sorted(maps.Keys(v.groups)) {
		if g := v.groups[word]; g.held && !g.doubtful && word != firstWord {
			words = append(words, word)
		}
	}
	if len(words) == 0 {
		v.attempt(v.teach(), time.Hour, false)
		return v.purge()
	}
	word := words[v.random.IntN(len(words))]
	g := v.groups[word]
	g.doubtful, g.purging = true, true
	return write{[]string{"forget", word, "--purge", "--yes"}, "", func(string) {
		g.held, g.doubtful = false, false
		v.wantErased(word)
	}}
}

// attempt starts a write, and kills it after a delay or, if onAck, at its first line.
func (v *victim) attempt(w write, delay time.Duration, onAck bool) (died bool, lasted time.Duration) {
	var stderr strings.Builder
	command := v.command(w.args...)
	command.Stdin, command.Stderr = strings.NewReader(w.input), &stderr
	stdout, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		v.Fatal(err)
	}
	start, timer := time.Now(), time.AfterFunc(delay, func() { _ = command.Process.Kill() })
	defer timer.Stop()
	var lines []string
	for reader := bufio.NewReader(stdout); ; {
		line, err := reader.ReadString('\n')
		if err != nil {
			break
		}
		if lines = append(lines, line); onAck {
			timer.Reset(0)
		}
	}
	err = command.Wait()
	died, lasted = command.ProcessState.ExitCode() == -1, time.Since(start)
	if !died && (err != nil || len(lines) == 0) {
		v.Fatalf("sbox %s ended with %v after %d lines:\n%s", w.args, err, len(lines), &stderr)
	}
	if died && len(lines) > 0 {
		v.acknowledged++
	}
	for _, line := range lines {
		w.acknowledged(line)
	}
	return died, lasted
}

// audit searches the indexes before sbox check rebuilds one of them.
func (v *victim) audit() {
	v.audits++
	counts := map[string]int{}
	facts := results[struct{ Value string }](v, "facts", "list", "--all")
	for _, f := range facts {
		counts[f.Value]++
	}
	for word, g := range v.groups {
		if g.doubtful {
			if g.held, g.doubtful = counts[word] > 0, false; g.held != g.purging {
				v.whole++
			} else {
				v.absent++
			}
		}
		if g.held && counts[word] != g.size || !g.held && counts[word] != 0 {
			v.Fatalf("the box has %d of the %d facts of %s, and should have all: %v", counts[word], g.size, word, g.held)
		}
		if g.purging && !g.held {
			v.wantErased(word)
		}
	}
	for _, without := range []string{"vectors,graph", "text,graph"} {
		found := results[struct{ Hits []struct{} }](v, "recall", "glaze", "-k", fmt.Sprint(len(facts)+1), "--without", without)
		if len(found[0].Hits) != len(facts) {
			v.Fatalf("without %s, recall finds %d of %d facts", without, len(found[0].Hits), len(facts))
		}
	}
	var journalled []string
	for _, e := range results[struct{ Episodes []string }](v, "journal", "--kind", "answered") {
		journalled = append(journalled, e.Episodes...)
	}
	for _, episode := range v.answers {
		if !slices.Contains(journalled, episode) {
			v.Fatalf("the journal has lost the answer %s", episode)
		}
	}
	if unique := slices.Compact(slices.Sorted(slices.Values(v.answers))); len(unique) != len(v.answers) {
		v.Fatalf("an answer was lost, and its id given to another: %s", v.answers)
	}
	results[struct{}](v, "explain", v.answers[len(v.answers)-1])
	results[struct{}](v, "check")
}

func (v *victim) wantErased(word string) {
	for _, has := range []func(path, text string) (bool, error){hasText, hasTerm} {
		if found, err := filesWith(v.box, word, has); len(found) > 0 || err != nil {
			v.Fatalf("%s was purged, and is in %q (%v)", word, found, err)
		}
	}
}

func (v *victim) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(v.Context(), "sbox", slices.Concat(args, v.flags)...)
	command.Env = append(noModels(v), "GORACE=atexit_sleep_ms=0")
	return command
}

// results returns the lines of a command, which must succeed.
func results[T any](v *victim, args ...string) (rows []T) {
	var stderr strings.Builder
	command := v.command(args...)
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		v.Fatalf("sbox %s ended with %v:\n%s", args, err, &stderr)
	}
	for line := range strings.Lines(string(out)) {
		rows = append(rows, decode[T](v, line))
	}
	return rows
}

func decode[T any](v testing.TB, line string) (row T) {
	if err := json.Unmarshal([]byte(line), &row); err != nil {
		v.Fatalf("%q is not JSON: %v", line, err)
	}
	return row
}
