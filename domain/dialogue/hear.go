package dialogue

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sbox/domain/conviction"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/event"
	"sbox/domain/fact"
	"sbox/domain/internal/owner"
	"sbox/domain/internal/words"
	"sbox/domain/memory"
	"sbox/domain/notebook"
	"sbox/domain/recall"
	"sbox/domain/reflection"
	"sbox/ports"
)

// Learned is a fact that a message stored.
type Learned struct {
	Fact     string `json:"fact"`
	Text     string `json:"text"`
	Verified bool   `json:"verified"`
	// Replaces has the texts of the facts that it superseded.
	Replaces []string `json:"replaces,omitempty"`
}

// heard is what a message gives the memory.
type heard struct {
	owner.Hearing
	told []memory.Told
	// disputes is true if it says that the last reply was wrong.
	disputes bool
	// stored are the facts of told, once they are.
	stored []fact.Fact
	// world has the verified facts near it that are not about the owner. The appraisal is nil unless it was weighed.
	world     []fact.Fact
	appraisal *conviction.Appraisal
}

// nearDepth is how many passages each index gives a statement or a prompt.
const nearDepth = 12

// hear works out what the message states. One that calls a tool states nothing.
func (t *turn) hear(ctx context.Context, calls bool) (h *heard, _ error) {
	last, talked := t.last()
	h = &heard{disputes: talked && len(last.Chat.Stored) == 0 && !calls && owner.Disputes(t.Text)}
	if !t.Settings.Facts || calls || !owner.States(t.Text) && (t.Helper == nil || !owner.MayTell(t.Text)) {
		h.Asks = !owner.States(t.Text)
		return h, nil
	}
	kept := context.WithoutCancel(ctx)
	l := owner.Listener{Now: t.Clock.Now(), Before: last.Seen}
	var quoted []fact.Fact
	err := t.Memory.View(kept, func(v memory.View) (err error) {
		if l.Recent, err = recall.Spoken(v, t.working); talked && err == nil && len(last.Said.Evidence) > 0 && last.Said.Evidence[0].Supports && last.Said.Source != episode.Tool {
			quoted, err = v.Kept([]string{last.Said.Evidence[0].Fact})
		}
		return err
	})
	near, nearErr := t.Recaller().Near(kept, owner.Keywords(t.Text), t.Text, nearDepth)
	if err = errors.Join(err, nearErr); err != nil {
		return h, err
	}
	h.world = slices.DeleteFunc(slices.Concat(near, quoted), func(f fact.Fact) bool { return !f.Verified || owner.Tells(f) })
	l.Others = slices.DeleteFunc(near, func(f fact.Fact) bool { return !f.Verified || !owner.Tells(f) })
	question, asked := owner.Ask(last.Seen)
	ofOwner := len(quoted) > 0 && owner.Tells(quoted[0])
	// A bare value is about the last question if it disputes the answer, or if there was none.
	if talked && len(last.Chat.Stored) == 0 && !ofOwner && (h.disputes || asked && last.Said.Abstained) {
		if value := owner.Value(t.Text); value != "" && !asked {
			return h, nil
		} else if value != "" {
			h.told = []memory.Told{answerTo(question, owner.Dated(value, l.Now), quoted)}
			return h, nil
		}
		l.Recent, l.Others = nil, append(l.Others, l.Recent...)
	}
	var failed func() error
	l.Likeness, failed = t.Recaller().Likeness(kept)
	if h.Hearing = l.Hear(t.Text); h.Puzzled() && t.Helper != nil && owner.MayTell(t.Text) {
		err = t.hearHelped(ctx, l, h)
	}
	for _, s := range h.Statements {
		h.told = append(h.told, t.toldOf(s, h, quoted))
	}
	if len(h.Statements) > 0 && h.Statements[0].Own && !ofOwner && !question.Personal() && notebook.Directive(t.Text) == "" {
		h.disputes = false // "Actually, I moved" after a reply about something else
	}
	return h, errors.Join(err, failed())
}

// toldOf verifies what is about the owner's life, what is to be remembered, and what corrects a reply. Any other claim is only stored.
func (t *turn) toldOf(s owner.Statement, h *heard, quoted []fact.Fact) memory.Told {
	told := memory.Told{Lesson: curriculum.Lesson{Summary: s.Text, Concepts: s.Tags, Multiple: s.Own}, Verified: s.Own || h.Ordered || h.disputes, Corrects: s.Replaces}
	if !s.Own && h.disputes && len(quoted) > 0 && quoted[0].Subject != "" && words.Contains(words.Of(s.Text), words.Phrase(quoted[0].Subject)) {
		told.Corrects = fact.IDs(quoted)
	}
	if last, _ := t.last(); !s.Own && h.disputes && len(h.Statements) == 1 && notebook.Shared(notebook.Topic(last.Seen), notebook.Topic(s.Text)) > 0 {
		told.Lesson.Question = last.Seen
	}
	return told
}

// answerTo returns the fact that a value makes of a question, in the place of any that was quoted for that.
func answerTo(question owner.Question, value string, quoted []fact.Fact) memory.Told {
	s := question.Answered(value)
	told := memory.Told{Lesson: curriculum.Lesson{Summary: s.Text, Concepts: s.Tags, Multiple: s.Own}, Verified: true, Corrects: fact.IDs(quoted)}
	if !s.Own {
		told.Lesson.Question, told.Lesson.Answer = question.Said(), value
	}
	if len(quoted) > 0 && quoted[0].Structured() && !words.Contains(words.Of(question.Said()), words.Phrase(quoted[0].Value)) {
		claim := quoted[0].Claim
		claim.Value = value
		told.Lesson.Summary, told.Lesson.Claim, told.Lesson.Concepts = claim.Sentence(), claim, quoted[0].Tags
	}
	return told
}

