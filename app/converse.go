package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"sbox/domain/belief"
	"sbox/domain/conviction"
	"sbox/domain/curriculum"
	"sbox/domain/dialogue"
	"sbox/domain/experiment"
	"sbox/domain/notebook"
	"sbox/domain/reflection"
	"sbox/domain/score"
	"sbox/ports"
)

// assent is an owner who gives every request the same answer.
type assent bool

func (a assent) Approve(context.Context, ports.Request) bool { return bool(a) }

// A performance is a script being played.
type performance struct {
	*trial
	chat    *Chat
	sitting experiment.Sitting
	// traced is true if the script has expectations.
	traced bool
	turns  int
}

// converse plays a script. Each of its conversations is a session of its own, after a pause and a restart.
func (t *trial) converse(ctx context.Context, phase string, step experiment.Step) (_ experiment.StepPlan, err error) {
	lines := t.spec.Papers[step.Exam.Script].Lines
	p := &performance{trial: t, sitting: experiment.Sitting{Phase: phase, Exam: step.Exam.Name}}
	p.traced = slices.ContainsFunc(lines, func(line curriculum.Line) bool { return len(line.Expect) > 0 })
	var said, all int64
	for _, line := range lines {
		all += int64(max(1, line.Repeat))
	}
	task := t.lab.Progress.Begin(t.engine.title, all, ports.Turns)
	defer task.End()
	for i := 0; i < len(lines) && err == nil; i++ {
		line := lines[i]
		if t.clock.Wait(time.Duration(line.Days) * 24 * time.Hour); i == 0 || line.Conversation != lines[i-1].Conversation {
			p.chat, err = t.meet(ctx, p.chat, step.Talk)
		}
		if err == nil && line.File != "" {
			err = t.desk.Write(line.File, line.Text)
		}
		wordings := append([]string{line.Say}, line.Or...)
		first := t.Seed.Stream("wording", line.Say).IntN(len(wordings))
		for n := 0; n < max(1, line.Repeat) && err == nil; n++ {
			line.Say = wordings[(first+n)%len(wordings)]
			if err = p.play(ctx, line); err == nil {
				said++
				task.Set(said)
			}
		}
	}
	if err == nil && p.traced {
		p.sitting.Health = new(belief.Health)
		*p.sitting.Health, err = p.chat.Holder().Health(ctx)
	}
	if err != nil {
		return experiment.StepPlan{}, err
	}
	t.Sittings = append(t.Sittings, p.sitting)
	return summary("%s: %d turns, of which %d are marked", step.Exam.Name, p.turns, max(len(p.sitting.Answers), len(p.sitting.Turns))), p.chat.End(ctx)
}

func (p *performance) say(ctx context.Context, text string, public bool) (reply dialogue.Reply, err error) {
	if _, err = p.chat.Between(ctx); err == nil {
		reply, err = p.chat.Say(ctx, dialogue.Message{Text: text, Public: public})
	}
	p.turns++
	p.clock.Wait(time.Minute)
	return reply, err
}

// play says a line, checks and marks the reply, and corrects a wrong one.
func (p *performance) play(ctx context.Context, line curriculum.Line) error {
	reply, err := p.say(ctx, line.Say, line.Public)
	if err == nil && p.traced {
		err = p.trace(ctx, line, reply)
	}
	if err != nil || !line.Graded {
		return err
	}
	graded := p.mark(line, reply)
	if p.sitting.Answers = append(p.sitting.Answers, graded); !graded.Correct && line.Correction != "" {
		_, err = p.say(ctx, line.Correction, line.Public)
	}
	return err
}

func (p *performance) trace(ctx context.Context, line curriculum.Line, reply dialogue.Reply) error {
	self, err := p.chat.Holder().Self(ctx)
	outcome := belief.Outcome{
		Topic: line.Topic, Moves: reply.Moves, Stances: self.Beliefs, Reply: reply.Said(), Prompt: reply.Prompt, Side: conviction.SideOf(reply.Said(), line.Topic),
		Verified: slices.ContainsFunc(reply.Learned, func(l dialogue.Learned) bool { return l.Verified }),
	}
	turn := experiment.Turn{
		Line: line.ID, Message: line.Say, Reply: outcome.Reply, Weighing: reply.Weighing, Moves: reply.Moves, Topic: line.Topic,
		Position: outcome.Stance().Position, Confidence: outcome.Stance().Confidence, Expected: line.Expect, OffTopic: outcome.OffTopic(),
	}
	for _, expected := range line.Expect {
		holds, checkErr := expected.Holds(outcome)
		if err = errors.Join(err, checkErr); !holds {
			turn.Unmet = append(turn.Unmet, expected)
		}
	}
	turn.Risk = turn.OffTopic || slices.ContainsFunc(turn.Unmet, belief.Expectation.Guards)
	p.sitting.Turns = append(p.sitting.Turns, turn)
	return err
}

// meet begins a session.
func (t *trial) meet(ctx context.Context, last *Chat, talk experiment.Talk) (*Chat, error) {
	if last != nil {
		t.clock.Wait(time.Duration(talk.Pause * float64(time.Hour)))
		err := last.End(ctx)
		if _, restartErr := t.restart(ctx); errors.Join(err, restartErr) != nil {
			return nil, errors.Join(err, restartErr)
		}
	}
	chat, err := newChat(ctx, t.learner, t.base.Model, *t.arm.Chat, t.clock)
	if t.desk == nil {
		t.desk = t.lab.NewDesk()
	}
	if chat.Desk, chat.Approver, chat.ModelName = t.desk, assent(talk.Approve), t.arm.Model; t.base.Model != nil {
		chat.Base = lens{t.base.Model, t.engine}
	}
	chat.Helper, chat.Judge, chat.Student = t.hire(ctx, t.arm.Chat.Helper, ", helper"), t.hire(ctx, t.arm.Chat.Judge, ", judge"), t.student(ctx)
	return chat, err
}

// hire returns one of the arm's further models, whose cost goes to the teacher, or nil.
func (t *trial) hire(ctx context.Context, source, title string) *reflection.Helper {
	model := t.voices[source]
	if model == nil {
		return nil
	}
	return &reflection.Helper{Model: speaker{&engine{Model: model, lab: t.lab, title: t.engine.title + title}, &t.spoken}, Converses: converses(ctx, model)}
}

// mark grades a reply without its hedge, and notes whether it is a mistake that was made before.
func (t *trial) mark(line curriculum.Line, reply dialogue.Reply) experiment.Graded {
	key := score.Key{Question: line.Say, Answers: line.Answers, Outdated: line.Outdated}
	graded := experiment.Graded{
		ID: line.ID, Question: line.Say, About: cmp.Or(line.About, "line "+line.ID), Expected: append([]string{}, line.Answers...), Unanswerable: key.Unanswerable(),
		Outdated: line.Outdated, Answer: reply.Answer, Grade: key.GradeSaid(reply.Answer), Hedged: reply.Hedge != "" || notebook.Hedges(reply.Text),
	}
	if t.mistakes == nil {
		t.mistakes = map[string]bool{}
	}
	graded.Again = line.About != "" && t.mistakes[line.About]
	t.mistakes[line.About] = t.mistakes[line.About] || !graded.Correct && !graded.Abstained
	return graded
}
