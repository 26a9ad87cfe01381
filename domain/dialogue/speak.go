package dialogue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"sbox/domain/episode"
	"sbox/domain/notebook"
	"sbox/domain/reflection"
	"sbox/ports"
)

const (
	// mostRounds bounds how often the model is asked in one turn, and mostCalls the tools that it calls at once.
	mostRounds, mostCalls = 8, 8
	// shortReply is the most tokens in a reply that continues a text, or that only puts a fact in other words.
	shortReply = 48
)

// speak fills the reply with the model's words, after any tools that it calls. With the facts that answer, it is offered no tool and shows nothing.
func (t *turn) speak(ctx context.Context, grounded *episode.Answer) error {
	if t.Model == nil {
		t.reply.Text, t.reply.Abstained = episode.Refusal, true
		return nil
	}
	d, err := t.draft(ctx, grounded)
	if err != nil {
		return err
	}
	var completion ports.Completion
	for round := 1; ; round++ {
		if round == mostRounds {
			d.tools = nil
		}
		if completion, err = t.generate(ctx, d, grounded == nil); err != nil || len(completion.Calls) == 0 || round == mostRounds || grounded != nil {
			break
		}
		if len(completion.Calls) > mostCalls {
			t.notice(fmt.Sprintf("only the first %d of %d calls at once were made", mostCalls, len(completion.Calls)))
			completion.Calls = completion.Calls[:mostCalls]
		}
		d.exchange = append(d.exchange, ports.Message{Role: ports.FromAssistant, Content: completion.Text, Calls: completion.Calls})
		for _, c := range completion.Calls {
			call, err := t.callFor(ctx, c)
			if err != nil {
				return err
			}
			d.exchange = append(d.exchange, ports.Message{Role: ports.FromTool, Content: call.Result, CallID: c.ID})
		}
	}
	t.reply.Text, t.reply.RawModel = strings.TrimSpace(completion.Text), &completion.Text
	t.reply.Abstained, t.reply.Source = episode.Refuses(t.reply.Text), episode.Weights
	if t.reply.Evidence = d.evidence(); len(t.reply.Evidence) > 0 || slices.ContainsFunc(t.reply.Calls, func(c episode.Call) bool { return c.Fault == "" }) {
		t.reply.Source = episode.Context
	}
	if err == nil && grounded == nil {
		if len(completion.Calls) > 0 {
			t.notice(fmt.Sprintf("the model was still calling tools after %d rounds, and was stopped", mostRounds))
		} else if completion.Finish == ports.FinishLength && t.Converses {
			t.reply.CutShort = true
			t.notice(fmt.Sprintf("cut short at %d tokens; /set max_tokens allows more", d.prompt.MaxTokens))
		}
		t.weigh(completion, d)
	}
	return err
}

// generate asks the model once. A prompt that turns out too long is made shorter, and a server that takes no tools is offered none.
func (t *turn) generate(ctx context.Context, d *draft, streams bool) (ports.Completion, error) {
	const shortest = 32
	for {
		prompt := d.render()
		t.prompt, t.read, t.handed = transcript(prompt), d.ids(), len(d.tools) > 0
		t.reply.Shown, t.reply.Outside = d.notes(), t.reply.Outside || d.outside()
		completion, err := t.ask(ctx, d, prompt, streams)
		switch {
		case errors.Is(err, ports.ErrTooLong) && d.limit > shortest:
			d.limit = min(d.limit, d.tokens()) * 2 / 3
		case err != nil && ctx.Err() == nil && len(prompt.Tools) > 0 && strings.Contains(strings.ToLower(err.Error()), "tool"):
			t.toolless, d.tools = true, nil
			t.notice("the server takes no tools, so only the rules call them from here on")
		default:
			if d.cut {
				t.notice("the model read only the start and the end of this message, which is too long for it")
			}
			return completion, err
		}
	}
}

var callInText = regexp.MustCompile(`(?s)<tool_call>(.*?)(?:</tool_call>|$)`)

