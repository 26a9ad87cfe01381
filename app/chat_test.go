package app_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sbox/adapters/desk"
	"sbox/app"
	"sbox/domain/dialogue"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/domain/notebook"
	"sbox/domain/prompt"
	"sbox/ports"
	"sbox/ports/portstest/fake"
)

// TestMain seeds the property tests, and keeps them short for the race detector. The command line wins.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "30")); err != nil {
		panic(err)
	}
	m.Run()
}

func chatWith(ctx context.Context, storage ports.Box, model ports.Model, clock ports.Clock) *app.Chat {
	faculties := experiment.Faculties{Answer: episode.Hybrid, Recall: true, Consolidate: true, Prompt: prompt.DefaultFrame()}
	b := must(app.OpenBox(ctx, storage, app.BoxOptions{Faculties: faculties, Clock: clock}))
	must(0, b.Use(ctx, model))
	return must(b.Chat(ctx, notebook.DefaultSettings(), clock))
}

func tell(ctx context.Context, chat *app.Chat, messages ...string) {
	for _, text := range messages {
		must(chat.Say(ctx, dialogue.Message{Text: text}))
	}
}

// A reader is a parrot that counts messages against its context too. It does not fail with
// [ports.ErrTooLong], so a prompt must fit at the first try.
type reader struct {
	fake.Parrot
	converses bool
	// calls is how many times it reads the file "long.txt" in each turn that offers tools.
	calls int
}

func (r reader) Generate(ctx context.Context, prompts []ports.Prompt) ([]ports.Completion, error) {
	p, results := prompts[0], 0
	if len(p.Messages) > 0 && !r.converses {
		return nil, ports.ErrInvalid
	}
	for _, m := range p.Messages {
		p.Text += fmt.Sprintf(" <start> %s %s <end>", m.Role, m.Content)
		results += strings.Count(m.Content, "<tool_response>")
	}
	if results < r.calls && strings.Contains(p.Text, "To use a tool") {
		r.Line = `<tool_call>{"name": "read_file", "arguments": {"path": "long.txt"}}</tool_call>`
	}
	return r.Parrot.Generate(ctx, []ports.Prompt{p})
}

func TestThePromptAlwaysFitsTheModel(t *testing.T) {
	text := func(t *rapid.T, most int) string {
		word := rapid.SampledFrom([]string{"kiln ", "glaze ", "été "}).Draw(t, "word")
		return "kiln glaze " + strings.Repeat(word, rapid.IntRange(0, most).Draw(t, "words"))
	}
	rapid.Check(t, func(t *rapid.T) {
		ctx, model := t.Context(), reader{converses: rapid.Bool().Draw(t, "converses"), calls: rapid.IntRange(1, 3).Draw(t, "calls")}
		model.Line, model.About.Context = text(t, 20), rapid.OneOf(rapid.IntRange(400, 600), rapid.IntRange(48, 400)).Draw(t, "context")
		chat := chatWith(ctx, fake.NewBox(), model, life.NewClock(life.Birth()))
		chat.Settings.Persona, chat.Settings.ModelCalls, chat.Desk = text(t, 300), "always", desk.Scratch()
		chat.Settings.Budget, chat.Settings.MaxTokens = rapid.IntRange(0, 2000).Draw(t, "budget"), rapid.IntRange(1, 1000).Draw(t, "reply")
		must(0, chat.Desk.Write("long.txt", strings.Repeat("clay ", 600)))
		for i, kind := range rapid.SliceOfN(rapid.SampledFrom([]notebook.Kind{notebook.Lesson, notebook.Summary, notebook.Recipe, notebook.Project}), 0, notebook.MostProjects).Draw(t, "notes") {
			must(chat.Add(ctx, kind, fmt.Sprintf("note%d %s | %s | %s | %s", i, text(t, 60), text(t, 60), text(t, 60), text(t, 60))))
		}
		for range rapid.IntRange(1, 4).Draw(t, "turns") {
			opening := rapid.SampledFrom([]string{"Explain the ", "Remember that my kiln is ", "What is my "}).Draw(t, "opening")
			message := dialogue.Message{Text: opening + text(t, rapid.SampledFrom([]int{10, 10, 10, 600}).Draw(t, "most")), Public: rapid.IntRange(0, 5).Draw(t, "public") == 5}
			if c := must(chat.Context(ctx, message)); c.Tokens+c.Reply > c.Limit || !strings.Contains(c.Prompt, opening[:4]) {
				t.Fatalf("the prompt has %d tokens and keeps %d free, of %d:\n%s", c.Tokens, c.Reply, c.Limit, c.Prompt)
			}
			if reply, err := chat.Say(ctx, message); err != nil || strings.Contains(fmt.Sprint(reply.Notices), "could not be asked") {
				t.Fatalf("the turn ended with %v, and the notices %q", err, reply.Notices)
			}
			must(chat.Between(ctx))
		}
	})
}

