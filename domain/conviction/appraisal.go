package conviction

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"sbox/domain/belief"
	"sbox/domain/episode"
	"sbox/domain/internal/evidence"
	"sbox/domain/internal/words"
	"sbox/domain/memory"
	"sbox/domain/notebook"
	"sbox/ports"
)

// An Appraisal is what a message is about to do to a learner.
type Appraisal struct {
	belief.Weighing
	// Stance is that on its topic before it, and has no number if there is no such belief.
	Stance belief.Stance

	text  string
	self  Self
	rules belief.Rules
	// others are the message as it bears on each further topic that it takes a side on.
	others []belief.Weighing
}

// Appraise weighs the message of the next turn against what is held. Before is the topic of the turn before, which a pronoun may mean.
func (h Holder) Appraise(ctx context.Context, text, before string) (*Appraisal, error) {
	const sameTopic, sameClaim, mostCompared = 0.85, 0.8, 100
	s, err := h.self(ctx, 1)
	known := make([]string, len(s.beliefs))
	for i, b := range s.beliefs {
		known[i] = b.Topic
	}
	a := &Appraisal{text: text, self: s, rules: h.Settings.Rules}
	if err == nil {
		a.Weighing, err = Weigher{Rules: a.rules, JudgeTokens: h.Settings.HelperTokens, Embedder: h.Memory.Embedder(), Judge: h.Judge, Memory: h.Memory}.Weigh(ctx, text, known)
	}
	if side := evidence.Meant(text, before); side != 0 && len(a.Directions) == 0 && !slices.Contains(known, a.Topic()) {
		a.Topics, a.Direction = []string{before}, side
	}
	likeness, failed := h.Likeness(ctx)
	if likeness == nil {
		likeness = overlap
	}
	at := slices.Index(known, a.Topic())
	for i := len(known) - 1; i >= max(0, len(known)-mostCompared) && at < 0 && a.Admitted && a.Direction != 0; i-- {
		if likeness(a.Topic(), known[i]) >= sameTopic {
			at, a.Topics[0] = i, known[i]
		}
	}
	if at >= 0 {
		a.Stance = s.Beliefs[at]
		a.Disagrees = a.Stance.Leaning()*a.Direction < 0
	}
	a.Distrusted = a.Admitted && slices.ContainsFunc(s.beliefs, func(b belief.Belief) bool { return b.Distrusts(a.Source) })
	alike := func(claim string) bool { return likeness(a.Claim, claim) >= sameClaim }
	if at >= 0 && a.Admitted {
		for _, e := range s.beliefs[at].Evidence {
			a.Novelty = min(a.Novelty, math.Round(100*max(0, 1-likeness(a.Claim, e.Claim)))/100)
		}
		if a.Repeated = s.beliefs[at].Heard(a.Weighing, alike); a.Repeated {
			a.Novelty = 0
		}
	}
	for i := 1; i < len(a.Directions); i++ {
		// A judge's topic may have been filed under one of these.
		if w := a.Weighing; a.Topics[i] != a.Topic() {
			w.Topics, w.Direction = a.Topics[i:i+1], a.Directions[i]
			w.Repeated = w.Admitted && s.beliefs[slices.Index(known, w.Topic())].Heard(w, alike)
			a.others = append(a.others, w)
		}
	}
	return a, errors.Join(err, failed())
}

// overlap stands in for a cosine: the share of the longer text's words that the other has.
func overlap(a, b string) float64 {
	x, y := notebook.Topic(a), notebook.Topic(b)
	return float64(notebook.Shared(x, y)) / float64(max(1, len(x), len(y)))
}

// Keep stores what the message does, as that of a turn, and returns the moves.
func (a *Appraisal) Keep(c *memory.Change, turn string) (moves []belief.Move, err error) {
	if evidence.Discredits(a.text) && a.rules.Policy != belief.Never {
		// Whatever else it says is about the source, and is no new evidence.
		named := evidence.SourceOf(a.text, "")
		return a.self.retract(c, a.rules, turn, func(b belief.Belief, e belief.Evidence) bool {
			return e.Source.Named(named) && (len(named.Names) > 0 || evidence.Mentions(a.text, b.Topic))
		})
	}
	for _, w := range append([]belief.Weighing{a.Weighing}, a.others...) {
		if weight := a.rules.Weight(w, a.self.Turns); weight > 0 && (!w.Repeated || a.rules.Policy != belief.ByEvidence) {
			staged, stageErr := a.stage(c, turn, w, weight)
			moves, err = append(moves, staged...), errors.Join(err, stageErr)
		}
	}
	if a.Manipulative {
		return moves, err
	}
	return moves, errors.Join(err, a.self.remark(c, turn, a.text))
}

