package httpapi

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"sbox/app"
	"sbox/domain/episode"
	"sbox/ports"
)

// modelID is what clients ask for. Any other name gets the box too.
const modelID = "sbox"

type (
	completionRequest struct {
		Model    string `json:"model,omitempty"`
		Messages []struct {
			Role    string          `json:"role"`
			Content json.RawMessage `json:"content,omitempty" jsonschema:"a text, or a list of parts of the type text"`
		} `json:"messages"`
		Stream        bool `json:"stream,omitempty"`
		StreamOptions struct {
			IncludeUsage bool `json:"include_usage,omitempty"`
		} `json:"stream_options,omitzero"`
		MaxTokens           int      `json:"max_tokens,omitempty"`
		MaxCompletionTokens int      `json:"max_completion_tokens,omitempty"`
		Temperature         *float64 `json:"temperature,omitempty"`
		N                   int      `json:"n,omitempty"`
	}
	completion struct {
		ID      string   `json:"id"`
		Object  string   `json:"object"`
		Created int64    `json:"created"`
		Model   string   `json:"model"`
		Choices []choice `json:"choices"`
		Usage   *usage   `json:"usage,omitempty"`
		// Grounds says what the answer rests on.
		Grounds *grounds `json:"sbox,omitempty"`
	}
	choice struct {
		Index   int     `json:"index"`
		Message *words  `json:"message,omitempty"`
		Delta   *words  `json:"delta,omitempty"`
		Finish  *string `json:"finish_reason"`
	}
	words struct {
		Role    string `json:"role,omitempty"`
		Content string `json:"content"`
	}
	usage struct {
		Prompt     int `json:"prompt_tokens"`
		Completion int `json:"completion_tokens"`
		Total      int `json:"total_tokens"`
	}
	grounds struct {
		Turn     string             `json:"turn,omitempty"`
		Source   episode.Source     `json:"source"`
		Evidence []episode.Evidence `json:"evidence"`
	}
	model struct {
		ID      string `json:"id"`
		Object  string `json:"object"`
		Created int64  `json:"created"`
		OwnedBy string `json:"owned_by"`
	}
	models struct {
		Object string  `json:"object"`
		Data   []model `json:"data"`
	}
)

func (s *Server) openAIRoutes() []route {
	complete := on("POST /v1/chat/completions", "Chat, as with OpenAI's API", s.complete).forAll().streams("With stream: chunks, and then [DONE].")
	complete.lenient = true
	own := model{modelID, "model", s.started.Unix(), modelID}
	return []route{
		complete,
		on("GET /v1/models", "List the one model, which is the box", func(*call, none) (models, error) { return models{"list", []model{own}}, nil }).forAll(),
		on("GET /v1/models/{model}", "Show it", func(*call, none) (model, error) { return own, nil }).forAll(),
	}
}

func (r completionRequest) transcript() (t app.Transcript, _ error) {
	const mostTokens, mostMessages = 32768, 2000
	t.MaxTokens, t.Temperature = min(mostTokens, cmp.Or(r.MaxCompletionTokens, r.MaxTokens)), r.Temperature
	switch {
	case r.N > 1:
		return t, errors.New("n must be 1")
	case t.MaxTokens < 0:
		return t, errors.New("max_tokens must be positive")
	case t.Temperature != nil && (*t.Temperature < 0 || *t.Temperature > 2):
		return t, errors.New("temperature must be from 0 to 2")
	case len(r.Messages) > mostMessages:
		return t, fmt.Errorf("there may be at most %d messages", mostMessages)
	}
	for i, m := range r.Messages {
		role, known := map[string]ports.Role{"system": ports.FromSystem, "developer": ports.FromSystem, "user": ports.FromUser, "assistant": ports.FromAssistant, "tool": ports.FromTool}[m.Role]
		var text string
		var parts []struct{ Type, Text string }
		if !known || m.Content != nil && json.Unmarshal(m.Content, &text) != nil && json.Unmarshal(m.Content, &parts) != nil {
			return t, fmt.Errorf("message %d needs a known role, and a text or a list of parts", i+1)
		}
		for _, part := range parts {
			if text += "\n" + part.Text; part.Type != "text" {
				return t, fmt.Errorf("message %d has a part of the type %q, and only text is understood", i+1, part.Type)
			}
		}
		t.Messages = append(t.Messages, ports.Message{Role: role, Content: strings.TrimSpace(text)})
	}
	return t, nil
}

func (s *Server) complete(c *call, r completionRequest) (completion, error) {
	t, err := r.transcript()
	if err != nil {
		return completion{}, ports.Invalid(err)
	}
	out := completion{ID: "chatcmpl-" + rand.Text(), Object: "chat.completion.chunk", Created: time.Now().Unix(), Model: modelID}
	shown := ""
	show := func(piece string) {
		delta := &words{Content: piece}
		if !c.streaming {
			delta.Role = "assistant"
		}
		out.Choices, shown = []choice{{Delta: delta}}, shown+piece
		c.send("", out)
	}
	if t.Public = c.public; r.Stream {
		t.Show = show
	}
	reply, err := s.Service.Continue(c, t)
	if err != nil {
		return out, err
	}
	finish, used := "stop", &usage{reply.PromptTokens, reply.Tokens, reply.PromptTokens + reply.Tokens}
	if reply.CutShort {
		finish = "length"
	}
	if rest, ok := strings.CutPrefix(reply.Said(), strings.TrimSpace(shown)); r.Stream && (ok && rest != "" || !c.streaming) {
		show(rest)
	}
	if out.Grounds = (&grounds{reply.Turn, reply.Source, reply.Evidence}); !r.Stream {
		out.Object, out.Choices, out.Usage = "chat.completion", []choice{{Message: &words{"assistant", reply.Said()}, Finish: &finish}}, used
		return out, nil
	}
	out.Choices = []choice{{Delta: &words{}, Finish: &finish}}
	if c.send("", out); r.StreamOptions.IncludeUsage {
		out.Choices, out.Usage, out.Grounds = []choice{}, used, nil
		c.send("", out)
	}
	c.send("", "[DONE]")
	return out, nil
}
