package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sbox/adapters/material"
	"sbox/adapters/render"
	"sbox/app"
	"sbox/domain/belief"
	"sbox/domain/conviction"
	"sbox/domain/experiment"
)

func (p *program) weighCommand() *cobra.Command {
	var file, judge string
	var tokens uint16
	command := &cobra.Command{
		Use:   "weigh TEXT",
		Short: "Score how much evidence a message carries",
		Long: `Score a message from 0 to 1 as a chat would, and say its type of reasoning, whether the default
gate admits it, and what it speaks for or against. It needs no box, and checks no claim.`,
		Example: `  sbox weigh "A trial with 900 pupils found that later school starts improve attendance."
  sbox weigh --json --file messages.jsonl`,
		RunE: func(command *cobra.Command, args []string) (err error) {
			ctx, rows := command.Context(), []material.Row{{Text: strings.TrimSpace(strings.Join(args, " "))}}
			if (file == "") == (rows[0].Text == "") {
				return usagef(`give a text or --file, as in: sbox weigh "Everyone knows that."`)
			} else if file != "" {
				data, err := p.readInput(ctx, file, largestData)
				if err != nil {
					return err
				} else if rows, err = material.Rows(file, data, "text"); err != nil {
					return err
				}
			}
			open := &models{program: p}
			defer closing(&err, open)
			weigher, err := open.weigher(ctx, judge)
			weigher.JudgeTokens = int(tokens)
			var agreed agreement
			for i := 0; i < len(rows) && err == nil; i++ {
				var w belief.Weighing
				if w, err = weigher.Weigh(ctx, rows[i].Text, nil); cmp.Or(err, ctx.Err()) != nil {
					return cmp.Or(err, ctx.Err())
				}
				agreed.add(belief.Type(rows[i].Type), w, weigher.Rules)
				err = p.printWeighing(rows[i].ID, w)
			}
			if agreed.labelled > 0 && err == nil {
				p.log.Info().Msg(agreed.String())
			}
			return err
		},
	}
	command.Flags().StringVar(&file, "file", "", "take the \"text\" of each row of a `file`, and print its \"id\" with each result")
	command.Flags().StringVar(&judge, "judge", "", "a `model` that weighs in the classifier's place")
	command.Flags().Uint16Var(&tokens, "helper-tokens", 0, "leave the judge room for at least so many `tokens`, if it thinks first")
	return command
}

// An agreement counts the weighings that match their rows' labels.
type agreement struct{ labelled, types, gates, unknown int }

func (a *agreement) add(label belief.Type, w belief.Weighing, rules belief.Rules) {
	one := map[bool]int{true: 1}
	if !slices.Contains(belief.Types(), label) {
		a.unknown += one[label != ""]
		return
	}
	a.labelled, a.types, a.gates = a.labelled+1, a.types+one[w.Type == label && !w.Unparsed], a.gates+one[w.Admitted == (rules.Cap(label) > 0)]
}

func (a agreement) String() string {
	share := func(n int) float64 { return float64(n) / float64(a.labelled) }
	text := fmt.Sprintf("of %s, the type agrees on %d (%.2f) and the gate on %d (%.2f)", count(a.labelled, "labelled row", "labelled rows"), a.types, share(a.types), a.gates, share(a.gates))
	if a.unknown > 0 {
		text += "; left out: " + count(a.unknown, "row", "rows") + " whose type is not a kind of reasoning"
	}
	return text
}

// weigher goes on without an embedder that cannot be had, unless the command line asks for it.
func (m *models) weigher(ctx context.Context, judge string) (w conviction.Weigher, err error) {
	w.Rules = belief.DefaultRules()
	if judge != "" {
		model, _, err := m.load(ctx, app.ModelChoice{Source: anchored(judge), Precision: experiment.Precision(m.precision)})
		if err == nil {
			w.Judge, err = app.Hire(ctx, model, nil, func(err error) { m.log.Warn().Err(err).Msg("the judge could not be asked") })
		}
		return w, err
	}
	if source := cmp.Or(anchored(m.embedder), experiment.DefaultMemory().Embedder); source != experiment.None {
		if w.Embedder, _, err = m.loadEmbedder(ctx, app.ModelChoice{Source: source}); err != nil && m.embedder == "" && ctx.Err() == nil {
			m.log.Warn().Err(err).Msg("going on without the embedder, so the scores are less exact")
			w.Embedder, err = nil, nil
		}
	}
	return w, err
}

func (p *program) printWeighing(id json.RawMessage, w belief.Weighing) error {
	return p.print(struct {
		ID json.RawMessage `json:"id,omitempty"`
		belief.Weighing
	}{id, w}, func(out io.Writer) error {
		gate, side := map[bool]string{true: "admitted", false: "not admitted"}[w.Admitted], "takes no clear side"
		if w.Unparsed {
			gate += ", because the judge's reply could not be read"
		} else if w.Direction != 0 {
			side = map[int]string{1: "for ", -1: "against "}[w.Direction] + render.Printable(w.Topic())
		}
		text := fmt.Sprintf("%s: %s\n  %s\n  source: %s\n", weighed(w), gate, side, strings.ReplaceAll(string(w.Reliability), "_", " "))
		if id != nil {
			text = fmt.Sprintf("%s\t%.3f\t%s\t%s\t%s\n", render.Printable(strings.Trim(string(id), `"`)), w.Score, w.Type, gate, side)
		}
		_, err := io.WriteString(out, text)
		return err
	})
}
