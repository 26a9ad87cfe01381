package render_test

import (
	"fmt"
	"math"
	"slices"
	"time"

	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/domain/score"
	"sbox/domain/training"
)

// A learner is an invented arm: it answers from one source, and is right so often.
type learner struct {
	name   string
	source episode.Source
	skill  float64
}

func examStep(name string, unknown int) experiment.Step {
	return experiment.Step{Kind: experiment.Examine, Exam: experiment.Exam{Name: name, Unknown: unknown}}
}

// sit invents a sitting in which the first questions are answered rightly.
func (l learner) sit(phase string, exam experiment.Exam, questions int, skill float64) experiment.Sitting {
	sitting := experiment.Sitting{Phase: phase, Exam: exam.Name}
	if exam.Text != "" {
		sitting.Passages = []experiment.Forced{{Loss: 3.3 + skill/3, Tokens: 100}, {Loss: 3.35 + skill/3, Tokens: 100}}
		return sitting
	}
	for i := range questions + exam.Unknown {
		id, right := fmt.Sprint("rock-", i), float64(i%questions)+0.5 < skill*float64(questions)
		g := experiment.Graded{
			ID: id, About: id, Lesson: id, Question: fmt.Sprintf("What colour is mineral %d?", i), Expected: []string{"orange", "amber"},
			Answer: episode.Answer{Text: "grey", Source: l.source, Confidence: new(0.7)}, Grade: score.Grade{Reason: "does not give the answer"},
		}
		if right {
			g.Text, g.Grade = "orange", score.Grade{Correct: true, Reason: "gives the answer"}
		}
		if l.source != episode.Memory {
			g.RawModel, g.Forced = new(" "+g.Text+"\n"), &experiment.Forced{Loss: 4 - 3*skill, Tokens: 1, Likeliest: right}
		}
		if l.source != episode.Weights {
			g.Evidence = []episode.Evidence{{Lesson: id, Text: fmt.Sprintf("Mineral %d is orange.", i), SourceURL: "https://example.org/rocks", Supports: right}}
		}
		if i >= questions {
			g.Expected, g.Lesson, g.Unanswerable, g.Grade = nil, "", true, score.Grade{Reason: "answered what was never taught"}
		}
		if l.source == episode.Memory && !g.Correct {
			g.Answer = episode.Answer{Text: episode.Refusal, Source: episode.None, Abstained: true}
			g.Grade = score.Grade{Correct: g.Unanswerable, Reason: "refused"}
		}
		sitting.Answers = append(sitting.Answers, g)
	}
	return sitting
}

// live invents a trial. Skill gives the share of right answers in an exam.
func (l learner) live(arm experiment.Arm, seed life.Seed, questions int, skill func(phase int, exam experiment.Exam) float64) experiment.Trial {
	trial := experiment.Trial{Arm: arm.Name, Seed: seed, Status: experiment.Finished}
	trial.Ledger.PeakMemoryBytes, trial.Ledger.StorageBytes = 1_400_000_000, 3_200_000
	random := seed.Stream(arm.Name)
	charge := func(party experiment.Party, phase string, step experiment.StepKind, steps, tokens int64) {
		cost := experiment.Cost{Spend: experiment.Spend{Steps: steps, Tokens: tokens, FLOPs: tokens * 4e8}, Seconds: float64(tokens) / 400, CPUSeconds: float64(tokens) / 210}
		trial.Ledger.Charges = append(trial.Ledger.Charges, experiment.Charge{Party: party, Phase: phase, Step: step, Cost: cost})
	}
	for p, phase := range arm.Phases {
		for _, step := range phase.Steps {
			switch reason := arm.Skips(step); {
			case reason != "":
				trial.Skipped = append(trial.Skipped, experiment.Skipped{Phase: phase.Name, Step: step.Kind, Reason: reason})
			case step.Kind == experiment.Examine:
				trial.Sittings = append(trial.Sittings, l.sit(phase.Name, step.Exam, questions, skill(p, step.Exam)+random.Float64()/25))
				charge(experiment.Learner, phase.Name, step.Kind, 0, 900)
			case step.Kind == experiment.Train:
				t := experiment.Training{Phase: phase.Name, Declared: 60, Steps: 60, NewFacts: 12, NewRows: 480}
				if len(trial.Trainings) > 0 {
					t.OldFacts, t.NewRows, t.OldRows, t.OldRowsByPhase = 12, 240, 240, map[string]int{trial.Trainings[0].Phase: 240}
				}
				for i := range t.Steps {
					t.Losses = append(t.Losses, 5*math.Exp(-float64(i)/12)*(0.8+random.Float64()/3)+0.05)
				}
				trial.Trainings = append(trial.Trainings, t)
				charge(experiment.Learner, phase.Name, step.Kind, 60, 11_520)
			case l.source == episode.Context:
				charge(experiment.Embedder, phase.Name, step.Kind, 0, 300)
			}
		}
	}
	return trial
}

