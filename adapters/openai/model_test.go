package openai_test

import (
	"errors"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sbox/ports"
	"sbox/ports/portstest"
)

func TestRequestLeavesNothingToDefaults(t *testing.T) {
	m := saying(t, http.StatusOK, fine)
	model := m.open("")
	got := m.complete(model, question)
	want := `{"cache_prompt":false,"chat_template_kwargs":{"enable_thinking":false},"logprobs":true,"max_tokens":8,` +
		`"messages":[{"content":"Which color?","role":"user"}],"model":"small","reasoning_effort":"none","temperature":0,"top_logprobs":1}`
	if asJSON(m.requests[0]) != want {
		t.Errorf("it sent %s", asJSON(m.requests[0]))
	}
	if !reflect.DeepEqual(got, ports.Completion{Text: "red", Tokens: []ports.Prediction{}, Unscored: 2, PromptTokens: 9, Finish: ports.FinishEnd}) {
		t.Errorf("got %+v", got)
	}
	if info := model.Info(); info.Device != ports.OnServer || info.Parameters != 7 || info.Context != 4096 || !info.Chat {
		t.Errorf("got %+v", info)
	}
	portstest.Tokenizer(t, model)
}

func TestLogProbabilities(t *testing.T) {
	const content = `"logprobs":{"content":[{"id":5,"logprob":-0.5,"top_logprobs":[{"logprob":-0.5}]},{"logprob":-2,"top_logprobs":[{"logprob":-1}]}]}`
	both := []ports.Prediction{{ID: 5, LogProb: -0.5, Likeliest: true}, {ID: -1, LogProb: -2}}
	for choice, want := range map[string][]ports.Prediction{
		`"message":{"content":"red"},` + content:                                                    both,
		`"text":"red","logprobs":{"token_logprobs":[-0.5,-2],"top_logprobs":[{"r":-0.5},{"x":-1}]}`: {{ID: -1, LogProb: -0.5, Likeliest: true}, both[1]},
		`"text":"red","logprobs":{"token_logprobs":[-0.5,null]}`:                                    {},
		`"text":"red","logprobs":null`:                                                              {},
		`"message":{"content":"red","reasoning":"Hm."},` + content:                                  {},
		`"message":{"content":"<think>Hm.</think>\nred"},` + content:                                {},
	} {
		m := saying(t, http.StatusOK, `{"choices":[{`+choice+`}],"usage":{"completion_tokens":2}}`)
		if got := m.complete(m.open(""), question); got.Text != "red" || !reflect.DeepEqual(got.Tokens, want) || got.Written() != 2 {
			t.Errorf("%s gives %+v", choice, got)
		}
	}
}

