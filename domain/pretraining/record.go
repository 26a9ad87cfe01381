package pretraining

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"sbox/domain/experiment"
)

// RecordHeader returns the header of the records that this release makes.
func RecordHeader() experiment.Header {
	return experiment.Header{Format: "sbox.pretraining", Version: 1}
}

// A Record is all of a checkpoint but its tensors and tokenizer. It holds no time, so that a run
// that stopped and went on leaves the same bytes as one that did not.
type Record struct {
	experiment.Header
	Recipe Recipe `json:"recipe"`
	Files  Files  `json:"files"`
	// Position is where the next step's rows are. With the seed, it is all the random state.
	Position   Position `json:"position"`
	MicroBatch int      `json:"micro_batch"`
	// Losses and Norms have each step's, before its update and its clipping.
	Losses      []float64    `json:"losses"`
	Norms       []float64    `json:"gradient_norms"`
	Evaluations []Evaluation `json:"evaluations"`
	// Machines has an entry for the start, and for each time that the run went on with another.
	Machines []Machine `json:"machines"`
}

// Done counts the steps that have been taken.
func (r Record) Done() int { return len(r.Losses) }

// Files are those that a pretraining reads, in order.
type Files struct {
	Data       []experiment.Input `json:"data"`
	Validation []experiment.Input `json:"validation,omitempty"`
	HellaSwag  []experiment.Input `json:"hellaswag,omitempty"`
}

// An Evaluation has what was due after some steps.
type Evaluation struct {
	Step    int      `json:"step"`
	Loss    *float64 `json:"validation_loss,omitempty"`
	Acc     *float64 `json:"acc,omitempty"`
	AccNorm *float64 `json:"acc_norm,omitempty"`
	Samples []string `json:"samples,omitempty"`
	// Warnings are HellaSwag's.
	Warnings []string `json:"warnings,omitempty"`
}

// A Machine is what computed from a step on.
type Machine struct {
	From      int                 `json:"from_step"`
	Build     experiment.Build    `json:"build"`
	Hardware  experiment.Hardware `json:"hardware"`
	Device    string              `json:"device"`
	Kernels   string              `json:"kernels"`
	Precision string              `json:"precision"`
}

// RunOn notes a machine, and reports whether it takes over from another.
func (r *Record) RunOn(m Machine) (changed bool) {
	n := len(r.Machines)
	if n > 0 {
		if m.From = r.Machines[n-1].From; m == r.Machines[n-1] {
			return false
		}
	}
	m.From = r.Done()
	r.Machines = append(r.Machines, m)
	return n > 0
}

// Changes names what keeps a run from going on with a recipe and files. A file may have moved.
func (r Record) Changes(now Recipe, files Files) []string {
	changed := differences("", reflect.ValueOf(r.Recipe), reflect.ValueOf(now))
	note := func(what string, a, b []experiment.Input) {
		if !slices.EqualFunc(a, b, func(a, b experiment.Input) bool { return a.SHA256 == b.SHA256 }) {
			changed = append(changed, what)
		}
	}
	note("the training data", r.Files.Data, files.Data)
	note("the validation data", r.Files.Validation, files.Validation)
	note("the HellaSwag file", r.Files.HellaSwag, files.HellaSwag)
	return changed
}

// differences names settings as JSON does, each with its earlier value.
func differences(path string, then, now reflect.Value) (changed []string) {
	if reflect.DeepEqual(then.Interface(), now.Interface()) {
		return nil
	} else if then.Kind() != reflect.Struct {
		return []string{fmt.Sprintf("%s (it was %v)", path[1:], then)}
	}
	for i := range then.NumField() {
		name, _, _ := strings.Cut(then.Type().Field(i).Tag.Get("json"), ",")
		changed = append(changed, differences(path+"."+name, then.Field(i), now.Field(i))...)
	}
	return changed
}
