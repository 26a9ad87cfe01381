package openai

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"sbox/ports"
)

// A reply is a whole one, or a frame of a stream, from either route.
type reply struct {
	Choices []struct {
		Text           string
		Message, Delta message
		LogProbs       logProbs
		Finish         string `json:"finish_reason"`
	}
	Usage struct {
		Prompt     int `json:"prompt_tokens"`
		Completion int `json:"completion_tokens"`
	}
}

type message struct {
	Content, Reasoning, Refusal string
	ReasoningContent            string `json:"reasoning_content"`
	Calls                       []struct {
		ID string
		// Index says which call a frame of a stream goes on with.
		Index    *int
		Function struct {
			Name string
			// Arguments is a text with JSON in it, or from some servers the JSON itself.
			Arguments json.RawMessage
		}
	} `json:"tool_calls"`
}

// logProbs has the chat route's shape, and then the older one of the completions route.
type logProbs struct {
	Content []struct {
		ID      *int
		Token   string
		LogProb *float64
		Top     []struct{ LogProb float64 } `json:"top_logprobs"`
	}
	Pieces []string             `json:"tokens"`
	Tokens []*float64           `json:"token_logprobs"`
	Top    []map[string]float64 `json:"top_logprobs"`
}

// A draft is a completion being received.
type draft struct {
	*client
	stops []string
	// show, if set, has been given the first shown bytes of the answer.
	show  func(string)
	shown int

	text, reason string
	// reasoned is true if the model thought aloud, and gaps if a token had no log-probability.
	reasoned, gaps bool
	written        int
	completion     ports.Completion
}

func (d *draft) read(response *http.Response) error {
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		var whole reply
		if err := d.decode(response.Body, &whole); err != nil {
			return err
		} else if len(whole.Choices) == 0 {
			return fmt.Errorf("%s sent a reply with no answer in it; check the address", d.URL)
		}
		d.reason = "stop"
		d.add(whole)
		return nil
	}
	lines := bufio.NewScanner(response.Body)
	lines.Buffer(nil, largestReply)
	for lines.Scan() {
		field, data, _ := bytes.Cut(lines.Bytes(), []byte(":"))
		if data = bytes.TrimSpace(data); string(field) == "error" {
			return d.refuse(http.StatusOK, string(data))
		} else if string(field) != "data" || len(data) == 0 {
			continue
		} else if string(data) == "[DONE]" {
			break
		}
		var frame reply
		if err := d.decode(bytes.NewReader(data), &frame); err != nil {
			return err
		}
		d.add(frame)
		d.showSettled(false)
	}
	if d.reason == "" {
		return fmt.Errorf("%s closed its stream before the answer was finished", d.URL.Host)
	}
	return nil
}

func (d *draft) add(r reply) {
	c := &d.completion
	c.PromptTokens, d.written = max(c.PromptTokens, r.Usage.Prompt), max(d.written, r.Usage.Completion)
	if len(r.Choices) == 0 {
		return
	}
	choice := r.Choices[0]
	d.text, d.reason = d.text+choice.Text, cmp.Or(choice.Finish, d.reason)
	for _, m := range []message{choice.Message, choice.Delta} {
		d.text, d.reasoned = d.text+m.Content+m.Refusal, d.reasoned || strings.TrimSpace(m.Reasoning+m.ReasoningContent) != ""
		for _, call := range m.Calls {
			arguments := string(call.Function.Arguments)
			_ = json.Unmarshal(call.Function.Arguments, &arguments) // It stays as it is unless it is a text.
			if last := len(c.Calls) - 1; last >= 0 && call.Function.Name == "" {
				if call.Index != nil {
					last = max(0, min(last, *call.Index))
				}
				c.Calls[last].Arguments += arguments
				continue
			}
			c.Calls = append(c.Calls, ports.Call{ID: call.ID, Name: call.Function.Name, Arguments: arguments})
		}
	}
	for _, token := range choice.LogProbs.Content {
		var rivals []float64
		for _, top := range token.Top {
			rivals = append(rivals, top.LogProb)
		}
		d.predict(*cmp.Or(token.ID, new(-1)), token.LogProb, rivals)
		c.Pieces = append(c.Pieces, token.Token)
	}
	c.Pieces = append(c.Pieces, choice.LogProbs.Pieces...)
	for i, logProb := range choice.LogProbs.Tokens {
		var rivals []float64
		if i < len(choice.LogProbs.Top) {
			for _, top := range choice.LogProbs.Top[i] {
				rivals = append(rivals, top)
			}
		}
		d.predict(-1, logProb, rivals)
	}
}

