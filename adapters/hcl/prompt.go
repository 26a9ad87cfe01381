package hcl

import (
	"sbox/adapters/hcl/internal/schema"
	"sbox/domain/prompt"
)

var promptShape = schema.Shape{Kind: "prompt", Attributes: []string{"preamble", "primer", "budget", "passages", "max_tokens"}}

func readPrompt(f *fields) prompt.Frame {
	usual := prompt.DefaultFrame()
	if f.has("primer") {
		usual.Primer = f.text("primer")
	}
	return prompt.Frame{
		Preamble:  f.text("preamble"),
		Primer:    usual.Primer,
		Budget:    f.whole("budget", usual.Budget, 1, mostTokens),
		Passages:  f.whole("passages", usual.Passages, 1, mostPassages),
		MaxTokens: f.whole("max_tokens", usual.MaxTokens, 1, mostTokens),
	}
}
