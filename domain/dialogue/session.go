// Package dialogue is a learner's side of a chat: it hears what the owner states, answers from tools, facts
// or the model, measures how sure that was, and stores the turn.
package dialogue

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"sbox/domain/cognition"
	"sbox/domain/episode"
	"sbox/domain/event"
	"sbox/domain/memory"
	"sbox/domain/notebook"
	"sbox/domain/prompt"
	"sbox/domain/reflection"
	"sbox/domain/study"
	"sbox/ports"
)

// conversation is the name under which a chat's turns are in working memory.
const conversation = "chat"

// A Session is a chat with a learner. It takes one turn at a time.
type Session struct {
	cognition.Learner
	Settings notebook.Settings
	// Base is the learner's model without its adapter, which may have learned private facts. Converses is true if the two take messages.
	Base      cognition.Model
	Converses bool
	// ModelName is for self_status.
	ModelName string
	// Clock gives the owner's local time.
	Clock ports.Clock
	// The rest may be nil. With no Approver all is denied, and with no Meter no time is journalled.
	Helper, Judge *reflection.Helper
	Student       *study.Student
	Desk          ports.Desk
	Senses        ports.Senses
	Approver      ports.Approver
	Meter         ports.Meter

	// Started is when the session began.
	Started time.Time
	// Reflects is set once the learner has asked to reflect, for the caller to act on and clear.
	Reflects bool
	// Outgrown is how many of the last turns still fitted when the conversation outgrew its prompt, and otherwise 0.
	Outgrown int
	// lessons counts those that it has noted itself, and toolless is true once a server has refused to be offered tools.
	lessons  int
	toolless bool
}

// Reflector returns what does the session's work between turns.
func (s *Session) Reflector() reflection.Reflector {
	s.Moment.Today = s.Clock.Now()
	return reflection.Reflector{Recaller: s.Recaller(), Settings: s.Settings, Helper: s.Helper}
}

// A Message is what someone says.
type Message struct {
	Text string
	// Public is true if that is not the owner.
	Public bool
	// System adds to the persona. History, unless it is nil, has the messages and replies that the model is shown in the place of the box's own.
	System  string
	History [][2]string
	// Again is true if it has been heard before, and so teaches nothing. Unanswered is true if it only teaches.
	Again, Unanswered bool
	// Marks are digests by which the memory is to know it again.
	Marks []string
	// Show, if set, is given the model's words as they come, where they are sure to be the answer.
	Show func(piece string)
}

// A Reply is the learner's.
type Reply struct {
	// Turn is the id of its episode, and empty for a public turn.
	Turn string `json:"turn,omitempty"`
	episode.Answer
	episode.Chat
	// Learned are the facts that the message stored.
	Learned []Learned `json:"learned,omitempty"`
	// Notices are for the owner: what else happened, or went wrong.
	Notices []string `json:"notices,omitempty"`
	// Streamed is true if the answer has been given to the message's Show.
	Streamed bool `json:"-"`
	// CutShort is true if the model ran out of tokens.
	CutShort bool `json:"-"`
	// Prompt is the last that the model was given. The rest are of all that it read and wrote.
	Prompt       string `json:"-"`
	PromptTokens int    `json:"-"`
	Tokens       int    `json:"-"`
}

// Said returns the answer with its hedge.
func (r Reply) Said() string { return strings.TrimSpace(r.Text + " " + r.Hedge) }

// A turn is one being taken.
type turn struct {
	*Session
	Message
	reply Reply
	// record is the turn's episode, and working the turns before it.
	record  episode.Episode
	working []episode.Episode
	// prompt is the last that the model was given, and read has the ids of all that it quoted.
	prompt string
	read   []string
	// spent is the model's time and tokens, and waited the time that the owner took to approve.
	spent  spent
	waited float64
	// handed is true if the model was offered the tools.
	handed bool
	// broken has the files that were written and do not parse.
	broken map[string]string
}

type spent struct {
	ModelSeconds  float64 `json:"model_seconds,omitempty"`
	HelperSeconds float64 `json:"helper_seconds,omitempty"`
	OtherSeconds  float64 `json:"other_seconds,omitempty"`
	PromptTokens  int     `json:"prompt_tokens"`
	Tokens        int     `json:"tokens"`
}

// answered is the payload of [event.Answered].
type answered struct {
	Mode    episode.Mode    `json:"mode"`
	Public  bool            `json:"public,omitempty"`
	Episode episode.Episode `json:"episode"`
	Prompt  string          `json:"prompt,omitempty"`
	Read    []string        `json:"read,omitempty"`
	spent
}

