package dialogue

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sbox/domain/episode"
	"sbox/domain/fact"
	"sbox/domain/internal/owner"
	"sbox/domain/memory"
	"sbox/domain/notebook"
	"sbox/domain/reflection"
)

// A wish is a way of asking for a tool outright, which needs no model to be understood. Its groups are the tool's arguments.
type wish struct {
	tool  string
	words *regexp.Regexp
}

func wished(tool, expression string) wish {
	return wish{tool, regexp.MustCompile(`(?is)^(?:(?:ok|okay|so|hey|now|and|please|can you|could you|would you|will you|let's|let us),? )*(?:` + expression + `)(?:,? please)?[?.! ]*$`)}
}

const fileName = `["'` + "`" + `]?(?P<path>[\w./~-]*\w\.\w+)["'` + "`" + `]?`

var doubting = wished("sure", `(?:are you|you) (?:really |quite |absolutely )?(?:sure|certain)(?: (?:about|of) (?:that|this|it))?|how (?:sure|certain|confident) are you(?: (?:about|of) (?:that|this|it))?|is that (?:right|true|correct)`)

var wishes = []wish{
	wished("list_reminders", `(?:what|which) (?:are |is )?(?:my |the )?(?:next )?reminders?(?: do i have| are (?:set|there))?|what['’]?s my next reminder|(?:list|show)(?: me)? (?:my |the )?reminders|do i have any reminders`),
	wished("cancel", `(?:cancel|delete|remove|drop) (?:my |the )?reminder(?P<what>.*?)`),
	wished("set_reminder", `(?:remind me|set (?:a|me a) reminder)(?P<when> (?:to|that|in|at|on|tomorrow|tonight|today|next|this|for|about) .+)`),
	wished("time_until", `what(?: time| day| date) is it(?: now| today)?|what(?: is|['’]?s) (?:the |today['’]?s )(?:time|date)(?: now| today)?|what day is today`),
	wished("time_until", `how (?:long|many days) (?:is it )?(?:until|till|to) (?P<when>.+?)|what (?:day|date)(?: of the week)? (?:is|was|will it be) (?:it )?(?P<when>.+?)`),
	wished("recall_episodes", `what (?:did|have) you (?:do|get up to|been (?:doing|up to))(?P<alone> (?:while|when|since|on your own|last night|today).*|)`),
	wished("recall_episodes", `what (?:did|were|have) we (?:talk(?:ed|ing)?|discuss(?:ed|ing)?|decided?|agreed?|say|do(?:ing)?|work(?:ing)?)(?: about| on| with)? ?(?P<query>.*?)(?: ?(?:last (?:time|week|month|night)|yesterday|earlier|before))?|where (?:were we|did we leave off)`),
	wished("search_history", `what did (?:i|you) (?:just )?(?:say|tell (?:you|me)|ask)(?: about (?P<query>.+?))?(?: earlier| before)?|search (?:our |the |my )?(?:history|conversations?|chats?) for (?P<query>.+?)`),
	wished("self_status", `how are you doing|(?:what(?: is|['’]?s) |show |give me )?your status|self[ _]status|(?:what|which) model are you(?: on| using| running)?`),
	wished("reflect_now", `reflect(?: now| on (?:that|this|today|your mistakes))?`),
	wished("save_recipe", `(?:remember|save) how (?:you|we) did (?:that|this|it)(?: as (?P<name>.+?))?|save (?:that|this|it|those steps) as a (?:recipe|skill)(?: (?:called|named) (?P<name>.+?))?`),
	wished("start_project", `(?:(?:start|begin|create|open|track) (?:a )?(?:new )?project|new project)(?: called| named| to| for| on|:) (?P<name>.+?)(?:[,.;] (?:the |with the )?goal(?: is to| is| of|:) (?P<goal>.+?))?`),
	wished("project_notes", `where (?:are we|do we stand) (?:on|with) (?P<project>.+?)|what have (?:we|i) (?:already )?tried (?:so far )?(?:on|for|with) (?P<project>.+?)|what(?: is|['’]?s) the next step (?:on|for|of|in) (?P<project>.+?)`),
	wished(updateProject, `(?:the )?(?:project (?P<project>.+?)|(?P<project>.+?) project) is (?:(?P<status>done|paused)|(?P<finished>finished|complete))`),
	wished("list_files", `(?:list|show)(?: me)? (?:the |my )?files(?: in (?P<path>[\w./-]+))?|what files (?:are there|do i have|are in the folder)`),
	wished(studyTool, `(?:study|research|look up|search (?:the web |online )?for) (?P<topic>[^,.]+?)(?: online| on the web)?`),
	wished("read_file", `(?:read|open|show(?: me)?|what(?: is|['’]?s) in)(?: the| my)?(?: file)? `+fileName+`(?: for me)?`),
	wished(writeFile, `(?:write|save|put) ["`+"`"+`]+(?:\w*\n)?(?P<text>.*?)["`+"`"+`]+ (?:to|in|into|as)(?: the file)? `+fileName),
	wished("edit_file", `in `+fileName+`,? (?:replace|change) "(?P<old>.+?)" (?:with|to) "(?P<new>.*)"|(?:replace|change) "(?P<old>.+?)" (?:with|to) "(?P<new>.*)" in `+fileName),
	doubting,
	wished("known", `what do you (?:know|remember) about me|tell me (?:all |everything |what you know )?about (?:me|myself)`),
	wished("forget", `forget (?:that|about|what i (?:said|told you) about) (?P<what>.+?)|forget (?P<what>(?:my|where i|what my) .+?)`),
}

