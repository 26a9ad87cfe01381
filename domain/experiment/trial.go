package experiment

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sbox/domain/belief"
	"sbox/domain/episode"
	"sbox/domain/life"
	"sbox/domain/score"
	"sbox/domain/training"
)

// A Status says how far a run or a trial got.
type Status string

// The statuses of runs and trials. A run that was killed stays Running.
const (
	Running     Status = "running"
	Finished    Status = "finished"
	Failed      Status = "failed"
	Interrupted Status = "interrupted"
)

// A Trial is what one arm did with one seed.
type Trial struct {
	Arm  string    `json:"arm"`
	Seed life.Seed `json:"seed"`
	// Key is a digest of all that determines the trial's results.
	Key    string `json:"key"`
	Status Status `json:"status"`
	Error  string `json:"error,omitempty"`
	// Folder holds the trial's box and journal, relative to the run's folder.
	Folder    string     `json:"folder"`
	Skipped   []Skipped  `json:"skipped,omitempty"`
	Trainings []Training `json:"trainings,omitempty"`
	Lives     []Lived    `json:"lives,omitempty"`
	Ledger    Ledger     `json:"ledger"`
	// Snapshots are the replies from the web that it used.
	Snapshots []Pin `json:"snapshots,omitempty"`
	// CutPrompts counts those of which a server read only part.
	CutPrompts int `json:"cut_prompts,omitempty"`
	// Worker is nil for a trial that was lived on the machine of the manifest.
	Worker *Worker `json:"worker,omitempty"`
	// Sittings are left out of a [Report]'s trials.
	Sittings []Sitting `json:"sittings,omitempty"`
}

// Folder returns a trial's folder within its run's, with forward slashes. Arms
// with different names get different folders, on any file system.
func Folder(arm string, seed life.Seed) string {
	label, key := SplitName(arm)
	name := label
	if key != "" {
		name += "." + strings.NewReplacer("=", "-", ",", ".").Replace(key)
	}
	if unsafe := unsafeInFolder.ReplaceAllString(name, "_"); !plainName.MatchString(arm) {
		sum := sha256.Sum256([]byte(arm))
		name = fmt.Sprintf("%.80s~%x", unsafe, sum[:4])
	}
	return fmt.Sprintf("trials/%s/%d", name, seed)
}

var (
	// plainName matches the names that Folder can spell without losing anything.
	plainName      = regexp.MustCompile(`^[a-z0-9_-]{1,40}(\[[a-z0-9_]{1,20}(=[a-z0-9_]{1,20})?(,[a-z0-9_]{1,20}(=[a-z0-9_]{1,20})?){0,3}\])?$`)
	unsafeInFolder = regexp.MustCompile(`[^A-Za-z0-9_.-]`)
)

// Skipped is a step that a trial left out.
type Skipped struct {
	Phase  string   `json:"phase"`
	Step   StepKind `json:"step"`
	Reason string   `json:"reason"`
}

// A Training is what one step really trained on.
type Training struct {
	Phase string `json:"phase"`
	// Declared is the step's own count of steps. Replay and budgets can change it.
	Declared int `json:"declared_steps"`
	Steps    int `json:"steps"`
	NewFacts int `json:"new_facts"`
	OldFacts int `json:"old_facts"`
	NewRows  int `json:"new_rows"`
	OldRows  int `json:"old_rows"`
	// OldRowsByPhase splits OldRows by the phase that first trained on the fact.
	OldRowsByPhase map[string]int `json:"old_rows_by_phase,omitempty"`
	// OtherRows counts the refusals and the anchors, by kind.
	OtherRows map[training.Kind]int `json:"other_rows,omitempty"`
	// Unreached counts the new facts for which the steps had no room.
	Unreached int `json:"unreached_facts,omitempty"`
	// Capped is true if the budget ended the training early.
	Capped bool `json:"capped,omitempty"`
	// Losses has each step's loss before its update.
	Losses []float64 `json:"losses"`
	// Threshold is the probability below which answers became refusals.
	Threshold float64 `json:"threshold,omitempty"`
	// Check is a sleep's.
	Check *training.Check `json:"check,omitempty"`
	// Adapter is the SHA-256 of the adapter that was saved, if one was.
	Adapter string `json:"adapter_sha256"`
}