// hearHelped has the helper say plainly what the rules could not place. A statement counts only if it has no word of
// meaning that the message and the known facts lack.
func (t *turn) hearHelped(ctx context.Context, l owner.Listener, h *heard) error {
	const instruction = `What does the last message state as true of the owner's own life? Leave out questions, wishes and jokes. Write each as a whole, plain ` +
		`sentence in the first person, in the owner's words, and the number of any known fact that it replaces:` + "\nFACT: I live in ... [replaces 2]\nIf there is none, write NONE."
	known := slices.Concat(l.Others[:min(len(l.Others), 4)], l.Recent)
	var records []string
	for i, f := range known {
		records = append(records, fmt.Sprintf("known fact %d: %s", i+1, f.Text))
	}
	records = append(records, "last message: "+notebook.Brief(t.Text, 4*notebook.LongestText))
	reply, err := t.Helper.Ask(ctx, t.Memory, reflection.Request{
		Purpose: "facts", Instruction: instruction, Records: records, Cites: fact.IDs(known), Unstored: true, Tokens: 120, Least: t.Settings.HelperTokens,
	})
	lines, _ := reflection.Labelled(reply, "FACT:")
	var statements []owner.Statement
	for _, line := range lines {
		line, replaces, _ := strings.Cut(line, "[replaces ")
		for _, s := range l.Hear(line).Statements {
			if n, _ := strconv.Atoi(strings.Trim(replaces, "]. ")); n >= 1 && n <= len(known) && len(s.Replaces) == 0 && h.Changes {
				s.Replaces = []string{known[n-1].ID}
			}
			if s.Own && owner.Rests(line, t.Text, known) {
				statements = append(statements, s)
			}
		}
	}
	if len(h.Statements) == 0 || slices.ContainsFunc(statements, func(s owner.Statement) bool { return len(s.Replaces) > 0 }) {
		h.Statements = slices.Concat(statements, slices.DeleteFunc(h.Statements, func(s owner.Statement) bool { return s.Own && len(statements) > 0 }))
	}
	return err
}

// store keeps the message and what it states, as a turn whose reply has been cut short.
func (t *turn) store(ctx context.Context, h *heard) error {
	record := episode.Episode{Seen: t.Text, Said: &t.reply.Answer, Conversation: conversation, Chat: &episode.Chat{Stopped: true}}
	err := t.Memory.Update(ctx, func(c *memory.Change) (err error) {
		if record, err = c.AddTurn(record); err != nil {
			return err
		}
		if err = c.MarkTurn(t.Marks); err != nil {
			return err
		} else if a := h.appraisal; a != nil {
			record.Chat.Weighing = &a.Weighing
			if record.Chat.Moves, err = a.Keep(c, record.ID); err != nil {
				return err
			} else if err = c.PutTurn(record); err != nil {
				return err
			}
		}
		if last, _ := t.last(); h.disputes {
			err = errors.Join(reflection.Flag(c, last, episode.Flag{Fault: episode.Corrected, Detail: t.Text}), c.PutTurn(last))
		}
		if err = errors.Join(err, c.Journal(event.Heard, map[string]string{"turn": record.ID})); err != nil || len(h.told) == 0 {
			return err
		}
		if h.stored, err = c.Tell(record.ID, h.told); err != nil {
			return err
		}
		record.Chat.Stored = fact.IDs(h.stored)
		displaced, err := c.Displaced(record.Chat.Stored)
		for _, f := range h.stored {
			learned := Learned{Fact: f.ID, Text: f.Text, Verified: f.Verified}
			for _, old := range displaced {
				if old.By == f.ID {
					learned.Replaces = append(learned.Replaces, old.Text)
				}
			}
			t.reply.Learned = append(t.reply.Learned, learned)
		}
		return errors.Join(err, c.PutTurn(record), c.Journal(event.Heard, map[string]any{"turn": record.ID, "facts": len(h.stored)}))
	})
	if err == nil {
		t.record, t.reply.Turn, t.reply.Stored = record, record.ID, record.Chat.Stored
		t.reply.Weighing, t.reply.Moves = record.Chat.Weighing, record.Chat.Moves
	}
	return err
}

// Undone is what an undo did: the texts of the facts that it retired, and of those that it put back.
type Undone struct {
	Retired  []string `json:"retired"`
	Restored []string `json:"restored"`
}

// Undo takes back the facts of the last turn that stored any and has not been undone or, with an id, of that turn alone. It fails with [ports.ErrInvalid] if there is none.
func (s *Session) Undo(ctx context.Context, id string) (undone Undone, _ error) {
	const reach = 1000
	err := s.Memory.Update(ctx, func(c *memory.Change) error {
		turns, err := c.LastTurns(reach)
		for _, turn := range slices.Backward(turns) {
			if len(turn.Chat.Stored) == 0 || turn.Chat.Undone || err != nil || len(undone.Retired) > 0 || id != "" && id != turn.ID {
				continue
			}
			var retired, restored []fact.Fact
			retired, restored, err = c.Undo(turn)
			undone = Undone{texts(retired), texts(restored)}
		}
		if err == nil && len(undone.Retired) == 0 && id != "" {
			return ports.Invalid(errors.New("that turn has no fact left that could be undone"))
		} else if err == nil && len(undone.Retired) == 0 {
			return ports.Invalid(errors.New("no turn has stored a fact that could be undone"))
		}
		return err
	})
	return undone, err
}

func texts(facts []fact.Fact) []string {
	all := make([]string, len(facts))
	for i, f := range facts {
		all[i] = f.Text
	}
	return all
}

// Addressed returns a fact's text as it is said to the owner.
func Addressed(text string) string { return owner.Addressed(text) }
