package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestAPI goes through every operation of the OpenAPI document.
func TestAPI(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.sbox(0, "run", "study.hcl")
	a := r.serveActor()
	changes := r.events("GET /events", "")
	before := changes("box").at("sequence")

	lessons := contents(t, filepath.Join(repository, "curricula", "intro.jsonl"))
	r.ok("POST /lessons", show(map[string]any{"name": "intro.jsonl", "content": lessons, "verify": true}))
	if changes("box").at("sequence") == before {
		t.Error("no event told of the lessons")
	}
	r.ok("GET /lessons?linked=true", "").has("items.prerequisites", "force-unit")
	r.ok("POST /exams", `{"lessons": ["force-unit"]}`).has("", "newton")
	r.ok("GET /concepts?q=force", "").has("items", "force")
	r.ok("GET /concept?name=force", "").has("", "newton")

	// A fact answers once it is verified, and until it is corrected or retired.
	ask := func() payload { return r.ok("POST /ask", `{"question": "What is the capital of Veloria?"}`) }
	old := r.ok("POST /facts", `{"text": "The capital of Veloria is Marn."}`).is("items.verified", "false").at("items.id")
	ask().is("source", "none")
	r.ok("GET /facts?unverified=true", "").is("items.id", old)
	r.ok("POST /facts/"+old+"/verify", "")
	answer := ask().is("source", "memory").has("answer", "Marn").at("id")
	r.ok("GET /answers/"+answer, "").has("", old)
	r.ok("POST /answers/"+answer+"/feedback", `{"correct": false}`)
	proposal := r.ok("POST /facts/"+old+"/correct", `{"value": "Oslo", "proposed": true, "source_url": "urn:example:guess"}`).at("items.id")
	r.ok("GET /facts?unverified=true", "").is("items.id", proposal).has("items", "urn:example:guess")
	ask().has("answer", "Marn")
	now := r.ok("POST /facts/"+old+"/correct", `{"value": "Tessel"}`).at("items.id")
	ask().has("answer", "Tessel")
	r.ok("GET /facts/"+old, "").is("fact.status", "superseded").has("history.id", now)
	r.ok("GET /recall?q=Veloria&limit=1", "").has("items", "Tessel")
	r.ok("POST /facts/"+now+"/retire", "")
	ask().is("source", "none")
	r.ok("POST /facts/"+now+"/restore", "")
	ask().has("answer", "Tessel")
	r.ok("GET /timeline?kind=correction", "").has("items", "Tessel")

	// Pages join up, though a fact is added between them.
	all, first := r.ok("GET /facts?limit=4", ""), r.ok("GET /facts?limit=2", "")
	r.ok("POST /facts", `{"text": "Brinmoor has nine bridges."}`)
	all.is("items.id", first.at("items.id")+" "+r.ok("GET /facts?limit=2&cursor="+first.at("next"), "").at("items.id"))

	undo := `{"turn": "` + r.ok("POST /chat", `{"text": "My sister is called Ana."}`).has("learned", "Ana").at("turn") + `"}`
	r.ok("POST /chat", `{"text": "I live in Porto."}`)
	r.ok("GET /turns", "").is("total", "2")
	r.ok("POST /turns/undo", undo)
	r.expect(http.StatusBadRequest, "POST /turns/undo", undo)
	r.ok("GET /facts?q=owner", "").is("items.text", "The owner lives in Porto.")
	r.ok("POST /chat", `{"text": "A 2021 randomized trial of 4,000 adults in The Lancet found that daily walking cut heart disease by 30%."}`)
	r.ok("GET /beliefs", "").has("items", "walking")
	r.ok("POST /notes/lesson", `{"text": "Give distances in kilometres."}`)
	r.ok("POST /notes/lesson/1", `{"status": "retired"}`)
	r.ok("GET /notes/lesson", "").is("items.status", "retired")

	// What needs approval is done only once it is given.
	for i, approve := range []bool{false, true} {
		a.queue(`call note_lesson {"lesson":"Check the year before giving a date."}`, "I will remember.")
		turn := r.events("POST /chat", `{"text": "Do better, please."}`)
		id := turn("approval").is("tool", "note_lesson").at("id")
		r.ok("POST /approvals/"+id, fmt.Sprintf(`{"approve": %v}`, approve))
		turn("piece").has("text", "I")
		turn("reply").has("answer", "I will remember.")
		r.expect(http.StatusNotFound, "POST /approvals/"+id, `{"approve": true}`)
		r.ok("GET /notes/lesson", "").is("total", fmt.Sprint(1+i))
	}

	id := "id=" + r.ok("GET /runs", "").is("total", "1").at("items.id")
	r.ok("GET /run?"+id, "").has("", "safe_is_right")
	key := id + "&arm=safe&phase=second&exam=all&metric=accuracy"
	r.ok("GET /run/cases?limit=1&"+key, "").is("next", "1")
	r.ok("GET /run/cases?value=0&"+key, "").is("total", "0")
	r.ok("GET /run/comparison?baseline=reader&"+id, "").has("items", "safe")

	r.ok("POST /commands", `{"args": ["facts", "list"]}`).is("code", "0").has("stdout", "Tessel")
	r.ok("POST /v1/chat/completions", `{"messages": [{"role": "user", "content": "Hello"}]}`).is("choices.message.content", "Fine.")

	// A setting holds from the next turn on, is saved, and is the owner's alone to see and change.
	r.ok("POST /settings", `{"settings": {"persona": "You are a potter.", "greet": false}}`).has("items.value", "You are a potter.")
	r.expect(http.StatusBadRequest, "POST /settings", `{"settings": {"persona": "You are a smith.", "tools_web": true}}`)
	r.expect(http.StatusForbidden, "POST /settings", `{"settings": {"persona": "You are a smith."}}`, "Authorization: Bearer "+r.Public)
	r.expect(http.StatusForbidden, "GET /settings", "", "Authorization: Bearer "+r.Public)
	r.ok("POST /v1/chat/completions", `{"messages": [{"role": "user", "content": "Hello again"}]}`)
	r.ok("GET /settings", "").has("items.value", "You are a potter.")
	for _, file := range []string{"small.jsonl", filepath.Join("box", "box.json")} {
		if !strings.Contains(contents(t, filepath.Join(r.dir, file)), "You are a potter.") {
			t.Errorf("%s lacks the new persona", file)
		}
	}

	r.ok("GET /v1/models", "").is("data.id", "sbox")
	r.ok("GET /v1/models/sbox", "").is("id", "sbox")
	r.ok("GET /box", "").is("mode", "hybrid")
	r.ok("GET /system", "").is("waiting", "0")
	r.ok("GET /events", "")
	r.ok("GET /openapi.json", "").is("openapi", "3.1.0")
	r.ok("POST /chat", `{"text": "Goodbye"}`)
	for operation := range r.schemas {
		if _, ok := r.answered.Load(operation); !ok {
			t.Errorf("%s was never called", operation)
		}
	}
	r.stop()
	r.sbox(0, "check")
}