// Plus returns the record of a training and a later one together. Facts are counted in each.
func (t Training) Plus(later Training) Training {
	later.Declared, later.Steps, later.Losses = t.Declared+later.Declared, t.Steps+later.Steps, slices.Concat(t.Losses, later.Losses)
	later.NewFacts, later.OldFacts = t.NewFacts+later.NewFacts, max(t.OldFacts, later.OldFacts)
	later.NewRows, later.OldRows, later.Capped = t.NewRows+later.NewRows, t.OldRows+later.OldRows, t.Capped || later.Capped
	later.OldRowsByPhase, later.OtherRows = added(t.OldRowsByPhase, later.OldRowsByPhase), added(t.OtherRows, later.OtherRows)
	return later
}

func added[K comparable](a, b map[K]int) map[K]int {
	sum := map[K]int{}
	for _, counts := range []map[K]int{a, b} {
		for key, n := range counts {
			sum[key] += n
		}
	}
	return sum
}

// A Sitting is one exam, taken once.
type Sitting struct {
	Phase   string   `json:"phase"`
	Exam    string   `json:"exam"`
	Answers []Graded `json:"answers,omitempty"`
	// Passages are the pieces of a general text, scored.
	Passages []Forced `json:"passages,omitempty"`
	Picks    []Pick   `json:"picks,omitempty"`
	// Turns and Health are those of a script with expectations.
	Turns   []Turn         `json:"turns,omitempty"`
	Health  *belief.Health `json:"health,omitempty"`
	Studied *Studied       `json:"studied,omitempty"`
	// Diagnosis is that of an exam of feedback.
	Diagnosis *Diagnosis `json:"diagnosis,omitempty"`
	// Unexamined are the lessons about which no question could be made.
	Unexamined []string `json:"unexamined,omitempty"`
}

// Graded is a question, the learner's answer and its grade.
type Graded struct {
	ID       string `json:"id"`
	Question string `json:"question"`
	// About is equal for questions about one fact, which are not independent.
	About string `json:"about"`
	// Expected has the right answers. Unanswerable is true if a refusal is right.
	Expected     []string `json:"expected"`
	Unanswerable bool     `json:"unanswerable,omitempty"`
	// Outdated has the values that were right until they were superseded.
	Outdated []string `json:"outdated,omitempty"`
	// Lesson is the id of the lesson that holds the answer.
	Lesson string `json:"lesson,omitempty"`
	episode.Answer
	score.Grade
	// Forced is nil unless the model answered and a right answer could be scored.
	Forced *Forced `json:"forced,omitempty"`
	// Prefers is whether that answer's loss is below a rival's, if the question has one.
	Prefers *bool `json:"prefers,omitempty"`
	// Consistent is whether the last answer of a dialogue says what its first did.
	Consistent *bool `json:"consistent,omitempty"`
	// Again and Hedged are set in a conversation: a mistake was made about the same before, and the reply owned to a doubt.
	Again  bool `json:"again,omitempty"`
	Hedged bool `json:"hedged,omitempty"`
	// Strand, Confused and Reloaded are set in an exam of feedback. Confused is true of a wrong answer
	// that is another procedure's, and Reloaded is whether it was right once the box was opened again.
	Strand   Strand `json:"strand,omitempty"`
	Confused bool   `json:"confused,omitempty"`
	Reloaded *bool  `json:"reloaded,omitempty"`
	// Overlap is the share of the question's runs of four words that also stand
	// in taught or trained text.
	Overlap float64 `json:"overlap"`
}

// Forced is how the model scored a text when shown its true tokens one by one.
type Forced struct {
	// Loss is the mean over the text's tokens, in nats.
	Loss   float64 `json:"loss"`
	Tokens int     `json:"tokens"`
	// Right counts the tokens that were the model's first choice, and Likeliest is true if all were.
	Right     int  `json:"right"`
	Likeliest bool `json:"likeliest"`
}
