package chat

import (
	"fmt"
	"slices"

	"sbox/adapters/internal/bpe"
	"sbox/ports"
)

// A Nanochat is nanochat's format. A call is Python, and a tool's message is its output, within the assistant's turn.
type Nanochat struct {
	words *bpe.Tokenizer
	marks map[string]int
}

// NewNanochat fails unless a tokenizer has nanochat's special tokens.
func NewNanochat(words *bpe.Tokenizer) (*Nanochat, error) {
	n := &Nanochat{words, map[string]int{}}
	for _, name := range []string{"bos", "user_start", "user_end", "assistant_start", "assistant_end", "python_start", "python_end", "output_start", "output_end"} {
		id, ok := words.Special("<|" + name + "|>")
		if n.marks[name] = id; !ok {
			return nil, fmt.Errorf("it lacks nanochat's special token <|%s|>", name)
		}
	}
	return n, nil
}

// Start is the token that begins a document.
func (n *Nanochat) Start() int { return n.marks["bos"] }

// End implements [Format].
func (n *Nanochat) End() int { return n.marks["assistant_end"] }

// Encode implements [Format].
func (n *Nanochat) Encode(messages []ports.Message) (t Transcript, _ error) {
	if len(messages) > 1 && messages[0].Role == ports.FromSystem && messages[1].Role == ports.FromUser {
		messages = slices.Concat([]ports.Message{{Role: ports.FromUser, Content: messages[0].Content + "\n\n" + messages[1].Content}}, messages[2:])
	}
	between := func(spoken bool, mark, text string) {
		t.add(spoken, slices.Concat([]int{n.marks[mark+"_start"]}, n.words.Encode(text), []int{n.marks[mark+"_end"]})...)
	}
	t.add(false, n.Start())
	due := ports.FromUser
	for i, m := range messages {
		switch {
		case m.Role != due:
			return t, fmt.Errorf("message %d is from the %s, where nanochat expects the %s", i+1, m.Role, due)
		case m.Role == ports.FromUser:
			between(false, "user", m.Content)
			t.add(false, n.marks["assistant_start"])
			due = ports.FromAssistant
		case m.Role == ports.FromTool:
			between(false, "output", m.Content)
			due = ports.FromAssistant
		default:
			t.add(true, n.words.Encode(m.Content)...)
			for _, call := range m.Calls {
				between(true, "python", call.Arguments)
			}
			if due = ports.FromTool; len(m.Calls) == 0 {
				t.add(true, n.End())
				due = ports.FromUser
			}
		}
	}
	return t, nil
}
