package experiment

import (
	"cmp"
	"fmt"
	"slices"
)

// LockHeader returns the header of the lock files that this release writes.
func LockHeader() Header { return Header{Format: "sbox.lock", Version: 1} }

// A Lock pins an experiment's inputs, so that a reviewer knows that they ran what
// the author did.
type Lock struct {
	Header
	Models []ModelRecord `json:"models"`
	Files  []Input       `json:"files"`
	// Snapshots are the replies that its runs have had from the web.
	Snapshots []Pin `json:"snapshots,omitempty"`
}

// A Pin is a request, and the SHA-256 of the snapshot of its reply.
type Pin struct {
	Request string `json:"request"`
	SHA256  string `json:"sha256"`
}

// Inputs returns the pins of what a run used.
func (m Manifest) Inputs() Lock { return Lock{Models: m.Models, Files: m.Spec.Inputs} }

// Changes describes each input that differs from its pin. Since says when that was made.
func (l Lock) Changes(now Lock, since string) []string {
	var changes []string
	changed := func(what, was, is string) {
		if was != is {
			changes = append(changes, fmt.Sprintf("%s has changed since %s: its SHA-256 was %.12s and is %.12s", what, since, was, is))
		}
	}
	for _, model := range now.Models {
		if pin, ok := l.Model(model.Source); ok {
			changed("model "+model.Source, pin.Weights, model.Weights)
			changed("the tokenizer of "+model.Source, pin.Tokenizer, model.Tokenizer)
		}
	}
	for _, file := range now.Files {
		if i := slices.IndexFunc(l.Files, func(pin Input) bool { return pin.Path == file.Path }); i >= 0 {
			changed(file.Path, l.Files[i].SHA256, file.SHA256)
		}
	}
	return changes
}

// Model returns the pin of a model.
func (l Lock) Model(source string) (ModelRecord, bool) {
	if i := slices.IndexFunc(l.Models, func(pin ModelRecord) bool { return pin.Source == source }); i >= 0 {
		return l.Models[i], true
	}
	return ModelRecord{}, false
}

// Union returns l's pins, and those of other's inputs that l does not pin. No pin
// is dropped, since other variables or arms may need it.
func (l Lock) Union(other Lock) Lock {
	models := union(l.Models, other.Models, func(m ModelRecord) string { return m.Source })
	for i := range models {
		models[i].Device, models[i].Kernels = "", ""
	}
	all := Lock{Header: LockHeader(), Models: models, Files: union(l.Files, other.Files, func(f Input) string { return f.Path })}
	if len(l.Snapshots)+len(other.Snapshots) > 0 {
		all.Snapshots = union(l.Snapshots, other.Snapshots, func(p Pin) string { return p.Request })
	}
	return all
}

func union[T any](first, second []T, name func(T) string) []T {
	all := append(append([]T{}, first...), second...)
	slices.SortStableFunc(all, func(a, b T) int { return cmp.Compare(name(a), name(b)) })
	return slices.CompactFunc(all, func(a, b T) bool { return name(a) == name(b) })
}
