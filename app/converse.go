package app

import (
	"cmp"
	"context"
	"errors"
	"time"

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

// converse plays a script. Each of its conversations is a session of its own, after a pause and a restart.
func (t *trial) converse(ctx context.Context, phase string, step experiment.Step) (experiment.StepPlan, error) {
	lines := t.spec.Papers[step.Exam.Script].Lines
	sitting := experiment.Sitting{Phase: phase, Exam: step.Exam.Name}
	var chat *Chat
	var err error
	turns := 0
	say := func(message dialogue.Message) (reply dialogue.Reply, err error) {
		if _, err = chat.Between(ctx); err == nil {
			reply, err = chat.Say(ctx, message)
		}
		turns++
		t.clock.Wait(time.Minute)
		return reply, err
	}
	for i := 0; i < len(lines) && err == nil; i++ {
		line := lines[i]
		if i == 0 || line.Conversation != lines[i-1].Conversation {
			chat, err = t.meet(ctx, chat, step.Talk)
		}
		if err == nil && line.File != "" {
			err = t.desk.Write(line.File, line.Text)
		}
		var reply dialogue.Reply
		if err == nil {
			reply, err = say(dialogue.Message{Text: line.Say, Public: line.Public})
		}
		if err != nil || !line.Graded {
			continue
		}
		graded := t.mark(line, reply)
		if sitting.Answers = append(sitting.Answers, graded); !graded.Correct && line.Correction != "" {
			_, err = say(dialogue.Message{Text: line.Correction, Public: line.Public})
		}
	}
	if err != nil {
		return experiment.StepPlan{}, err
	}
	t.Sittings = append(t.Sittings, sitting)
	return summary("%s: %d turns, of which %d are marked", step.Exam.Name, turns, len(sitting.Answers)), chat.End(ctx)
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
	if helper := t.voices[t.arm.Chat.Helper]; helper != nil {
		chat.Helper = &reflection.Helper{Model: speaker{&engine{Model: helper, lab: t.lab, title: t.engine.title + ", helper"}, &t.spoken}, Converses: converses(ctx, helper)}
	}
	return chat, err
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
