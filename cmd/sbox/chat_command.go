package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"
	"text/tabwriter"

	"sbox/adapters/render"
	"sbox/app"
	"sbox/domain/dialogue"
	"sbox/domain/fact"
	"sbox/domain/notebook"
)

// A slash is one of the chat's commands. Its text is all that follows its name.
type slash struct {
	name, usage, help string
	run               func(c *chat, ctx context.Context, text string) error
}

func slashes() []slash {
	notes := func(kind notebook.Kind) func(*chat, context.Context, string) error {
		return func(c *chat, ctx context.Context, text string) error { return c.notes(ctx, kind, text) }
	}
	return []slash{
		{"/undo", "", "Take back the facts that your last such message stored", (*chat).undo},
		{"/facts", "[TEXT | retired | unverified]", "List facts; also retire, restore, keep, verify or show ID, and correct ID TEXT", (*chat).facts},
		{"/why", "", "Say why the last answer was given", (*chat).why},
		{"/history", "[N | flagged]", "List the last turns", (*chat).history},
		{"/reflect", "", "Write up the conversation, draw lessons and tidy the facts now", (*chat).reflect},
		{"/lessons", "[retired]", "List the self-lessons; also add TEXT, edit N TEXT, and show, forget, restore or approve N", notes(notebook.Lesson)},
		{"/episodes", "[all | retired]", "List the notes on conversations; also add TEXT, edit N TEXT, and show, forget or restore N", notes(notebook.Summary)},
		{"/recipes", "[retired]", "List the recipes; also add NAME | WHEN | STEP | STEP, edit N ..., and show, forget or restore N", notes(notebook.Recipe)},
		{"/projects", "[all | retired]", "List the projects; also add NAME | GOAL | NEXT, edit N ..., and show, done, pause, resume, forget or restore N", notes(notebook.Project)},
		{"/reminders", "[all]", "List the reminders; also add TEXT WHEN, edit N TEXT, and forget N", notes(notebook.Reminder)},
		{"/beliefs", "[TOPIC]", "List the beliefs, or the evidence on a topic; also retract|restore TURN", (*chat).beliefs},
		{"/staged", "", "List the evidence that is still cooling", introspect((*chat).staged)},
		{"/shifts", "", "List the latest moves of beliefs", introspect((*chat).shifts)},
		{"/topics", "", "Count the turns on each topic", introspect((*chat).topics)},
		{"/insights", "", "List the insights that wait to be folded into the snapshot", introspect((*chat).insights)},
		{"/features", "[retired]", "List the learner's traits; also show, forget or restore N", notes(notebook.Feature)},
		{"/snapshot", "", "Show the learner's identity, and its account of itself", introspect((*chat).snapshot)},
		{"/diff", "", "Show how the snapshot last changed", introspect((*chat).diff)},
		{"/sponge", "", "Show the whole personality, as JSON", introspect((*chat).sponge)},
		{"/health", "", "Show the health of the beliefs", introspect((*chat).health)},
		{"/reset", "", "Go back to the seed personality, with no beliefs", (*chat).reset},
		{"/models", "", "List the models in use", (*chat).listModels},
		{"/situation", "", "Show what the model is told of its surroundings", (*chat).situation},
		{"/context", "[MESSAGE]", "Show the tokens of each part of the prompt", (*chat).context},
		{"/prompt", "[MESSAGE]", "Show the whole prompt", (*chat).prompt},
		{"/status", "", "Show how the learner is doing", (*chat).status},
		{"/tools", "", "List the tools that are on", (*chat).tools},
		{"/public", "MESSAGE", "Take a message as a stranger's", func(c *chat, ctx context.Context, text string) error {
			return c.say(ctx, dialogue.Message{Text: text, Public: true})
		}},
		{"/set", "[NAME [VALUE]]", "List, show or change the settings, which the box remembers", (*chat).set},
		{"/sleep", "", "Consolidate, and train the weights on the verified facts", (*chat).sleep},
		{"/help", "", "List the commands", (*chat).help},
		{"/quit", "", "Leave, as Ctrl-D does", func(*chat, context.Context, string) error { return io.EOF }},
	}
}

var (
	aliases = map[string]string{"/skills": "/recipes", "/exit": "/quit", "/bye": "/quit", "/?": "/help", "/explain": "/why", "/settings": "/set"}
	// A line that opens with a path is a message.
	commandLine = regexp.MustCompile(`^/(?:[A-Za-z]*|\?)(?:\s|$)`)
)

func isCommand(line string) bool { return commandLine.MatchString(line) }