func (t *turn) ask(ctx context.Context, d *draft, prompt ports.Prompt, streams bool) (completion ports.Completion, err error) {
	elapsed := reflection.Stopwatch(t.Meter)
	streamer, able := d.model.(ports.Streamer)
	// An answer that may yet become a refusal, or be a call, is not shown as it comes.
	if able && streams && t.Show != nil && !(t.Threshold > 0 && !t.Public) && (!d.inText || len(d.tools) == 0) {
		var shown strings.Builder
		completion, err = streamer.Stream(ctx, prompt, func(piece string) {
			if shown.Len() == 0 {
				if piece = strings.TrimLeft(piece, " \n"); piece != "" && t.reply.Streamed {
					t.Show("\n")
				}
			}
			if shown.WriteString(piece); piece != "" {
				t.reply.Streamed = true
				t.Show(piece)
			}
		})
		if err != nil {
			completion.Text = shown.String()
		}
	} else if all, failure := d.model.Generate(ctx, []ports.Prompt{prompt}); failure == nil {
		completion = all[0]
	} else {
		err = failure
	}
	t.spent.ModelSeconds, t.spent.PromptTokens, t.spent.Tokens = t.spent.ModelSeconds+elapsed(), t.spent.PromptTokens+completion.PromptTokens, t.spent.Tokens+completion.Written()
	if d.inText && len(d.tools) > 0 {
		for _, match := range callInText.FindAllStringSubmatch(completion.Text, -1) {
			var call struct {
				Name      string
				Arguments json.RawMessage
			}
			_ = json.Unmarshal([]byte(match[1]), &call) // A call with no name is refused.
			completion.Calls = append(completion.Calls, ports.Call{Name: call.Name, Arguments: string(call.Arguments)})
		}
	}
	return completion, err
}

// transcript returns a prompt as the journal keeps it.
func transcript(prompt ports.Prompt) string {
	text := prompt.Text
	for _, m := range prompt.Messages {
		text += fmt.Sprintf("[%s]\n%s\n", m.Role, m.Content)
	}
	return text
}

// weigh measures how sure the model was of the reply, and hedges or flags it.
func (t *turn) weigh(completion ports.Completion, d *draft) {
	var pieces []notebook.Piece
	var logProb float64
	for i, token := range completion.Tokens {
		if logProb += token.LogProb; i < len(completion.Pieces) {
			pieces = append(pieces, notebook.Piece{Text: completion.Pieces[i], Probability: math.Exp(token.LogProb)})
		}
	}
	r, s := &t.reply, t.Settings
	if len(completion.Tokens) > 0 {
		r.Confidence = new(math.Exp(logProb))
	}
	if r.Text == "" || !t.Public && r.Source == episode.Weights && r.Confidence != nil && *r.Confidence < t.Threshold {
		r.Text, r.Abstained = episode.Refusal, true
	}
	grounds := d.grounds()
	open := !r.Abstained && !notebook.Hedges(r.Text) && !slices.ContainsFunc(r.Calls, func(c episode.Call) bool { return c.Fault == "" })
	flag := func(fault episode.Fault, detail string) {
		r.Flags = append(r.Flags, episode.Flag{Fault: fault, Detail: detail})
	}
	guessed := false
	if s.Calibration && !r.Abstained {
		if r.Sureness = notebook.Measure(pieces, grounds, s.GuessBelow); r.Sureness != nil && r.Sureness.Mean < s.HedgeBelow && len(r.Sureness.Guesses) > 0 {
			flag(episode.LowConfidence, fmt.Sprintf("%.0f%% sure, and guessed at %s", 100*r.Sureness.Mean, strings.Join(r.Sureness.Guesses, ", ")))
			if guessed = open; guessed && s.HedgeLine == "" {
				flag(episode.Overconfident, fmt.Sprintf("sounded sure at %.0f%%, and did not say so", 100*r.Sureness.Mean))
			}
		}
		if figures := notebook.Unsupported(r.Text, grounds); len(figures) > 0 {
			flag(episode.UnsupportedFigure, strings.Join(figures, ", "))
		}
	}
	cautioned := open && notebook.Invents(r.Text, grounds) && slices.ContainsFunc(d.lessons, func(n notebook.Note) bool { return n.Cautions(t.Text) })
	if guessed || cautioned {
		r.Hedge = s.HedgeLine
	}
}
