package hcl

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"sbox/adapters/hcl/internal/eval"
	"sbox/adapters/hcl/internal/schema"
	"sbox/domain/experiment"
)

// A scope is what the expressions of a block can refer to.
type scope struct {
	names map[string]cty.Value
	// eachGiven is true if each draws on a value from --var.
	eachGiven bool
}

func (s scope) with(name string, value cty.Value) scope {
	s.names = maps.Clone(s.names)
	s.names[name] = value
	return s
}

// An instance is a block, or one repetition of it.
type instance struct {
	*schema.Block
	scope scope
	// key is empty unless the block is repeated.
	key string
	// ghost is true for the one instance of a block whose header or for_each is
	// wrong. It is read for its mistakes, and is no part of the experiment.
	ghost bool
}

func (i instance) name() string {
	if i.key == "" {
		return i.Label
	}
	return experiment.Instance(i.Label, i.key)
}

// instances returns at least one.
func (l *loader) instances(block *schema.Block, outer scope) []instance {
	attribute := block.Attributes["for_each"]
	if attribute == nil {
		return []instance{{Block: block, scope: outer, ghost: block.Broken}}
	}
	over := l.evaluate(attribute.Expr, outer)
	keys, values := l.elements(over)
	if keys == nil {
		return []instance{{Block: block, scope: outer.with("each", cty.DynamicVal), ghost: true}}
	}
	instances := make([]instance, len(keys))
	for i, key := range keys {
		inner := outer.with("each", cty.ObjectVal(map[string]cty.Value{"key": cty.StringVal(key), "value": values[i]}))
		inner.eachGiven = over.given
		instances[i] = instance{Block: block, scope: inner, key: key}
	}
	return instances
}

// elements returns nothing for a collection that a block cannot be repeated over.
func (l *loader) elements(over field) (keys []string, values []cty.Value) {
	thing := eval.ThingOf(over.value)
	switch {
	case !over.value.IsKnown():
		return nil, nil
	case thing != nil && thing.Is == nil:
		keys, values = thing.Names, thing.Members()
	case eval.IsMapping(over.value):
		members := over.value.AsValueMap()
		keys = inNaturalOrder(slices.Collect(maps.Keys(members)))
		for _, key := range keys {
			values = append(values, members[key])
		}
	case eval.IsSequence(over.value):
		values = over.value.AsValueSlice()
		for _, value := range values {
			keys = append(keys, eval.Key(value))
		}
	default:
		remedy := "Put it in a list."
		if thing != nil && slices.Contains(thing.Names, "parts") {
			remedy = "Did you mean " + thing.Path + ".parts?"
		}
		l.files.Report(over.where, "Invalid for_each", "for_each takes a list, a set, a map or a curriculum's parts, not %s. %s", eval.Brief(over.value), remedy)
		return nil, nil
	}
	if !cty.TupleVal(values).IsWhollyKnown() || !l.checkKeys(keys, over.where) {
		return nil, nil
	}
	return keys, values
}

// inNaturalOrder sorts keys as numbers if all are, and else as text.
func inNaturalOrder(keys []string) []string {
	slices.Sort(keys)
	numbers := map[string]float64{}
	for _, key := range keys {
		number, err := strconv.ParseFloat(key, 64)
		if err != nil {
			return keys
		}
		numbers[key] = number
	}
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(numbers[a], numbers[b]) })
	return keys
}

func (l *loader) checkKeys(keys []string, where hcl.Range) bool {
	if len(keys) == 0 {
		l.files.Report(where, "Empty for_each", "The block would not exist at all. Give for_each an element, or remove the block.")
		return false
	}
	if len(keys) > mostInstances {
		l.files.Report(where, "Too many instances", "for_each has %d elements, and the limit is %d. Use fewer.", len(keys), mostInstances)
		return false
	}
	seen := map[string]bool{}
	for _, key := range keys {
		switch {
		case seen[key]:
			l.files.Report(where, "Duplicate key", "Two elements have the key %q. Remove one, or use a map to name them.", key)
			return false
		case key == "" || len(key) > longestKey || strings.ContainsAny(key, "[]") || strings.ContainsFunc(key, unicode.IsControl):
			l.files.Report(where, "Invalid key", "%s cannot name an instance: a key has 1 to %d bytes, and no square bracket or control character. "+
				"Use a map to name the elements.", eval.Brief(cty.StringVal(key)), longestKey)
			return false
		}
		seen[key] = true
	}
	return true
}
