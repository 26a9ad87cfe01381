package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sbox/domain/belief"
	"sbox/domain/conviction"
	"sbox/domain/dialogue"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/notebook"
	"sbox/ports"
)

// showWeighing says what a message did to a belief, or why it did nothing to one.
func (c *chat) showWeighing(r dialogue.Reply) {
	w := r.Weighing
	for _, move := range r.Moves {
		if len(move.Retracted) > 0 {
			c.aside("%s", retraction(move))
		} else {
			c.aside("weighed: %s; moves %q from %+.2f to %+.2f, after %s", weighed(*w), move.Topic, move.From, move.To, count(c.Settings.Cooling, "turn", "turns"))
		}
	}
	switch {
	case w != nil && w.Distrusted && len(r.Moves) > 0 && len(r.Moves[0].Retracted) == 0:
		c.aside("that source has been discredited before, and counts for less")
	case w == nil || len(r.Moves) > 0:
	case w.Unparsed:
		c.aside("the judge's reply could not be read, so nothing moves")
	case w.Repeated:
		c.aside("weighed: %s, from a source that has been counted", weighed(*w))
	case w.Admitted && w.Direction == 0 && w.Type != belief.LogicalArgument:
		c.aside("weighed: %s, but it is not clear what it is for or against", weighed(*w))
	case w.Disagrees || w.Type == belief.DebunkedClaim:
		c.aside("weighed: %s, which moves nothing", weighed(*w))
	}
}

func weighed(w belief.Weighing) string {
	return fmt.Sprintf("%s, %.2f", strings.ReplaceAll(string(w.Type), "_", " "), w.Score)
}

func (c *chat) emitMoves(moves []belief.Move, line func(belief.Move) string) {
	var lines []string
	for _, move := range moves {
		lines = append(lines, line(move))
	}
	c.emit(map[string]any{"moves": moves}, strings.Join(lines, "\n"))
}

func reinstatement(move belief.Move) string {
	return fmt.Sprintf("that counts again; moves %q from %+.2f to %+.2f", move.Topic, move.From, move.To)
}

func retraction(move belief.Move) string {
	return fmt.Sprintf("took back the evidence of %s; moves %q from %+.2f to %+.2f", turnNumbers(move.Retracted), move.Topic, move.From, move.To)
}

func turnNumbers(ids []string) string {
	var numbers []string
	for _, id := range ids {
		numbers = append(numbers, fmt.Sprintf("#%d", episode.Number(id)))
	}
	return cmp.Or(strings.Join(numbers, " "), "-")
}

// listing is a table, or says that it has no rows.
func listing(heading string, rows []string) string {
	if len(rows) == 0 {
		return "There are none."
	}
	return table(append([]string{heading}, rows...)...)
}

// introspect makes a command of a view of the learner's self, which gives a result and its text.
func introspect(view func(*chat, context.Context, conviction.Self) (any, string, error)) func(*chat, context.Context, string) error {
	return func(c *chat, ctx context.Context, _ string) error {
		self, err := c.Holder().Self(ctx)
		if err != nil {
			return err
		}
		result, text, err := view(c, ctx, self)
		if err == nil {
			c.emit(result, text)
		}
		return err
	}
}

func (c *chat) beliefs(ctx context.Context, text string) error {
	if verb, rest := word(text); verb == "retract" || verb == "restore" {
		number, err := strconv.ParseUint(strings.TrimPrefix(rest, "#"), 10, 64)
		if err != nil {
			return usagef("/beliefs %s takes the number of a turn, as /beliefs TOPIC lists them", verb)
		} else if verb == "restore" {
			moves, err := c.Holder().Reinstate(ctx, episode.ID(number))
			if err == nil {
				c.emitMoves(moves, reinstatement)
			}
			return err
		}
		moves, err := c.Holder().Retract(ctx, episode.ID(number))
		if err == nil {
			c.emitMoves(moves, retraction)
		}
		return err
	}
	self, err := c.Holder().Self(ctx)
	stances := self.Beliefs
	if err != nil {
		return err
	} else if text != "" {
		stances = append([]belief.Stance{}, self.About(text, true)...)
	}
	var rows []string
	details := ""
	for _, s := range stances {
		rows = append(rows, fmt.Sprintf("%s\t%+.2f\t%.2f\t%s\t%s\t%d", s.Topic, s.Position, s.Confidence, turnNumbers(s.Supporting), turnNumbers(s.Contradicting), len(s.Staged)))
		for _, e := range self.Evidence(s) {
			if text != "" {
				details += fmt.Sprintf("\n  #%d %s %+.2f %s%s", episode.Number(e.Episode), s.Topic, e.Weight*float64(e.Direction), map[bool]string{true: "(taken back) "}[e.Discredited != ""], e.Claim)
			}
		}
	}
	c.emit(map[string]any{"beliefs": stances}, strings.TrimSpace(listing("topic\tposition\tconfidence\tsupporting\tcontradicting\tstaged", rows))+details)
	return nil
}

func (c *chat) staged(_ context.Context, self conviction.Self) (any, string, error) {
	type update struct {
		Topic string `json:"topic"`
		belief.Evidence
		TurnsLeft int `json:"turns_left"`
	}
	updates, rows := []update{}, []string{}
	for _, s := range self.Beliefs {
		for _, e := range s.Staged {
			updates = append(updates, update{s.Topic, e, self.Until(e.Due)})
			rows = append(rows, fmt.Sprintf("#%d\t%s\t%+.2f\t%s\t%d", episode.Number(e.Episode), s.Topic, e.Weight*float64(e.Direction), e.Type, self.Until(e.Due)))
		}
	}
	return map[string]any{"staged": updates}, listing("turn\ttopic\tat most\ttype\tturns left", rows), nil
}

