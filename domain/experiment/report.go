package experiment

import (
	"sbox/domain/episode"
	"sbox/domain/score"
)

// A Run is all that running an experiment left behind.
type Run struct {
	Manifest Manifest
	Report   Report
	// Trials have their sittings.
	Trials []Trial
}

// ReportHeader returns the header of the reports that this release writes.
func ReportHeader() Header { return Header{Format: "sbox.report", Version: 1} }

// A Report says what a run found.
type Report struct {
	Header
	Experiment string    `json:"experiment"`
	Question   string    `json:"question,omitempty"`
	Status     Status    `json:"status"`
	Decision   Decision  `json:"decision"`
	Criteria   []Verdict `json:"criteria"`
	// Results are in the order of arms, phases, exams and metrics.
	Results  []Result `json:"results"`
	Matrices []Matrix `json:"matrices,omitempty"`
	Curves   []Curve  `json:"curves,omitempty"`
	Costs    []Bill   `json:"costs"`
	Trials   []Trial  `json:"trials"`
	// Warnings keep a run from a plain pass. Notes only inform.
	Warnings []string `json:"warnings"`
	Notes    []string `json:"notes"`
	// Seconds is how long the run took, with cached work costing nothing.
	Seconds float64 `json:"seconds"`
}

// A Decision sums up a run.
type Decision string

// The decisions. Only a finished run whose hard criteria all hold passes.
const (
	Pass             Decision = "pass"
	PassWithWarnings Decision = "pass_with_warnings"
	Fail             Decision = "fail"
)

// A Key names a result.
type Key struct {
	Arm    string `json:"arm"`
	Phase  string `json:"phase"`
	Exam   string `json:"exam"`
	Metric Metric `json:"metric"`
}

func (k Key) String() string {
	return k.Arm + "." + k.Phase + "." + k.Exam + "." + string(k.Metric)
}

// A Result is one metric of one exam for one arm, over all seeds.
type Result struct {
	Key
	score.Summary
	// Sources splits the answers behind a metric that counts right answers.
	Sources map[episode.Source]Tally `json:"sources,omitempty"`
}

// A Tally counts answers over all seeds.
type Tally struct {
	Answers int `json:"answers"`
	Correct int `json:"correct"`
}

// A Matrix is an arm's accuracy on each part of a curriculum after each phase,
// averaged over seeds. The first phase is the [Baseline].
type Matrix struct {
	Arm        string   `json:"arm"`
	Curriculum string   `json:"curriculum"`
	Phases     []string `json:"phases"`
	Parts      []string `json:"parts"`
	// TaughtIn has the index of the phase that first teaches each part, or -1.
	TaughtIn []int `json:"taught_in"`
	// Accuracy is by phase, then part. It is nil where nothing could be asked.
	Accuracy [][]*float64 `json:"accuracy"`
}

// A Bill is what an arm's trials cost, on average. Learning and Exams together
// are the learner's cost.
type Bill struct {
	Arm      string `json:"arm"`
	Learning Cost   `json:"learning"`
	Exams    Cost   `json:"exams"`
	Embedder Cost   `json:"embedder"`
	Teacher  Cost   `json:"teacher"`
	// PeakMemoryBytes is the highest of the trials', not the average.
	PeakMemoryBytes int64 `json:"peak_memory_bytes"`
	StorageBytes    int64 `json:"storage_bytes"`
}

// An Outcome is what became of a criterion.
type Outcome string

// The outcomes of a criterion.
const (
	Met   Outcome = "pass"
	Unmet Outcome = "fail"
	// Unscored means that a result it needs is missing. It counts as failing.
	Unscored Outcome = "unscored"
	// NotRun means that it needs an arm that the run was told to leave out.
	NotRun Outcome = "skipped"
)

// A Verdict is a criterion with its outcome, and the figures behind it.
type Verdict struct {
	Name        string  `json:"name"`
	Description string  `json:"description,omitempty"`
	Soft        bool    `json:"soft"`
	Condition   string  `json:"condition"`
	Outcome     Outcome `json:"outcome"`
	Passed      bool    `json:"passed"`
	// Reason says why a criterion was not scored.
	Reason      string       `json:"reason,omitempty"`
	Results     []Result     `json:"results"`
	Differences []Comparison `json:"differences,omitempty"`
	// UnequalCompute is true if it sets side by side arms whose learning FLOPs
	// differ by more than 5%.
	UnequalCompute bool `json:"unequal_compute,omitempty"`
}

// A Comparison is the paired difference of two results, A minus B.
type Comparison struct {
	A Key `json:"a"`
	B Key `json:"b"`
	// MeanA and MeanB are over the seeds that the two share.
	MeanA float64 `json:"mean_a"`
	MeanB float64 `json:"mean_b"`
	score.Summary
	// Level is the interval's, which is above 0.95 when many are made at once.
	Level   float64 `json:"level"`
	Finding Finding `json:"finding"`
	// UnequalCompute is true if the two's learning FLOPs differ by more than 5%.
	UnequalCompute bool `json:"unequal_compute,omitempty"`
}

// A Finding says what a difference's interval supports.
type Finding string

// The findings about A, against B.
const (
	Higher       Finding = "higher"
	Lower        Finding = "lower"
	Equivalent   Finding = "equivalent"
	Inconclusive Finding = "inconclusive"
)
