package main

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// goSurface has a line for each exported name, field and method of the packages that another module can import. An
// interface's methods are on one line, since a further one would break its implementations.
func goSurface(t *testing.T) (lines []string) {
	loaded, err := packages.Load(&packages.Config{Dir: repository, Mode: packages.NeedName | packages.NeedTypes, BuildFlags: []string{"-tags=kelindar"}},
		"./adapters/...", "./app", "./curricula", "./domain/...", "./experiments", "./ports/...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("the packages do not load:", err)
	}
	for _, p := range loaded {
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() && !strings.Contains(p.PkgPath, "/internal/") {
				lines = append(lines, describeObject(strings.TrimPrefix(p.PkgPath, "sbox/")+"."+name, object)...)
			}
		}
	}
	return lines
}

func describeObject(name string, object types.Object) (lines []string) {
	kind := object.Type()
	switch object := object.(type) {
	case *types.Const:
		if basic, ok := kind.Underlying().(*types.Basic); ok && basic.Kind() == types.String { // Such a value is stored.
			return []string{fmt.Sprint(name, " const ", spell(kind), " = ", object.Val().ExactString())}
		}
		return []string{name + " const " + spell(kind)}
	case *types.Var, *types.Func:
		return []string{name + " " + spell(kind)}
	}
	switch inner := kind.Underlying().(type) {
	case *types.Interface:
		var methods []string
		for method := range inner.Methods() {
			methods = append(methods, method.Name()+strings.TrimPrefix(spell(method.Type()), "func"))
		}
		return []string{name + " interface { " + strings.Join(methods, "; ") + " }"}
	case *types.Struct:
		lines = append(describeFields(name, inner), name+" struct")
	default:
		lines = []string{name + " type " + spell(inner)}
	}
	if types.Comparable(kind) {
		lines = append(lines, name+" is comparable")
	}
	for prefix, receiver := range map[string]types.Type{"": kind, "*": types.NewPointer(kind)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			if m := method.Obj(); m.Exported() && (prefix == "" || types.NewMethodSet(kind).Lookup(nil, m.Name()) == nil) {
				lines = append(lines, name+"."+prefix+m.Name()+" "+spell(m.Type()))
			}
		}
	}
	return lines
}

func describeFields(name string, of *types.Struct) (lines []string) {
	for i, field := range slices.Collect(of.Fields()) {
		if inner, ok := field.Type().Underlying().(*types.Struct); ok && field.Embedded() && !field.Exported() {
			lines = append(lines, describeFields(name, inner)...)
		} else if field.Exported() {
			line := name + "." + field.Name() + " " + spell(field.Type())
			if key, _, _ := strings.Cut(reflect.StructTag(of.Tag(i)).Get("json"), ","); key != "" {
				line += " json:" + key
			}
			if field.Embedded() {
				line += " embedded"
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// spell writes a type without the names of its parameters.
func spell(kind types.Type) string {
	signature, ok := kind.(*types.Signature)
	if !ok {
		return types.TypeString(kind, (*types.Package).Name)
	}
	list := func(tuple *types.Tuple) string {
		var kinds []string
		for v := range tuple.Variables() {
			kinds = append(kinds, spell(v.Type()))
		}
		return strings.Join(kinds, ", ")
	}
	text := "func(" + list(signature.Params())
	if signature.Variadic() {
		text += "..."
	}
	return strings.TrimSuffix(text+") ("+list(signature.Results())+")", " ()")
}