func (d *draft) predict(id int, logProb *float64, rivals []float64) {
	if logProb == nil {
		d.gaps = true
		return
	}
	likeliest := len(rivals) > 0 && *logProb >= slices.Max(rivals)
	d.completion.Tokens = append(d.completion.Tokens, ports.Prediction{ID: id, LogProb: min(0, *logProb), Likeliest: likeliest})
}

// Some servers leave a model's thinking in its text, between these.
const thinking, thought = "<think>", "</think>"

// answer returns the text after any thinking or, in a chat, any opening line breaks, and before any stop text.
func (d *draft) answer() (text string, stopped bool) {
	if text = d.text; strings.HasPrefix(strings.TrimSpace(text), thinking) {
		var within string
		within, text, _ = strings.Cut(text, thought)
		d.reasoned = d.reasoned || within == d.text || strings.TrimSpace(within) != thinking
	}
	if !d.Completions || text != d.text {
		text = strings.TrimLeft(text, "\r\n")
	}
	end := len(text)
	for _, stop := range d.stops {
		if at := strings.Index(text, stop); stop != "" && at >= 0 {
			end = min(end, at)
		}
	}
	return text[:end], end < len(text)
}

// showSettled holds back, until the end, what may yet be part of a stop text or of thinking.
func (d *draft) showSettled(ended bool) {
	if start := strings.TrimSpace(d.text); d.show == nil || !ended && (strings.HasPrefix(thinking, start) || strings.HasPrefix(start, thinking) && !strings.Contains(start, thought)) {
		return
	}
	text, _ := d.answer()
	end := d.shown
	for end < len(text) && (ended || !slices.ContainsFunc(d.stops, func(stop string) bool { return strings.HasPrefix(stop, text[end:]) })) {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	if end > d.shown {
		d.show(text[d.shown:end])
		d.shown = end
	}
}

// shortestSecret lets a word that stands in for a key be part of an answer.
const shortestSecret = 16

func (d *draft) finish() (c ports.Completion, _ error) {
	text, stopped := d.answer()
	c = d.completion
	switch c.Text = text; {
	case d.reasoned && strings.TrimSpace(text) == "" && len(c.Calls) == 0:
		return ports.Completion{}, fmt.Errorf("the model at %s spent its tokens on reasoning and gave no answer, though it was asked not to reason; "+
			"switch that off on the server, use another model, or raise max_tokens", d.URL.Host)
	case len(d.key) >= shortestSecret && strings.Contains(fmt.Sprint(d.text, c.Calls), d.key):
		return ports.Completion{}, fmt.Errorf("%s put the key of %s in its answer, so the answer is dropped", d.URL.Host, d.KeyEnv)
	case stopped:
		c.Finish = ports.FinishStop
	case d.reason == "length":
		c.Finish = ports.FinishLength
	case d.reason == "content_filter" || d.reason == "error" || d.reason == "abort":
		return ports.Completion{}, fmt.Errorf("%s broke the answer off, with the reason %q", d.URL.Host, d.reason)
	default:
		c.Finish = ports.FinishEnd
	}
	// Log-probabilities that are not those of the answer would give a false confidence.
	if d.reasoned || d.gaps || stopped || len(c.Tokens) == 0 {
		c.Tokens, c.Unscored = []ports.Prediction{}, max(d.written, len(c.Tokens))
	} else {
		c.Unscored = max(0, d.written-len(c.Tokens))
	}
	d.showSettled(true)
	return c, nil
}
