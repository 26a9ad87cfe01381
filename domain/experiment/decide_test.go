package experiment_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/domain/score"
)

func TestDecide(t *testing.T) {
	type verdicts = []experiment.Verdict
	met, soft := experiment.Verdict{Outcome: experiment.Met}, experiment.Verdict{Outcome: experiment.Unmet, Soft: true}
	for want, reports := range map[experiment.Decision][]experiment.Report{
		experiment.Pass:             {{}, {Criteria: verdicts{met}, Notes: []string{"a note"}}},
		experiment.PassWithWarnings: {{Warnings: []string{"a gap"}}, {Criteria: verdicts{soft, met}}, {Criteria: verdicts{{Outcome: experiment.NotRun}}}},
		experiment.Fail: {
			{Criteria: verdicts{{Outcome: experiment.Unmet}, soft}}, {Criteria: verdicts{met, {Outcome: experiment.Unscored}}}, {Criteria: verdicts{{}}},
			{Status: experiment.Failed, Criteria: verdicts{met}}, {Status: experiment.Running}, {Status: experiment.Interrupted},
		},
	} {
		for _, report := range reports {
			if report.Status = cmp.Or(report.Status, experiment.Finished); report.Decide() != want {
				t.Errorf("%+v gives %s, want %s", report, report.Decide(), want)
			}
		}
	}
}

func TestRemarksNameEachGapOnce(t *testing.T) {
	whole := spec("a", "b")
	whole.Seeds = []life.Seed{1, 2}
	run := experiment.Run{Manifest: experiment.Manifest{Spec: whole, Arms: []string{"a", "b"}, Seeds: []life.Seed{2, 1}}}
	if warnings, _ := run.Remarks(); len(warnings) > 0 {
		t.Errorf("a whole run gives %q", warnings)
	}
	tr := trial("a", 1, []experiment.Graded{{Grade: score.Grade{Unscored: true}}})
	tr.Sittings[0].Unexamined, tr.Trainings = []string{"hello"}, []experiment.Training{{Unreached: 3}}
	run.Manifest.Arms, run.Manifest.Seeds, run.Trials = []string{"a"}, []life.Seed{1}, []experiment.Trial{tr, tr}
	warnings, _ := run.Remarks()
	if !slices.EqualFunc(warnings, []string{"only 1 of", "the seeds were [1]", "hello", "unscored", "3 of its new facts"}, strings.Contains) {
		t.Errorf("got %q", warnings)
	}
}
