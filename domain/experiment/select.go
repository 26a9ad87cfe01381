package experiment

import (
	"fmt"
	"slices"
	"strings"
)

// Names reports whether what a user typed names an instance: as replay[3], as
// replay["3"], or by its block's label.
func Names(typed, instance string) bool {
	label, _ := SplitName(instance)
	return typed == label || strings.ReplaceAll(typed, `"`, "") == instance
}

// Select returns the named arms, and those whose spending they match, in an order
// in which they can run. A name is an instance or a whole block; none means all.
func (s Spec) Select(names []string) ([]Arm, error) {
	byName := map[string]Arm{}
	var all []string
	for _, arm := range s.Arms {
		byName[arm.Name] = arm
		all = append(all, arm.Name)
	}
	for _, name := range names {
		if !slices.ContainsFunc(all, func(arm string) bool { return Names(name, arm) }) {
			return nil, fmt.Errorf("there is no arm %q; the arms are %s", name, strings.Join(all, ", "))
		}
	}
	var selected []Arm
	seen := map[string]bool{}
	var add func(name string)
	add = func(name string) {
		if arm, ok := byName[name]; ok && !seen[name] {
			seen[name] = true
			add(arm.Budget.Match)
			selected = append(selected, arm)
		}
	}
	for _, arm := range all {
		if len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return Names(name, arm) }) {
			add(arm)
		}
	}
	return selected, nil
}
