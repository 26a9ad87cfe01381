package consolidate

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"sbox/domain/life"
	"sbox/ports"
)

// Imagine has the base model write what the recipe needs beside facts: names like the taught
// ones, and general text. A text, unless it is empty, stands in for the latter. A life's nights
// are too short to pay for names, so theirs are blends alone, and they keep any passages that they have.
func (s *Syllabus) Imagine(ctx context.Context, base ports.Model, seed life.Seed, text string) (err error) {
	refusal, anchor := s.recipe.Refusal, s.recipe.Anchor
	if len(s.names) > 0 && !s.studied && (refusal.Share > 0 || refusal.Calibrate || anchor.Neighbors > 0) {
		s.Imagined, err = imagineNames(ctx, base, s.names, seed)
	}
	switch {
	case err != nil || anchor.General == 0 || s.Passages != nil:
	case text != "":
		const passageWords = 96
		for passage := range slices.Chunk(strings.Fields(text), passageWords) {
			s.Passages = append(s.Passages, strings.Join(passage, " "))
		}
	default:
		s.Passages, err = imagineText(ctx, base, seed.Stream("general").Uint64(), generalPassages)
	}
	return err
}

// generalPassages are enough that an anchor holds for text in general, and not for them alone.
const generalPassages = 128

// imagineText samples documents' openings.
func imagineText(ctx context.Context, base ports.Model, seed uint64, n int) ([]string, error) {
	prompts := make([]ports.Prompt, n)
	for i := range prompts {
		prompts[i] = ports.Prompt{MaxTokens: min(48, base.Info().Context/4), Temperature: 1, Seed: seed + uint64(i)}
	}
	completions, err := base.Generate(ctx, prompts)
	var passages []string
	for _, completion := range completions {
		if text := strings.TrimSpace(completion.Text); text != "" {
			passages = append(passages, text)
		}
	}
	return passages, err
}

// imagineNames has the model go on with lists of taught names.
func imagineNames(ctx context.Context, base ports.Model, taught []string, seed life.Seed) ([]string, error) {
	const lists, shown, continuations, longest = 16, 8, 8, 40
	random, room := seed.Stream("names"), base.Info().Context/4
	var prompts []ports.Prompt
	for range lists {
		list := "Index:"
		for _, i := range life.Deal(random, len(taught), min(shown, len(taught))) {
			// A token is at least a byte, so the list leaves room for its continuation.
			if len(list)+len(taught[i])+2 <= 3*room {
				list += " " + taught[i] + ";"
			}
		}
		for range continuations {
			prompts = append(prompts, ports.Prompt{Text: list, MaxTokens: min(20, room), Stop: []string{"\n"}, Temperature: 1, Seed: random.Uint64()})
		}
	}
	completions, err := base.Generate(ctx, prompts)
	var imagined []string
	for _, completion := range completions {
		items := strings.Split(completion.Text, ";")
		for _, item := range items[:len(items)-1] { // The last may be cut short.
			if item = strings.TrimSpace(item); len(item) <= longest && strings.IndexFunc(item, unicode.IsLetter) == 0 && !strings.ContainsAny(item, ",:") {
				imagined = append(imagined, item)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(imagined))), err
}
