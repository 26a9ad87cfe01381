package eval

import (
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// IsMapping reports whether a value is a known map or object.
func IsMapping(value cty.Value) bool {
	return value.IsKnown() && !value.IsNull() && (value.Type().IsMapType() || value.Type().IsObjectType())
}

// IsSequence reports whether a value is a known list, tuple or set.
func IsSequence(value cty.Value) bool {
	t := value.Type()
	return value.IsKnown() && !value.IsNull() && (t.IsListType() || t.IsTupleType() || t.IsSetType())
}

// Key returns the readable name of a known value, as 3, rank=4,replay=1 or 4,1.
// The elements of an inner collection are joined by a plus sign.
func Key(value cty.Value) string { return key(value, ",") }

func key(value cty.Value, separator string) string {
	if thing := ThingOf(value); thing != nil {
		return thing.Key
	}
	switch {
	case value.IsNull():
		return "null"
	case value.Type() == cty.String:
		return value.AsString()
	case value.Type() == cty.Bool:
		return strconv.FormatBool(value.True())
	case value.Type() == cty.Number:
		if exact := value.AsBigFloat(); exact.IsInt() {
			return exact.Text('f', 0)
		}
		number, _ := value.AsBigFloat().Float64()
		return strconv.FormatFloat(number, 'f', -1, 64)
	case value.LengthInt() == 0:
		return "none"
	}
	var parts []string
	for name, element := range value.Elements() {
		if IsMapping(value) {
			parts = append(parts, name.AsString()+"="+key(element, "+"))
		} else {
			parts = append(parts, key(element, "+"))
		}
	}
	return strings.Join(parts, separator)
}

// Source returns a known value as one line of source text.
func Source(value cty.Value) string {
	if thing := ThingOf(value); thing != nil {
		return thing.Path
	}
	if !IsMapping(value) && !IsSequence(value) {
		if value.Type() == cty.String && !value.IsNull() {
			return string(hclwrite.TokensForValue(value).Bytes())
		}
		return Key(value)
	}
	var parts []string
	for name, element := range value.Elements() {
		switch {
		case IsSequence(value):
			parts = append(parts, Source(element))
		case hclsyntax.ValidIdentifier(name.AsString()) && name.AsString() != "for":
			parts = append(parts, name.AsString()+" = "+Source(element))
		default:
			parts = append(parts, Source(name)+" = "+Source(element))
		}
	}
	switch {
	case IsSequence(value):
		return "[" + strings.Join(parts, ", ") + "]"
	case len(parts) == 0:
		return "{}"
	}
	return "{ " + strings.Join(parts, ", ") + " }"
}

// Brief returns the start of a known value's [Source], for a message.
func Brief(value cty.Value) string {
	const longest = 60
	text := []rune(Source(value))
	if len(text) > longest {
		return string(text[:longest]) + "..."
	}
	return string(text)
}
