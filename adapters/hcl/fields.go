package hcl

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"sbox/adapters/hcl/internal/eval"
	"sbox/adapters/hcl/internal/phrase"
	"sbox/adapters/hcl/internal/schema"
	"sbox/adapters/hcl/internal/source"
)

// A field is an attribute's value. It is unknown if a mistake in it was reported.
type field struct {
	value cty.Value
	where hcl.Range
	// given is true if the value draws on one from --var.
	given bool
}

// Fields are a block's evaluated attributes, less those that are null. Each
// getter reports a wrong value, and then returns the default.
type fields struct {
	files  *source.Files
	kind   string
	where  hcl.Range
	values map[string]field
	// flawed is [schema.Block.Flawed]. Failed is true after any mistake at all.
	flawed, failed bool
}

// evaluate returns an expression's value, and reports its mistakes.
func (l *loader) evaluate(expression hclsyntax.Expression, in scope) field {
	before := l.givenReads
	value, diagnostics := l.evaluator.Value(expression, in.names)
	l.files.Add(diagnostics)
	if !value.IsWhollyKnown() {
		if !l.files.Failed() {
			l.files.Report(expression.Range(), "Unknown value", "This expression gives no value. Write it more simply.")
		}
		value = cty.DynamicVal
	}
	given := l.givenReads > before || in.eachGiven && slices.ContainsFunc(expression.Variables(), func(t hcl.Traversal) bool {
		return t.RootName() == "each"
	})
	return field{value: value, where: expression.Range(), given: given}
}

// read evaluates a block's attributes, other than for_each and those to skip. A
// nil block has none.
func (l *loader) read(block *schema.Block, in scope, skip ...string) *fields {
	f := &fields{files: l.files, values: map[string]field{}}
	if block == nil {
		return f
	}
	f.kind, f.where, f.flawed, f.failed = block.Kind, block.Where, block.Flawed, block.Flawed
	for _, name := range slices.Sorted(maps.Keys(block.Attributes)) {
		if name == "for_each" || slices.Contains(skip, name) {
			continue
		}
		if read := l.evaluate(block.Attributes[name].Expr, in); !read.value.IsNull() {
			f.values[name] = read
			f.failed = f.failed || !read.value.IsKnown()
		}
	}
	return f
}

// under returns f with top laid over it. If top sets any of a group of rivals, f
// loses all of that group.
func (f *fields) under(top *fields, rivals ...[]string) *fields {
	merged := *f
	merged.values = maps.Clone(f.values)
	for _, group := range rivals {
		if slices.ContainsFunc(group, top.has) {
			maps.DeleteFunc(merged.values, func(name string, _ field) bool { return slices.Contains(group, name) })
		}
	}
	maps.Copy(merged.values, top.values)
	merged.flawed, merged.failed = f.flawed || top.flawed, f.failed || top.failed
	if top.written() {
		merged.kind, merged.where = top.kind, top.where
	}
	return &merged
}

// written reports whether there is a block behind the fields.
func (f *fields) written() bool { return f.kind != "" }

func (f *fields) has(name string) bool {
	_, ok := f.values[name]
	return ok
}

// at returns where an attribute is or, without it, the block.
func (f *fields) at(name string) hcl.Range {
	if f.has(name) {
		return f.values[name].where
	}
	return f.where
}

// report blames an attribute or, without it, the block.
func (f *fields) report(name, summary, detail string, args ...any) {
	f.failed = true
	f.files.Report(f.at(name), summary, detail, args...)
}

// need reports, with an example, that an attribute is missing.
func (f *fields) need(name, example string) {
	if !f.has(name) && !f.flawed {
		f.report(name, "Missing "+name, "The %s block needs %q. Add %s = %s.", f.kind, name, name, example)
	}
}

// oneOf returns which of some attributes is set, and reports none or several.
func (f *fields) oneOf(names ...string) string {
	set := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !f.has(name) })
	switch {
	case len(set) == 1:
		return set[0]
	case f.flawed:
	case len(set) == 0:
		f.report("", "Missing attribute", "The %s block needs one of %s. Add one.", f.kind, phrase.List(names, "or"))
	default:
		f.report(set[1], "Conflicting attributes", "The %s block takes only one of %s. Keep one.", f.kind, phrase.List(set, "and"))
	}
	return ""
}

// onlyWith reports any of names that is set, because owner is not.
func (f *fields) onlyWith(owner string, names ...string) {
	for _, name := range names {
		if f.has(name) && !f.flawed {
			f.report(name, "Attribute has no effect", "%q goes only with %q. Remove it, or set %q.", name, owner, owner)
		}
	}
}