// A quitter is a helper that has nothing to say, and ends a context once it has been asked so many times.
type quitter struct {
	fake.Parrot
	left *int
	quit context.CancelFunc
}

func (q quitter) Generate(ctx context.Context, prompts []ports.Prompt) ([]ports.Completion, error) {
	if prompts[0].MaxTokens > 0 {
		if *q.left--; *q.left == 0 {
			q.quit()
		}
	}
	return []ports.Completion{{Text: "NONE"}}, ctx.Err()
}

func TestBackgroundWorkStopsWithItsContextAndIsTakenUpAgain(t *testing.T) {
	// after returns the notes that a day's chores leave, which are cut short at one call of the helper, and whether they got that far.
	after := func(call int) (notes []notebook.Note, cut bool) {
		storage, clock, model := fake.NewBox(), life.NewClock(life.Birth()), fake.Parrot{Line: "It is 4817."}
		tell(t.Context(), chatWith(t.Context(), storage, model, clock),
			"Remember that the lake is deep.", "Remember that the lake is cold.", "How tall is the lighthouse?", "Anyway, how old is the kiln?")
		clock.Wait(24 * time.Hour)
		chat := chatWith(t.Context(), storage, model, clock)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		left := call
		chat.Helper = must(app.Hire(ctx, quitter{fake.Parrot{About: ports.ModelInfo{Context: 2048}}, &left, cancel}, nil, func(err error) { t.Errorf("a stop was told as a failure: %v", err) }))
		first, err := chat.Between(ctx)
		if cut = ctx.Err() != nil; cut && (!errors.Is(err, context.Canceled) || left != 0) {
			t.Errorf("stopped at call %d, the work ended with %v after %d more", call, err, -left)
		}
		if second := must(chat.Between(t.Context())); first.Greeting+second.Greeting != "Welcome back." {
			t.Errorf("stopped at call %d, the greetings are %q and %q", call, first.Greeting, second.Greeting)
		}
		return append(must(chat.Notes(t.Context(), notebook.Summary)), must(chat.Notes(t.Context(), notebook.Lesson))...), cut
	}
	want, _ := after(0)
	call := 0
	for cut := true; cut; {
		var notes []notebook.Note
		call++
		if notes, cut = after(call); !reflect.DeepEqual(notes, want) {
			t.Errorf("stopped at call %d, the notes are\n%+v\nwant\n%+v", call, notes, want)
		}
	}
	if len(want) != 4 || call < 5 {
		t.Errorf("want two episodes and two lessons, from four calls or more, and got %+v from %d", want, call-1)
	}
}

func TestChoresWaitForTheirTime(t *testing.T) {
	ctx, clock := t.Context(), life.NewClock(life.Birth())
	chat := chatWith(ctx, fake.NewBox(), fake.Parrot{Line: "It is 4817.", About: ports.ModelInfo{Context: 2048}}, clock)
	must(chat.Between(ctx))
	for i, step := range []struct {
		say  string
		wait time.Duration
		want string
	}{
		{"How tall is the lighthouse?", 0, ""},
		{"Remind me to call Oda in 20 minutes", 9 * time.Minute, ""},
		{"", time.Minute, "lesson"},
		{"", 9 * time.Minute, ""},
		{"", time.Minute, "reminder"},
		{"", 9 * time.Minute, ""},
		{"", time.Minute, "summary"},
		{"How old is the kiln?", 19 * time.Hour, "summary"},
		{"", 39 * time.Minute, ""},
		{"", time.Minute, "lesson"},
		// The second wish comes within the hour.
		{"Reflect now.", 0, ""},
		{"How deep is the lake?", 0, ""},
		{"Reflect now.", 0, ""},
		{"", time.Hour, "summary"},
		{"Reflect now.", 0, "lesson"},
	} {
		if step.say != "" {
			tell(ctx, chat, step.say)
		}
		clock.Wait(step.wait)
		var kinds []string
		must(0, chat.Ring(ctx, func(n notebook.Note) { kinds = append(kinds, string(n.Kind)) }))
		for _, n := range must(chat.Between(ctx)).Written {
			kinds = append(kinds, string(n.Kind))
		}
		if strings.Join(kinds, " ") != step.want {
			t.Errorf("step %d gives %q, want %q", i, kinds, step.want)
		}
	}
}
