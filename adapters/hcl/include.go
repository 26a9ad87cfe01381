package hcl

import (
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// included parses the files that the experiment block includes. They are read before anything is evaluated, so their names must be written out.
func (l *loader) included(bodies []*hclsyntax.Body, folder string) (more []*hclsyntax.Body) {
	for _, body := range bodies {
		at := slices.IndexFunc(body.Blocks, func(b *hclsyntax.Block) bool { return b.Type == experimentShape.Kind })
		if at < 0 || body.Blocks[at].Body.Attributes["include"] == nil {
			continue
		}
		expression := body.Blocks[at].Body.Attributes["include"].Expr
		var names []string
		value, diagnostics := expression.Value(nil)
		ok := !diagnostics.HasErrors() && value.IsWhollyKnown()
		if ok && !value.IsNull() {
			names, ok = textsOf(value)
		}
		if !ok {
			l.files.Report(expression.Range(), "Invalid include", `It must be a file's name or a list of them, with no variable or function, as in include = ["../gates.hcl"].`)
		}
		for _, name := range names {
			if path := l.locate(name, false); !exists(path) || isFolder(path) {
				l.files.Report(expression.Range(), "Missing file", "There is no file %q. A path is relative to the experiment's folder. %s", name, nearMiss(name, path))
			} else if data, ok := l.files.Open(path); ok {
				more = append(more, l.files.Parse(filepath.Join(folder, name), data))
			}
		}
	}
	return more
}
