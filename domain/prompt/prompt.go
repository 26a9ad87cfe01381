// Package prompt lays out what a model reads. Training and answering share one
// layout, so that what was learned is asked for in the form it was learned in.
package prompt

import (
	"strings"

	"sbox/domain/training"
)

// A Frame holds the limits that every prompt of a learner keeps to.
type Frame struct {
	// Preamble opens every prompt, in training too.
	Preamble string `json:"preamble,omitempty"`
	// Budget is the most tokens in a prompt. Passages give way to the question.
	Budget int `json:"budget"`
	// Passages is the most retrieved texts in a prompt.
	Passages int `json:"passages"`
	// MaxTokens is the most tokens in an answer.
	MaxTokens int `json:"max_tokens"`
}

// DefaultFrame returns the frame of a learner that sets none.
func DefaultFrame() Frame {
	return Frame{Budget: 192, Passages: 3, MaxTokens: 16}
}

// Stop ends an answer.
const Stop = "\n"

// Render returns the prompt for a question, after the passages to read.
func (f Frame) Render(question string, passages ...string) string {
	var text strings.Builder
	if f.Preamble != "" {
		text.WriteString(strings.TrimRight(f.Preamble, "\n") + "\n\n")
	}
	for _, passage := range passages {
		text.WriteString(oneLine(passage) + "\n")
	}
	text.WriteString("Q: " + oneLine(question) + "\nA:")
	return text.String()
}

// Example returns a question and its answer as training material.
func (f Frame) Example(question, answer string) training.Example {
	return training.Example{Prompt: f.Render(question), Answer: " " + oneLine(answer), End: true}
}

// oneLine keeps a text from posing as another part of the prompt.
func oneLine(text string) string {
	return strings.Join(strings.Fields(text), " ")
}
