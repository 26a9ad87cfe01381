package cognition

import (
	"context"
	"errors"
	"slices"

	"sbox/domain/episode"
	"sbox/domain/fact"
	"sbox/domain/memory"
	"sbox/domain/procedure"
)

func refusal() episode.Answer {
	return episode.Answer{Text: episode.Refusal, Source: episode.None, Abstained: true, Evidence: []episode.Evidence{}}
}

// work gives each reply the working that a function finds for it, and any result.
func (l Learner) work(ctx context.Context, replies []Reply, find func(procedure.Kit, procedure.Gate, int) *procedure.Working) error {
	return l.Memory.View(ctx, func(v memory.View) error {
		kit, err := v.Kit()
		gate := v.Gate(l.Moment)
		for i := 0; i < len(replies) && err == nil; i++ {
			if w := find(kit, gate.Check, i); w != nil {
				raw := replies[i].RawModel
				replies[i].Working, replies[i].Answer = w, answerOf(*w, gate.Facts)
				replies[i].RawModel = raw
			}
		}
		return errors.Join(err, gate.Err)
	})
}

// answerOf rests a result on the facts of every lesson that allowed it.
func answerOf(w procedure.Working, facts map[string]fact.Fact) episode.Answer {
	if w.Refusal != nil {
		return refusal()
	}
	result := w.Result()
	answer := episode.Answer{Text: result.Text, Source: episode.Tool, Value: result.Value, Unit: &result.Unit, Confidence: new(1.0)}
	for _, run := range slices.Backward(w.Runs) {
		for _, id := range run.Facts {
			if !slices.ContainsFunc(answer.Evidence, func(e episode.Evidence) bool { return e.Fact == id }) {
				evidence := episode.Cite(facts[id])
				evidence.Supports = true
				answer.Evidence, *answer.Confidence = append(answer.Evidence, evidence), min(*answer.Confidence, facts[id].Confidence)
			}
		}
	}
	return answer
}

// Settled reports whether the procedures leave the model nothing to say.
func (r Reply) Settled() bool {
	return r.Working != nil && (r.Working.Refusal == nil || r.Working.Refusal.IllPosed())
}

// admits reports whether facts may answer a question that the procedures have refused. They must
// have its every number, so that a calculation is not answered by a fact about calculations in general.
func (r Reply) admits(facts, question string) bool {
	if r.Working == nil {
		return true
	}
	have, asked := procedure.Numbers(facts), procedure.Numbers(question)
	return (len(asked) > 0 || !r.Settled()) && !slices.ContainsFunc(asked, func(number string) bool { return !slices.Contains(have, number) })
}
