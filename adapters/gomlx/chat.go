package gomlx

import (
	"fmt"
	"slices"
	"strings"

	"sbox/adapters/gomlx/internal/chat"
	"sbox/domain/training"
	"sbox/ports"
)

func (b *base) chatErr() error {
	if _, err := b.format(); err != nil {
		return ports.Invalid(fmt.Errorf("this %s model cannot be given a conversation: %w", b.spec.Family, err))
	}
	return nil
}

// transcribe also returns the token that ends a reply.
func (b *base) transcribe(messages ...ports.Message) (chat.Transcript, int, error) {
	format, err := b.format()
	if err != nil {
		return chat.Transcript{}, 0, b.chatErr()
	}
	t, err := format.Encode(messages)
	if err == nil && slices.Max(t.Tokens) >= b.spec.Vocabulary {
		err = fmt.Errorf("it has a token that the model lacks")
	}
	if err != nil {
		return t, 0, ports.Invalid(fmt.Errorf("write the conversation in the model's format: %w", err))
	}
	return t, format.End(), nil
}

// asReply returns the tokens of an example as a user's message and its reply, and counts the reply's.
func (b *base) asReply(example training.Example) (tokens []int, targets int, err error) {
	t, _, err := b.transcribe(ports.Message{Role: ports.FromUser, Content: example.Prompt},
		ports.Message{Role: ports.FromAssistant, Content: strings.TrimPrefix(example.Answer, " ")})
	if err != nil {
		return nil, 0, err
	}
	if tokens = t.Tokens; !example.End {
		tokens = tokens[:len(tokens)-1]
	}
	return tokens, len(tokens) - slices.Index(t.Spoken, true), nil
}
