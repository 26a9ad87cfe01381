package procedure

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sbox/domain/procedure/internal/doubt"
)

// A call is written "force(mass=3 kg, acceleration=$0.acceleration)". A chain has ";" between calls.
type call struct {
	procedure string
	inputs    inputs
}

// inputs are a call's, as text.
type inputs map[string]string

const mostCalls = 16

var (
	callForm    = regexp.MustCompile(`(?s)^(\w+)\((.*)\)$`)
	callOpening = regexp.MustCompile(`^\s*[a-z]\w{2,}\(\s*[a-zA-Z]\w+\s*=`)
	inputName   = regexp.MustCompile(`(?:^|,)\s*([a-zA-Z]\w*)\s*=`)
	reference   = regexp.MustCompile(`\$[^\s,()+*/^-]*`)
)

func parseChain(chain string) (calls []call, _ error) {
	for text := range strings.SplitSeq(strings.TrimRight(chain, "; \t\r\n"), ";") {
		text = strings.TrimSpace(text)
		form := callForm.FindStringSubmatch(text)
		if form == nil {
			return nil, doubt.Malformed.Because("%.60q is no call, such as force(mass=3 kg, acceleration=2 m/s^2)", text)
		}
		c, list := call{form[1], inputs{}}, form[2]
		names := inputName.FindAllStringSubmatchIndex(list, -1)
		if len(names) == 0 || names[0][0] > 0 {
			return nil, doubt.Malformed.Because("each input of %s must be written as name=value", c.procedure)
		}
		for i, at := range names {
			name, end := list[at[2]:at[3]], len(list)
			if i+1 < len(names) {
				end = names[i+1][0]
			}
			if _, twice := c.inputs[name]; twice {
				return nil, doubt.Ambiguous.Because("%s is given twice", name)
			}
			if c.inputs[name] = strings.Trim(list[at[1]:end], " \t\r\n\""); c.inputs[name] == "" {
				return nil, doubt.Incomplete.Because("%s has no value", name)
			}
		}
		calls = append(calls, c)
	}
	if len(calls) > mostCalls {
		return nil, doubt.Unsupported.Because("a chain has at most %d calls", mostCalls)
	}
	return calls, nil
}

// run stops at the first call that is refused.
func (k Kit) run(chain string, gate Gate) *Working {
	w := Working{Chain: strings.TrimSpace(chain)}
	calls, err := parseChain(chain)
	if err != nil {
		return refuse(w, err)
	}
	for i, c := range calls {
		run, err := k.step(c, w.Runs, gate)
		if err != nil && len(calls) > 1 {
			err = fmt.Errorf("in call %d, %w", i, err)
		}
		if err != nil {
			return refuse(w, err)
		}
		w.Runs = append(w.Runs, run)
	}
	return &w
}

func (k Kit) step(c call, earlier []Run, gate Gate) (Run, error) {
	p, known := k.find(c.procedure)
	if !known {
		return Run{}, doubt.Unsupported.Because("there is no procedure %s", c.procedure)
	}
	facts, fault := gate(p.Lesson)
	if fault != "" {
		return Run{}, doubt.Locked.Because("%s needs the lesson %s, which %s", p.Name, p.Lesson, fault)
	}
	var err error
	for _, name := range slices.Sorted(maps.Keys(c.inputs)) {
		if !slices.Contains(p.Inputs, name) && (p.formula == nil || !slices.Contains(formulaOptions, name)) {
			return Run{}, doubt.Malformed.Because("%s has no input %s, only %s", p.Name, name, strings.Join(p.Inputs, ", "))
		}
		c.inputs[name] = reference.ReplaceAllStringFunc(c.inputs[name], func(ref string) string {
			value, ok := resolve(ref, earlier)
			if !ok {
				err = doubt.Reference.Because("%s is no input or result of an earlier call", ref)
			} else if ref != c.inputs[name] && p.formula == nil {
				value = "(" + value + ")"
			}
			return value
		})
		if err != nil {
			return Run{}, err
		}
	}
	steps, result, err := p.run(c.inputs)
	return Run{Procedure: p.Name, Inputs: c.inputs, Steps: steps, Result: result, Lesson: p.Lesson, Facts: facts}, err
}

func resolve(ref string, earlier []Run) (string, bool) {
	index, field, _ := strings.Cut(ref[1:], ".")
	i, err := strconv.Atoi(index)
	if err != nil || i >= len(earlier) {
		return "", false
	}
	if result := earlier[i].Result; field == result.Name || field == "result" {
		return result.exact, true
	}
	value, ok := earlier[i].Inputs[field]
	return value, ok
}

// need fails unless the inputs are there.
func (in inputs) need(names ...string) error {
	for _, name := range names {
		if in[name] == "" {
			return doubt.Incomplete.Because("%s is not given", name)
		}
	}
	return nil
}

// choice returns an input that is one of some options, of which the first is the default.
func (in inputs) choice(name string, options ...string) (string, error) {
	if in[name] == "" {
		return options[0], nil
	} else if !slices.Contains(options, in[name]) {
		return "", doubt.Malformed.Because("%s is one of %s", name, strings.Join(options, ", "))
	}
	return in[name], nil
}
