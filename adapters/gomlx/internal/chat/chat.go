// Package chat writes conversations as the tokens that a model was tuned on. What a message
// says never becomes a special token.
package chat

import "sbox/ports"

// A Format is a model's way of writing a conversation.
type Format interface {
	// Encode ends on the opening of the assistant's turn, unless the last message is that turn.
	Encode(messages []ports.Message) (Transcript, error)
	// End is the token that ends the assistant's turn.
	End() int
}

// A Transcript is a conversation's tokens.
type Transcript struct {
	Tokens []int
	// Spoken marks those that the assistant writes, at least in its last turn.
	Spoken []bool
}

func (t *Transcript) add(spoken bool, tokens ...int) {
	for _, token := range tokens {
		t.Tokens, t.Spoken = append(t.Tokens, token), append(t.Spoken, spoken)
	}
}
