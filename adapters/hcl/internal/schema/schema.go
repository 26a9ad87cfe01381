// Package schema checks the names in a file, before anything is evaluated.
package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"sbox/adapters/hcl/internal/phrase"
	"sbox/adapters/hcl/internal/source"
)

// A Shape says what a kind of block may hold.
type Shape struct {
	Kind  string
	Label Label
	// Variants has the labels of a [Variant] block, each with its own further
	// attributes.
	Variants   map[string][]string
	Attributes []string
	// Open admits attributes of any name.
	Open   bool
	Blocks []Shape
	// Many admits more than one block of the kind. Those labelled with a [Name]
	// or an [ID] must differ in it.
	Many bool
}

// A Label says how a kind of block is labelled.
type Label int

// The ways of labelling: not at all, with an identifier, with any text, or with
// one of the shape's variants.
const (
	None Label = iota
	Name
	ID
	Variant
)

// A Block holds only what its shape admits.
type Block struct {
	Kind, Label string
	// Where is the block's header.
	Where      hcl.Range
	Attributes map[string]*hclsyntax.Attribute
	Blocks     []*Block
	// Flawed is true if a mistake in the block was reported, so that something
	// which seems to be missing may only be misspelt.
	Flawed bool
	// Broken is true if the header itself is wrong. The block is then empty, and
	// stays only so that references to it are not reported as well.
	Broken bool
}

// All returns the blocks of a kind, in the order written.
func (b *Block) All(kind string) []*Block {
	return slices.DeleteFunc(slices.Clone(b.Blocks), func(child *Block) bool { return child.Kind != kind })
}

// One returns the first block of a kind, or nil.
func (b *Block) One(kind string) *Block {
	if all := b.All(kind); len(all) > 0 {
		return all[0]
	}
	return nil
}

// Check reports all in the bodies that the shape does not admit, and returns the
// rest as one block.
func Check(files *source.Files, shape Shape, bodies ...*hclsyntax.Body) *Block {
	root := &Block{}
	checker{files: files, shape: shape, block: root}.check(bodies...)
	return root
}

type checker struct {
	files *source.Files
	shape Shape
	block *Block
}

func (c checker) check(bodies ...*hclsyntax.Body) {
	c.block.Attributes = map[string]*hclsyntax.Attribute{}
	first := map[[2]string]hcl.Range{}
	for _, body := range bodies {
		for _, written := range body.Blocks {
			c.addBlock(written, first)
		}
		for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
			c.addAttribute(body.Attributes[name])
		}
	}
}

func (c checker) report(where hcl.Range, summary, detail string, args ...any) {
	c.block.Flawed = true
	c.files.Report(where, summary, detail, args...)
}

func (c checker) addAttribute(attribute *hclsyntax.Attribute) {
	name, where := attribute.Name, attribute.NameRange
	if c.shape.Open || slices.Contains(c.shape.Attributes, name) {
		c.block.Attributes[name] = attribute
		return
	}
	if shape, ok := c.shape.child(name); ok {
		c.report(where, "A block is needed", "%q is a block, and takes no equals sign. Write %s.", name, shape.example())
		c.standIn(name, "", where)
		return
	}
	c.report(where, "Unknown attribute", "%s %s", c.admits(), phrase.Remedy(name, c.shape.names(), fmt.Sprintf("Remove %q.", name)))
	c.standIn(phrase.Closest(name, c.shape.names()), "", where)
}

func (c checker) addBlock(written *hclsyntax.Block, first map[[2]string]hcl.Range) {
	kind, where, label := written.Type, written.DefRange(), ""
	if len(written.Labels) > 0 {
		label = written.Labels[0]
	}
	shape, ok := c.shape.child(kind)
	if !ok {
		if c.shape.Open || slices.Contains(c.shape.Attributes, kind) {
			c.report(where, "An attribute is needed", "%q is an attribute, and needs an equals sign. Write %s = VALUE.", kind, kind)
			c.standIn(kind, label, where)
			return
		}
		c.report(where, "Unknown block", "%s %s", c.admits(), phrase.Remedy(kind, c.shape.names(), fmt.Sprintf("Remove or move %q.", kind)))
		c.standIn(phrase.Closest(kind, c.shape.names()), label, where)
		return
	}
	block := &Block{Kind: kind, Label: label, Where: where}
	sound := c.checkLabel(shape, written) && c.checkUnique(shape, block, first)
	shape.Attributes = slices.Concat(shape.Attributes, shape.Variants[label])
	if shape.Label != Variant || sound {
		checker{files: c.files, shape: shape, block: block}.check(written.Body)
	}
	if sound {
		c.block.Blocks = append(c.block.Blocks, block)
	} else {
		c.standIn(kind, label, where)
	}
}

