package hcl

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"sbox/adapters/hcl/internal/eval"
	"sbox/adapters/hcl/internal/phrase"
	"sbox/adapters/hcl/internal/schema"
	"sbox/adapters/hcl/internal/source"
)

var variableShape = schema.Shape{
	Kind: "variable", Label: schema.Name, Many: true,
	Attributes: []string{"type", "default", "description"},
	Blocks:     []schema.Shape{{Kind: "validation", Many: true, Attributes: []string{"condition", "error_message"}}},
}

// An assignment is a value for a variable from outside the experiment: the field
// of a variable file or, if that is given, the text after --var.
type assignment struct {
	field
	text string
}

// readVariables returns the root of references to variables.
func (l *loader) readVariables(blocks []*schema.Block) cty.Value {
	members := map[string]func() cty.Value{}
	root := namespace("var", "variable", "Refer to one that exists, or add a variable block.", members)
	var declared []*schema.Block
	for _, block := range blocks {
		if !slices.Contains(root.Names, block.Label) {
			root.Names, declared = append(root.Names, block.Label), append(declared, block)
		}
	}
	assignments, complete := l.readAssignments(root.Names)
	values := map[string]cty.Value{}
	for _, block := range declared {
		name := block.Label
		values[name] = l.readVariable(block, assignments[name], complete)
		members[name] = func() cty.Value {
			if assignments[name] != nil && assignments[name].given {
				l.givenReads++
			}
			return values[name]
		}
	}
	for _, block := range declared {
		name := block.Label
		if !l.validate(block, values[name], scope{names: map[string]cty.Value{"var": root.Value()}}) {
			values[name] = cty.DynamicVal
		}
		if values[name].IsKnown() {
			l.variables[name] = eval.Source(values[name])
		}
	}
	return root.Value()
}

// readAssignments reports false if a mistake may have lost one.
func (l *loader) readAssignments(names []string) (map[string]*assignment, bool) {
	assignments, complete := map[string]*assignment{}, true
	assign := func(name string, a assignment, where hcl.Range, origin string) {
		if slices.Contains(names, name) {
			assignments[name] = &a
			return
		}
		complete = false
		l.files.Report(where, "Unknown variable", "%s sets %q. %s %s", origin, name,
			phrase.Has("The experiment", "variable", names), phrase.Remedy(name, names, "Remove it, or add a variable block."))
	}
	for _, path := range l.options.VarFiles {
		attributes, ok := l.readVariableFile(path)
		complete = complete && ok
		for _, name := range slices.Sorted(maps.Keys(attributes)) {
			assign(name, assignment{field: attributes[name]}, attributes[name].where, "The file")
		}
	}
	for _, flag := range l.options.Vars {
		name, text, ok := strings.Cut(flag, "=")
		if !ok {
			complete = false
			l.files.Report(hcl.Range{}, "Invalid --var", "%q has no equals sign. Write --var NAME=VALUE.", flag)
			continue
		}
		assign(strings.TrimSpace(name), assignment{field: field{given: true}, text: text}, hcl.Range{}, "--var")
	}
	return assignments, complete
}

func (l *loader) readVariableFile(path string) (map[string]field, bool) {
	data, ok := l.files.Open(path)
	if !ok {
		return nil, false
	}
	values := map[string]field{}
	if strings.EqualFold(filepath.Ext(path), ".json") {
		attributes := l.files.ParseJSON(path, data)
		for name, attribute := range attributes {
			value, diagnostics := attribute.Expr.Value(nil)
			if _, err := eval.Weigh(value); err != nil {
				diagnostics = source.Problem(attribute.Range, "Value too large", "This value %v. Make it smaller.", err)
			}
			if l.files.Add(diagnostics); diagnostics.HasErrors() {
				value = cty.DynamicVal
			}
			values[name] = field{value: value, where: attribute.Range}
		}
		return values, attributes != nil
	}
	body := l.files.Parse(path, data)
	if body == nil {
		return nil, false
	}
	for _, block := range body.Blocks {
		l.files.Report(block.DefRange(), "Block in a variable file", "A variable file holds only lines of the form NAME = VALUE. Remove the block, or add an equals sign.")
	}
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		values[name] = l.evaluate(body.Attributes[name].Expr, scope{})
	}
	return values, len(body.Blocks) == 0
}

// A constraint is a variable's type, with the defaults of its optional attributes.
type constraint struct {
	cty.Type
	defaults *typeexpr.Defaults
}