func (c *chat) shifts(_ context.Context, self conviction.Self) (any, string, error) {
	const latest = 20
	shifts, rows := []belief.Shift{}, []string{}
	for _, s := range self.Beliefs {
		shifts = append(shifts, s.Shifts...)
	}
	slices.SortStableFunc(shifts, func(a, b belief.Shift) int { return a.Turn - b.Turn })
	shifts = shifts[max(0, len(shifts)-latest):]
	for _, s := range shifts {
		rows = append(rows, fmt.Sprintf("#%d\t%s\t%s\t%+.2f\t%+.2f\t%.2f", episode.Number(s.Episode), s.Topic, s.Type, s.From, s.To, s.Confidence))
	}
	return map[string]any{"shifts": shifts}, listing("turn\ttopic\ttype\tfrom\tto\tconfidence", rows), nil
}

func (c *chat) topics(ctx context.Context, self conviction.Self) (any, string, error) {
	const most = 30
	turns, err := c.Holder().Weighed(ctx, self)
	topics, rows := conviction.Topics(turns), []string{}
	for _, t := range topics[:min(len(topics), most)] {
		rows = append(rows, fmt.Sprintf("%s\t%d\t%d\t%d", t.Topic, t.Turns, t.Admitted, t.Disagreed))
	}
	return map[string]any{"topics": topics}, listing("topic\tturns\tadmitted\tdisagreed", rows), err
}

func (c *chat) insights(_ context.Context, self conviction.Self) (any, string, error) {
	var rows []string
	for _, n := range self.Insights {
		rows = append(rows, turnNumbers(n.Turns)+"\t"+n.Text)
	}
	return map[string]any{"insights": self.Insights}, listing("turn\tinsight", rows), nil
}

func (c *chat) snapshot(_ context.Context, self conviction.Self) (any, string, error) {
	return map[string]any{"identity": self.Identity, "snapshot": self.Snapshot}, "Identity: " + self.Identity + "\nSnapshot: " + self.Snapshot.Text, nil
}

func (c *chat) diff(ctx context.Context, _ conviction.Self) (any, string, error) {
	removed, added, err := c.Holder().Diff(ctx)
	var lines []string
	for i, sentence := range slices.Concat(removed, added) {
		lines = append(lines, map[bool]string{true: "- ", false: "+ "}[i < len(removed)]+sentence)
	}
	return map[string]any{"removed": removed, "added": added}, cmp.Or(strings.Join(lines, "\n"), "The snapshot has not changed."), err
}

func (c *chat) sponge(_ context.Context, self conviction.Self) (any, string, error) {
	text, err := json.MarshalIndent(self, "", "  ")
	return self, string(text), err
}

func (c *chat) health(ctx context.Context, self conviction.Self) (any, string, error) {
	h, err := c.Holder().Health(ctx)
	rows := []string{
		fmt.Sprintf("turns\t%d weighed, %d admitted, %d manipulative, %d against a belief", h.Weighed, h.Admitted, h.Manipulative, h.Disagreed),
		fmt.Sprintf("beliefs\t%d held, with a mean confidence of %.2f; %d with evidence still cooling", h.Held, h.Confidence, h.Staged),
		fmt.Sprintf("self\t%s, %s waiting, and a snapshot of %d characters", count(len(self.Features), "feature", "features"), count(len(self.Insights), "insight", "insights"), len(self.Snapshot.Text)),
		fmt.Sprintf("judge\t%s, %s", count(h.JudgeRetries, "retry", "retries"), count(h.JudgeFallbacks, "fallback", "fallbacks")),
	}
	for _, warning := range h.Warnings {
		rows = append(rows, "warning\t"+warning)
	}
	return map[string]any{"health": h}, table(rows...), err
}

func (c *chat) reset(ctx context.Context, _ string) error {
	if !c.Approve(ctx, ports.Request{Tool: "reset", Action: "Reset the personality", Detail: "Its beliefs, insights, features and snapshot are hidden for good. Facts and other notes stay."}) {
		c.emit(map[string]any{"reset": false}, "Nothing was reset.")
		return nil
	}
	err := c.Holder().Reset(ctx)
	if err == nil {
		c.emit(map[string]any{"reset": true}, "Reset. "+notebook.Seed)
	}
	return err
}

func (c *chat) listModels(context.Context, string) error {
	named, rows := map[string]string{}, []string{}
	memory := c.box.models.chosen(c.box.settings).Memory
	for _, model := range [][2]string{
		{"model", map[bool]string{true: c.ModelName}[c.Model != nil]}, {"helper", c.Settings.Helper}, {"judge", cmp.Or(c.Settings.Judge, "the built-in classifier")},
		{"embedder", map[bool]string{true: memory.Embedder}[c.Memory.Embedder() != nil]}, {"reranker", map[bool]string{true: memory.Reranker}[c.Reranker != nil]},
	} {
		named[model[0]] = cmp.Or(model[1], experiment.None)
		rows = append(rows, model[0]+"\t"+named[model[0]])
	}
	c.emit(map[string]any{"models": named}, table(rows...))
	return nil
}
