package app

import (
	"context"
	"encoding/json"
	"strings"
	"sync"

	"sbox/domain/curriculum"
	"sbox/domain/event"
	"sbox/domain/fact"
	"sbox/domain/memory"
)

// A catalog has what lists need of a box, so that a page reads only its own records. It follows the journal, and starts again after a purge.
type catalog struct {
	mu sync.Mutex
	contents
}

type contents struct {
	sequence uint64
	facts    []card
	lessons  []LessonCard
	// factAt and lessonAt have their places, by id.
	factAt, lessonAt map[string]int
	timeline         timeline
	ledger           BoxLedger
}

// A card is what a fact is listed by.
type card struct {
	id, subject, lowered string
	status               fact.Status
	// proposed is true of one that will replace a verified fact, once it is verified.
	verified, proposed bool
}

// A LessonCard is a lesson in a list or a graph.
type LessonCard struct {
	ID            string   `json:"id"`
	Title         string   `json:"title"`
	Stage         string   `json:"stage,omitempty"`
	Prerequisites []string `json:"prerequisites,omitempty"`
	// Mastery is "mastered", "failed" or "untested": by the box's life if that has given the lesson, and else by its last exam.
	Mastery string `json:"mastery"`

	// sat is the exam that last asked about it.
	sat string
}

// A BoxLedger is what a box has spent, as its journal has it. Tokens and seconds are those of chats.
type BoxLedger struct {
	Answers       int     `json:"answers"`
	PromptTokens  int     `json:"prompt_tokens"`
	Tokens        int     `json:"tokens"`
	ModelSeconds  float64 `json:"model_seconds"`
	OtherSeconds  float64 `json:"other_seconds"`
	HelperCalls   int     `json:"helper_calls"`
	HelperTokens  int     `json:"helper_tokens"`
	HelperSeconds float64 `json:"helper_seconds"`
	TrainingSteps int     `json:"training_steps"`
	Searches      int     `json:"searches"`
}

// payload has the parts of every kind of event that a catalog reads.
type payload struct {
	PromptTokens int     `json:"prompt_tokens"`
	ModelSeconds float64 `json:"model_seconds"`
	OtherSeconds float64 `json:"other_seconds"`
	Seconds      float64
	Tokens       int
	Steps        int
	Version      int
	// Lesson is a whole one in a lesson's event, and otherwise an id.
	Lesson                                json.RawMessage
	Phase, Exam, Stage, Topic, By, Reason string
	Activity, Outcome                     string
	Status                                fact.Status
	Correct                               *bool
}

func (c *catalog) follow(ctx context.Context, m *memory.Memory) error {
	return c.with(ctx, m, func(*contents, memory.View) error { return nil })
}

// with calls do with the catalog as it stands in one view of a memory.
func (c *catalog) with(ctx context.Context, m *memory.Memory, do func(*contents, memory.View) error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return m.View(ctx, func(v memory.View) error {
		before := c.sequence
		purged, err := c.catchUp(v)
		if purged && before > 0 && err == nil {
			c.contents = contents{}
			_, err = c.catchUp(v)
		}
		if err != nil {
			c.contents = contents{}
			return err
		}
		return do(&c.contents, v)
	})
}

func (c *contents) catchUp(v memory.View) (purged bool, _ error) {
	if c.factAt == nil {
		c.factAt, c.lessonAt = map[string]int{}, map[string]int{}
	}
	err := v.EventsAfter(c.sequence, func(e event.Event) error {
		c.sequence, purged = e.Sequence, purged || e.Kind == event.Purged
		var p payload
		_ = json.Unmarshal(e.Payload, &p) // A key of another type is one that this kind has for another purpose.
		var facts []fact.Fact
		for i := 0; i < len(e.Facts) && e.Kind != event.Used; i++ {
			f, err := v.Fact(e.Facts[i])
			if err != nil {
				return err
			}
			facts = append(facts, f)
			keep(&c.facts, c.factAt, f.ID, card{f.ID, f.Subject, strings.ToLower(f.Text), f.Status, f.Verified, f.Status == fact.Superseded && f.Reason == fact.Unverified})
		}
		if !e.Erased() {
			c.note(e, p)
			c.timeline.add(v, e, p, facts)
		}
		return nil
	})
	return purged, err
}

func keep[T any](all *[]T, places map[string]int, id string, item T) {
	if at, ok := places[id]; ok {
		(*all)[at] = item
	} else {
		places[id], *all = len(*all), append(*all, item)
	}
}

func (c *contents) note(e event.Event, p payload) {
	const longestTitle = 80
	switch l := &c.ledger; e.Kind {
	case event.Taught:
		var lesson curriculum.Lesson
		if json.Unmarshal(p.Lesson, &lesson) == nil && !strings.HasPrefix(lesson.SourceURL, memory.TurnURL) {
			keep(&c.lessons, c.lessonAt, lesson.ID, LessonCard{ID: lesson.ID, Title: titleOf(lesson, longestTitle), Stage: lesson.Stage, Prerequisites: lesson.Prerequisites, Mastery: "untested"})
		}
	case event.Examined:
		var id string
		_ = json.Unmarshal(p.Lesson, &id) // A question may name none.
		// A lesson is mastered if every question on it in one sitting was answered rightly.
		if at, ok := c.lessonAt[id]; ok && p.Correct != nil {
			card, sitting := &c.lessons[at], e.Time.String()+p.Exam
			if card.sat != sitting {
				card.sat, card.Mastery = sitting, "mastered"
			}
			if !*p.Correct {
				card.Mastery = "failed"
			}
		}
	case event.Answered:
		l.Answers, l.PromptTokens, l.Tokens = l.Answers+1, l.PromptTokens+p.PromptTokens, l.Tokens+p.Tokens
		l.ModelSeconds, l.OtherSeconds = l.ModelSeconds+p.ModelSeconds, l.OtherSeconds+p.OtherSeconds
	case event.Helped:
		l.HelperCalls, l.HelperTokens, l.HelperSeconds = l.HelperCalls+1, l.HelperTokens+p.PromptTokens+p.Tokens, l.HelperSeconds+p.Seconds
	case event.Trained:
		l.TrainingSteps += p.Steps
	case event.Searched:
		l.Searches++
	default:
	}
}
