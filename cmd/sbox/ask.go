package main

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sbox/adapters/render"
	"sbox/domain/cognition"
	"sbox/domain/episode"
	"sbox/domain/procedure"
)

// An answerRow has the id of its question's row or, for a lone question, of the
// episode that it became.
type answerRow struct {
	ID json.RawMessage `json:"id"`
	episode.Answer
	Episode string `json:"episode"`
	// Refusal says why a calculation was not worked out.
	Refusal *procedure.Refusal `json:"refusal,omitempty"`
}

func (p *program) askCommand() *cobra.Command {
	var flags searchFlags
	var mode, conversation string
	var noRecall, noTools bool
	command := &cobra.Command{
		Use:   "ask QUESTION",
		Short: "Ask a box a question",
		Long: `Ask a box, and see where the answer came from. The modes are:

  safe    a procedure's result, a verified fact, or "I do not know."; the model is not loaded
  hybrid  a procedure's result, or the model's answer unless a verified fact says otherwise
  model   the model's own words`,
		Example: `  sbox ask "What is the SI unit of force?"
  sbox ask "What force gives 1,200 kg an acceleration of 2 m/s²?"
  sbox ask "Who is the mayor?" --as-of 2030 --known-at 2026-05-17
  sbox ask --mode model --no-recall --json --file questions.jsonl`,
		RunE: func(command *cobra.Command, args []string) error {
			if !slices.Contains(episode.Modes(), episode.Mode(mode)) {
				return usagef("--mode must be safe, hybrid or model, and not %q", mode)
			}
			use, err := flags.use(episode.Mode(mode))
			if err != nil {
				return err
			}
			// A path that is mistyped deep in a run must not pass for a learner that knows nothing.
			use.makes, use.embeds, use.searches = exists(filepath.Dir(filepath.Clean(p.box))), !noRecall, !noRecall
			use.tools = !noTools && use.mode != episode.Model
			rows, err := p.questionRows(command, args, flags.file)
			if err != nil {
				return err
			}
			turns := make([]cognition.Turn, len(rows))
			for i, row := range rows {
				turns[i] = cognition.Turn{Question: row.Text, Label: row.Label(), Conversation: conversation}
			}
			return p.withBoxFor(command.Context(), use, func(box *openBox) error {
				return box.Ask(command.Context(), turns, func(e episode.Episode) error {
					row := answerRow{ID: rows[0].ID, Answer: *e.Said, Episode: e.ID}
					if e.Working != nil && row.Source != episode.Memory {
						row.Refusal = e.Working.Refusal
					}
					if rows = rows[1:]; flags.file == "" {
						row.ID = fmt.Appendf(nil, "%q", e.ID)
					}
					return p.print(row, func(w io.Writer) error { return writeAnswer(w, row, e.Working, flags.file != "") })
				})
			})
		},
	}
	flags.add(command)
	command.Flags().StringVar(&mode, "mode", string(episode.Safe), "the answer `mode`: safe, hybrid or model")
	command.Flags().BoolVar(&noRecall, "no-recall", false, "answer with memory off")
	command.Flags().BoolVar(&noTools, "no-tools", false, "answer without procedures")
	command.Flags().StringVar(&conversation, "conversation", "", "a `name` for a talk, so that \"it\" or \"she\" can point to its last turn")
	return command
}

func writeAnswer(w io.Writer, row answerRow, working *procedure.Working, oneLine bool) error {
	if oneLine {
		_, err := fmt.Fprintf(w, "%s\t%s\t%s\n", render.Printable(strings.Trim(string(row.ID), `"`)), row.Source, render.Printable(row.Text))
		return err
	}
	lines := []string{row.Text, "  source: " + string(row.Source)}
	if row.Confidence != nil {
		lines[1] += fmt.Sprintf(", confidence %.2f", *row.Confidence)
	}
	if working != nil && row.Source == episode.Tool {
		lines = append(lines, "  worked out as "+working.Chain)
	} else if row.Refusal != nil {
		lines = append(lines, "  not worked out: "+row.Refusal.Detail)
	}
	for _, evidence := range row.Evidence {
		if evidence.Supports {
			lines = append(lines, fmt.Sprintf("  verified by lesson %s, %s", evidence.Lesson, evidence.SourceURL))
		} else {
			lines = append(lines, fmt.Sprintf("  read lesson %s: %s", evidence.Lesson, evidence.Text))
		}
	}
	if row.RawModel != nil && row.Source == episode.Memory {
		lines = append(lines, fmt.Sprintf("  the model said: %q", strings.TrimSpace(*row.RawModel)))
	}
	for _, line := range slices.Compact(lines) {
		if _, err := fmt.Fprintln(w, render.Printable(line)); err != nil {
			return err
		}
	}
	return nil
}
