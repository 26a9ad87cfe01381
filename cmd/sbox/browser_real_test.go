//go:build real

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	browserMarkup  = "<img src=x onerror=alert(1)>"
	browserLessons = `{"id": "veldara", "summary": "The capital of Veldara is Ombrin."}
{"id": "ombrin", "summary": "The river of Ombrin is the Sel.", "prerequisites": ["veldara"]}
{"id": "sign", "summary": "The sign of Ombrin is ` + browserMarkup + `.", "source_url": "javascript:alert(1)", "prerequisites": ["ombrin"]}
`
	browserExam = `{"id": "known", "question": "What is the capital of Veldara?", "answers": ["Ombrin"]}
{"id": "unknown", "question": "What does Thavane smell like?", "answers": ["lemon"]}
`
	browserExperiment = `experiment "small" { seeds = [1] }
memory {
  embedder = "none"
  reranker = "none"
}
curriculum "veldara" {
  verified = true
  file     = "veldara.jsonl"
}
arm "plain" { answer = "safe" }
arm "tidy" {
  answer      = "safe"
  consolidate = true
}
phase "only" {
  teach { curriculum = curriculum.veldara }
  exam "quiz" { file = "exam.jsonl" }
}
`
)

func TestRealBrowserUsesEveryPage(t *testing.T) {
	dir := t.TempDir()
	url, token := serveForBrowser(t, dir)
	v := newVisitor(t)

	v.do(chromedp.Navigate(url))
	v.sees("h1", "needs its token")
	v.do(chromedp.Navigate("about:blank"), chromedp.Navigate(url+"/#token="+token))
	v.sees(".empty", "Nothing has been said")
	v.holds(`location.hash === "#/conversation"`)

	v.teaches(filepath.Join(dir, "lessons.jsonl"))
	v.asksAndCorrects()
	v.approves()
	v.keepsMarkupAsText()
	v.drillsIntoARun()
	v.changesSettings()
	for _, page := range [][3]string{
		{"timeline?kind=correction", ".timeline", "Tessaly"},
		{"memory?q=river&by=meaning", ".list", "the Sel"},
		{"memory/concepts", ".chips", "Ombrin"},
		{"memory/concept?name=Ombrin", ".list", "the Sel"},
		{"memory/beliefs", ".empty", "no beliefs"},
		{"memory/recipes", ".empty", "No recipes"},
		{"memory/projects", ".empty", "No projects"},
		{"memory/episodes", "form", "Summary"},
		{"memory/reminders", ".empty", "No reminders"},
		{"teacher/review", ".empty", "Nothing waits"},
		{"system", "figcaption", "CPU"},
		{"nowhere", "h1", "Not found"},
	} {
		v.opens(page[0])
		v.sees(page[1], page[2])
	}
	v.wantsAQuietConsole()

	v.do(chromedp.Navigate(url + "/#token=wrong"))
	v.sees(".error", "did not accept")
	v.enters("[name=token]", token)
	v.sees(".message", "capital of Veldara")
}

func (v *visitor) teaches(file string) {
	v.opens("teacher")
	v.do(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), []string{file}))
	v.holds(`document.querySelector("[name=content]").value.includes("Veldara")`)
	v.types("[name=source_url]", "https://example.org/towns")
	v.types("[name=license]", "CC0-1.0")
	v.presses("label", "I vouch")
	v.presses("button", "Teach")
	v.sees(".tiles", "New lessons3")

	v.presses("a", "Examine it")
	v.presses("label", "The river of Ombrin")
	v.presses("button", "Examine")
	v.sees(".tiles", "Accuracy100%")
	v.opens("teacher/lessons")
	v.sees("svg .mastered", "The river of Ombrin")
}

