package tutor

import (
	"context"
	"fmt"
	"strings"

	"sbox/domain/curriculum"
	"sbox/domain/event"
	"sbox/domain/fact"
	"sbox/domain/life"
	"sbox/domain/prompt"
	"sbox/domain/training"
	"sbox/ports"
)

// A speech is the payload of [event.Spoke].
type speech struct {
	Day    int       `json:"day"`
	Role   life.Role `json:"role"`
	Model  string    `json:"model"`
	Lesson string    `json:"lesson,omitempty"`
	Prompt string    `json:"prompt"`
	Words  string    `json:"words"`
	Tokens int       `json:"tokens"`
	FLOPs  int64     `json:"flops"`
}

// speak has a role's model, if it has one, say more on an activity. Nobody has checked its words, so
// they are stored unverified: a learner may read them, and is never trained on them.
func (d *day) speak(ctx context.Context, o *option) error {
	const mostTokens, mostWords = 24, 24
	voice, about := d.Voices[o.role], o.unit
	if voice == nil || o.checks() {
		return nil
	} else if about == nil {
		about = o.asks[0].unit
	}
	said := strings.Fields(d.held(d.b, about).Text())
	s := speech{Day: d.b.Age + 1, Role: o.role, Model: d.ways.Models[o.role], Lesson: about.ID}
	s.Prompt = strings.Join(said[:min(mostWords, len(said))], " ") + " In other words,"
	completions, err := voice.Generate(ctx, []ports.Prompt{{Text: s.Prompt, MaxTokens: mostTokens, Stop: []string{prompt.Stop}}})
	if err != nil {
		return fmt.Errorf("the %s's model: %w", o.role, err)
	}
	c := completions[0]
	s.Words, s.Tokens = strings.TrimSpace(c.Text), c.PromptTokens+c.Written()
	s.FLOPs = voice.Info().Shape.Forward(training.Size{Tokens: s.Tokens, Targets: c.Written()})
	if d.notes = append(d.notes, note{event.Spoke, s}); s.Words == "" {
		return nil
	}
	return d.store(ctx, curriculum.Lesson{ID: fmt.Sprintf("%s~%.6s", o.role, fact.ID(s.Words, 0)), Summary: s.Words, SourceURL: byRole + string(o.role), License: about.License}, false)
}
