package badger

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"sbox/ports"
)

var kills = flag.Int("kills", 5, "how often TestKills kills each kind of writer")

// TestMain turns the test binary into a writer when TestKills starts it.
func TestMain(m *testing.M) {
	if dir := os.Getenv("SBOX_TEST_WRITER_DIR"); dir != "" {
		go func() { // Standard input closes if the test dies first.
			_, _ = io.Copy(io.Discard, os.Stdin)
			os.Exit(1)
		}()
		count, _ := strconv.Atoi(os.Getenv("SBOX_TEST_WRITER_RECORDS"))
		fmt.Fprintln(os.Stderr, writeForEver(dir, count, os.Getenv("SBOX_TEST_WRITER_ERASES") == "true"))
		os.Exit(1)
	}
	os.Exit(m.Run())
}

// writeForEver prints the number of each update once it is acknowledged. Every
// update stamps all the facts with its number, and adds one event.
func writeForEver(dir string, count int, erases bool) error {
	store, err := Open(dir, Options{})
	if err != nil {
		return err
	}
	for number := store.committed + 1; ; number++ {
		stamp := fmt.Appendf(nil, "%0200d", number)
		err := store.Update(context.Background(), func(w ports.Writer) error {
			err := w.Put("events", fmt.Sprint(number), nil)
			for i := 0; i < count && err == nil; i++ {
				err = w.Put("facts", strconv.Itoa(i), stamp)
			}
			return err
		})
		if err != nil {
			return err
		}
		fmt.Println(number)
		if erases {
			if err := store.Erase(context.Background()); err != nil {
				return err
			}
		}
	}
}

// killWriter starts a writer, and once its first update is acknowledged calls wait
// with the time that took. It then kills it, and returns the last number printed.
func killWriter(t *testing.T, dir string, count int, erases bool, wait func(first time.Duration)) (acknowledged int) {
	writer := exec.CommandContext(t.Context(), os.Args[0])
	writer.Env = append(os.Environ(), "SBOX_TEST_WRITER_DIR="+dir, fmt.Sprint("SBOX_TEST_WRITER_RECORDS=", count),
		fmt.Sprint("SBOX_TEST_WRITER_ERASES=", erases))
	writer.Stderr = os.Stderr
	_, err := writer.StdinPipe()
	must(t, err)
	output, err := writer.StdoutPipe()
	must(t, err)
	started := time.Now()
	must(t, writer.Start())
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if acknowledged == 0 {
			first := time.Since(started)
			_, err := Open(dir, Options{})
			if !errors.Is(err, ports.ErrLocked) || !strings.Contains(err.Error(), fmt.Sprint("process id ", writer.Process.Pid)) {
				t.Errorf("a second opener got %v, want ErrLocked and the writer's process id", err)
			}
			go func() {
				wait(first)
				_ = writer.Process.Kill()
			}()
		}
		acknowledged, err = strconv.Atoi(lines.Text())
		must(t, err)
	}
	if err := writer.Wait(); writer.ProcessState.Exited() {
		t.Fatalf("the writer ended by itself: %v", err)
	}
	return acknowledged
}

func awaitFile(ctx context.Context, path string) {
	for _, err := os.Stat(path); err != nil && ctx.Err() == nil; _, err = os.Stat(path) {
		time.Sleep(time.Millisecond)
	}
}

func TestKills(t *testing.T) {
	for name, test := range map[string]struct {
		count  int
		erases bool
		// aimed kills come soon after staging, a window that others seldom hit.
		aimed bool
	}{
		"small updates":   {count: 3},
		"large updates":   {count: 10_000},
		"rolling forward": {count: 10_000, aimed: true},
		"rewriting":       {count: 15_000},
		"erasing":         {count: 3, erases: true},
	} {
		t.Run(name, func(t *testing.T) {
			dir, chance := t.TempDir(), rand.New(rand.NewPCG(5, 6))
			for range *kills {
				share := chance.Float64()
				acknowledged := killWriter(t, dir, test.count, test.erases, func(first time.Duration) {
					if test.aimed {
						awaitFile(t.Context(), (&Store{dir: dir}).stagedPath())
						first /= 5
					}
					time.Sleep(time.Duration(share * float64(first)))
				})
				store := open(t, dir)
				events, stamps := 0, map[string]int{}
				must(t, store.View(t.Context(), func(r ports.Reader) error {
					return errors.Join(
						r.Scan("events", "", func(string, []byte) error { events++; return nil }),
						r.Scan("facts", "", func(_ string, data []byte) error { stamps[strings.TrimLeft(string(data), "0")]++; return nil }))
				}))
				if events < acknowledged || events > acknowledged+1 || stamps[strconv.Itoa(events)] != test.count {
					t.Fatalf("%d updates were acknowledged; the store has %d events and facts stamped %v", acknowledged, events, stamps)
				}
				expectNothingStaged(t, store)
				expectNoRewrite(t, store)
				must(t, store.Close())
			}
		})
	}
}