func (v *visitor) asksAndCorrects() {
	v.says("What is the capital of Veldara?")
	v.sees(".said", "Ombrin")
	v.sees(".grounds .badge", "memory")
	v.presses("summary", "Why?")
	v.sees("details", "It quotes what is verified")
	v.presses("button", "Wrong")
	v.sees(".feedback", "marked wrong")

	v.presses(".evidence a", "Ombrin")
	v.presses("button", "Correct")
	v.enters("[name=correction]:focus", "The capital of Veldara is Tessaly.")
	v.sees("h2", "Tessaly")
	v.sees(".history li", "Ombrin.superseded")
	v.says("What is the capital of Veldara?")
	v.sees(".said", "Tessaly")

	v.says("My cat is called Miso.")
	v.sees(".learned", "Miso")
	v.presses("button", "Undo")
	v.sees(".learned", "1 fact retired")
}

func (v *visitor) approves() {
	v.says("From now on always answer briefly.")
	v.presses(".approval button", "Approve")
	v.sees(".turn:has(.approval) .grounds", "Why?")
	v.opens("memory/lessons")
	v.sees(".list li", "briefly")
	v.presses("button", "Retire")
	v.sees(".list .badge", "retired")
}

func (v *visitor) keepsMarkupAsText() {
	for _, page := range []string{"memory", "memory/fact?id=sign", "teacher/lessons", "timeline"} {
		v.opens(page)
		v.sees("main", browserMarkup)
		v.holds(`!document.querySelector("main img, a[href^='javascript']")`)
	}
}

func (v *visitor) changesSettings() {
	v.opens("settings")
	v.presses("label:has([name=greet])", "greet")
	v.sees(".settings > :has([name=greet])", "Saved")
	v.enters("[name=max_tokens]", "99")
	v.sees(".settings > :has([name=max_tokens])", "Saved")
	v.opens("timeline")
	v.opens("settings")
	v.holds(`!document.querySelector("[name=greet]").checked && document.querySelector("[name=max_tokens]").value === "99"`)
	v.holds(`document.querySelector("[name=tools_web]").disabled && !document.querySelector("[name=folder], [name=helper]")`)
}

func (v *visitor) drillsIntoARun() {
	v.opens("experiments")
	v.presses(".list a", "small")
	v.presses("a.number", "0.500")
	v.sees("tbody", "capital of Veldara")
	v.presses("label", "Wrong answers only")
	v.sees(".more", "1 of 1")
	v.sees("tbody", "Thavane")
	v.do(chromedp.Evaluate[chromedp.Void](`history.go(-2)`))
	v.presses(".tabs a", "Compare")
	v.sees("main", "1 paired difference")
}

// serveForBrowser runs a small experiment in a folder, and serves that with a new box.
func serveForBrowser(t *testing.T, dir string) (url, token string) {
	for name, text := range map[string]string{
		"small.hcl": browserExperiment, "exam.jsonl": browserExam, "lessons.jsonl": browserLessons,
		"veldara.jsonl": `{"id": "veldara", "summary": "The capital of Veldara is Ombrin.", "source_url": "urn:test", "license": "CC0-1.0"}`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	sbox := func(args string) *exec.Cmd {
		command := exec.CommandContext(t.Context(), "sbox", strings.Fields(args)...)
		command.Dir, command.Stderr = dir, t.Output()
		command.Env = append(os.Environ(), "HF_HUB_OFFLINE=1", "XDG_CACHE_HOME="+filepath.Join(dir, "cache"))
		return command
	}
	if err := sbox("run small.hcl").Run(); err != nil {
		t.Fatalf("run the experiment: %v", err)
	}
	server := sbox("serve --json --box box --mode safe --embedder none --reranker none --listen 127.0.0.1:0")
	stdout, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // The end of the test's context kills it.
	var access struct{ URL, Token string }
	if err := json.NewDecoder(stdout).Decode(&access); err != nil {
		t.Fatalf("read the server's address: %v", err)
	}
	return access.URL, access.Token
}

// A visitor uses the interface in Chromium.
type visitor struct {
	*testing.T
	tab     context.Context
	console iter.Seq2[chromedp.ConsoleMessage, error]
}

func newVisitor(t *testing.T) *visitor {
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath("chromium"), chromedp.Headless, chromedp.WindowSize(1280, 900), chromedp.Flag("no-sandbox", os.Geteuid() == 0)}
	for _, name := range []string{"disable-gpu", "disable-quic", "no-first-run", "disable-background-networking", "disable-component-update", "disable-sync"} {
		options = append(options, chromedp.Flag(name, true))
	}
	browser, closeBrowser := chromedp.NewExecAllocator(t.Context(), options...)
	t.Cleanup(closeBrowser)
	tab, closeTab := chromedp.NewContext(browser)
	t.Cleanup(closeTab)
	if err := chromedp.Do(tab); err != nil {
		t.Fatalf("start chromium, which this test needs on the PATH: %v", err)
	}
	return &visitor{t, tab, chromedp.Console(tab)}
}

