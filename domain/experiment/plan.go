package experiment

import "sbox/domain/life"

// A Plan says what a run would do, and what that would cost.
type Plan struct {
	Experiment string    `json:"experiment"`
	Question   string    `json:"question,omitempty"`
	Arms       []ArmPlan `json:"arms"`
	Trials     int       `json:"trials"`
	// Total is charged to the trials. Left leaves out the work that arms share and
	// the work that is cached; its Seconds are the estimate for the run.
	Total Spend `json:"total"`
	Left  Cost  `json:"left"`
	// Encoders is the embedder's and the reranker's work, which is in neither.
	Encoders Spend    `json:"encoders"`
	Warnings []string `json:"warnings"`
}

// An ArmPlan shows an arm's first trial. Answers are taken to run to their limit.
type ArmPlan struct {
	Arm   string      `json:"arm"`
	Model string      `json:"model,omitempty"`
	Seeds []life.Seed `json:"seeds"`
	Steps []StepPlan  `json:"steps"`
	Spend Spend       `json:"spend"`
}

// A StepPlan says what one step would do.
type StepPlan struct {
	Phase string   `json:"phase"`
	Kind  StepKind `json:"kind"`
	// Summary is a line such as "120 steps: 480 new rows and 480 old".
	Summary string `json:"summary"`
	// Samples are a few training rows or exam questions.
	Samples []Sample `json:"samples,omitempty"`
}

// A Sample is a prompt or a question, and the answer that is wanted.
type Sample struct {
	Prompt string `json:"prompt"`
	Answer string `json:"answer"`
}