// intent returns what to do about a message that asks for a tool outright, or nil. That reports whether it has answered.
func (t *turn) intent() func(context.Context) (bool, error) {
	// A time alone completes a reminder that lacked one.
	if last, ok := t.last(); ok && len(last.Chat.Calls) == 1 && last.Chat.Calls[0].Tool == "set_reminder" && last.Chat.Calls[0].Fault != "" && t.times(strings.TrimRight(t.Text, ".!")) {
		return func(ctx context.Context) (bool, error) {
			return t.grant(ctx, "set_reminder", map[string]string{"when": last.Chat.Calls[0].Arguments["text"] + " " + strings.TrimRight(t.Text, ".!")})
		}
	}
	for _, w := range wishes {
		at := w.words.FindStringSubmatchIndex(t.Text)
		if at == nil {
			continue
		}
		of := map[string]string{}
		for group, name := range w.words.SubexpNames() {
			if name != "" && at[2*group] >= 0 {
				of[name] = t.Text[at[2*group]:at[2*group+1]]
			}
		}
		switch timely := t.times(of["when"]); {
		case w.tool == "sure" && t.Settings.Calibration:
			return t.sure
		case w.tool == "cancel" && t.Settings.ToolsReminders:
			return func(ctx context.Context) (bool, error) { return t.cancel(ctx, of["what"]) }
		case w.tool == "known" && t.Recall:
			return t.known
		case w.tool == "forget" && t.Settings.Facts && !strings.Contains(t.Text, ", "):
			return func(ctx context.Context) (bool, error) { return t.forget(ctx, of["what"]) }
		case t.offers(w.tool) && (w.tool != "time_until" || of["when"] == "" || timely) && (w.tool != "set_reminder" || timely || strings.HasPrefix(of["when"], " to ")):
			return func(ctx context.Context) (bool, error) { return t.grant(ctx, w.tool, of) }
		case strings.HasSuffix(w.tool, "_file") && t.Desk == nil && t.Settings.ToolsFiles:
			t.notice("no folder is open to the file tools; /set folder PATH opens one")
		}
	}
	return nil
}

// times reports whether a text names a time, and nothing else unless it is a reminder's.
func (t *turn) times(text string) bool {
	_, rest, ok := owner.When(text, t.Clock.Now())
	return ok && (strings.HasPrefix(text, " ") || rest == "")
}

var (
	errandOpening = regexp.MustCompile(`(?i)^(?:(?:to|that|about|for|on|in the (?:morning|evening)|morning|evening) )+`)
	listed        = regexp.MustCompile(`^\s*(?:\d+[.)]|[-*•]) +`)
)

func errand(text string) string { return errandOpening.ReplaceAllString(strings.TrimSpace(text), "") }

// grant calls a tool for the owner, and answers with its result.
func (t *turn) grant(ctx context.Context, name string, of map[string]string) (bool, error) {
	switch _, asksAlone := of["alone"]; {
	case name == "set_reminder":
		_, rest, _ := owner.When(of["when"], t.Clock.Now())
		of["text"] = errand(rest)
	case asksAlone:
		of = map[string]string{"query": alone}
	case of["finished"] != "":
		of = map[string]string{"project": of["project"], "status": string(notebook.Done)}
	case name == writeFile && !strings.HasSuffix(of["text"], "\n"):
		of["text"] += "\n"
	case name == "save_recipe":
		if err := t.retrace(ctx, of); err != nil {
			return false, err
		}
	}
	if of["project"] != "" {
		// With no such project the message is about something else, and goes to the model.
		if _, err := t.project(ctx, of["project"]); err != nil {
			return false, unlessFailure(err)
		}
	}
	call, err := t.call(ctx, name, of, byRules)
	t.reply.Source, t.reply.Text = episode.Tool, strings.TrimSpace(call.Result)
	return true, err
}

