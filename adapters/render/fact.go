package render

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"sbox/domain/fact"
)

// Facts writes a line for each fact, under a heading.
func Facts(w io.Writer, facts []fact.Fact) error {
	out := tabwriter.NewWriter(w, 0, 0, len(indent), ' ', 0)
	fmt.Fprintln(out, "id\tstatus\tverified\tlesson\ttext")
	for _, f := range facts {
		fmt.Fprintf(out, "%s\t%s\t%s\t%s\t%s\n", oneLine(f.ID), standing(f), yesOrNo(f.Verified), oneLine(f.Source.Lesson), oneLine(f.Quote()))
	}
	return out.Flush()
}

// FactDetails writes all that is known of each fact.
func FactDetails(w io.Writer, facts []fact.Fact) error {
	out := tabwriter.NewWriter(w, 0, 0, len(indent), ' ', 0)
	for i, f := range facts {
		fmt.Fprintf(out, "%s%s\n", when(i > 0, "\n"), oneLine(f.Quote()))
		row := func(name, value string) {
			if value != "" {
				fmt.Fprintf(out, "%s%s\t%s\n", indent, name, oneLine(value))
			}
		}
		row("id", f.ID)
		row("status", standing(f)+when(f.By != "", ", in favor of "+f.By))
		row("verified", yesOrNo(f.Verified))
		row("confidence", figure(f.Confidence, 2))
		row("subject", f.Subject)
		row("relation", f.Relation)
		row("value", f.Value)
		row("valid from", when(!f.ValidFrom.IsZero(), f.ValidFrom.Format(time.DateOnly)))
		row("learned", f.LearnedAt.Format(time.RFC3339))
		if n := len(f.Retirements); n > 0 && f.Status == fact.Retired {
			row("contradicted by", f.Retirements[n-1].ContradictedBy)
			row("duplicate of", f.Retirements[n-1].DuplicateOf)
		}
		row("episode", f.Episode)
		row("uses", strconv.Itoa(f.Uses)+when(f.Uses > 0, ", last at "+f.LastUsed.Format(time.RFC3339)))
		row("corrects", strings.Join(f.Corrects, ", "))
		for _, source := range append([]fact.Source{f.Source}, f.Repeats...) {
			row("lesson", joined(", ", source.Lesson, source.URL, source.License))
		}
	}
	return out.Flush()
}

func standing(f fact.Fact) string {
	return string(f.Status) + when(f.Reason != "", " ("+spaced(f.Reason)+")") + when(f.RetiredAfter > 0 && f.Status == fact.Superseded, ", retired")
}

func yesOrNo(yes bool) string { return when(yes, "yes") + when(!yes, "no") }
