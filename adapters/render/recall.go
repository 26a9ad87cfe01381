package render

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"sbox/domain/episode"
	"sbox/domain/fact"
)

// Explanation writes an answer, its reason, any working, and each lookup with the facts that came closest.
func Explanation(w io.Writer, x episode.Explanation) error {
	out := tabwriter.NewWriter(w, 0, 0, len(indent), ' ', 0)
	row := func(name, value string) {
		if value != "" {
			fmt.Fprintf(out, "%s\t%s\n", name, oneLine(value))
		}
	}
	row("question", x.Question)
	row("answer", x.Text)
	row("source", string(x.Source))
	row("why", x.Reason)
	row("asked", x.Time.Format(time.RFC3339)+", as "+x.Episode)
	if x.RawModel != nil {
		row("the model said", fmt.Sprintf("%q", strings.TrimSpace(*x.RawModel)))
	}
	for _, evidence := range x.Evidence {
		row(when(evidence.Supports, "rests on")+when(!evidence.Supports, "read"), joined(", ", "lesson "+evidence.Lesson, evidence.SourceURL)+": "+evidence.Text)
	}
	if w := x.Working; w != nil {
		row("read as", w.Chain)
		for _, run := range w.Runs {
			for i, step := range run.Steps {
				row(when(i == 0, spaced(run.Procedure)), step)
			}
		}
		if w.Refusal != nil {
			row("refused as", spaced(w.Refusal.Reason)+when(x.Source != episode.None, ": "+w.Refusal.Detail))
		}
	}
	if x.Trace == nil {
		return out.Flush()
	}
	row("route", spaced(x.Trace.Route))
	row("judged by", x.Trace.Gate)
	row("as of", when(!x.Trace.AsOf.IsZero(), x.Trace.AsOf.Format(time.RFC3339)))
	row("known at", when(!x.Trace.KnownAt.IsZero(), x.Trace.KnownAt.Format(time.RFC3339)))
	texts := map[string]string{}
	for _, f := range x.Facts {
		texts[f.ID] = f.Quote()
	}
	for _, lookup := range x.Trace.Lookups {
		fmt.Fprintf(out, "\n%s: %s\n", spaced(lookup.Purpose), oneLine(lookup.Question))
		if len(lookup.Candidates) == 0 {
			fmt.Fprintf(out, "%snothing matches\n", indent)
		}
		for _, c := range lookup.Candidates {
			text, kept := texts[c.Fact]
			fmt.Fprintf(out, "%s%s\t%s\t%s\t%s\n", indent, spaced(c.Verdict), when(c.Fit > 0, fmt.Sprintf("fit %.2f", c.Fit)), oneLine(c.Fact), oneLine(text)+when(!kept, "(purged)"))
		}
	}
	return out.Flush()
}

func spaced[T ~string](name T) string { return strings.ReplaceAll(string(name), "_", " ") }

// Concept writes a concept's summary, with the episodes that it cites, and its neighbours.
func Concept(w io.Writer, c fact.Concept) error {
	out := tabwriter.NewWriter(w, 0, 0, len(indent), ' ', 0)
	fmt.Fprintln(out, oneLine(c.Name))
	for _, f := range c.Cites {
		fmt.Fprintf(out, "%s%s\t[%s, lesson %s%s]\n", indent, oneLine(f.Quote()), oneLine(f.Episode), oneLine(f.Source.Lesson), when(!f.Verified, ", unverified"))
	}
	const mostShown = 20
	var names []string
	for _, neighbor := range c.Neighbors[:min(len(c.Neighbors), mostShown)] {
		names = append(names, neighbor.Name)
	}
	if len(names) > 0 {
		fmt.Fprintf(out, "linked to: %s%s\n", oneLine(strings.Join(names, ", ")), when(len(c.Neighbors) > mostShown, ", …"))
	}
	return out.Flush()
}