// standIn holds the place of what the author meant: an attribute of unknown
// value, or a broken block.
func (c checker) standIn(name, label string, where hcl.Range) {
	if _, ok := c.shape.child(name); ok {
		c.block.Blocks = append(c.block.Blocks, &Block{Kind: name, Label: label, Where: where, Flawed: true, Broken: true})
	} else if name != "" && c.block.Attributes[name] == nil {
		unknown := &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal, SrcRange: where}
		c.block.Attributes[name] = &hclsyntax.Attribute{Name: name, Expr: unknown, SrcRange: where, NameRange: where}
	}
}

func (c checker) checkLabel(shape Shape, written *hclsyntax.Block) bool {
	const longestName = 100
	where, labels := written.DefRange(), written.Labels
	switch {
	case shape.Label == None && len(labels) > 0:
		c.report(where, "Unexpected label", "This block takes no label. Write %s.", shape.example())
	case shape.Label != None && len(labels) != 1:
		c.report(where, "One label is needed", "This block takes one label. Write %s.", shape.example())
	case shape.Label == Name && (!hclsyntax.ValidIdentifier(labels[0]) || len(labels[0]) > longestName):
		c.report(where, "Invalid name", "A name starts with a letter, and has up to %d letters, digits, underscores and hyphens. Rename %q.", longestName, labels[0])
	case shape.Label == Variant && !slices.Contains(shape.variants(), labels[0]):
		c.report(where, "Unknown label", "The label must be %s. %s", phrase.List(shape.variants(), "or"), phrase.Remedy(labels[0], shape.variants(), "Choose one."))
	default:
		return true
	}
	return false
}

func (c checker) checkUnique(shape Shape, block *Block, first map[[2]string]hcl.Range) bool {
	key := [2]string{block.Kind}
	if shape.Many {
		if shape.Label == None || shape.Label == Variant {
			return true
		}
		key[1] = block.Label
	}
	earlier, ok := first[key]
	switch {
	case !ok:
		first[key] = block.Where
	case shape.Many:
		c.report(block.Where, "Duplicate "+block.Kind, "The name %q is already used on %s line %d. Rename one of the two.", block.Label, earlier.Filename, earlier.Start.Line)
	case block.Kind == "experiment" && earlier.Filename != block.Where.Filename:
		c.report(block.Where, "Duplicate experiment", "There is already one on %s line %d, and a folder's files are read as one experiment. Name the file that you mean.", earlier.Filename, earlier.Start.Line)
	default:
		c.report(block.Where, "Duplicate "+block.Kind, "There is already such a block on %s line %d. Merge the two.", earlier.Filename, earlier.Start.Line)
	}
	return !ok
}

func (c checker) admits() string {
	switch {
	case c.shape.Kind == "":
		return fmt.Sprintf("A file takes the blocks %s.", phrase.List(c.shape.names(), "and"))
	case len(c.shape.names()) == 0:
		return fmt.Sprintf("The %s block takes nothing.", c.shape.Kind)
	}
	return fmt.Sprintf("The %s block takes %s.", c.shape.Kind, phrase.List(c.shape.names(), "and"))
}

func (s Shape) child(kind string) (Shape, bool) {
	if i := slices.IndexFunc(s.Blocks, func(child Shape) bool { return child.Kind == kind }); i >= 0 {
		return s.Blocks[i], true
	}
	return Shape{}, false
}

func (s Shape) names() []string {
	names := slices.Clone(s.Attributes)
	for _, child := range s.Blocks {
		names = append(names, child.Kind)
	}
	return names
}

func (s Shape) variants() []string {
	return slices.Sorted(maps.Keys(s.Variants))
}

func (s Shape) example() string {
	words := []string{s.Kind}
	switch s.Label {
	case Name, ID:
		words = append(words, `"NAME"`)
	case Variant:
		words = append(words, `"KIND"`)
	case None:
		if len(s.Attributes) > 0 {
			return fmt.Sprintf("%s { %s = ... }", s.Kind, s.Attributes[0])
		}
	}
	return strings.Join(append(words, "{ ... }"), " ")
}
