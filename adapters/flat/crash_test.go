package flat_test

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"testing"
	"time"

	"sbox/adapters/flat"
	"sbox/ports"
)

var kills = flag.Int("kills", 8, "how often TestKills kills the writer")

const killedBatch, killedDimensions = 300, 256

// TestMain turns the test binary into a writer when TestKills starts it.
func TestMain(m *testing.M) {
	if dir := os.Getenv("SBOX_TEST_WRITER_DIR"); dir != "" {
		go func() { // Standard input closes if the test dies first.
			_, _ = io.Copy(io.Discard, os.Stdin)
			os.Exit(1)
		}()
		fmt.Fprintln(os.Stderr, writeForEver(dir))
		os.Exit(1)
	}
	os.Exit(m.Run())
}

// heldAt returns the vectors of a sequence number: the batches since a multiple of three.
func heldAt(sequence int) []ports.Vector {
	return facts(sequence/3*3*killedBatch, sequence%3*killedBatch, killedDimensions)
}

// writeForEver appends twice and then removes all, printing each number once it is applied.
func writeForEver(dir string) error {
	index, err := flat.Open(dir, flat.Options{})
	if err != nil {
		return err
	}
	position, _, err := index.Position()
	for err == nil {
		position.Sequence++
		changes := heldAt(int(position.Sequence))
		if len(changes) == 0 {
			for _, vector := range heldAt(int(position.Sequence - 1)) {
				changes = append(changes, ports.Vector{Shelf: vector.Shelf, ID: vector.ID})
			}
		}
		if err = index.Apply(context.Background(), changes, position); err == nil {
			fmt.Println(position.Sequence)
		}
	}
	return err
}

// killWriter kills a writer some time after its first number, and returns its last.
func killWriter(t *testing.T, dir string, after time.Duration) (applied uint64) {
	writer := exec.CommandContext(t.Context(), os.Args[0])
	writer.Env, writer.Stderr = append(os.Environ(), "SBOX_TEST_WRITER_DIR="+dir), os.Stderr
	_, err := writer.StdinPipe()
	must(t, err)
	output, err := writer.StdoutPipe()
	must(t, err)
	must(t, writer.Start())
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if applied == 0 {
			time.AfterFunc(after, func() { _ = writer.Process.Kill() })
		}
		applied, err = strconv.ParseUint(lines.Text(), 10, 64)
		must(t, err)
	}
	if err := writer.Wait(); writer.ProcessState.Exited() {
		t.Fatalf("the writer ended by itself: %v", err)
	}
	return applied
}

func TestKills(t *testing.T) {
	dir, chance := t.TempDir(), rand.New(rand.NewPCG(5, 6))
	for range *kills {
		applied := killWriter(t, dir, time.Duration(chance.Int64N(int64(40*time.Millisecond))))
		index, fresh := open(t, dir, flat.Options{}), flat.New()
		sequence, got := contents(t, index, killedDimensions)
		must(t, fresh.Apply(t.Context(), heldAt(int(sequence)), ports.Position{}))
		if _, want := contents(t, fresh, killedDimensions); sequence < applied || sequence > applied+1 || !slices.Equal(got, want) {
			t.Fatalf("%d batches were applied; the index is at %d with %d vectors, and should have %d", applied, sequence, len(got), len(want))
		}
		must(t, index.Close())
	}
}