func completions() (all []string) {
	for _, s := range slashes() {
		all = append(all, s.name+" ")
	}
	for _, setting := range notebook.DefaultSettings().All() {
		all = append(all, "/set "+setting.Name)
	}
	return all
}

// word returns a text's first, and the rest.
func word(text string) (first, rest string) {
	first = append(strings.Fields(text), "")[0]
	return first, strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(text), first))
}

func (c *chat) command(ctx context.Context, line string) error {
	name, text := word(line)
	name = strings.ToLower(name)
	for _, s := range slashes() {
		if s.name != cmp.Or(aliases[name], name) {
			continue
		} else if s.usage == "" && text != "" {
			return usagef("%s takes nothing after it", s.name)
		}
		return s.run(c, ctx, text)
	}
	return usagef("there is no command %s; /help lists them", name)
}

func table(rows ...string) string {
	var text strings.Builder
	out := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, strings.Join(rows, "\n"))
	_ = out.Flush() // A builder does not fail.
	return text.String()
}

func (c *chat) help(context.Context, string) error {
	var rows, names []string
	for _, s := range slashes() {
		listing, more, _ := strings.Cut(s.help, "; ")
		if rows, names = append(rows, s.name+" "+s.usage+"\t"+listing), append(names, s.name); more != "" {
			rows = append(rows, "\t  "+more)
		}
	}
	c.emit(map[string]any{"commands": names}, table(rows...)+"Ctrl-C stops a reply. Up and Down bring back earlier lines, and Tab completes a command.")
	return nil
}

func (c *chat) undo(ctx context.Context, _ string) error {
	undone, err := c.Undo(ctx, "")
	if err != nil {
		return err
	}
	text := "Taken back: " + dialogue.Addressed(strings.Join(undone.Retired, " "))
	if len(undone.Restored) > 0 {
		text += "\nIn force again: " + dialogue.Addressed(strings.Join(undone.Restored, " "))
	}
	c.emit(undone, text)
	return nil
}

func (c *chat) facts(ctx context.Context, text string) error {
	verb, rest := word(text)
	id, sentence := word(rest)
	edits := map[string]func(context.Context, []string) ([]fact.Fact, error){
		"retire": c.box.Retire, "forget": c.box.Retire, "restore": c.box.Restore, "keep": c.box.Keep, "verify": c.box.Verify, "show": c.box.History,
		"correct": func(ctx context.Context, _ []string) ([]fact.Fact, error) {
			return c.box.Correct(ctx, id, "", sentence)
		},
	}
	var facts []fact.Fact
	var err error
	switch edit := edits[verb]; {
	case edit != nil && (id == "" || verb == "correct" && sentence == ""):
		return usagef("/facts %s takes the id of a fact, as /facts lists them%s", verb, map[bool]string{true: ", and the new sentence"}[verb == "correct"])
	case edit != nil:
		facts, err = edit(ctx, strings.Fields(rest))
	case text == "retired":
		facts, err = c.box.Facts(ctx, app.FactFilter{Statuses: []fact.Status{fact.Retired, fact.Superseded}})
	case text == "unverified":
		facts, err = c.box.Facts(ctx, app.FactFilter{Unverified: true})
	default:
		facts, err = c.box.Facts(ctx, app.FactFilter{Text: text})
	}
	if err != nil {
		return err
	}
	const most = 50
	var listing strings.Builder
	if len(facts) > most {
		fmt.Fprintf(&listing, "The latest %d of %d; /facts TEXT narrows them.\n", most, len(facts))
	}
	if err = render.Facts(&listing, facts[max(0, len(facts)-most):]); len(facts) == 0 {
		listing.Reset()
	}
	c.emit(map[string]any{"facts": append([]fact.Fact{}, facts...)}, cmp.Or(listing.String(), "No fact matches."))
	return err
}

func (c *chat) reflect(ctx context.Context, _ string) error {
	chores, err := c.Reflect(ctx)
	if !c.showChores(chores) && err == nil {
		c.emit(chores, "There was nothing new to learn from.")
	}
	return err
}

func (c *chat) sleep(ctx context.Context, _ string) error {
	if c.Model == nil {
		return usagef("safe mode has no model to train; use sbox sleep")
	}
	options := usualSleep()
	options.Mastery = c.box.mastery()
	slept, err := c.boxLab().Sleep(ctx, c.box.Box, options)
	if c.Refresh(ctx, c.box.Box); err != nil {
		return err
	}
	var text strings.Builder
	err = writeSlept(&text, slept)
	c.emit(slept, text.String())
	return err
}
