package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"sbox/adapters/render"
	"sbox/domain/episode"
	"sbox/domain/recall"
)

// A recallRow has the id of its query's row, or null for a lone query.
type recallRow struct {
	ID   json.RawMessage `json:"id"`
	Hits []recall.Hit    `json:"hits"`
}

func (p *program) recallCommand() *cobra.Command {
	var flags searchFlags
	var limit int
	command := &cobra.Command{
		Use:   "recall QUERY",
		Short: "Search a box's memory",
		Long: `Print the texts that best match a query, one for each lesson. They need not be verified,
nor answer it. Recalling changes nothing in the box.`,
		Example: `  sbox recall "units of energy" -k 5
  sbox recall --json --file questions.jsonl --without rerank`,
		RunE: func(command *cobra.Command, args []string) error {
			use, err := flags.use(episode.Safe)
			if err != nil {
				return err
			}
			if limit < 1 || limit > mostHits {
				return usagef("-k must be at least 1, and at most %d", mostHits)
			}
			rows, err := p.questionRows(command, args, flags.file)
			if err != nil {
				return err
			}
			return p.withBoxFor(command.Context(), use, func(box *openBox) error {
				for _, row := range rows {
					hits, err := box.Recall(command.Context(), row.Text, limit)
					if err == nil && len(hits) == 0 && flags.file == "" {
						p.log.Info().Msg("nothing matches")
					}
					if err == nil {
						err = p.print(recallRow{row.ID, hits}, func(w io.Writer) error { return writeHits(w, row.Label(), hits) })
					}
					if err != nil {
						return err
					}
				}
				return nil
			})
		},
	}
	flags.add(command)
	command.Flags().IntVarP(&limit, "limit", "k", 10, "print at most `n` hits")
	return command
}

func writeHits(w io.Writer, label string, hits []recall.Hit) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, hit := range hits {
		cells := []string{fmt.Sprintf("%.3f", hit.Score), hit.Lesson, hit.Text}
		if !hit.Verified {
			cells[2] += " (unverified)"
		}
		if label != "" {
			cells = append([]string{label}, cells...)
		}
		for i, cell := range cells {
			cells[i] = render.Printable(strings.Join(strings.Fields(cell), " "))
		}
		fmt.Fprintln(out, strings.Join(cells, "\t"))
	}
	return out.Flush()
}

func (p *program) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain [ID]",
		Short: "Say why a question got its answer, or none",
		Long: `Show how the memory was searched for an answer, which facts came closest, and what the gate
made of each. ID is one that sbox ask --json or --file printed. Without
one, the last answer is explained.`,
		Example: "  sbox ask \"What color is Brannite?\" && sbox explain",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return p.withBox(command.Context(), func(box *openBox) error {
				x, err := box.Explain(command.Context(), strings.Join(args, ""))
				if err != nil {
					return err
				}
				return p.print(x, func(w io.Writer) error { return render.Explanation(w, x) })
			})
		},
	}
}
