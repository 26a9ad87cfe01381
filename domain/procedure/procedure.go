// Package procedure holds the deterministic tools of a learner, each of which runs only while
// its lesson holds, and the way from a question to a chain of them.
package procedure

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"sbox/domain/procedure/internal/doubt"
	"sbox/domain/procedure/internal/route"
)

// A Working is how a question was worked out, or why it was not.
type Working struct {
	// Chain has the calls that the question was taken to mean, if any.
	Chain string `json:"chain,omitempty"`
	// Runs are the calls that were carried out. After a refusal they answer nothing.
	Runs    []Run    `json:"runs,omitempty"`
	Refusal *Refusal `json:"refusal,omitempty"`
}

// Result returns that of the last run. It is the zero value after a refusal.
func (w Working) Result() Result {
	if w.Refusal != nil || len(w.Runs) == 0 {
		return Result{}
	}
	return w.Runs[len(w.Runs)-1].Result
}

// Procedures returns the names of those that ran, in order.
func (w Working) Procedures() (names []string) {
	for _, run := range w.Runs {
		names = append(names, run.Procedure)
	}
	return names
}

// A Run is one use of a procedure.
type Run struct {
	Procedure string `json:"procedure"`
	// Inputs have their references filled in.
	Inputs map[string]string `json:"inputs"`
	Steps  []string          `json:"steps"`
	Result Result            `json:"result"`
	// Lesson is the one that allowed the run, and Facts are the ids of its facts.
	Lesson string   `json:"lesson"`
	Facts  []string `json:"facts"`
}

// A Result is what a run found.
type Result struct {
	// Name is the field by which a later call refers to it.
	Name string `json:"name"`
	Text string `json:"text"`
	// Value is a float64, or the text of what is no number.
	Value any    `json:"value"`
	Unit  string `json:"unit"`
	// exact is what a reference stands for.
	exact string
}

// A Refusal says why there is no result.
type Refusal struct {
	// Reason is "incomplete", "ambiguous", "dimension", "unsupported", "undefined", "malformed",
	// "bad_reference" or "locked".
	Reason string `json:"reason"`
	Detail string `json:"detail"`
}

// IllPosed reports whether the question has no answer, whatever the learner knows.
func (r Refusal) IllPosed() bool {
	return r.Reason != string(doubt.Unsupported) && r.Reason != string(doubt.Locked)
}

// A Gate returns the ids of the facts by which a lesson holds or, if it does not, a phrase that
// says why, such as "is not verified".
type Gate func(lesson string) (facts []string, fault string)

// open lets every procedure run.
func open(string) ([]string, string) { return nil, "" }

// An Outline describes a procedure.
type Outline struct {
	Name   string `json:"name"`
	Lesson string `json:"lesson"`
	// Rule is a formula's equation, or what another procedure gives.
	Rule   string   `json:"rule"`
	Inputs []string `json:"inputs"`
	// Declared is true of a user's formula.
	Declared bool `json:"declared"`
}

type procedure struct {
	Outline
	run func(in inputs) (steps []string, _ Result, _ error)
	// formula is nil unless the procedure is one.
	formula *formula
	// words say a call as a noun phrase or a question, with {input} for each.
	words []string
}

// A Kit is the built-in procedures and some declared ones. It is safe for concurrent use.
type Kit struct {
	procedures []procedure
	formulas   []route.Formula
}

var builtIn = slices.Concat(mechanics(), mathematics, calendar)

// NewKit fails if a formula is not sound, or has the name of another.
func NewKit(declared ...Formula) (Kit, error) {
	k := Kit{procedures: slices.Clone(builtIn)}
	for _, f := range declared {
		p, err := f.compile()
		if _, taken := k.find(f.Name); taken {
			err = errors.New("another procedure has that name")
		}
		if p.Declared = true; err != nil {
			return Kit{}, fmt.Errorf("procedure %q: %w", f.Name, err)
		}
		k.procedures = append(k.procedures, p)
	}
	for _, p := range k.procedures {
		if p.formula != nil {
			k.formulas = append(k.formulas, route.Formula{Name: p.Name, Variables: p.formula.routed(), About: p.formula.about, Declared: p.Declared})
		}
	}
	return k, nil
}

// Outlines describes every procedure.
func (k Kit) Outlines() (outlines []Outline) {
	for _, p := range k.procedures {
		outlines = append(outlines, p.Outline)
	}
	return outlines
}

func (k Kit) find(name string) (procedure, bool) {
	if i := slices.IndexFunc(k.procedures, func(p procedure) bool { return p.Name == name }); i >= 0 {
		return k.procedures[i], true
	}
	return procedure{}, false
}

// Work answers a question, which may be a chain of calls. It returns nil if the question asks for
// no calculation. One that can be read in several ways is answered only if all give one result.
func (k Kit) Work(question string, gate Gate) *Working {
	if w := k.Call(question, gate); w != nil {
		return w
	}
	readings, err := route.Read(question, k.formulas)
	if err != nil {
		return refuse(Working{}, err)
	} else if len(readings) == 0 {
		return nil
	}
	first := k.run(readings[0], gate)
	for _, reading := range readings[1:] {
		if a, b := first.Result(), k.run(reading, gate).Result(); !a.same(b) {
			return refuse(Working{}, doubt.Ambiguous.Because("it can be read as %s or as %s", readings[0], reading))
		}
	}
	return first
}

// Call runs a chain of calls. It returns nil unless the text opens with one.
func (k Kit) Call(chain string, gate Gate) *Working {
	name, _, _ := strings.Cut(strings.TrimSpace(chain), "(")
	if _, known := k.find(name); !callOpening.MatchString(chain) && (!known || !strings.Contains(chain, "=")) {
		return nil
	}
	return k.run(chain, gate)
}

func (r Result) same(other Result) bool {
	a, isNumber := r.Value.(float64)
	b, _ := other.Value.(float64)
	return r.Text == other.Text || isNumber && other.Text != "" && r.Unit == other.Unit && math.Abs(a-b) <= 1e-9*math.Abs(a)
}

func refuse(w Working, err error) *Working {
	w.Refusal = &Refusal{Reason: string(doubt.Unsupported), Detail: err.Error()}
	if d, ok := errors.AsType[doubt.Error](err); ok {
		w.Refusal.Reason = string(d.Kind)
	}
	return &w
}
