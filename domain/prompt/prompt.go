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
	// Primer shows a model that has no adapter how questions are answered. An
	// adapter has learned that, so it is spared the tokens.
	Primer string `json:"primer,omitempty"`
	// Budget is the most tokens in a prompt. The primer and passages give way to the
	// question, which is never cut.
	Budget int `json:"budget"`
	// Passages is the most retrieved texts in a prompt.
	Passages int `json:"passages"`
	// MaxTokens is the most tokens in an answer.
	MaxTokens int `json:"max_tokens"`
	// Plain makes a question the opening of a text to continue, with no preamble.
	Plain bool `json:"plain,omitempty"`
	// Before has the earlier turns of a talk, each a question and its answer.
	Before [][2]string `json:"-"`
}

// DefaultFrame returns the frame of a learner that sets none.
func DefaultFrame() Frame {
	return Frame{Primer: primer, Budget: 192, Passages: 3, MaxTokens: 16}
}

// primer's names are invented, and its relations and values are none of the
// generator's, so it gives no answer away.
const primer = `The sport of Tewkin is rowing.
Q: What is the sport of Tewkin?
A: rowing

The crop of Essary is barley.
Q: People in Essary grow which crop?
A: barley

Orla Bridge is made of copper.
Q: Name the metal in Orla Bridge.
A: copper

The trade of Dunmow is weaving.
Q: Dunmow lives by what trade?
A: weaving`

// Primed returns the frame whose prompts show the primer, after the preamble.
func (f Frame) Primed() Frame {
	f.Preamble = strings.Trim(strings.TrimRight(f.Preamble, "\n")+"\n\n"+f.Primer, "\n")
	return f
}

// Stop ends an answer.
const Stop = "\n"

// Render returns the prompt for a question, after the passages to read.
func (f Frame) Render(question string, passages ...string) string {
	var text strings.Builder
	if f.Preamble != "" && !f.Plain {
		text.WriteString(strings.TrimRight(f.Preamble, "\n") + "\n\n")
	}
	for _, turn := range f.Before {
		text.WriteString("Q: " + oneLine(turn[0]) + "\nA: " + oneLine(turn[1]) + "\n\n")
	}
	for _, passage := range passages {
		text.WriteString(oneLine(passage) + "\n")
	}
	if f.Plain {
		return text.String() + oneLine(question)
	}
	text.WriteString("Q: " + oneLine(question) + "\nA:")
	return text.String()
}

// Example returns a question and its answer as training material.
func (f Frame) Example(question, answer string) training.Example {
	return training.Example{Prompt: f.Render(question), Answer: " " + oneLine(answer), End: true}
}

// Completion returns an opening and what follows it as training material. It is plain
// text, with no preamble, and may go on.
func (Frame) Completion(opening, ending string) training.Example {
	return training.Example{Prompt: oneLine(opening), Answer: " " + oneLine(ending)}
}

// oneLine keeps a text from posing as another part of the prompt.
func oneLine(text string) string {
	return strings.Join(strings.Fields(text), " ")
}
