package hcl

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"sbox/adapters/hcl/internal/condition"
	"sbox/adapters/hcl/internal/eval"
	"sbox/adapters/hcl/internal/schema"
	"sbox/domain/experiment"
)

var criterionShape = schema.Shape{Kind: "criterion", Label: schema.Name, Many: true, Attributes: []string{"condition", "description", "severity"}}

func (l *loader) readCriteria(blocks []*schema.Block) {
	if len(blocks) == 0 {
		return
	}
	tree := condition.NewTree(l.spec.Keys())
	for _, block := range blocks {
		f := l.read(block, scope{names: l.names}, "condition")
		c := experiment.Criterion{Name: block.Label, Description: f.text("description"), Soft: choice(f, "severity", "hard", "soft") == "soft"}
		attribute := block.Attributes["condition"]
		if attribute == nil {
			f.need("condition", "arm.A.PHASE.EXAM.accuracy.mean >= 0.9")
			continue
		}
		where := attribute.Expr.Range()
		if where == attribute.NameRange {
			continue // It stands in for a misspelt attribute.
		}
		// The attribute's range is used because it has every closing bracket.
		c.Condition = strings.TrimSpace(string(l.files.Text(where.Filename)[attribute.EqualsRange.End.Byte:attribute.SrcRange.End.Byte]))
		scope, known, diagnostics := condition.Capture(attribute.Expr, l.names)
		if known && !l.inDoubt(attribute.Expr) {
			diagnostics = tree.Check(attribute.Expr, scope, len(l.doubts) > 0)
		}
		l.files.Add(diagnostics)
		c.Scope = scope
		l.spec.Criteria = append(l.spec.Criteria, c)
	}
}

// inDoubt reports whether a condition names anything that a mistake has left out
// of the results, or may have.
func (l *loader) inDoubt(expression hclsyntax.Expression) bool {
	doubtful := l.doubts[""]
	_ = hclsyntax.VisitAll(expression, func(node hclsyntax.Node) hcl.Diagnostics {
		var steps hcl.Traversal
		switch node := node.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			steps = node.Traversal
		case *hclsyntax.RelativeTraversalExpr:
			steps = node.Traversal
		case *hclsyntax.IndexExpr:
			doubtful = doubtful || len(l.doubts) > 0
		}
		for _, step := range steps {
			name, _ := eval.StepName(step)
			doubtful = doubtful || l.doubts[name]
		}
		return nil
	})
	return doubtful
}
