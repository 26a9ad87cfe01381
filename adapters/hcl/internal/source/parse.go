package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"sbox/adapters/hcl/internal/phrase"
)

// Files holds the files that were parsed, and the diagnostics about them.
type Files struct {
	files       []file
	diagnostics hcl.Diagnostics
	seen        map[mistake]bool
}

type file struct {
	name   string
	text   []byte
	blocks hclsyntax.Blocks
}

// Open reads a file for parsing. It reports a file that cannot be read.
func (f *Files) Open(path string) ([]byte, bool) {
	data, err := Read(path, largestFile)
	if err != nil {
		f.Report(hcl.Range{}, "Unreadable file", "%s cannot be read: %v. Check the path.", path, err)
	}
	return data, err == nil
}

// Parse returns a file's body, or reports its syntax errors and returns nil.
func (f *Files) Parse(name string, data []byte) *hclsyntax.Body {
	if len(data) > largestFile {
		f.Report(hcl.Range{}, "File too large", "%s is larger than %d MB. Move its lessons to a data file.", name, largestFile>>20)
		return nil
	}
	text := normalize(data)
	f.files = append(f.files, file{name: name, text: text})
	tokens, _ := hclsyntax.LexConfig(text, name, hcl.InitialPos)
	diagnostics := checkNesting(tokens)
	if diagnostics == nil {
		var parsed *hcl.File
		if parsed, diagnostics = hclsyntax.ParseConfig(text, name, hcl.InitialPos); !diagnostics.HasErrors() {
			body := parsed.Body.(*hclsyntax.Body)
			f.files[len(f.files)-1].blocks = body.Blocks
			return body
		}
	}
	f.Add(causes(diagnostics))
	return nil
}

// ParseJSON returns the members of a JSON object, or reports why there are none.
func (f *Files) ParseJSON(name string, data []byte) hcl.Attributes {
	text := normalize(data)
	f.files = append(f.files, file{name: name, text: text})
	// The standard library goes first, because it bounds nesting.
	if err, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		before := text[:max(0, min(len(text), int(err.Offset))-1)]
		at := hcl.Pos{Line: bytes.Count(before, []byte("\n")) + 1, Column: len(before) - bytes.LastIndexByte(before, '\n'), Byte: len(before)}
		f.Report(hcl.Range{Filename: name, Start: at, End: at}, "Invalid JSON", `%s Write one object, as {"steps": 60}.`, phrase.Sentence(err))
		return nil
	}
	parsed, diagnostics := hcljson.Parse(text, name)
	if diagnostics.HasErrors() {
		f.Add(diagnostics)
		return nil
	}
	attributes, diagnostics := parsed.Body.JustAttributes()
	f.Add(diagnostics)
	return attributes
}

// ParseExpression parses text that stands in no file.
func ParseExpression(text string) (hclsyntax.Expression, hcl.Diagnostics) {
	data := []byte(text + "\n")
	tokens, _ := hclsyntax.LexExpression(data, "", hcl.InitialPos)
	if diagnostics := checkNesting(tokens); diagnostics != nil {
		return nil, diagnostics
	}
	return hclsyntax.ParseExpression(data, "", hcl.InitialPos)
}

// Text returns the whole of a file that was parsed, in UTF-8.
func (f *Files) Text(name string) []byte {
	if i := f.index(name); i >= 0 {
		return f.files[i].text
	}
	return nil
}

func (f *Files) index(name string) int {
	return slices.IndexFunc(f.files, func(other file) bool { return other.name == name })
}

// causes keeps the first syntax error of each line, up to one after which the
// parser cannot tell text from code.
func causes(diagnostics hcl.Diagnostics) hcl.Diagnostics {
	line := func(d *hcl.Diagnostic) int { return subject(d).Start.Line }
	slices.SortStableFunc(diagnostics, func(a, b *hcl.Diagnostic) int { return line(a) - line(b) })
	diagnostics = slices.CompactFunc(diagnostics, func(a, b *hcl.Diagnostic) bool { return line(a) == line(b) })
	for i, d := range diagnostics {
		for _, sign := range []string{"string", "Unclosed", "Unterminated", "character", "single-argument"} {
			if strings.Contains(d.Summary, sign) {
				return diagnostics[:i+1]
			}
		}
	}
	return diagnostics
}

// The parser recurses for each bracket and operator, and a stack that overflows
// cannot be recovered from.
const (
	deepestNesting = 64
	longestChain   = 1000
)

func checkNesting(tokens hclsyntax.Tokens) hcl.Diagnostics {
	// chains counts the operators so far, within each open bracket.
	chains := []int{0}
	for _, token := range tokens {
		chain := &chains[len(chains)-1]
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOParen, hclsyntax.TokenOQuote, hclsyntax.TokenOHeredoc, hclsyntax.TokenTemplateInterp:
			chains = append(chains, 0)
		case hclsyntax.TokenOBrack, hclsyntax.TokenTemplateControl:
			*chain++
			chains = append(chains, 0)
		case hclsyntax.TokenCBrace, hclsyntax.TokenCParen, hclsyntax.TokenCBrack, hclsyntax.TokenCQuote, hclsyntax.TokenCHeredoc, hclsyntax.TokenTemplateSeqEnd:
			chains = chains[:max(1, len(chains)-1)]
		case hclsyntax.TokenComma, hclsyntax.TokenEqual:
			*chain = 0
		case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenPlus, hclsyntax.TokenStar, hclsyntax.TokenSlash,
			hclsyntax.TokenPercent, hclsyntax.TokenQuestion, hclsyntax.TokenAnd, hclsyntax.TokenOr,
			hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual, hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq,
			hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq:
			*chain++
		default:
		}
		if len(chains) > deepestNesting || *chain > longestChain {
			detail := fmt.Sprintf("Brackets may nest %d deep, and an expression may chain %d operators. "+
				"Close any bracket that was left open, or move parts of the expression to locals.", deepestNesting, longestChain)
			return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Nested too deeply", Detail: detail, Subject: &token.Range}}
		}
	}
	return nil
}
