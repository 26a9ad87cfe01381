package dialogue

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"sbox/domain/cognition"
	"sbox/domain/episode"
	"sbox/domain/fact"
	"sbox/domain/internal/evidence"
	"sbox/domain/internal/owner"
	"sbox/domain/internal/words"
	"sbox/domain/notebook"
	"sbox/domain/source"
	"sbox/ports"
)

var (
	// inquiring is a request for what is known, though it is no question.
	inquiring = regexp.MustCompile(`(?i)^(?:please )?(?:tell me (?:what|who|where|when|which|how|about|the)|name|list|state|describe|sum up|give (?:me )?the)\b`)
	// technical marks a question about some work in hand, whose "my" asks for no evidence.
	technical = regexp.MustCompile("(?i)[`\\n{}]|\\w\\.[a-z]{1,4}\\b(?:[ ?]|$)|\\b(?:file|folder|script|function|error|bug|program)s?\\b")
)

// answer rests the reply on a procedure or on facts if it can, and otherwise on the model.
func (t *turn) answer(ctx context.Context, h *heard) error {
	if h.Withdraws {
		if done, err := t.withdraw(ctx); done || err != nil {
			return err
		}
	}
	if t.Settings.Beliefs && t.Answer != episode.Model && evidence.Clings(t.Text) {
		t.reply.Source, t.reply.Text = episode.Tool, distance
		return nil
	}
	view, err := t.view(ctx, h)
	if err != nil {
		return err
	} else if view.text != "" && view.outright {
		return t.stand(ctx, view)
	}
	if !t.Again {
		if done, err := t.noteDirective(ctx, h); done || err != nil {
			return err
		}
	}
	question, asks := owner.Ask(t.Text)
	verified := slices.DeleteFunc(slices.Concat(h.stored, h.Known), func(f fact.Fact) bool { return !f.Verified })
	if !h.Asks && !asks && len(verified) > 0 && (h.Ordered || h.disputes || len(h.Statements) == 0 || !t.Converses || t.Answer == episode.Safe || t.Answer == episode.Hybrid && t.parrots()) {
		t.acknowledge(verified)
		return nil
	}
	text := t.Text
	if asks && len(h.stored) > 0 {
		text = question.Said()
	}
	grounder := t.Learner
	grounder.Tools, grounder.Recall = t.Settings.ToolsProcedures, t.Recall && t.Answer != episode.Model && (asks || inquiring.MatchString(text))
	grounded, err := grounder.Ground(ctx, text, t.working)
	if t.record.Trace, t.record.Working = grounded.Trace, grounded.Working; err != nil {
		return err
	}
	// A gap is a question about the world that nothing verified answers.
	if grounded.Source == episode.None && grounded.Working == nil && asks && grounder.Recall && view.text == "" && t.offers(studyTool) && t.Settings.StudyGaps && !evidence.Personal(text) && source.Topic(text).Check() == nil {
		if _, err = t.call(ctx, studyTool, map[string]string{"topic": text}, byRules); err == nil {
			grounded, err = grounder.Ground(ctx, text, t.working)
		}
		if t.record.Trace = grounded.Trace; err != nil {
			return err
		}
	}
	if w := grounded.Working; w != nil && w.Refusal != nil && grounded.Source != episode.Memory {
		t.notice("not worked out: " + w.Refusal.Detail)
		if strings.HasSuffix(w.Refusal.Detail, "has not been taught") {
			t.notice("sbox teach curricula/expanded.jsonl --verify teaches the lessons of all the procedures")
		}
	}
	unanswerable := asks && question.Personal() && t.Answer == episode.Hybrid && grounded.Working == nil && !technical.MatchString(t.Text)
	switch {
	case grounded.Source == episode.Memory && t.Answer == episode.Hybrid:
		return t.paraphrase(ctx, grounded)
	case grounded.Source == episode.None && view.text != "":
		return t.stand(ctx, view)
	case grounded.Source != episode.None || grounded.Settled() || unanswerable || t.Answer == episode.Safe:
		t.reply.Answer = grounded.Answer
		return nil
	}
	return t.speak(ctx, nil)
}

