package openai

import (
	"errors"
	"math"
	"slices"
	"strings"

	"sbox/ports"
)

// mostStops is OpenAI's limit. A draft applies them all.
const mostStops = 4

// bodyOf states all that it can, since servers differ in their defaults.
func (m *Model) bodyOf(p ports.Prompt, streams bool) (route string, body map[string]any) {
	// With its prompt cache, what llama.cpp writes depends on the request before.
	body = map[string]any{"model": m.Model, "max_tokens": p.MaxTokens, "temperature": p.Temperature, "cache_prompt": false}
	if stops := slices.DeleteFunc(slices.Clone(p.Stop), func(stop string) bool { return stop == "" }); len(stops) > 0 {
		body["stop"] = stops[:min(len(stops), mostStops)]
	}
	if p.Temperature > 0 {
		body["seed"], body["top_p"], body["top_k"], body["min_p"] = p.Seed%math.MaxInt32, 1, p.TopK, 0
	}
	if streams {
		body["stream"], body["stream_options"] = true, map[string]bool{"include_usage": true}
	}
	if m.Completions {
		body["prompt"], body["logprobs"] = p.Text, 1
		return "/completions", body
	}
	if len(p.Messages) == 0 {
		p.Messages = []ports.Message{{Role: ports.FromUser, Content: p.Text}}
	}
	body["messages"], body["logprobs"], body["top_logprobs"] = messagesOf(p.Messages), true, 1
	// llama.cpp heeds the first, and Ollama only the second.
	body["chat_template_kwargs"], body["reasoning_effort"] = map[string]bool{"enable_thinking": false}, "none"
	var tools []map[string]any
	for _, tool := range p.Tools {
		tools = append(tools, map[string]any{"type": "function", "function": tool})
		body["tools"] = tools
	}
	if streams && len(tools) > 0 && m.llama {
		// It refuses "logprobs" beside both, and still gives them under its own name.
		body["n_probs"] = 1
		delete(body, "logprobs")
		delete(body, "top_logprobs")
	}
	return "/chat/completions", body
}

func messagesOf(messages []ports.Message) (written []map[string]any) {
	for _, m := range messages {
		one := map[string]any{"role": m.Role, "content": m.Content}
		if m.CallID != "" {
			one["tool_call_id"] = m.CallID
		}
		var calls []map[string]any
		for _, call := range m.Calls {
			calls = append(calls, map[string]any{"id": call.ID, "type": "function", "function": map[string]string{"name": call.Name, "arguments": call.Arguments}})
			one["tool_calls"] = calls
		}
		written = append(written, one)
	}
	return written
}

// optional are the parameters that a request can do without, the least usual first.
var optional = []string{"n_probs", "cache_prompt", "min_p", "top_k", "chat_template_kwargs", "reasoning_effort", "stream_options", "seed", "top_logprobs", "logprobs"}

// negotiate sends a body until the server takes it. Each time that it does not, the parameter
// that it names is left out, or else the next optional one. What then worked is remembered.
func (m *Model) negotiate(body map[string]any, send func() error) error {
	spare := func(name string) bool { return body[name] != nil && (name != "top_k" || body[name] == 0) }
	leave := func(name string) {
		if name == "max_tokens" {
			body["max_completion_tokens"] = body[name]
		}
		delete(body, name)
	}
	m.rejected.Range(func(name, _ any) bool {
		if spare(name.(string)) {
			leave(name.(string))
		}
		return true
	})
	var left []string
	var first error
	for {
		err := send()
		r, refused := errors.AsType[*refusal](err)
		if err == nil {
			for _, name := range left {
				m.rejected.Store(name, true)
			}
		}
		if !refused || !r.ofRequest() {
			return err
		}
		name, named := "max_tokens", spare("max_tokens") && strings.Contains(r.said, "max_completion_tokens")
		if !named {
			at := slices.IndexFunc(optional, func(name string) bool { return spare(name) && strings.Contains(r.said, name) })
			if named = at >= 0; !named {
				at = slices.IndexFunc(optional, spare)
			}
			if !named && first == nil {
				first = err
			}
			if at < 0 {
				return first
			}
			name = optional[at]
		}
		leave(name)
		left = append(left, name)
	}
}