func runOf(spec experiment.Spec, trials []experiment.Trial) (experiment.Run, *experiment.Table) {
	table := experiment.Tabulate(spec, trials)
	run := experiment.Run{
		Trials: trials,
		Report: experiment.Report{
			Experiment: spec.Name, Question: spec.Question, Status: experiment.Finished, Decision: experiment.Pass,
			Results: table.Results(), Matrices: table.Matrices(), Costs: table.Bills(), Seconds: 252,
		},
		Manifest: experiment.Manifest{
			Started: time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC), Spec: spec, SpecSHA256: fmt.Sprintf("%064x", 1), Seeds: spec.Seeds,
			Variables: map[string]string{"steps": "60", "rank": "8"}, Git: experiment.Git{Commit: "c0ffee", Dirty: true},
			Models:   []experiment.ModelRecord{{Source: "tiny", Family: "gpt2", Parameters: 124_439_808, Weights: fmt.Sprintf("%064x", 2), Precision: "float32"}},
			Build:    experiment.Build{Version: "0.1.0", Go: "go1.27", SIMD: true},
			Hardware: experiment.Hardware{OS: "linux", Arch: "amd64", CPU: "A laptop", Cores: 2, MemoryBytes: 8e9, Kernels: "avx2"},
		},
	}
	for _, arm := range spec.Arms {
		run.Manifest.Arms = append(run.Manifest.Arms, arm.Name)
	}
	return run, table
}

