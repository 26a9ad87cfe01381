package hcl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"sbox/adapters/hcl/internal/eval"
	"sbox/adapters/hcl/internal/schema"
)

// once returns a function that computes a value when it is first called, so that
// blocks can be written in any order. A value that needs itself is reported, and
// is unknown.
func (l *loader) once(path string, where hcl.Range, compute func() cty.Value) func() cty.Value {
	var value cty.Value
	var started, done bool
	return func() cty.Value {
		switch {
		case done:
			return value
		case started:
			circle := slices.Concat(l.resolving[slices.Index(l.resolving, path):], []string{path})
			l.files.Report(where, "Circular reference", "%s needs %s. Remove one of these references.", circle[0], strings.Join(circle[1:], ", which needs "))
			return cty.DynamicVal
		case len(l.resolving) >= longestChain:
			l.files.Report(where, "Chain of references too long", "%s is reached through %d others. Refer to it more directly.", path, longestChain)
			return cty.DynamicVal
		}
		started, l.resolving = true, append(l.resolving, path)
		defer func() { l.resolving = l.resolving[:len(l.resolving)-1] }()
		value, done = compute(), true
		return value
	}
}

// namespace returns the root of references such as local.NAME.
func namespace(path, noun, remedy string, members map[string]func() cty.Value) *eval.Thing {
	return &eval.Thing{
		Path: path, Title: "The experiment", Noun: noun, Remedy: remedy,
		Member: func(name string) cty.Value { return members[name]() },
	}
}

// A family is the blocks of one kind that expressions can refer to.
type family struct {
	thing *eval.Thing
	// all builds every instance, and returns them in the order written. It reports
	// false if it had to leave any out.
	all func() ([]*eval.Thing, bool)
}

// declare makes blocks available as KIND.LABEL and KIND.LABEL["KEY"]. Build fills
// in the thing that an instance is, or reports false. It may add to names until
// the first instance is built.
func (l *loader) declare(kind string, blocks []*schema.Block, names map[string]cty.Value, build func(instance, *eval.Thing) bool) family {
	members := map[string]func() cty.Value{}
	root := namespace(kind, kind, fmt.Sprintf("Refer to one that exists, or add a %s block.", kind), members)
	var ghosts []instance
	for _, block := range blocks {
		if members[block.Label] != nil {
			continue
		}
		path := kind + "." + block.Label
		root.Names = append(root.Names, block.Label)
		members[block.Label] = l.once(path, block.Where, func() cty.Value {
			instances := l.instances(block, scope{names: names})
			switch {
			case instances[0].ghost:
				ghosts = append(ghosts, instances[0])
				return cty.DynamicVal
			case instances[0].key == "":
				return built(instances[0], path, build)
			}
			return l.group(instances, path, build)
		})
	}
	all := func() ([]*eval.Thing, bool) {
		var things []*eval.Thing
		for _, member := range root.Members() {
			if group := eval.ThingOf(member); group != nil && group.Is == nil {
				for _, member := range group.Members() {
					things = append(things, eval.ThingOf(member))
				}
			} else {
				things = append(things, group)
			}
		}
		for _, ghost := range ghosts {
			build(ghost, &eval.Thing{})
		}
		whole := !slices.Contains(things, nil) && len(root.Names) == len(blocks)
		return slices.DeleteFunc(things, func(t *eval.Thing) bool { return t == nil }), whole
	}
	return family{thing: root, all: all}
}

func (l *loader) group(instances []instance, path string, build func(instance, *eval.Thing) bool) cty.Value {
	members := map[string]func() cty.Value{}
	group := namespace(path, "key", fmt.Sprintf("It is repeated, so choose one, as in %s[%q].", path, instances[0].key), members)
	group.Title, group.Key = title(instances[0].Kind, instances[0].Label), instances[0].Label
	for _, i := range instances {
		path := fmt.Sprintf("%s[%q]", path, i.key)
		group.Names = append(group.Names, i.key)
		members[i.key] = l.once(path, i.Where, func() cty.Value { return built(i, path, build) })
	}
	return group.Value()
}

func built(i instance, path string, build func(instance, *eval.Thing) bool) cty.Value {
	thing := &eval.Thing{Path: path, Title: title(i.Kind, i.name()), Key: cmp.Or(i.key, i.Label), Noun: "attribute", Remedy: "Refer to it alone, as " + path + "."}
	if !build(i, thing) {
		return cty.DynamicVal
	}
	return thing.Value()
}

func title(kind, name string) string {
	return fmt.Sprintf("%s%s %q", strings.ToUpper(kind[:1]), kind[1:], name)
}

// referent returns what an attribute refers to, which must be a block of a kind.
func referent[T any](f *fields, name, kind string) (T, bool) {
	value, ok := f.get(name)
	if !ok {
		var none T
		return none, false
	}
	return referentOf[T](f, name, kind, value)
}

func referentOf[T any](f *fields, name, kind string, value cty.Value) (T, bool) {
	var is T
	thing, ok := eval.ThingOf(value), false
	if thing != nil {
		is, ok = thing.Is.(T)
	}
	switch {
	case ok:
	case thing != nil && thing.Is == nil && len(thing.Names) > 0 && strings.HasPrefix(thing.Path, kind):
		f.report(name, "Invalid "+name, "%s is a collection. Choose one, as in %s[%q].", thing.Path, thing.Path, thing.Names[0])
	case value.Type() == cty.String && !value.IsNull() && !strings.ContainsAny(value.AsString(), "/\\ "):
		f.report(name, "Invalid "+name, "%q takes a reference, not a text. Write %s.%s, without quotes.", name, kind, strings.TrimPrefix(value.AsString(), kind+"."))
	default:
		f.refuse(name, "a reference, as "+kind+".NAME")
	}
	return is, ok
}
