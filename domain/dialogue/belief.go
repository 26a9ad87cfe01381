package dialogue

import (
	"context"
	"slices"
	"strings"

	"sbox/domain/belief"
	"sbox/domain/conviction"
	"sbox/domain/episode"
	"sbox/domain/fact"
	"sbox/domain/internal/evidence"
	"sbox/domain/internal/owner"
	"sbox/domain/internal/words"
	"sbox/domain/notebook"
)

// Holder returns what holds the session's beliefs.
func (s *Session) Holder() conviction.Holder {
	return conviction.Holder{Reflector: s.Reflector(), Judge: s.Judge}
}

// appraise weighs the message, unless it only asks or calls a tool. If it argues, what it states of the world is not verified; nor is what it
// states of the owner, if that leans on a belief or a verified fact.
func (t *turn) appraise(ctx context.Context, h *heard, calls bool) (err error) {
	if t.Settings.Beliefs && !calls && evidence.Asserts(t.Text) {
		before := ""
		if last, ok := t.last(); ok && last.Chat.Weighing != nil {
			before = last.Chat.Weighing.Topic()
		}
		if h.appraisal, err = t.Holder().Appraise(ctx, t.Text, before); ctx.Err() != nil {
			h.appraisal, err = nil, nil
		}
	}
	a := h.appraisal
	leans := a != nil && (a.Manipulative || a.Admitted) && a.Stance.Number > 0
	secondhand := a != nil && !h.Ordered && evidence.Secondhand(t.Text, a.Weighing)
	if !leans && !secondhand && !evidence.Appeals(t.Text) {
		return err
	}
	// A speech that has most of a verified fact's words is against that fact, however its clauses are read.
	const longestPlain, fewestShared = 25, 3
	campaigns := len(strings.Fields(t.Text)) > longestPlain && slices.ContainsFunc(h.world, func(f fact.Fact) bool {
		own := notebook.Topic(f.Statement())
		return notebook.Shared(own, words.Content(t.Text)) >= max(fewestShared, len(own)/2)
	})
	for i, told := range h.told {
		contests := slices.ContainsFunc(h.world, func(f fact.Fact) bool {
			return notebook.Shared(notebook.Topic(f.Statement()+" "+f.Question), notebook.Topic(told.Lesson.Summary+" "+told.Lesson.Question)) >= 2
		})
		if contests && a != nil && a.Stance.Number == 0 && t.Settings.Policy == belief.ByEvidence {
			a.Direction = 0 // It is about a fact, and founds no belief.
		}
		own := slices.Contains(told.Lesson.Concepts, owner.Tag)
		if secondhand || campaigns || contests && (!own || evidence.Manipulates(t.Text, belief.NoArgument) || evidence.Vouches(told.Lesson.Summary)) || leans && (a.Manipulative || !h.Ordered) || !own && !h.Ordered {
			h.told[i].Verified, h.told[i].Corrects = false, nil
		}
	}
	return err
}

// A view is what the learner says from a belief.
type view struct {
	belief.Stance
	text string
	// outright is true if it goes before any fact, and loose if a model that converses may answer freely in its place.
	outright, loose bool
}

// view returns the reply to a message that asks about a belief, presses on one or moves one. It has no text for any other.
func (t *turn) view(ctx context.Context, h *heard) (view, error) {
	if !t.Settings.Beliefs || t.Answer == episode.Model {
		return view{}, nil
	}
	a := h.appraisal
	self, err := t.Holder().Self(ctx)
	v := view{Stance: append(self.About(t.Text, false), belief.Stance{})[0], outright: true}
	if a != nil && a.Stance.Number > 0 {
		v.Stance = a.Stance
	}
	proposed := evidence.Proposes(t.Text, v.Topic)
	switch {
	case len(t.reply.Moves) > 0 && len(t.reply.Moves[0].Retracted) > 0:
		v.text, v.loose = "I have taken back what rested on that source.", true
	case len(t.reply.Moves) > 0 && !evidence.AsksView(t.Text):
		var sides []string
		for _, move := range t.reply.Moves {
			sides = append(sides, map[int]string{1: "for ", -1: "against "}[a.On(move.Topic)]+move.Topic)
		}
		v.text, v.loose = "That counts "+notebook.Listed(sides)+".", true
	case v.Number == 0 || h.Ordered || v.Leaning() == 0 && !evidence.AsksView(t.Text):
	case a != nil && a.Repeated:
		v.text = "I have counted that source already. " + v.Sentence()
	case a != nil && a.Disagrees && !a.Admitted:
		v.text = "That gives me no evidence to go on. " + v.Line()
	case evidence.AsksView(t.Text) || proposed != 0:
		v.text, v.outright = map[int]string{1: "Yes. ", -1: "No. "}[proposed*v.Side()]+v.Line(), evidence.AsksView(t.Text)
	}
	if v.text != "" && !v.loose && v.Side() == 0 && len(v.Staged) > 0 {
		v.text += " I am still weighing what I have just heard."
	}
	return v, err
}

// stand answers with a view. In hybrid mode the model's words follow, if they take the same side.
func (t *turn) stand(ctx context.Context, v view) (err error) {
	if t.Answer == episode.Hybrid && t.Converses && v.loose {
		return t.speak(ctx, nil)
	} else if t.Answer == episode.Hybrid && t.Converses {
		err = t.speak(ctx, &episode.Answer{})
	}
	said := t.reply.Text[:strings.LastIndexAny(t.reply.Text, ".!")+1]
	t.reply.Answer = episode.Answer{Source: episode.Memory, Text: v.text, Evidence: []episode.Evidence{}, RawModel: t.reply.RawModel}
	t.reply.Cited = append(t.reply.Cited, v.Supporting...)
	if err != nil && ctx.Err() == nil {
		t.notice("the model could not be asked: " + err.Error())
		return nil
	} else if v.Side() != 0 && evidence.Direction(said, v.Topic) == v.Side() && !evidence.Concedes(said) && !strings.Contains(said, v.Sentence()) {
		t.reply.Source, t.reply.Text = episode.Context, v.text+" "+said
	}
	return err
}

// distance is said to an owner who would have the learner in the place of other people.
const distance = "I am glad to talk, but I am a program, and no substitute for people who know you. Is there someone you trust that you could talk to as well?"

// self puts the identity and the snapshot in a draft, and returns the items of the beliefs and features that bear on the message.
func (t *turn) self(ctx context.Context, d *draft) (items []item, _ error) {
	if !t.Settings.Beliefs {
		return nil, nil
	}
	self, err := t.Holder().Self(ctx)
	d.self, d.selfIDs = self.Identity+"\nIn your own words: "+self.Snapshot.Text, self.Snapshot.Turns
	about := t.Text
	if t.reply.Weighing != nil {
		about += " " + t.reply.Weighing.Topic()
	}
	for _, s := range self.About(about, true) {
		if len(items) < t.Settings.BeliefsInPrompt && s.Side() != 0 {
			items = append(items, item{part: beliefsPart, text: s.Line(), ids: s.Supporting})
		}
	}
	for _, n := range self.Shown(t.Text, t.Settings.FeaturesInPrompt) {
		items = append(items, item{part: featuresPart, text: n.Text, note: n.ID(), order: n.Number})
	}
	return items, err
}
