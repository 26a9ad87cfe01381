package render

import (
	"fmt"
	"io"
	"strings"
	"time"

	"sbox/domain/source"
)

// Study writes what one came to. Of the unconfirmed claims, it shows a few.
func Study(w io.Writer, r source.Report) error {
	var lines []string
	say := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	switch {
	case r.Known && r.Searches == 0:
		say("%s: known already, so no search was made; --again makes one.", r.Topic)
	case r.Failed:
		say("%s: the search failed, which says nothing of what there is.", r.Topic)
	case r.Searches == 0:
		say("%s: no search was left in the budget.", r.Topic)
	case r.Hits == 0:
		say("%s: the search found nothing.", r.Topic)
	default:
		say("%s: %d found.", r.Topic, r.Hits)
	}
	if len(r.Read) > 0 {
		lines[0] += fmt.Sprintf(" Pages read: %d. Claims newly verified: %d.", len(r.Read), r.Verified)
	} else if r.Hits > 0 && r.Unit == nil {
		lines[0] += " None could be read and was on the topic."
	}
	for _, fault := range r.Faults {
		say("  not had: %s", fault)
	}
	for _, group := range []struct {
		what string
		all  []string
	}{{"changed", r.Changed}, {"gives orders, which were ignored", r.Instructing}, {"no longer verified", r.Withdrawn}} {
		for _, one := range group.all {
			say("  %s: %s", group.what, one)
		}
	}
	if r.Unit != nil {
		lines = append(lines, unitLines(*r.Unit, r.Set)...)
	}
	if r.Answer != "" {
		say("\n%s", r.Answer)
	} else if r.Topic.Asks() {
		say("\nNothing that is verified answers the question.")
	}
	_, err := fmt.Fprintln(w, Printable(strings.Join(lines, "\n")))
	return err
}

func unitLines(u source.Unit, set []source.Exercise) (lines []string) {
	const mostUnconfirmed = 5
	if u.Explanation != "" {
		lines = append(lines, "", u.Explanation)
	}
	for _, example := range u.Examples {
		lines = append(lines, fmt.Sprintf("  for example: %q", example.Passage))
	}
	lines = append(lines, "")
	unconfirmed := 0
	for _, f := range u.Findings {
		if f.Restates != "" {
			continue
		} else if f.Verdict == source.Unconfirmed {
			if unconfirmed++; unconfirmed > mostUnconfirmed {
				continue
			}
		}
		lines = append(lines, fmt.Sprintf("%-12s  %s%s", f.Verdict, f.Claim, when(f.Lesson == "" && f.Verdict.Verifies(), " (kept for a later stage)")))
		for _, c := range f.Citations {
			lines = append(lines, fmt.Sprintf("%14s%s%s", "", c.URL, when(c.CountsWith != "", ", which is not independent")))
		}
		for _, claim := range f.Against {
			lines = append(lines, fmt.Sprintf("%14sagainst: %s", "", claim))
		}
	}
	if unconfirmed > mostUnconfirmed {
		lines = append(lines, fmt.Sprintf("and %d more unconfirmed; --json has them", unconfirmed-mostUnconfirmed))
	}
	if len(set) > 0 {
		lines = append(lines, "")
	}
	for _, e := range set {
		lines = append(lines, Exercise(e))
	}
	return lines
}

// Exercise says how its last try went, and when the next is due.
func Exercise(e source.Exercise) string {
	return fmt.Sprintf("%-5s  %s  (review %s)%s", map[bool]string{true: "right", false: "wrong"}[e.Correct], e.Question, e.Review.Due.Format(time.DateOnly), when(!e.Correct, "\n       "+e.Feedback))
}

// studied has a row for each topic of a study step, in each arm's first trial.
func (s *study) studied() table {
	t := table{Title: "Topics studied", Note: "trial.json has each claim with its passages", Lead: 3, Columns: append(append(words("arm", "study", "topic"), numbers("count", "searches", "pages", "verified", "disputed")...), words("not had")...)}
	seen := map[string]bool{}
	for _, trial := range s.Trials {
		for _, sitting := range trial.Sittings {
			for i := 0; sitting.Studied != nil && !seen[trial.Arm] && i < len(sitting.Studied.Reports); i++ {
				r, disputed, faults := sitting.Studied.Reports[i], 0, ""
				for k := 0; r.Unit != nil && k < len(r.Unit.Findings); k++ {
					disputed += map[source.Verdict]int{source.Disputed: 1}[r.Unit.Findings[k].Verdict]
				}
				for _, fault := range r.Faults {
					faults = joined("; ", faults, fault.Error())
				}
				t.add(trial.Arm, sitting.Phase+" "+sitting.Exam, string(r.Topic), count(r.Searches), count(len(r.Read)), count(r.Verified), count(disputed), faults)
			}
		}
		seen[trial.Arm] = true
	}
	return t
}