// get returns an attribute's value, if it is set and known.
func (f *fields) get(name string) (cty.Value, bool) {
	value := f.values[name].value
	return value, f.has(name) && value.IsKnown()
}

func (f *fields) refuse(name, wanted string) {
	f.report(name, "Invalid "+name, "%q is %s. Make it %s.", name, eval.Brief(f.values[name].value), wanted)
}

func (f *fields) as(name string, t cty.Type, wanted string) (cty.Value, bool) {
	value, ok := f.get(name)
	if !ok {
		return value, false
	}
	value, err := convert.Convert(value, t)
	if err != nil {
		f.refuse(name, wanted)
	}
	return value, err == nil
}

func (f *fields) text(name string) string {
	if value, ok := f.as(name, cty.String, "a text in quotes"); ok {
		return value.AsString()
	}
	return ""
}

// word is text that is not blank.
func (f *fields) word(name string) string {
	value, ok := f.as(name, cty.String, "a text in quotes")
	if !ok {
		return ""
	}
	if strings.TrimSpace(value.AsString()) == "" {
		f.refuse(name, "a text that is not empty")
		return ""
	}
	return value.AsString()
}

func (f *fields) flag(name string, otherwise bool) bool {
	if value, ok := f.as(name, cty.Bool, "true or false"); ok {
		return value.True()
	}
	return otherwise
}

// number is from zero to most.
func (f *fields) number(name string, otherwise, most float64) float64 {
	return f.numberThat(name, otherwise, "a number from 0 to "+numeral(most), func(n float64) bool { return 0 <= n && n <= most })
}

func (f *fields) positive(name string, otherwise, most float64) float64 {
	return f.numberThat(name, otherwise, "a number above 0 and at most "+numeral(most), func(n float64) bool { return 0 < n && n <= most })
}

func (f *fields) whole(name string, otherwise, least, most int) int {
	return int(f.numberThat(name, float64(otherwise), fmt.Sprintf("a whole number from %d to %d", least, most),
		func(n float64) bool { return n == math.Trunc(n) && float64(least) <= n && n <= float64(most) }))
}

func (f *fields) numberThat(name string, otherwise float64, wanted string, fits func(float64) bool) float64 {
	value, ok := f.as(name, cty.Number, wanted)
	if !ok {
		return otherwise
	}
	number, _ := value.AsBigFloat().Float64()
	if !fits(number) {
		f.refuse(name, wanted)
		return otherwise
	}
	return number
}

func numeral(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

// choice returns one of the options, of which the first is the default.
func choice[T ~string](f *fields, name string, options ...T) T {
	names := namesOf(options)
	value, ok := f.as(name, cty.String, phrase.List(names, "or"))
	if !ok {
		return options[0]
	}
	chosen := value.AsString()
	if !slices.Contains(names, chosen) {
		f.report(name, "Invalid "+name, "%q must be %s. %s", name, phrase.List(names, "or"), phrase.Remedy(chosen, names, "Choose one."))
		return options[0]
	}
	return T(chosen)
}

// texts takes one text as a list of one.
func (f *fields) texts(name string) []string {
	value, ok := f.get(name)
	if !ok {
		return nil
	}
	texts, ok := textsOf(value)
	if !ok {
		f.refuse(name, "a text or a list of texts")
	}
	return texts
}

// someTexts refuses an empty list.
func (f *fields) someTexts(name string) []string {
	if value, ok := f.get(name); ok && len(elementsOf(value)) == 0 {
		f.refuse(name, "a list that is not empty")
	}
	return f.texts(name)
}

func textsOf(value cty.Value) ([]string, bool) {
	var texts []string
	for _, element := range elementsOf(value) {
		text, err := convert.Convert(element, cty.String)
		if err != nil || text.IsNull() {
			return nil, false
		}
		texts = append(texts, text.AsString())
	}
	return texts, true
}

// elementsOf takes anything but a sequence as a list of one.
func elementsOf(value cty.Value) []cty.Value {
	if eval.IsSequence(value) {
		return value.AsValueSlice()
	}
	return []cty.Value{value}
}

func (f *fields) date(name string, otherwise time.Time) time.Time {
	const wanted = `a date in quotes, such as "2024-05-01" or "2024-05-01T09:00:00Z"`
	value, ok := f.as(name, cty.String, wanted)
	if !ok {
		return otherwise
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if date, err := time.Parse(layout, value.AsString()); err == nil && date.UTC().Year() > 1 && date.UTC().Year() <= lastYear {
			return date.UTC()
		}
	}
	f.refuse(name, wanted)
	return otherwise
}
