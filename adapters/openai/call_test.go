package openai_test

import (
	"net/http"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"sbox/ports"
)

var offered = ports.Prompt{Text: "Add.", MaxTokens: 8, Spell: true, Tools: []ports.Tool{{Name: "add"}}}

func callFrame(call body) string {
	return "data: " + asJSON(body{"choices": []body{{"delta": body{"tool_calls": []body{call}}}}}) + "\n\n"
}

func TestStreamedCallsArriveWholeHoweverTheyAreCut(t *testing.T) {
	var frames string
	model := newMock(t, func(w http.ResponseWriter, _ *http.Request, _ body) { send(w, http.StatusOK, frames) }).open("")
	rapid.Check(t, func(rt *rapid.T) {
		// A server that numbers its calls may send their pieces in any order.
		numbered, text := rapid.Bool().Draw(rt, "numbered"), rapid.SampledFrom([]string{"", "Wait."}).Draw(rt, "text")
		var want []ports.Call
		frames = deltas(text)
		for range rapid.IntRange(1, 12).Draw(rt, "frames") {
			piece := rapid.SampledFrom([]string{"", `{"x`, `":`, `"é\n"`, "1", "null", "}"}).Draw(rt, "piece")
			call, index := body{"function": body{"arguments": piece}}, len(want)-1
			if len(want) == 0 || rapid.IntRange(0, 3).Draw(rt, "opens") == 0 {
				want, index = append(want, ports.Call{ID: string(rune('a' + len(want))), Name: "add"}), len(want)
				call = body{"id": want[index].ID, "function": body{"name": "add", "arguments": piece}}
			} else if numbered {
				index = rapid.IntRange(0, index).Draw(rt, "index")
			}
			if want[index].Arguments += piece; numbered {
				call["index"] = index
			}
			frames += callFrame(call)
		}
		frames += lastFrames
		var shown string
		got, err := model.Stream(t.Context(), offered, func(piece string) { shown += piece })
		if err != nil || !reflect.DeepEqual(got.Calls, want) || got.Text != text || shown != text {
			rt.Fatalf("got %+v, shown as %q, %v, want %+v, from:\n%s", got, shown, err, want, frames)
		}
	})
}

func TestAStreamThatBreaksOffGivesNoCall(t *testing.T) {
	got, err := saying(t, http.StatusOK, callFrame(body{"function": body{"name": "add", "arguments": "{}"}})).open("").Stream(t.Context(), offered, func(string) {})
	if expectError(t, err, "closed its stream"); got.Calls != nil {
		t.Errorf("got %+v", got)
	}
}

func TestAStreamWithToolsKeepsItsProbabilities(t *testing.T) {
	const frames = `data: {"choices":[{"delta":{"content":"re"},"logprobs":{"content":[{"token":"re","logprob":-1}]}}]}

data: {"choices":[{"delta":{"content":"d"},"logprobs":{"content":[{"token":"d","logprob":-2}]}}]}

`
	for owner, want := range map[string]string{"library": "[true,true,null]", "llamacpp": "[true,null,1]"} {
		m := saying(t, http.StatusOK, frames+lastFrames)
		m.listing = `{"data":[{"id":"small","owned_by":"` + owner + `"}]}`
		got, err := m.open("").Stream(t.Context(), offered, func(string) {})
		if err != nil || asJSON(got.Pieces) != `["re","d"]` || got.Tokens[1].LogProb != -2 {
			t.Errorf("%s gives %+v, %v", owner, got, err)
		}
		if sent := m.requests[0]; asJSON([]any{sent["stream"], sent["logprobs"], sent["n_probs"]}) != want {
			t.Errorf("%s was sent %s", owner, asJSON(sent))
		}
	}
}
