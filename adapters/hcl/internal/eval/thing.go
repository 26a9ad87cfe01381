package eval

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"sbox/adapters/hcl/internal/phrase"
	"sbox/adapters/hcl/internal/source"
)

// A Thing is something that an expression can refer to, such as a curriculum or
// an exam's results. Unlike an object, it makes its members only when they are
// asked for, keeps them in order, and can say what it has when a name is wrong.
type Thing struct {
	// Path is how an expression refers to it, and Title opens a sentence about it.
	Path, Title string
	// Key names it in a for_each.
	Key string
	// Noun says what its members are.
	Noun   string
	Names  []string
	Member func(name string) cty.Value
	// Remedy is for a name that is like none of Names.
	Remedy string
	// Is holds what it stands for. It is nil for a mere collection of members.
	Is any
}

var thingType = cty.Capsule("reference", reflect.TypeFor[Thing]())

// Value returns the thing as a value.
func (t *Thing) Value() cty.Value { return cty.CapsuleVal(thingType, t) }

// ThingOf returns the thing that a value holds, or nil.
func ThingOf(value cty.Value) *Thing {
	if !value.Type().Equals(thingType) || !value.IsKnown() || value.IsNull() {
		return nil
	}
	return value.EncapsulatedValue().(*Thing)
}

// Members returns the values of Names.
func (t *Thing) Members() []cty.Value {
	members := make([]cty.Value, len(t.Names))
	for i, name := range t.Names {
		members[i] = t.Member(name)
	}
	return members
}

func (t *Thing) lacks(name string, where hcl.Range) hcl.Diagnostics {
	if slices.Contains(t.Names, name) {
		return nil
	}
	remedy := phrase.Remedy(name, t.Names, cmp.Or(t.Remedy, "Refer to one that exists."))
	return source.Problem(where, "Unknown "+t.Noun, "%s %s", phrase.Has(t.Title, t.Noun, t.Names), remedy)
}

// Plain replaces each thing in a value with an object of its members or, if it
// has none, with its path.
func Plain(value cty.Value) cty.Value {
	if thing := ThingOf(value); thing != nil {
		if len(thing.Names) == 0 {
			return cty.StringVal(thing.Path)
		}
		members := map[string]cty.Value{}
		for _, name := range thing.Names {
			members[name] = Plain(thing.Member(name))
		}
		return cty.ObjectVal(members)
	}
	holdsThing := false
	for _, inner := range cty.DeepValues(value) {
		holdsThing = holdsThing || ThingOf(inner) != nil
	}
	switch {
	case !holdsThing:
		return value
	case IsMapping(value):
		members := value.AsValueMap()
		for _, name := range slices.Sorted(maps.Keys(members)) {
			members[name] = Plain(members[name])
		}
		return cty.ObjectVal(members)
	}
	elements := value.AsValueSlice()
	for i := range elements {
		elements[i] = Plain(elements[i])
	}
	return cty.TupleVal(elements)
}

// traverse follows steps from a value.
func (e *Evaluator) traverse(value cty.Value, steps hcl.Traversal) (cty.Value, hcl.Diagnostics) {
	for _, step := range steps {
		var diagnostics hcl.Diagnostics
		if value, diagnostics = e.step(value, step); diagnostics.HasErrors() {
			e.spend(costOfMistake)
			return cty.DynamicVal, diagnostics
		}
	}
	return value, nil
}

func (e *Evaluator) step(value cty.Value, step hcl.Traverser) (cty.Value, hcl.Diagnostics) {
	name, named := StepName(step)
	if thing := ThingOf(value); thing != nil {
		if index, ok := step.(hcl.TraverseIndex); ok && !index.Key.IsWhollyKnown() {
			return cty.DynamicVal, nil
		}
		if diagnostics := thing.lacks(name, step.SourceRange()); diagnostics != nil {
			e.Dangling = append(e.Dangling, diagnostics...)
			return cty.DynamicVal, diagnostics
		}
		return thing.Member(name), nil
	}
	if value.Type().Equals(thingType) && !value.IsKnown() {
		return cty.DynamicVal, nil
	}
	next, diagnostics := step.TraversalStep(value)
	if diagnostics.HasErrors() && named && IsMapping(value) {
		object := Thing{Title: "This object", Noun: "attribute", Names: slices.Sorted(maps.Keys(value.AsValueMap()))}
		if lacking := object.lacks(name, step.SourceRange()); lacking != nil {
			return cty.DynamicVal, lacking
		}
	}
	return next, diagnostics
}

// StepName returns the name or the key that a step of a traversal asks for.
func StepName(step hcl.Traverser) (string, bool) {
	switch step := step.(type) {
	case hcl.TraverseRoot:
		return step.Name, true
	case hcl.TraverseAttr:
		return step.Name, true
	case hcl.TraverseIndex:
		if step.Key.IsWhollyKnown() {
			return Key(step.Key), true
		}
	}
	return "", false
}