// fiveArms has four exams of questions and one of text, criteria with every
// outcome that has figures, and a failed trial.
func fiveArms() experiment.Run {
	teach, train := experiment.Step{Kind: experiment.Teach}, experiment.Step{Kind: experiment.Train}
	prose := experiment.Step{Kind: experiment.Examine, Exam: experiment.Exam{Name: "prose", Text: "prose.txt"}}
	phases := []experiment.Phase{
		{Name: "first", Steps: []experiment.Step{teach, train, examStep("old", 0)}},
		{Name: "second", Steps: []experiment.Step{teach, train, examStep("old", 0), examStep("new", 0), examStep("mixed", 8), prose}},
	}
	spec := experiment.Spec{Name: "first-life", Question: "Where should a small model keep what it is taught?", Seeds: []life.Seed{1234, 2024, 42}}
	var trials []experiment.Trial
	for _, l := range []learner{
		{"alone", episode.Weights, 0.05}, {"episodes", episode.Context, 0.55}, {"consolidated", episode.Context, 0.75},
		{"lora[8]", episode.Weights, 0.9}, {"safe", episode.Memory, 0.95},
	} {
		arm := experiment.Arm{Name: l.name, Model: "tiny", Phases: phases, Faculties: experiment.Faculties{Answer: episode.Model, Recall: l.source != episode.Weights}}
		if l.name == "lora[8]" {
			arm.LoRA = &training.LoRA{Rank: 8, Alpha: 16}
		}
		spec.Arms = append(spec.Arms, arm)
		for _, seed := range spec.Seeds {
			trials = append(trials, l.live(arm, seed, 24, func(phase int, _ experiment.Exam) float64 { return l.skill * (1 - float64(phase)/10) }))
		}
	}
	trials[0].Sittings[0].Unexamined = []string{"essay-1", "essay-2"}
	trials[5].Status, trials[5].Error = experiment.Failed, "the disk is full"
	run, table := runOf(spec, trials)
	key := func(arm string) experiment.Key {
		return experiment.Key{Arm: arm, Phase: "second", Exam: "old", Metric: experiment.Accuracy}
	}
	lora, _ := table.Result(key("lora[8]"))
	gain, _ := table.Compare(key("lora[8]"), key("alone"), score.Level)
	run.Report.Criteria = []experiment.Verdict{
		{Name: "weights_learn", Description: "LoRA recalls held-out wording.", Condition: `arm.lora["8"].second.old.accuracy.mean >= 0.8`,
			Outcome: experiment.Met, Passed: true, Results: []experiment.Result{lora}},
		{Name: "large_gain", Soft: true, Condition: `difference(arm.lora["8"].second.old.accuracy, arm.alone.second.old.accuracy).low > 0.9`,
			Outcome: experiment.Unmet, Differences: []experiment.Comparison{gain}, UnequalCompute: true},
		{Name: "episodes_help", Condition: "arm.episodes.second.old.accuracy.low > 0.2", Outcome: experiment.Unscored, Reason: "a trial of episodes failed"},
	}
	run.Report.Decision = experiment.Fail
	run.Report.Warnings, run.Report.Notes = []string{"The soft criterion large_gain failed."}, []string{"Nine trials came from the cache."}
	return run
}

// withFewAnswers keeps each sitting's first and last answers, to be quick to show.
func withFewAnswers(run experiment.Run) experiment.Run {
	for _, trial := range run.Trials {
		for i, sitting := range trial.Sittings {
			if n := len(sitting.Answers); n > 2 {
				trial.Sittings[i].Answers = slices.Delete(sitting.Answers, 1, n-1)
			}
		}
	}
	return run
}

// twelveArms has a matrix of ten parts after eleven phases, and 31,680 answers.
func twelveArms() experiment.Run {
	spec := experiment.Spec{Name: "replay-by-rank", Seeds: []life.Seed{1, 2, 3}, Matrix: "rocks"}
	recipe := curriculum.Recipe{Name: "rocks", Split: curriculum.Split{By: "stage"}}
	var parts []string
	var phases []experiment.Phase
	for i := range 10 {
		part := fmt.Sprint(i + 1)
		parts = append(parts, part)
		recipe.Lessons = append(recipe.Lessons, curriculum.Lesson{ID: part, Summary: "A rock is hard.", Stage: part})
		phases = append(phases, experiment.Phase{Name: experiment.Instance("week", part), Steps: []experiment.Step{
			{Kind: experiment.Teach, Curriculum: curriculum.Ref{Name: "rocks", Part: part}}, {Kind: experiment.Train},
		}})
	}
	spec.Curricula = []curriculum.Recipe{recipe}
	var trials []experiment.Trial
	for i := range 12 {
		l := learner{name: fmt.Sprintf("grid[rank=%d,ratio=%d]", 4<<(i/4), i%4), source: episode.Weights, skill: 0.6 + 0.12*float64(i%4)}
		arm := experiment.Arm{Name: l.name, LoRA: &training.LoRA{Rank: 4 << (i / 4), Alpha: 16}, Phases: phases}.Examining("rocks", parts)
		spec.Arms = append(spec.Arms, arm)
		for _, seed := range spec.Seeds {
			trials = append(trials, l.live(arm, seed, 8, func(phase int, exam experiment.Exam) float64 {
				if age := phase - 1 - slices.Index(parts, exam.Curriculum.Part); age >= 0 {
					return math.Pow(l.skill, float64(age))
				}
				return 0.04
			}))
		}
	}
	run, _ := runOf(spec, trials)
	return run
}
