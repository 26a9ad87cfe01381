// Package experiment holds a study as plain data: what is to happen, what each
// trial gave, and what follows from that.
package experiment

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/life"
	"sbox/domain/notebook"
	"sbox/domain/procedure"
	"sbox/domain/prompt"
	"sbox/domain/source"
	"sbox/domain/training"
)

// A Header opens every stored format.
type Header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// SpecHeader returns the header of the specs that this release makes.
func SpecHeader() Header { return Header{Format: "sbox.spec", Version: 1} }

// A Spec is an experiment with every default filled in and every file read. It
// holds no absolute path, so it means the same on any machine.
type Spec struct {
	Header
	Name     string      `json:"name"`
	Question string      `json:"question,omitempty"`
	Seeds    []life.Seed `json:"seeds"`
	// Start is the logical time at which each trial begins.
	Start time.Time `json:"start"`
	// Curricula come after those that they refer to.
	Curricula []curriculum.Recipe `json:"curricula"`
	// Procedures are the formulas that every arm's box declares.
	Procedures []procedure.Formula `json:"procedures,omitempty"`
	// Papers are the exam files, by the path that Inputs gives.
	Papers map[string]Paper `json:"papers,omitempty"`
	Arms   []Arm            `json:"arms"`
	// Matrix names a curriculum whose parts are all examined before the first
	// phase and after each. [Arm.Examining] has put those exams in the phases.
	Matrix string `json:"matrix,omitempty"`
	// Curve names an exam whose accuracy is set against compute.
	Curve    string      `json:"curve,omitempty"`
	Criteria []Criterion `json:"criteria"`
	// Inputs are the data files that were read, in the order of their paths.
	Inputs []Input `json:"inputs"`
}

// A Paper is an exam file: questions, HellaSwag's scenes, or general text to measure perplexity on. Or it is
// an anchor's text, the questions of a feedback step, the script of a converse step, or a folder to search.
type Paper struct {
	Questions []curriculum.Question `json:"questions,omitempty"`
	Text      string                `json:"text,omitempty"`
	Scenes    []curriculum.Scene    `json:"scenes,omitempty"`
	Lines     []curriculum.Line     `json:"lines,omitempty"`
	Pages     []source.Page         `json:"pages,omitempty"`
}

// An Input is a data file.
type Input struct {
	// Path has forward slashes, and is relative to the experiment's folder.
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

// An Arm is one kind of learner, with the life that it leads.
type Arm struct {
	Name string `json:"name"`
	// Model is a hub name, a server's address, or a path that starts with "./" or "../"
	// and is relative to the experiment's folder. An arm that never runs a model may
	// have none.
	Model     string    `json:"model,omitempty"`
	Precision Precision `json:"precision,omitempty"`
	Device    Device    `json:"device,omitempty"`
	Memory    Memory    `json:"memory"`
	Faculties
	// LoRA is nil for an arm that does not train.
	LoRA *training.LoRA `json:"lora,omitempty"`
	// Recipe is that of its train steps, and Sleep that of its sleeps, if it has any.
	training.Recipe
	Sleep  training.Recipe `json:"sleep,omitzero"`
	Budget Budget          `json:"budget,omitzero"`
	// Life is zero for an arm that takes no live step.
	Life life.Ways `json:"life,omitzero"`
	// Chat is nil for an arm that takes no converse step.
	Chat *notebook.Settings `json:"chat,omitempty"`
	// Web is nil for an arm that has no engine.
	Web *source.Settings `json:"web,omitempty"`
	// MaxSeeds, unless it is zero, is how many of a run's seeds the arm has.
	MaxSeeds int `json:"max_seeds,omitempty"`
	// Phases are the experiment's, with this arm's overrides applied.
	Phases []Phase `json:"phases"`
}

// Takes reports whether the arm runs with the nth of a run's seeds, counting from 0.
func (a Arm) Takes(n int) bool { return a.MaxSeeds == 0 || n < a.MaxSeeds }

// A Precision is that of a base model's matrices. All else is in float32.
type Precision string

// The precisions.
const (
	Float32  Precision = "float32"
	BFloat16 Precision = "bfloat16"
	Int8     Precision = "int8"
)

// Precisions returns the precisions, the default first.
func Precisions() []Precision { return []Precision{Float32, BFloat16, Int8} }

// A Device is where a language model computes.
type Device string

// The devices. Auto is CUDA where that can run the model, and else the CPU.
const (
	Auto Device = "auto"
	CPU  Device = "cpu"
	CUDA Device = "cuda"
)

// Devices returns the devices, the default first.
func Devices() []Device { return []Device{Auto, CPU, CUDA} }

// Faculties say how a learner answers.
type Faculties struct {
	Answer      episode.Mode `json:"answer"`
	Recall      bool         `json:"recall"`
	Consolidate bool         `json:"consolidate"`
	// Tools is true if it uses procedures, and Caller says who calls them.
	Tools  bool         `json:"tools,omitempty"`
	Caller Caller       `json:"caller,omitempty"`
	Prompt prompt.Frame `json:"prompt"`
	// Without has the parts of retrieval that are switched off.
	Without Parts `json:"without,omitempty"`
}

// A Caller is what turns a question into calls of procedures.
type Caller string

// The callers. The zero value is the router too.
const (
	Router  Caller = "router"
	ByModel Caller = "model"
)

// A Budget bounds what a trial spends on learning, by training and practice.
// Exams are not learning.
type Budget struct {
	// Cap stops learning before any of its non-zero amounts would be exceeded.
	Cap Spend `json:"cap,omitzero"`
	// Match names an arm. This arm's trainings are lengthened or shortened, in
	// proportion, to spend what that arm did with the same seed, measured in Unit.
	Match string `json:"match,omitempty"`
	Unit  Unit   `json:"unit,omitempty"`
}

// A Criterion is a condition on an experiment's results.
type Criterion struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Soft is true if failing is only a warning.
	Soft bool `json:"soft,omitempty"`
	// Condition is source text.
	Condition string `json:"condition"`
	// Scope has the values, other than results, that the condition refers to.
	Scope json.RawMessage `json:"scope,omitempty"`
}

// same reports whether two criteria ask the same, however they are laid out.
func (c Criterion) same(other Criterion) bool {
	bare := func(c Criterion) string { return strings.Join(strings.Fields(c.Condition+string(c.Scope)), "") }
	return c.Name == other.Name && c.Soft == other.Soft && bare(c) == bare(other)
}

// Instance returns the name of one instance of a repeated block, as replay[3].
func Instance(label, key string) string {
	return label + "[" + key + "]"
}

// SplitName undoes [Instance]. The key is empty for a block that is not repeated.
func SplitName(name string) (label, key string) {
	label, key, _ = strings.Cut(name, "[")
	return label, strings.TrimSuffix(key, "]")
}

// Library makes the curricula for one seed.
func (s Spec) Library(seed life.Seed) (*curriculum.Library, error) {
	library := curriculum.NewLibrary(seed)
	for _, recipe := range s.Curricula {
		if err := library.Add(recipe); err != nil {
			return nil, fmt.Errorf("curriculum %q: %w", recipe.Name, err)
		}
	}
	return library, nil
}