func TestToolsGoBothWays(t *testing.T) {
	m := saying(t, http.StatusOK, `{"choices":[{"message":{"content":null,"tool_calls":[{"id":"b","function":{"name":"add","arguments":"{\"x\":1}"}},
		{"function":{"name":"add","arguments":{"x":2}}}]},"finish_reason":"tool_calls"}]}`)
	got, err := m.open("").Stream(t.Context(), ports.Prompt{MaxTokens: 8, Tools: []ports.Tool{{Name: "add", Parameters: []byte(`{"type":"object"}`)}}, Messages: []ports.Message{
		{Role: ports.FromAssistant, Calls: []ports.Call{{ID: "a", Name: "add", Arguments: "{}"}}}, {Role: ports.FromTool, CallID: "a", Content: "3"},
	}}, func(string) {})
	if want := []ports.Call{{ID: "b", Name: "add", Arguments: `{"x":1}`}, {Name: "add", Arguments: `{"x":2}`}}; err != nil || !reflect.DeepEqual(got.Calls, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	sent := m.requests[0]
	want := `[true,[{"function":{"name":"add","parameters":{"type":"object"}},"type":"function"}],` +
		`[{"content":"","role":"assistant","tool_calls":[{"function":{"arguments":"{}","name":"add"},"id":"a","type":"function"}]},{"content":"3","role":"tool","tool_call_id":"a"}]]`
	if got := asJSON([]any{sent["stream"], sent["tools"], sent["messages"]}); got != want {
		t.Errorf("it sent %s", got)
	}
}

func TestStreamedPiecesJoinToTheAnswerHoweverItIsCut(t *testing.T) {
	var frames string
	m := newMock(t, func(w http.ResponseWriter, _ *http.Request, _ body) { send(w, http.StatusOK, frames) })
	model := m.open("")
	rapid.Check(t, func(rt *rapid.T) {
		answer := "a" + rapid.StringOfN(rapid.RuneFrom([]rune("abé\n")), 0, 10, -1).Draw(rt, "answer")
		var pieces []string
		for rest := []rune(rapid.SampledFrom([]string{"", "<think>ab\nb</think>\n\n"}).Draw(rt, "thought") + answer); len(rest) > 0; {
			n := rapid.IntRange(1, len(rest)).Draw(rt, "n")
			pieces, rest = append(pieces, string(rest[:n])), rest[n:]
		}
		frames = deltas(pieces...) + lastFrames
		var shown string
		got, err := model.Stream(t.Context(), ports.Prompt{MaxTokens: 30, Stop: []string{"b\nb"}}, func(piece string) { shown += piece })
		if want, _, stopped := strings.Cut(answer, "b\nb"); err != nil || got.Text != want || shown != want || stopped != (got.Finish == ports.FinishStop) || got.PromptTokens != 9 {
			rt.Fatalf("%q gives %+v, shown as %q, %v", pieces, got, shown, err)
		}
	})
}

func TestRejectedParametersAreLeftOutFromThenOn(t *testing.T) {
	m := newMock(t, func(w http.ResponseWriter, _ *http.Request, got body) {
		switch {
		case got["reasoning_effort"] != nil:
			send(w, http.StatusBadRequest, `{"error":{"message":"Unsupported value","param":"reasoning_effort"}}`)
		case got["max_tokens"] != nil:
			send(w, http.StatusBadRequest, `{"error":"Use max_completion_tokens"}`)
		case got["cache_prompt"] != nil || got["top_k"] != nil:
			send(w, http.StatusUnprocessableEntity, `no good`)
		default:
			send(w, http.StatusOK, fine)
		}
	})
	model := m.open("")
	m.complete(model, question)
	m.complete(model, question)
	if last := m.requests[m.count()-1]; m.count() != 5 || last["max_completion_tokens"] != 8.0 || last["logprobs"] != true || last["chat_template_kwargs"] == nil {
		t.Errorf("request %d is %v", m.count(), last)
	}
	// What the caller asked for is never dropped.
	_, err := model.Generate(t.Context(), []ports.Prompt{{MaxTokens: 1, Temperature: 1, TopK: 5}})
	expectError(t, err, "no good")
	if m.complete(model, question); m.requests[m.count()-1]["logprobs"] != true {
		t.Error("a request that failed for another reason cost the log-probabilities")
	}
}

func TestAReplyThatOpensWithALineBreakIsNotLost(t *testing.T) {
	m := newMock(t, func(w http.ResponseWriter, _ *http.Request, got body) {
		send(w, http.StatusOK, strings.Replace(fine, "red", map[bool]string{true: `\n\nred\nor blue`}[got["stop"] == nil], 1))
	})
	if got := m.complete(m.open(""), ports.Prompt{MaxTokens: 8, Stop: []string{"\n"}}); got.Text != "red" || got.Finish != ports.FinishStop {
		t.Errorf("got %+v", got)
	}
}

func TestChoiceOfModel(t *testing.T) {
	m := saying(t, http.StatusOK, fine)
	m.listing = `{"data":[{"id":"a","max_model_len":20},{"id":"b"}]}`
	_, err := m.servers.Open(t.Context(), m.URL)
	if expectError(t, err, "2 models [a, b]"); !errors.Is(err, ports.ErrInvalid) {
		t.Error("that is no mistake of the user's")
	}
	a, b := m.open("#a"), m.open("#model=alias&context=99")
	if a.Info().Context != 20 || b.Info().Context != 99 || a.Info().Weights == b.Info().Weights {
		t.Errorf("got %+v and %+v", a.Info(), b.Info())
	}
	if _, err := a.Generate(t.Context(), []ports.Prompt{{Text: "one two", MaxTokens: 19}}); !errors.Is(err, ports.ErrTooLong) || m.count() > 0 {
		t.Errorf("got %v after %d requests", err, m.count())
	}
	m.listing = "<html>"
	_, err = m.servers.Open(t.Context(), m.URL+"#a")
	expectError(t, err, "does not speak OpenAI's protocol")
}
