package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sbox/adapters/render"
	"sbox/adapters/web"
	"sbox/domain/source"
	"sbox/ports"
)

func (p *program) readCommand() *cobra.Command {
	var allow []string
	command := &cobra.Command{
		Use:   "read FILE|URL",
		Short: "Print the title, date and main text of a page",
		Long:  "Extract HTML, Markdown or text as a study would, from a file, from standard input for \"-\", or from a URL.\nIt needs no box, and stores nothing.",
		Example: `  sbox read saved.html
  sbox read --json https://example.org/article`,
		Args: needs(1, "one file or URL"),
		RunE: func(command *cobra.Command, args []string) error {
			page, err := p.readPage(command.Context(), args[0], allow)
			if err != nil {
				return err
			}
			result := struct {
				source.Page
				Published *string `json:"published"`
				SHA256    string  `json:"sha256"`
			}{Page: page, SHA256: page.Digest()}
			if day := dayOf(page.Published); day != "" {
				result.Published = &day
			}
			return p.printf(result, "%s\npublished: %s\n\n%s\n", render.Printable(page.Title), known(dayOf(page.Published)), render.Printable(page.Text))
		},
	}
	command.Flags().StringSliceVar(&allow, "allow", nil, "`hosts` that may have private addresses, such as localhost")
	return command
}

func (p *program) readPage(ctx context.Context, name string, allow []string) (source.Page, error) {
	if strings.Contains(name, "://") && !strings.HasPrefix(name, "file://") {
		return webClient(allow).Fetch(ctx, name)
	}
	name = strings.TrimPrefix(name, "file://")
	read := web.ReadFile
	if _, err := os.Stat(name); err != nil {
		read = func(name string) ([]byte, error) { return p.readInput(ctx, name, largestText) }
	}
	data, err := read(name)
	if err != nil {
		return source.Page{}, ports.Invalid(err)
	}
	absolute, _ := filepath.Abs(name) // It only names the page.
	page, err := web.Extract(web.FileURL(absolute), "", data)
	return page, ports.Invalid(err)
}

func dayOf(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.DateOnly)
}

func known(text string) string { return cmp.Or(text, "unknown") }
