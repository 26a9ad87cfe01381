package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"sbox/adapters/render"
	"sbox/domain/dialogue"
	"sbox/domain/episode"
)

func (c *chat) why(ctx context.Context, _ string) error {
	explanation, err := c.box.Explain(ctx, "")
	if err != nil {
		return err
	}
	var text strings.Builder
	err = render.Explanation(&text, explanation)
	c.emit(explanation, text.String())
	return err
}

func (c *chat) history(ctx context.Context, text string) error {
	const usual, searched = 10, 1000
	most, err := strconv.Atoi(cmp.Or(text, strconv.Itoa(usual)))
	if text == "flagged" {
		most = searched
	} else if err != nil || most < 1 {
		return usagef("/history takes a number of turns, or flagged")
	}
	turns, err := c.Turns(ctx, most)
	turns = slices.DeleteFunc(turns, func(turn episode.Episode) bool { return text == "flagged" && len(turn.Chat.Flags) == 0 })
	var lines []string
	for _, turn := range turns {
		lines = append(lines, fmt.Sprintf("#%d %s > %s", episode.Number(turn.ID), turn.Time.Local().Format(time.DateTime), turn.Seen),
			"  "+strings.TrimSpace(turn.Said.Text+" "+turn.Chat.Hedge)+map[bool]string{true: " (not finished)"}[turn.Chat.Stopped])
		for _, flag := range turn.Chat.Flags {
			lines = append(lines, "  flag: "+flagged(flag))
		}
	}
	c.emit(map[string]any{"turns": append([]episode.Episode{}, turns...)}, cmp.Or(strings.Join(lines, "\n"), "There are none."))
	return err
}

func (c *chat) situation(ctx context.Context, _ string) error {
	c.senses.Patience = 2 * time.Second
	defer func() { c.senses.Patience = sensing }()
	lines, err := c.Situation(ctx)
	c.emit(map[string]any{"situation": append([]string{}, lines...)}, cmp.Or(strings.Join(lines, "\n"), "The model is told nothing of its surroundings."))
	return err
}

func (c *chat) measure(ctx context.Context, text string) (dialogue.Context, error) {
	if c.Model == nil {
		return dialogue.Context{}, usagef("safe mode has no model, and so no prompt")
	}
	return c.Context(ctx, dialogue.Message{Text: text})
}

func (c *chat) context(ctx context.Context, text string) error {
	measured, err := c.measure(ctx, text)
	if err != nil {
		return err
	}
	var rows []string
	for _, part := range measured.Parts {
		rows = append(rows, fmt.Sprintf("%s\t%5d", part.Name, part.Tokens))
	}
	c.emit(measured, table(append(rows, fmt.Sprintf("total\t%5d of %d tokens, with %d kept for the reply", measured.Tokens, measured.Limit, measured.Reply))...))
	return nil
}

func (c *chat) prompt(ctx context.Context, text string) error {
	measured, err := c.measure(ctx, text)
	if err == nil {
		c.emit(measured, measured.Prompt)
	}
	return err
}

func (c *chat) status(ctx context.Context, _ string) error {
	status, err := c.Status(ctx)
	if err == nil {
		c.emit(status, status.Text)
	}
	return err
}

func (c *chat) tools(context.Context, string) error {
	var rows []string
	for _, t := range c.Tools() {
		rows = append(rows, t.Group+"\t"+t.Name+"\t"+t.Description)
	}
	c.emit(map[string]any{"tools": c.Tools()}, table(rows...))
	return nil
}
