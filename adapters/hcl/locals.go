package hcl

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"sbox/adapters/hcl/internal/eval"
	"sbox/adapters/hcl/internal/schema"
)

var localsShape = schema.Shape{Kind: "locals", Many: true, Open: true}

// declareLocals returns the root of references to locals.
func (l *loader) declareLocals(blocks []*schema.Block) *eval.Thing {
	members := map[string]func() cty.Value{}
	root := namespace("local", "local", "Refer to one that exists, or add it to a locals block.", members)
	first := map[string]hcl.Range{}
	for _, block := range blocks {
		for _, name := range slices.Sorted(maps.Keys(block.Attributes)) {
			attribute := block.Attributes[name]
			if earlier, ok := first[name]; ok {
				l.files.Report(attribute.NameRange, "Duplicate local", "The name %q is already used on %s. Rename one of the two.", name, place(earlier))
				continue
			}
			first[name], root.Names = attribute.NameRange, append(root.Names, name)
			var local field
			compute := l.once("local."+name, attribute.NameRange, func() cty.Value {
				local = l.evaluate(attribute.Expr, scope{names: l.names})
				return local.value
			})
			members[name] = func() cty.Value {
				value := compute()
				if local.given {
					l.givenReads++
				}
				return value
			}
		}
	}
	return root
}
