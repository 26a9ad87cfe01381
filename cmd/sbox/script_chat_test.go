package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
)

// An actor is a chat server on the loopback. Its model "small" gives a queue of replies and then
// "Fine.", and its model "helper" answers by patterns and otherwise with "NONE". A reply is one of:
//
//	Some words.          which have no probabilities
//	Pell@0.1 did.        which have: 0.9 for a word with none of its own
//	call NAME ARGUMENTS  a call of a tool
//	stall Some words     which is never finished
//	fail                 an error
//
// Each request is added to small.jsonl or helper.jsonl in a folder.
type actor struct {
	*httptest.Server
	dir string
	// stalled is sent to once a reply has stalled.
	stalled chan struct{}

	mu      sync.Mutex
	replies []string
	// hints has a pattern and its reply, the latest first.
	hints [][2]string
}

func newActor(dir string) *actor {
	a := &actor{dir: dir, stalled: make(chan struct{}, 1)}
	a.Server = httptest.NewServer(a)
	return a
}

func (a *actor) model(name string) string { return a.URL + "#model=" + name }

func (a *actor) queue(replies ...string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.replies = append(a.replies, replies...)
}

func (a *actor) hint(pattern, reply string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.hints = slices.Insert(a.hints, 0, [2]string{pattern, reply})
}

func (a *actor) unsaid() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.replies
}

// next logs a request, and returns its reply.
func (a *actor) next(model string, request []byte) (reply string, _ error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if reply = "Fine."; model == "helper" {
		reply = "NONE"
		if i := slices.IndexFunc(a.hints, func(h [2]string) bool { return regexp.MustCompile(h[0]).Match(request) }); i >= 0 {
			reply = a.hints[i][1]
		}
	} else if len(a.replies) > 0 {
		reply, a.replies = a.replies[0], a.replies[1:]
	}
	path := filepath.Join(a.dir, model+".jsonl")
	before, _ := os.ReadFile(path) // The first request finds none.
	return reply, os.WriteFile(path, fmt.Appendf(before, "%s\n", strings.TrimSpace(string(request))), 0o644)
}

func (a *actor) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	type object = map[string]any
	if r.URL.Path == "/v1/models" {
		fmt.Fprint(w, `{"data":[{"id":"small"},{"id":"helper"}]}`)
		return
	}
	var asked struct {
		Model  string
		Stream bool
	}
	var reply string
	request, err := io.ReadAll(r.Body)
	if err == nil {
		err = json.Unmarshal(request, &asked)
	}
	if err == nil {
		reply, err = a.next(asked.Model, request)
	}
	if err != nil || reply == "fail" {
		http.Error(w, fmt.Sprint("out of order: ", err), http.StatusInternalServerError)
		return
	}
	reply, stalls := strings.CutPrefix(reply, "stall")
	frames := spelled(reply)
	if call, ok := strings.CutPrefix(reply, "call "); ok {
		name, arguments, _ := strings.Cut(call, " ")
		frames = []frame{{calls: []any{object{"id": "c", "function": object{"name": name, "arguments": arguments}}}}}
	}
	if asked.Stream {
		w.Header().Set("Content-Type", "text/event-stream")
		for _, f := range frames {
			fmt.Fprintf(w, "data: %s\n\n", f.as("delta", ""))
			w.(http.Flusher).Flush()
		}
	}
	switch {
	case stalls:
		a.stalled <- struct{}{}
		<-r.Context().Done()
	case asked.Stream:
		fmt.Fprintf(w, "data: %s\n\ndata: [DONE]\n\n", frame{}.as("delta", "stop"))
	default:
		var whole frame
		for _, f := range frames {
			whole = frame{whole.text + f.text, f.calls, append(whole.tokens, f.tokens...)}
		}
		fmt.Fprint(w, whole.as("message", "stop"))
	}
}

// A frame is a reply, or a piece of one.
type frame struct {
	text          string
	calls, tokens []any
}

func (f frame) as(key, finish string) string {
	type object = map[string]any
	return show(object{"choices": []any{object{key: object{"content": f.text, "tool_calls": f.calls}, "logprobs": object{"content": f.tokens}, "finish_reason": finish}}})
}

var markedWord = regexp.MustCompile(`(\s*[^\s@]+)(?:@(0\.\d+))?`)

// spelled returns a frame for each word.
func spelled(reply string) (frames []frame) {
	for _, word := range markedWord.FindAllStringSubmatch(reply, -1) {
		f := frame{text: word[1]}
		probability, err := strconv.ParseFloat(word[2], 64)
		if err != nil {
			probability = 0.9
		}
		if strings.Contains(reply, "@") {
			f.tokens = []any{map[string]any{"token": f.text, "logprob": math.Log(probability)}}
		}
		frames = append(frames, f)
	}
	return frames
}

type actorKey struct{}

// actorOf returns a script's, which the first call starts.
func actorOf(ts *testscript.TestScript) *actor {
	a := ts.Value(actorKey{}).(**actor)
	if *a == nil {
		*a = newActor(ts.MkAbs("."))
		ts.Defer((*a).Close)
	}
	return *a
}

// actor starts one at $SERVER, with the models $MODEL and $HELPER, and makes ./box the box.
func actorCommand(ts *testscript.TestScript, _ []string) {
	a := actorOf(ts)
	for name, value := range map[string]string{"SERVER": a.URL, "MODEL": a.model("small"), "HELPER": a.model("helper"), "SBOX_BOX": "box"} {
		ts.Setenv(name, value)
	}
}

// reply REPLY... adds to the model's queue, all of which the next chat must use.
func replyCommand(ts *testscript.TestScript, args []string) { actorOf(ts).queue(args...) }

// hint PATTERN LINE... is from now on the helper's reply to a request that matches.
func hintCommand(ts *testscript.TestScript, args []string) {
	actorOf(ts).hint(args[0], strings.Join(args[1:], "\n"))
}

// chat [--FLAG[=VALUE]]... LINE... pipes lines to a new sbox chat, which must end with 0 or, after
// a !, as it does after a mistaken command. The actor's logs then have that chat's requests alone.
func chatCommand(ts *testscript.TestScript, negated bool, args []string) {
	shell, input := []string{"-c", `exec sbox chat "$@" <input.txt`, "sh"}, ""
	for _, arg := range args {
		if strings.HasPrefix(arg, "--") {
			shell = append(shell, arg)
		} else {
			input += arg + "\n"
		}
	}
	for name, text := range map[string]string{"input.txt": input, "small.jsonl": "", "helper.jsonl": ""} {
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(text), 0o644))
	}
	checkExit(ts, map[bool]string{false: "0", true: "2"}[negated], ts.Exec("sh", shell...))
	if left := actorOf(ts).unsaid(); len(left) > 0 {
		ts.Fatalf("the model was never asked for %q", left)
	}
}