// Say takes a turn. The message and its facts are stored before the model runs. If the model fails or the
// context ends, the reply so far is stored and returned with the error.
func (s *Session) Say(ctx context.Context, message Message) (Reply, error) {
	if message.Text = strings.TrimSpace(strings.ToValidUTF8(message.Text, "\uFFFD")); message.Text == "" {
		return Reply{}, ports.Invalid(errors.New("the message is empty"))
	} else if err := prompt.CheckLength(message.Text); err != nil {
		return Reply{}, ports.Invalid(err)
	}
	s.Moment.Today = s.Clock.Now()
	t := &turn{Session: s, Message: message, broken: map[string]string{}}
	t.reply.Answer = episode.Answer{Source: episode.None, Evidence: []episode.Evidence{}}
	elapsed, helped := reflection.Stopwatch(s.Meter), t.helperSeconds()
	var err error
	if message.Public {
		t.record = episode.Episode{Seen: message.Text, Time: s.Memory.Now()}
		err = t.speak(ctx, nil)
	} else if err = t.take(ctx); t.record.ID == "" {
		return Reply{}, err
	}
	t.reply.Stopped, t.reply.Prompt = err != nil, t.prompt
	t.reply.PromptTokens, t.reply.Tokens = t.spent.PromptTokens, t.spent.Tokens
	t.spent.HelperSeconds = t.helperSeconds() - helped
	t.spent.OtherSeconds = max(0, elapsed()-t.spent.ModelSeconds-t.spent.HelperSeconds-t.waited)
	err = errors.Join(err, t.finish(context.WithoutCancel(ctx)))
	return t.reply, err
}

func (s *Session) helperSeconds() (seconds float64) {
	for _, helper := range []*reflection.Helper{s.Helper, s.Judge} {
		if helper != nil {
			seconds += helper.Seconds
		}
	}
	return seconds
}

// take hears and answers the owner.
func (t *turn) take(ctx context.Context) error {
	kept := context.WithoutCancel(ctx)
	err := t.Memory.View(kept, func(v memory.View) (err error) {
		t.working, err = v.Working(conversation, t.Memory.Now())
		return err
	})
	if err != nil {
		return err
	}
	// "Are you sure?" is about the turn before it, and so is whatever follows. A question that was put from
	// outside the chat, under its name, is no turn of it.
	t.working = slices.DeleteFunc(t.working, func(e episode.Episode) bool { return e.Chat == nil || doubting.words.MatchString(e.Seen) })
	wanted := t.intent()
	if wanted == nil {
		wanted, err = t.work(kept)
	}
	if err != nil {
		return err
	}
	h, err := t.hear(ctx, wanted != nil || t.Again)
	if err = errors.Join(err, t.appraise(ctx, h, wanted != nil || t.Again), t.store(kept, h)); err != nil || t.Unanswered {
		return err
	}
	if wanted != nil && !t.Again {
		if done, err := wanted(ctx); done || err != nil {
			return err
		}
	}
	return t.answer(ctx, h)
}

// finish stores the reply.
func (t *turn) finish(ctx context.Context) error {
	flags := t.reply.Flags
	for _, name := range sorted(t.broken) {
		flags = append(flags, episode.Flag{Fault: episode.BrokenCode, Tool: writeFile, Detail: name + ": " + t.broken[name]})
	}
	t.reply.Flags, t.record.Said, t.record.Chat = nil, &t.reply.Answer, &t.reply.Chat
	return t.Memory.Update(ctx, func(c *memory.Change) error {
		if t.Public {
			t.reply.Flags = flags
			return c.Journal(event.Answered, answered{episode.Model, true, t.record, t.prompt, nil, t.spent})
		}
		return errors.Join(reflection.Flag(c, t.record, flags...), c.Show(t.reply.Shown), c.PutTurn(t.record),
			c.Journal(event.Answered, answered{t.Answer, false, t.record, t.prompt, t.read, t.spent}), c.Use(t.reply.Evidence))
	})
}

func (t *turn) last() (episode.Episode, bool) {
	if len(t.working) == 0 {
		return episode.Episode{}, false
	}
	return t.working[len(t.working)-1], true
}

// Dispute flags a turn as one that the owner has marked wrong.
func (s *Session) Dispute(ctx context.Context, turn episode.Episode) error {
	if turn.Chat.Has(episode.Corrected) {
		return nil
	}
	return s.Memory.Update(ctx, func(c *memory.Change) error {
		return errors.Join(reflection.Flag(c, turn, episode.Flag{Fault: episode.Corrected, Detail: "marked wrong"}), c.PutTurn(turn), c.Journal(event.Heard, map[string]string{"turn": turn.ID}))
	})
}