// do takes some steps. Its deadline only turns a hang into a failure that shows the page.
func (v *visitor) do(steps ...chromedp.Action[chromedp.Void]) {
	v.Helper()
	ctx, cancel := context.WithTimeout(v.tab, time.Minute)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		page, _ := chromedp.Run(v.tab, chromedp.Evaluate[string](`location.hash + "\n" + document.body.innerText`))
		v.Fatalf("%v, at %s", err, page)
	}
}

// holds waits until an expression is true of a page that has been drawn.
func (v *visitor) holds(expression string) {
	v.Helper()
	v.do(func(ctx context.Context, target *chromedp.Target) (none chromedp.Void, _ error) {
		for {
			held, err := chromedp.Evaluate[bool](`!document.querySelector("main[aria-busy]") && Boolean(`+expression+`)`)(ctx, target)
			if err != nil {
				return none, fmt.Errorf("wait for %s: %w", expression, err)
			} else if held {
				return none, nil
			}
			time.Sleep(20 * time.Millisecond)
		}
	})
}

func elementWith(selector, text string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%q)].find(e => e.textContent.includes(%q))`, selector, text)
}

func (v *visitor) sees(selector, text string) {
	v.Helper()
	v.holds(elementWith(selector, text))
}

func (v *visitor) presses(selector, text string) {
	v.Helper()
	v.holds(`(e => (e?.click(), e))(` + elementWith(selector, text) + `)`)
}

// types puts a text in the place of a field's.
func (v *visitor) types(selector, text string) {
	v.Helper()
	v.holds(`(e => (e?.focus(), e?.select(), e))(` + elementWith(selector, "") + `)`)
	v.holds(fmt.Sprintf(`document.execCommand("insertText", false, %q)`, text))
}

func (v *visitor) enters(selector, text string) {
	v.Helper()
	v.types(selector, text)
	v.do(chromedp.KeyEvent(kb.Enter))
}

// opens goes to a page, and waits until that has taken the place of the last.
func (v *visitor) opens(page string) {
	v.Helper()
	v.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf(`if (location.hash !== %[1]q) { document.querySelector("main").ariaBusy = "true"; location.hash = %[1]q }`, "#/"+page)))
	v.holds(`!document.querySelector(".error")`)
}

func (v *visitor) says(text string) {
	v.Helper()
	v.opens("conversation")
	v.sees(".composer button", "Send")
	v.enters("#message", text)
}

// wantsAQuietConsole fails on any exception, failed request or breach of the content policy so far.
func (v *visitor) wantsAQuietConsole() {
	const last = "the end"
	v.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf("console.log(%q)", last)))
	for message, err := range v.console {
		switch {
		case err != nil:
			v.Fatal(err)
		case message.Text == last:
			return
		case message.Type == chromedp.ConsoleError, message.Type == chromedp.ConsoleException:
			v.Errorf("the console has: %s (%s)", message.Text, message.URL)
		}
	}
}
