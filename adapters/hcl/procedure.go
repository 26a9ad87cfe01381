package hcl

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"sbox/adapters/hcl/internal/schema"
	"sbox/domain/procedure"
)

var procedureShape = schema.Shape{
	Kind: "procedure", Label: schema.Name, Many: true, Attributes: []string{"lesson", "expression", "about"},
	Blocks: []schema.Shape{
		{Kind: "input", Label: schema.Name, Many: true, Attributes: []string{"unit", "names", "positive", "default"}},
		{Kind: "output", Label: schema.Name, Attributes: []string{"unit", "names", "positive"}},
	},
}

// LoadProcedures reads a file that has only procedure blocks. Mistakes fail with an [*Error] that has them all.
func LoadProcedures(path string) ([]procedure.Formula, error) {
	l := newLoader(Options{})
	if root := l.parse(path, schema.Shape{Blocks: []schema.Shape{procedureShape}}); root != nil {
		if l.readProcedures(root.All(procedureShape.Kind)); len(l.spec.Procedures) == 0 && !l.files.Failed() {
			l.files.Report(hcl.Range{}, "No procedure", `%q declares none. Add procedure "NAME" { ... }.`, path)
		}
	}
	if l.files.Failed() {
		return nil, newError(l.files)
	}
	return l.spec.Procedures, nil
}

func (l *loader) readProcedures(blocks []*schema.Block) {
	for _, block := range blocks {
		f := l.read(block, scope{names: l.names}, "expression")
		f.need("lesson", `"THE-ID-OF-A-LESSON"`)
		formula := procedure.Formula{Name: block.Label, Lesson: f.word("lesson"), About: f.someTexts("about")}
		for _, input := range block.All("input") {
			formula.Inputs = append(formula.Inputs, l.readFormulaVariable(input, f))
		}
		if output := block.One("output"); output != nil {
			formula.Output = l.readFormulaVariable(output, f)
		} else if !f.flawed {
			f.report("", "Missing output", `The procedure needs one. Add output "NAME" { unit = "UNIT" }.`)
		}
		attribute := block.Attributes["expression"]
		if attribute == nil {
			f.need("expression", "mass * velocity")
		} else if _, quoted := attribute.Expr.(*hclsyntax.TemplateExpr); quoted {
			formula.Expression = l.read(block, scope{names: l.names}).word("expression")
		} else if attribute.Expr.Range() != attribute.NameRange {
			// It is the procedure's own to compile, so HCL does not evaluate it.
			formula.Expression = strings.Join(strings.Fields(string(l.files.Text(block.Where.Filename)[attribute.EqualsRange.End.Byte:attribute.SrcRange.End.Byte])), " ")
		}
		if f.failed || formula.Expression == "" {
			continue
		}
		if err := formula.Validate(); err != nil {
			f.report("", "Invalid procedure", "In procedure %q, %v. Mend it; docs/procedures.md has the rules.", block.Label, err)
		}
		if libraries := l.shelf.libraries; len(libraries) > 0 {
			if _, known := libraries[0].Lesson(formula.Lesson); !known {
				l.warnings = append(l.warnings, fmt.Sprintf("%s: no curriculum has the lesson %q, so procedure %q will never run", place(block.Where), formula.Lesson, formula.Name))
			}
		}
		l.spec.Procedures = append(l.spec.Procedures, formula)
	}
}

func (l *loader) readFormulaVariable(block *schema.Block, parent *fields) procedure.Variable {
	f := l.read(block, scope{names: l.names})
	v := procedure.Variable{Name: block.Label, Unit: f.text("unit"), Names: f.texts("names"), Default: f.word("default"), Positive: f.flag("positive", false)}
	parent.failed = parent.failed || f.failed || block.Broken
	return v
}