func (t *turn) notice(text string) { t.reply.Notices = append(t.reply.Notices, text) }

// parrots reports whether the model is known to be so small that it answers a statement by repeating some line of its prompt.
func (t *turn) parrots() bool {
	const fluent = 300e6
	size := t.Model.Info().Parameters
	return size > 0 && size < fluent
}

// acknowledge quotes what was stored.
func (t *turn) acknowledge(facts []fact.Fact) {
	t.reply.Source, t.reply.Text = episode.Memory, "Noted."
	for _, f := range facts {
		cited := episode.Cite(f)
		cited.Supports = true
		t.reply.Text, t.reply.Evidence = t.reply.Text+" "+owner.Addressed(f.Text), append(t.reply.Evidence, cited)
	}
}

// withdraw undoes the last turn that stored something, if that was a moment ago.
func (t *turn) withdraw(ctx context.Context) (done bool, _ error) {
	const reach = 3
	if !slices.ContainsFunc(t.working[max(0, len(t.working)-reach):], func(e episode.Episode) bool { return len(e.Chat.Stored) > 0 && !e.Chat.Undone }) {
		return false, nil
	}
	undone, err := t.Undo(ctx, "")
	if errors.Is(err, ports.ErrInvalid) {
		return false, nil
	}
	t.reply.Source, t.reply.Text = episode.Tool, "Forgotten: "+owner.Addressed(strings.Join(undone.Retired, " "))
	return true, err
}

// paraphrase keeps the model's words for an answer of facts if they agree, and otherwise quotes the facts.
func (t *turn) paraphrase(ctx context.Context, grounded cognition.Reply) error {
	err := t.speak(ctx, &grounded.Answer)
	said := t.reply.Answer
	t.reply.Answer, t.reply.RawModel = grounded.Answer, said.RawModel
	if err != nil && ctx.Err() == nil {
		t.notice("the model could not be asked: " + err.Error())
		return nil
	} else if err == nil && !said.Abstained && agrees(said.Text, grounded.Text, t.Text) {
		t.reply.Source, t.reply.Text = episode.Context, said.Text
	}
	return err
}

// agrees reports whether a reply has all that a quote adds to its question, in the same order, and nothing else.
func agrees(reply, quote, question string) bool {
	asked := words.Content(question)
	news := func(text string) []string {
		return slices.DeleteFunc(words.Content(text), func(stem string) bool { return slices.Contains(asked, stem) || stem == "you" || stem == "your" })
	}
	speaksAsOwner := slices.ContainsFunc(words.Of(reply), func(word string) bool { return word == "i" || word == "my" || word == "or" })
	return len(news(quote)) > 0 && slices.Equal(news(reply), news(quote)) && !speaksAsOwner && !strings.HasSuffix(reply, "?")
}

// standing finds an instruction that is to last.
var standing = regexp.MustCompile(`(?i)^(?:please )?(?:always|never|from now on|in (?:the )?future|next time)\b|\b(?:from now on|in (?:the )?future|next time)[.!]*$`)

// noteDirective offers to keep what the owner says about how to behave from now on.
func (t *turn) noteDirective(ctx context.Context, h *heard) (done bool, _ error) {
	told := notebook.Directive(t.Text)
	if told == "" || len(h.stored) > 0 || !standing.MatchString(t.Text) || !t.offers(noteLesson) {
		return false, nil
	}
	_, size := utf8.DecodeRuneInString(told)
	return t.aside(ctx, noteLesson, map[string]string{"lesson": strings.ToUpper(told[:size]) + told[size:] + "."})
}

// aside calls a tool for the owner. Its result is the answer, unless the message asks something too.
func (t *turn) aside(ctx context.Context, name string, of map[string]string) (done bool, _ error) {
	if _, asks := owner.Ask(t.Text); !asks {
		return t.grant(ctx, name, of)
	}
	call, err := t.call(ctx, name, of, byRules)
	t.notice(call.Result)
	return false, err
}