func TestTimelineOfALife(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.sbox(0, "live", "--size=small", "--mode=safe", "--no-train", "--max-lessons=14")
	r.serve("--mode=safe")
	r.ok("GET /timeline?kind=stage", "").has("items.title", "Finished infancy")
	r.ok("GET /timeline?kind=exam", "").has("items.title", "Mastery tests").has("items.details.text", ": mastered")
}

func TestAPIRefusals(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.sbox(0, "run", "study.hcl", "--arm=safe", "--out=hidden")
	r.must(os.Mkdir(filepath.Join(r.dir, "runs"), 0o755))
	r.must(os.Symlink("../hidden", filepath.Join(r.dir, "runs", "link")))
	r.serve("--mode=safe", "--host=lab.test", "--origin=https://friend.test")
	for operation := range r.schemas {
		if route := strings.NewReplacer("{", "", "}", "").Replace(operation); operation != "failure" {
			r.expect(http.StatusUnauthorized, route, "", "Authorization: ")
			r.expect(http.StatusUnauthorized, route, "", "Authorization: Bearer "+r.Token[1:])
			r.expect(http.StatusForbidden, route, "", "Host: other.test")
			r.expect(http.StatusForbidden, route, "", "Origin: https://other.test")
			if !strings.Contains(route, " /v1/") && !strings.HasSuffix(route, "/chat") && !strings.HasSuffix(route, "/openapi.json") {
				r.expect(http.StatusForbidden, route, "", "Authorization: Bearer "+r.Public)
			}
		}
	}
	for _, header := range []string{"Host: lab.test:80", "Host: localhost", "Origin: https://friend.test", "Origin: " + r.URL} {
		r.ok("GET /box", "", header)
	}
	for _, c := range []struct {
		status            int
		route, body, says string
	}{
		{400, "POST /facts", `{`, "one JSON object"},
		{400, "POST /facts", `{}`, `"text" is missing`},
		{400, "POST /facts", `{"text": 1}`, `"text" must be a string`},
		{400, "POST /facts", `{"text": "Ice is cold.", "verify": true}`, `"verify"`},
		{413, "POST /facts", `{"text": "` + strings.Repeat("a", 1<<20) + `"}`, "too large: this route takes 1 MB"},
		{400, "GET /facts?limit=501", "", "500"},
		{400, "GET /facts?page=2", "", `"page"`},
		{404, "GET /facts/nothing", "", "nothing"},
		{404, "GET /notes/poem", "", "recipe"},
		{404, "DELETE /facts", "", "openapi.json"},
		{400, "POST /ask", `{"question": "Why?", "mode": "model"}`, "no model"},
		{400, "POST /lessons", `{"name": "lessons.csv", "content": ""}`, "lessons.csv"},
		{404, "GET /run?id=../hidden", "", ""},
		{404, "GET /run?id=link", "", ""},
		{404, "GET /run?id=" + filepath.Join(r.dir, "hidden"), "", ""},
		{400, "POST /v1/chat/completions", `{"messages": []}`, "last message"},
		{400, "POST /v1/chat/completions", `{"messages": [{"role": "user", "content": [{"type": "image_url"}]}]}`, "only text"},
	} {
		r.expect(c.status, c.route, c.body).has("error.message", c.says)
	}
	// A command can neither read nor write the server's files.
	for _, args := range []string{`"teach", "lessons.csv", "--verify"`, `"export", "stolen.jsonl"`, `"run", "study.hcl"`, `"ask", "--model", "./tiny", "Why?"`} {
		if outcome := r.ok("POST /commands", `{"args": [`+args+`]}`); outcome.at("code") == "0" {
			t.Errorf("%s was run: %s", args, outcome.at(""))
		}
	}
	r.ok("GET /facts", "").is("total", "0")
}

