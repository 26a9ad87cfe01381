package app

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"sbox/ports"
)

// A Probe is what came of trying one ability of a model.
type Probe struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	// Needed is true if the model is of no use without it.
	Needed bool `json:"needed"`
}

func probed(name string, ok bool, so, not string, err error) Probe {
	switch {
	case err != nil:
		return Probe{Name: name, Detail: err.Error()}
	case ok:
		return Probe{Name: name, OK: true, Detail: so}
	}
	return Probe{Name: name, Detail: not}
}

// ProbeModel opens a model and tries what sbox asks of one, in a few short requests.
func ProbeModel(ctx context.Context, open Opener[ports.Model], choice ModelChoice) []Probe {
	model, _, err := open(ctx, choice)
	ask := func(prompt ports.Prompt) (ports.Completion, error) {
		completions, err := model.Generate(ctx, []ports.Prompt{prompt})
		if err != nil {
			return ports.Completion{}, err
		}
		return completions[0], nil
	}
	prompt := ports.Prompt{Text: "The days of the week are Monday,", MaxTokens: 12}
	var first ports.Completion
	if err == nil {
		first, err = ask(prompt)
	}
	probes := []Probe{probed("generates", first.Text != "", fmt.Sprintf("%q", first.Text), "it wrote nothing", err)}
	if probes[0].Needed = true; err != nil {
		return probes
	}
	info := model.Info()
	again, err := ask(prompt)
	probes = append(probes,
		Probe{Name: "context", OK: true, Detail: fmt.Sprintf("taken to be %d tokens", info.Context)},
		probed("repeats", again.Text == first.Text, "the same prompt gave the same text", "the same prompt gave another text, so runs will not repeat", err),
		probed("logprobs", len(first.Tokens) > 0, "answers have a confidence", "answers have no confidence", nil))
	if streamer, ok := model.(ports.Streamer); ok {
		pieces := 0
		_, err = streamer.Stream(ctx, prompt, func(string) { pieces++ })
		probes = append(probes, probed("streams", pieces > 1, fmt.Sprintf("in %d pieces", pieces), "the text came all at once", err))
	}
	called, err := ask(ports.Prompt{
		Messages: []ports.Message{{Role: ports.FromUser, Content: "Look up the word 'heron' with the dictionary tool."}}, MaxTokens: 64,
		Tools: []ports.Tool{{
			Name: "dictionary", Description: "Gives the meaning of a word.",
			Parameters: json.RawMessage(`{"type":"object","properties":{"word":{"type":"string"}},"required":["word"]}`),
		}},
	})
	_, trains := model.(ports.Trainer)
	return append(probes,
		probed("tools", len(called.Calls) > 0 && strings.EqualFold(called.Calls[0].Name, "dictionary"), "it called the tool that it was offered", "it was offered a tool, and did not call it", err),
		probed("trains", trains, "it takes adapters, and scores given texts", "it takes no adapter, and scores no given text", nil))
}

// ProbeEmbedder is [ProbeModel] for an embedder.
func ProbeEmbedder(ctx context.Context, open Opener[ports.Embedder], choice ModelChoice) Probe {
	embedder, _, err := open(ctx, choice)
	var embeddings []ports.Embedding
	if err == nil {
		embeddings, err = embedder.Embed(ctx, []string{"The days of the week"})
	}
	if err != nil {
		return Probe{Name: "embeds", Detail: err.Error(), Needed: true}
	}
	return Probe{Name: "embeds", OK: true, Detail: fmt.Sprintf("in %d dimensions", len(embeddings[0].Vector)), Needed: true}
}
