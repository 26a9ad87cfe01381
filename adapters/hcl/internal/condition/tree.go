package condition

import (
	"fmt"
	"strings"

	"sbox/adapters/hcl/internal/eval"
	"sbox/domain/experiment"
)

// A Tree arranges the keys of an experiment's results as conditions name them.
type Tree struct {
	keys []experiment.Key
	root *branch
}

type branch struct {
	// thing lacks its Member, which depends on the evaluation.
	thing    eval.Thing
	children map[string]*branch
}

// NewTree returns the tree of the keys, with each level in their order.
func NewTree(keys []experiment.Key) *Tree {
	root := &branch{thing: eval.Thing{Path: "arm", Title: "The experiment", Remedy: "Only an arm that takes an exam has results."}}
	var exam *branch
	for i, key := range keys {
		if i == 0 || key.Arm != keys[i-1].Arm || key.Phase != keys[i-1].Phase || key.Exam != keys[i-1].Exam {
			arm := root.descend("arm", key.Arm)
			arm.thing.Remedy = "Only a phase with an exam has results."
			exam = arm.descend("phase", key.Phase).descend("exam", key.Exam)
		}
		exam.child("metric", string(key.Metric), "").thing.Is = key
	}
	root.thing.Noun = "arm"
	return &Tree{keys: keys, root: root}
}

// descend returns the branch for a name, under one for its label if it is an
// instance. A part of a repeated curriculum has two keys.
func (b *branch) descend(noun, name string) *branch {
	title := func(name string) string { return fmt.Sprintf("%s%s %q", strings.ToUpper(noun[:1]), noun[1:], name) }
	label, keys := experiment.SplitName(name)
	b = b.child(noun, label, title(label))
	if keys == "" {
		return b
	}
	for key := range strings.SplitSeq(keys, "][") {
		if b.thing.Remedy == "" {
			b.thing.Remedy = fmt.Sprintf("It is repeated, so choose one, as in %s[%q].", b.thing.Path, key)
		}
		label = experiment.Instance(label, key)
		b = b.child("key", key, title(label))
	}
	return b
}

func (b *branch) child(noun, name, title string) *branch {
	if child, ok := b.children[name]; ok {
		return child
	}
	if b.children == nil {
		b.children = map[string]*branch{}
	}
	path := b.thing.Path + "." + name
	if noun == "key" {
		path = fmt.Sprintf("%s[%q]", b.thing.Path, name)
	}
	b.children[name] = &branch{thing: eval.Thing{Path: path, Title: title, Key: name}}
	b.thing.Noun, b.thing.Names = noun, append(b.thing.Names, name)
	return b.children[name]
}