func TestCompletions(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	a := r.serveActor()
	transcript := func(options string, texts ...string) string {
		var messages []any
		for _, text := range texts {
			messages = append(messages, map[string]any{"role": "assistant", "content": "Fine."}, map[string]any{"role": "user", "content": text})
		}
		return `{` + options + `"messages": ` + show(messages[1:]) + `}`
	}
	const route, lisbon, porto, where = "POST /v1/chat/completions", "I live in Lisbon.", "Actually I live in Porto.", "Where do I live?"
	for _, texts := range [][]string{{lisbon}, {lisbon}, {lisbon, porto}, {lisbon, porto}, {lisbon}, {lisbon, porto, where}} {
		r.ok(route, transcript("", texts...))
	}
	r.ok("GET /facts?status=all", "").is("items.status", "active superseded")
	r.ok(route, transcript("", where)).has("choices.message.content", "Porto").is("sbox.source", "memory")

	// What a client heard before it was pointed at the box is learned, once.
	for range 2 {
		r.ok(route, transcript("", "My dog is called Biscuit.", "Hello"))
	}
	r.ok("GET /facts?status=all&q=Biscuit", "").is("total", "1")

	// A stranger neither reads nor writes the owner's memory.
	r.must(os.Remove(filepath.Join(r.dir, "small.jsonl")))
	turns := r.ok("GET /turns", "").at("total")
	for _, text := range []string{where, "Remember that I live in Oslo."} {
		if said := r.ok(route, transcript("", text), "Authorization: Bearer "+r.Public).at(""); strings.Contains(said, "Porto") {
			t.Errorf("a stranger was told %s", said)
		}
	}
	if prompts := contents(t, filepath.Join(r.dir, "small.jsonl")); strings.Contains(prompts, "Porto") {
		t.Errorf("a stranger's prompt is %s", prompts)
	}
	r.ok("GET /facts?status=all&q=Oslo", "").is("total", "0")
	r.ok("GET /turns", "").is("total", turns)

	a.queue("Once upon a time.")
	next, said := r.events(route, transcript(`"stream": true, `, "Tell a story.")), ""
	for chunk := next(""); chunk.at("choices.finish_reason") != "stop"; chunk = next("") {
		said += chunk.is("object", "chat.completion.chunk").at("choices.delta.content")
	}
	if next("").is("", "[DONE]"); said != "Once upon a time." {
		t.Errorf("the stream said %q", said)
	}
}

// TestRelay uses the commands on a box that a server holds, and then on one whose server was killed.
func TestRelay(t *testing.T) {
	t.Parallel()
	r := newRig(t).serve("--mode=safe")
	printed := func(code int, args ...string) payload { return payload{r, r.sbox(code, args...)} }
	r.sbox(0, "teach", "lessons.csv", "--verify")
	id := r.ok("POST /facts", `{"text": "The capital of Veloria is Marn.", "verified": true}`).at("items.id")
	printed(0, "ask", "What is the capital of Veloria?").has("", "Marn")
	printed(0, "explain").has("", "Marn")
	printed(0, "export").has("", "Marn")
	printed(2, "teach", "missing.csv").has("", "missing.csv")
	printed(1, "sleep").has("", "stop the server")
	r.sbox(0, "forget", id, "--purge")
	r.ok("GET /facts?status=all&q=Marn", "").is("total", "0")
	r.sbox(0, "check")
	token, facts := r.Token, r.sbox(0, "facts", "list")
	r.must(r.process.Process.Kill())
	_ = r.process.Wait()
	printed(0, "facts", "list").is("", facts)
	if r.serve("--mode=safe").Token != token {
		t.Error("the token did not outlast the server")
	}
}