func (l *loader) readVariable(block *schema.Block, assigned *assignment, complete bool) cty.Value {
	l.read(block, scope{}, "type", "default").text("description")
	var fallback *field
	if attribute := block.Attributes["default"]; attribute != nil {
		fallback = new(l.evaluate(attribute.Expr, scope{}))
	}
	wanted, ok := l.readConstraint(block, fallback)
	if !ok {
		return cty.DynamicVal
	}
	value := cty.DynamicVal
	if fallback != nil {
		value = l.conform(block.Label, *fallback, wanted)
	}
	switch {
	case assigned != nil && assigned.given:
		return l.parseFlag(block, assigned.text, wanted)
	case assigned != nil:
		return l.conform(block.Label, assigned.field, wanted)
	case fallback == nil && complete && !block.Flawed:
		l.files.Report(block.Where, "Missing value", "The variable has no default. Add one, or pass --var %s=VALUE.", block.Label)
	}
	return value
}

func (l *loader) readConstraint(block *schema.Block, fallback *field) (constraint, bool) {
	attribute := block.Attributes["type"]
	switch {
	case block.Flawed:
		return constraint{}, false
	case attribute == nil && fallback != nil:
		return constraint{Type: generalize(fallback.value.Type())}, true
	case attribute == nil:
		return constraint{Type: cty.DynamicPseudoType}, true
	}
	t, defaults, diagnostics := typeexpr.TypeConstraintWithDefaults(attribute.Expr)
	for _, d := range diagnostics {
		d.Detail += " Write a type without quotes, such as number, string, bool or list(number)."
	}
	l.files.Add(diagnostics)
	return constraint{t, defaults}, !diagnostics.HasErrors()
}

// generalize returns the type that a default stands for: [1, 2] is a list of any
// length, and { a = 1 } is a map with any keys. A mixture admits any value.
func generalize(t cty.Type) cty.Type {
	var inner []cty.Type
	collection := cty.List
	switch {
	case t.IsTupleType():
		inner = t.TupleElementTypes()
	case t.IsObjectType():
		inner, collection = slices.Collect(maps.Values(t.AttributeTypes())), cty.Map
	default:
		return t
	}
	if len(inner) == 0 {
		return collection(cty.DynamicPseudoType)
	}
	element := generalize(inner[0])
	if element.HasDynamicTypes() || slices.ContainsFunc(inner[1:], func(t cty.Type) bool { return !generalize(t).Equals(element) }) {
		return cty.DynamicPseudoType
	}
	return collection(element)
}

func (c constraint) apply(value cty.Value) (cty.Value, error) {
	if c.defaults != nil && !value.IsNull() {
		value = c.defaults.Apply(value)
	}
	value, err := convert.Convert(value, c.Type)
	if err == nil {
		if _, err = eval.Weigh(value); err != nil {
			err = fmt.Errorf("it %w", err)
		}
	}
	return value, err
}

func (l *loader) conform(name string, f field, wanted constraint) cty.Value {
	if !f.value.IsKnown() {
		return cty.DynamicVal
	}
	value, err := wanted.apply(f.value)
	if err != nil {
		l.files.Report(f.where, "Invalid value for variable", "%s does not fit var.%s: %v. Give a value of the type %s.", eval.Brief(f.value), name, err, typeexpr.TypeString(wanted.Type))
		return cty.DynamicVal
	}
	return value
}

// parseFlag takes the text after --var as it is for a string, and else as an
// expression. A variable of any type takes as a string what is no literal.
func (l *loader) parseFlag(block *schema.Block, text string, wanted constraint) cty.Value {
	value := cty.StringVal(text)
	if expression, diagnostics := source.ParseExpression(text); wanted.Type != cty.String && !diagnostics.HasErrors() {
		// Without this care, the date 2024-05-01 would be a subtraction.
		literal := strings.ContainsAny(text[:1], `[{"`) || !strings.ContainsAny(text[1:], "-+*/%") || wanted.Type != cty.DynamicPseudoType
		if parsed, diagnostics := l.evaluator.Value(expression, nil); literal && !diagnostics.HasErrors() && parsed.IsWhollyKnown() {
			value = parsed
		}
	}
	value, err := wanted.apply(value)
	if err == nil {
		return value
	}
	remedy := "Give a value of the type " + typeexpr.TypeString(wanted.Type) + "."
	if !wanted.IsPrimitiveType() {
		remedy += fmt.Sprintf(` Write it as in a file, within the shell's quotes: --var '%s=[1, 2]', or ["a", "b"] for texts.`, block.Label)
	}
	l.files.Report(block.Where, "Invalid value for variable", "--var gives %s, which does not fit: %v. %s", eval.Brief(cty.StringVal(text)), err, remedy)
	return cty.DynamicVal
}

func (l *loader) validate(variable *schema.Block, value cty.Value, in scope) bool {
	valid := true
	for _, block := range variable.All("validation") {
		f := l.read(block, in)
		f.need("condition", "var."+variable.Label+" > 0")
		f.need("error_message", `"What a good value is."`)
		message := f.text("error_message")
		if !f.flag("condition", true) && value.IsKnown() {
			valid = false
			f.report("condition", "Invalid value for variable", "var.%s is %s. %s", variable.Label, eval.Brief(value), message)
		}
	}
	return valid
}
