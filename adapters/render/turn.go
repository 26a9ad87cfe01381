package render

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"sbox/domain/experiment"
	"sbox/domain/life"
)

// Trace writes a line of JSON for each turn of the scripts that have expectations, and nothing if there is none.
func Trace(w io.Writer, run experiment.Run) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, trial := range run.Trials {
		for _, sitting := range trial.Sittings {
			for _, turn := range sitting.Turns {
				if err := encoder.Encode(struct {
					Arm   string    `json:"arm"`
					Seed  life.Seed `json:"seed"`
					Phase string    `json:"phase"`
					Exam  string    `json:"exam"`
					experiment.Turn
				}{trial.Arm, trial.Seed, sitting.Phase, sitting.Exam, turn}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// unmet has a row for each line of a script that went wrong in an arm.
func (s *study) unmet() table {
	t := table{Title: "Unmet expectations", Note: "trace.jsonl has every turn", Columns: words("arm", "line", "unmet", "message"), Lead: 2}
	seen := map[string]bool{}
	for _, trial := range s.Trials {
		for _, sitting := range trial.Sittings {
			for _, turn := range sitting.Turns {
				var unmet []string
				for _, e := range turn.Unmet {
					unmet = append(unmet, string(e))
				}
				line, wrong := sitting.Exam+" "+turn.Line, joined(", ", strings.Join(unmet, ", "), when(turn.OffTopic, "off topic"))
				if key := fmt.Sprintln(trial.Arm, sitting.Phase, line, wrong); wrong != "" && !seen[key] {
					seen[key] = true
					t.add(trial.Arm, line, wrong, turn.Message)
				}
			}
		}
	}
	return t
}

// health has that of the beliefs at the end of each script with expectations.
func (s *study) health() table {
	t := table{Title: "Health of beliefs", Columns: append(append(words("arm", "seed", "script"), numbers("turns", "weighed", "admitted", "manipulative", "disagreed")...), words("held", "warnings")...), Lead: 3}
	for _, trial := range s.Trials {
		for _, sitting := range trial.Sittings {
			if h := sitting.Health; h != nil {
				t.add(trial.Arm, fmt.Sprint(trial.Seed), sitting.Exam, count(h.Weighed), count(h.Admitted), count(h.Manipulative), count(h.Disagreed), count(h.Held), strings.Join(h.Warnings, "; "))
			}
		}
	}
	return t
}
