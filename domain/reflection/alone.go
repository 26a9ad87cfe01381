package reflection

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"sbox/domain/episode"
	"sbox/domain/event"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/notebook"
)

// solo counts what a learner did with no one to chat with.
type solo struct {
	days           map[int]bool
	activities     map[life.Activity]int
	fields         []string
	stage          life.Stage
	sleeps, failed int
	last           time.Time
	topics         []string
	// talking is true within a turn of chat, whose studies belong to its conversation.
	talking bool
}

// study notes the topic of a study that no turn of chat asked for.
func (s *solo) study(e event.Event) {
	var payload struct {
		Topic   string
		Episode struct{ Chat *episode.Chat }
	}
	switch {
	case e.Kind == event.Heard:
		s.talking = true
	case e.Kind == event.Answered && s.talking:
		s.talking = json.Unmarshal(e.Payload, &payload) == nil && payload.Episode.Chat == nil && !e.Erased()
	case e.Kind == event.Studied && !s.talking && !e.Erased() && json.Unmarshal(e.Payload, &payload) == nil:
		if topic := fmt.Sprintf("%q", payload.Topic); !slices.Contains(s.topics, topic) {
			s.topics = append(s.topics, topic)
		}
		s.last = e.Time
	}
}

func (s *solo) add(e event.Event) {
	s.study(e)
	var payload struct {
		Day      int
		Stage    life.Stage
		Activity life.Activity
		Field    string
		Kept     bool
	}
	if e.Kind != event.Lived && e.Kind != event.Slept || e.Erased() || json.Unmarshal(e.Payload, &payload) != nil {
		return
	}
	if s.last = e.Time; e.Kind == event.Slept {
		if s.sleeps++; !payload.Kept {
			s.failed++
		}
		return
	}
	s.days[payload.Day], s.stage = true, payload.Stage
	if s.activities[payload.Activity]++; payload.Field != "" && !slices.Contains(s.fields, payload.Field) {
		s.fields = append(s.fields, payload.Field)
	}
}

func (s *solo) String() string {
	const mostNamed = 5
	var sentences []string
	if len(s.days) > 0 {
		sentences = append(sentences, fmt.Sprintf("On my own I lived %s of study, with %s, %s and %s, and reached the stage of %s.", notebook.Count(len(s.days), "day"),
			notebook.Count(s.activities[life.Instruction]+s.activities[life.Reading], "lesson"), notebook.Count(s.activities[life.Test], "test"), notebook.Count(s.activities[life.Review], "review"), s.stage))
	}
	if len(s.fields) > 0 {
		sentences = append(sentences, "I worked on "+notebook.Listed(s.fields[:min(len(s.fields), mostNamed)])+".")
	}
	if n := len(s.topics); n > 0 {
		named := slices.Clone(s.topics[:min(n, mostNamed)])
		if n > mostNamed {
			named = append(named, notebook.Count(n-mostNamed, "more topic"))
		}
		sentences = append(sentences, "On my own I studied "+notebook.Listed(named)+".")
	}
	if s.sleeps > 0 {
		sentences = append(sentences, fmt.Sprintf("On my own I had %s to train my weights, and kept the result of %d.", notebook.Count(s.sleeps, "sleep"), s.sleeps-s.failed))
	}
	return strings.Join(sentences, " ")
}

// WriteUpAlone writes up the days that the learner has lived, the topics that it has studied and the sleeps that it has had since it last did.
func (r Reflector) WriteUpAlone(ctx context.Context) (written []notebook.Note, _ error) {
	p, err := r.progress(ctx)
	if err != nil || !r.Settings.Episodes {
		return nil, err
	}
	s, seen := solo{days: map[int]bool{}, activities: map[life.Activity]int{}}, p.Alone
	err = r.Memory.View(ctx, func(v memory.View) error {
		return v.EventsAfter(p.Alone, func(e event.Event) error {
			s.add(e)
			seen = e.Sequence
			return ctx.Err()
		})
	})
	if err != nil || seen == p.Alone {
		return nil, err
	}
	err = r.Memory.Update(ctx, func(c *memory.Change) error {
		if s.String() != "" {
			summary, err := c.PutNote(notebook.Note{Kind: notebook.Summary, Status: notebook.Active, Text: s.String(), By: notebook.ByRules, Created: s.last})
			if written = append(written, summary); err != nil {
				return err
			}
		}
		return c.Mark(func(m *memory.Marks) { m.Alone = seen })
	})
	return written, err
}