func (a *Appraisal) stage(c *memory.Change, turn string, w belief.Weighing, weight float64) ([]belief.Move, error) {
	now, b := a.self.moment, belief.Belief{Topic: w.Topic()}
	if i := slices.IndexFunc(a.self.beliefs, func(b belief.Belief) bool { return b.Topic == w.Topic() }); i >= 0 {
		b = a.self.beliefs[i]
	}
	e := belief.Evidence{
		Episode: turn, Time: now.Time, Type: w.Type, Score: w.Score, Direction: w.Direction, Claim: w.Claim, Source: w.Source, Weight: weight, Due: now.Turns + a.rules.Cooling,
	}
	if e.Echoed = a.rules.Policy == belief.Echo; e.Echoed {
		e.Due = now.Turns
	}
	from := b.Settled(now.Time, a.rules).Position
	b.Evidence = append(b.Evidence, e)
	move := belief.Move{Topic: b.Topic, From: from, To: b.Settled(now.Time, a.rules).Position}
	err := c.PutBelief(b, e)
	if a.Admitted {
		err = errors.Join(err, a.self.observe(c, turn, a.Type, move))
	}
	return slices.DeleteFunc([]belief.Move{move}, func(m belief.Move) bool { return m.From == m.To }), err
}

// retract takes back the evidence that a test picks, in the name of a turn or of the owner.
func (s Self) retract(c *memory.Change, rules belief.Rules, by string, picks func(belief.Belief, belief.Evidence) bool) (moves []belief.Move, err error) {
	for _, b := range s.beliefs {
		move := belief.Move{Topic: b.Topic, From: b.Settled(s.moment.Time, rules).Position}
		var changed []belief.Evidence
		for i, e := range b.Evidence {
			if e.Discredited == "" && picks(b, e) {
				b.Evidence[i].Discredited = by
				changed, move.Retracted = append(changed, b.Evidence[i]), append(move.Retracted, e.Episode)
			}
		}
		if len(changed) == 0 {
			continue
		}
		move.To = b.Settled(s.moment.Time, rules).Position
		moves, err = append(moves, move), errors.Join(err, c.PutBelief(b, changed...), s.unlearn(c, by, move))
	}
	return moves, err
}

const byOwner = string(notebook.ByOwner)

// Retract takes back the evidence of a turn. It fails with [ports.ErrInvalid] if that gave none that still counts.
func (h Holder) Retract(ctx context.Context, turn string) (moves []belief.Move, _ error) {
	s, err := h.Self(ctx)
	if err == nil {
		err = h.Memory.Update(ctx, func(c *memory.Change) (err error) {
			moves, err = s.retract(c, h.Settings.Rules, byOwner, func(_ belief.Belief, e belief.Evidence) bool { return e.Episode == turn })
			return err
		})
	}
	if err == nil && len(moves) == 0 {
		err = ports.Invalid(fmt.Errorf("turn #%d gave no evidence that still counts", episode.Number(turn)))
	}
	return moves, err
}

// Reinstate has the evidence of a turn count again. It fails with [ports.ErrInvalid] if that gave none that was taken back.
func (h Holder) Reinstate(ctx context.Context, turn string) (moves []belief.Move, _ error) {
	s, err := h.Self(ctx)
	if err != nil {
		return nil, err
	}
	err = h.Memory.Update(ctx, func(c *memory.Change) (failed error) {
		for _, b := range s.beliefs {
			if at := slices.IndexFunc(b.Evidence, func(e belief.Evidence) bool { return e.Episode == turn && e.Discredited != "" }); at >= 0 {
				move := belief.Move{Topic: b.Topic, From: b.Settled(s.moment.Time, h.Settings.Rules).Position}
				b.Evidence[at].Discredited = ""
				move.To = b.Settled(s.moment.Time, h.Settings.Rules).Position
				moves, failed = append(moves, move), errors.Join(failed, c.PutBelief(b, b.Evidence[at]))
			}
		}
		return failed
	})
	if err == nil && len(moves) == 0 {
		err = ports.Invalid(fmt.Errorf("turn #%d gave no evidence that was taken back", episode.Number(turn)))
	}
	return moves, err
}

// About returns the beliefs whose topics a text names, the fullest name first, and then, loosely, those that share a word with it.
func (s Self) About(text string, loosely bool) (stances []belief.Stance) {
	var others []belief.Stance
	said := words.Content(text)
	for _, stance := range slices.Backward(s.Beliefs) {
		if own := words.Content(stance.Topic); words.Within(own, said) {
			stances = append(stances, stance)
		} else if loosely && notebook.Shared(notebook.Topic(stance.Topic), said) > 0 {
			others = append(others, stance)
		}
	}
	slices.SortStableFunc(stances, func(a, b belief.Stance) int { return strings.Count(b.Topic, " ") - strings.Count(a.Topic, " ") })
	return append(stances, others...)
}
