package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// town returns an invented name for each number.
func town(n int) string {
	name := "V"
	for range 6 {
		name, n = name+[]string{"al", "ek", "im", "or", "un", "ab", "es", "it", "og", "ur"}[n%10], n/10
	}
	return name
}

func townFact(n int) string { return fmt.Sprintf("The population of %s is %d.", town(n), 1000+n) }

// A crowd is 32 clients, each of which writes a fact, asks, and reads three pages, over and over.
type crowd struct {
	sync.WaitGroup
	requests, written atomic.Int64
	// acknowledged has the text of each fact that was stored.
	acknowledged sync.Map
}

// crowd starts one, which goes on until the server has gone.
func (r *rig) crowd(from int) *crowd {
	c, numbers := new(crowd), new(atomic.Int64)
	for range 32 {
		c.Go(func() {
			for {
				n := from + int(numbers.Add(1))
				for i, request := range [][2]string{
					{"POST /facts", show(map[string]any{"text": townFact(n), "verified": true})}, {"GET /facts", ""}, {"GET /recall?q=" + town(n), ""},
					{"POST /ask", `{"question": "What is the population of ` + town(n) + `?"}`}, {"GET /timeline", ""},
				} {
					status := r.status(request[0], request[1])
					if status == 0 {
						return
					} else if c.requests.Add(1); status != http.StatusOK {
						r.Errorf("%s: %d", request[0], status)
					} else if i == 0 {
						c.acknowledged.Store(townFact(n), true)
						c.written.Add(1)
					}
				}
			}
		})
	}
	return c
}

// disperse stops the server in the midst of the crowd, and looks in the box for each fact that was acknowledged.
func (r *rig) disperse(c *crowd) {
	r.stop()
	c.Wait()
	facts := r.sbox(0, "facts", "list", "--json")
	for text := range c.acknowledged.Range {
		if !strings.Contains(facts, text.(string)) {
			r.Errorf("%q was lost", text)
		}
	}
	r.sbox(0, "check")
}

func TestShutdownLosesNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t).serve("--mode=safe")
	c := r.crowd(0)
	for c.written.Load() < 100 && !t.Failed() {
		r.ok("GET /box", "")
	}
	r.disperse(c)
}

func TestFullQueue(t *testing.T) {
	t.Parallel()
	const queue, refused = 64, 6
	r := newRig(t)
	a := r.serveActor()
	a.queue("stall Let me think")
	turn := r.open("POST /chat", `{"text": "Tell a story."}`, "Accept: text/event-stream")
	<-a.stalled
	statuses := make(chan int)
	for n := range queue + refused {
		go func() { statuses <- r.status("POST /facts", show(map[string]any{"text": townFact(n)})) }()
	}
	for i := range queue + refused {
		want := http.StatusTooManyRequests
		if i == refused {
			r.ok("GET /facts", "").is("total", "0") // Reading does not wait.
			r.must(turn.Body.Close())
		}
		if i >= refused {
			want = http.StatusOK
		}
		if status := <-statuses; status != want {
			t.Errorf("answer %d is %d, want %d", i, status, want)
		}
	}
	r.ok("GET /facts", "").is("total", fmt.Sprint(queue))
}

// BenchmarkServe times each page of a box of 100,000 facts, and then sets a crowd on it for a minute. Give it -benchtime 1x.
func BenchmarkServe(b *testing.B) {
	const facts, times = 100_000, 20
	r := newRig(b)
	var lessons []byte
	for n := range facts {
		lessons = fmt.Appendf(lessons, `{"id":"town-%d","title":%q,"summary":%q,"source_url":"urn:example:towns","license":"CC0-1.0"}`+"\n", n, town(n), townFact(n))
	}
	r.must(os.WriteFile(filepath.Join(r.dir, "towns.jsonl"), lessons, 0o644))
	r.sbox(0, "teach", "towns.jsonl", "--verify")
	began := time.Now()
	r.serve("--mode=safe")
	b.ReportMetric(time.Since(began).Seconds(), "s/start")
	for _, page := range []string{
		"box", "system", "facts", "facts?cursor=500", "facts?q=" + town(7), "facts?unverified=true", "facts/town-7", "recall?q=population+of+" + town(7),
		"concepts", "concepts?q=ekal", "concept?name=" + town(7), "lessons", "lessons?linked=true", "timeline", "turns", "beliefs", "notes/lesson", "runs",
	} {
		var took []time.Duration
		for range times {
			began := time.Now()
			if status := r.status("GET /"+page, ""); status != http.StatusOK {
				b.Fatalf("%s: %d", page, status)
			}
			took = append(took, time.Since(began).Round(100*time.Microsecond))
		}
		slices.Sort(took)
		fmt.Printf("%-45s median %v, worst %v\n", page, took[times/2], took[times-1])
	}
	c := r.crowd(facts)
	time.Sleep(time.Minute)
	r.disperse(c)
	b.ReportMetric(float64(c.requests.Load()), "requests")
	b.ReportMetric(float64(c.written.Load()), "writes")
}