// retrace fills a recipe with the calls of the last job that went right or, failing those, with the list in the last reply.
func (t *turn) retrace(ctx context.Context, of map[string]string) error {
	const longestArgument = 60
	job := t.job()
	var lines []string
	for _, turn := range job {
		for _, call := range slices.DeleteFunc(slices.Clone(turn.Chat.Calls), func(c episode.Call) bool { return c.Fault != "" }) {
			line := call.Tool
			for _, name := range sorted(call.Arguments) {
				line += fmt.Sprintf(" %s=%q", name, notebook.Brief(call.Arguments[name], longestArgument))
			}
			lines = append(lines, line)
		}
	}
	if of["when"] = ""; len(job) > 0 {
		of["when"] = job[0].Seen
		if len(lines) < notebook.FewestSteps {
			lines = slices.DeleteFunc(strings.Split(job[len(job)-1].Said.Text, "\n"), func(line string) bool { return !listed.MatchString(line) })
		}
	}
	of["steps"] = strings.Join(lines[max(0, len(lines)-notebook.MostSteps):], "\n")
	records := reflection.Transcript(job)
	const instruction = "Name this job, and say when its steps are of use:\nNAME: ...\nWHEN: ..."
	reply, err := t.Helper.Ask(ctx, t.Memory, reflection.Request{
		Purpose: "recipe", Instruction: instruction, Records: records, Cites: reflection.IDs(job), Tokens: 60, Least: t.Settings.HelperTokens,
	})
	for label, argument := range map[string]string{"NAME:": "name", "WHEN:": "when"} {
		if values, _ := reflection.Labelled(reply, label); len(values) > 0 && reflection.Faithful(values[0], records) && (argument == "when" || of["name"] == "") {
			of[argument] = values[0]
		}
	}
	of["name"] = cmp.Or(of["name"], strings.Join(notebook.Keywords(of["when"]), " "))
	return err
}

// sure answers "are you sure?" from what the last reply rested on, and from its measurement.
func (t *turn) sure(context.Context) (bool, error) {
	last, ok := t.last()
	if !ok {
		return false, nil
	}
	said, measured := last.Said, last.Chat.Sureness
	switch t.reply.Source = episode.Tool; {
	case said.Abstained:
		t.reply.Text = "I gave no answer, because I have nothing to rest one on."
	case said.Source == episode.Tool:
		t.reply.Text = "Yes. A tool gave that answer."
	case len(said.Evidence) > 0 && said.Evidence[0].Supports:
		t.reply.Text = "Yes. It rests on a verified fact, from " + said.Evidence[0].SourceURL + "."
	case measured == nil:
		t.reply.Text = "I cannot tell. The model gave no probabilities, and no verified fact supports that answer."
	case len(measured.Guesses) > 0:
		t.reply.Text = fmt.Sprintf("No. My words had a mean probability of %.0f%%, and I was guessing at %s.", 100*measured.Mean, notebook.Listed(measured.Guesses))
	default:
		t.reply.Text = fmt.Sprintf("My words had a mean probability of %.0f%%, with no guess at a name or a number, but no verified fact supports them.", 100*measured.Mean)
	}
	return true, nil
}

// known quotes the latest of the owner's facts.
func (t *turn) known(ctx context.Context) (bool, error) {
	const most = 20
	var own []fact.Fact
	err := t.Memory.View(ctx, func(v memory.View) error {
		facts, err := v.Facts()
		own = slices.DeleteFunc(facts, func(f fact.Fact) bool { return !f.Trusted() || !owner.Tells(f) })
		return err
	})
	if t.acknowledge(own[max(0, len(own)-most):]); len(own) == 0 {
		t.reply.Source, t.reply.Text, t.reply.Abstained = episode.None, episode.Refusal, true
	} else if t.reply.Text = strings.TrimPrefix(t.reply.Text, "Noted. "); len(own) > most {
		t.notice(fmt.Sprintf("these are the latest %d of %d; /facts lists them all", most, len(own)))
	}
	return true, err
}

// forget retires the facts that answer to some words.
func (t *turn) forget(ctx context.Context, what string) (bool, error) {
	finding, err := t.Recaller().Answer(ctx, "What about "+what+"?", nil)
	own := slices.DeleteFunc(finding.Facts, func(f fact.Fact) bool { return !owner.Tells(f) })
	if t.reply.Source, t.reply.Text = episode.Tool, "I have no such fact about you; /facts lists what I have."; err != nil || len(own) == 0 {
		return true, err
	}
	_, err = t.Memory.Retire(ctx, fact.IDs(own[:1]))
	t.reply.Text, t.reply.Cited = "Forgotten: "+owner.Addressed(own[0].Text), append(t.reply.Cited, own[0].ID)
	t.notice(fmt.Sprintf("/facts restore %s brings it back, and sbox forget --purge erases it for good", own[0].ID))
	return true, err
}
