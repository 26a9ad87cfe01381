package experiment

import (
	"slices"
	"time"

	"sbox/domain/life"
)

// ManifestHeader returns the header of the manifests that this release writes.
func ManifestHeader() Header { return Header{Format: "sbox.manifest", Version: 1} }

// A Manifest records what a run was made from.
type Manifest struct {
	Header
	Started time.Time `json:"started"`
	// Spec is the whole experiment. Arms and Seeds are the part that was run.
	Spec       Spec        `json:"spec"`
	SpecSHA256 string      `json:"spec_sha256"`
	Arms       []string    `json:"arms"`
	Seeds      []life.Seed `json:"seeds"`
	// EditedCriteria names those that have not stayed as they were when the run began.
	EditedCriteria []string `json:"edited_criteria,omitempty"`
	// Variables has each variable's value, as source text.
	Variables map[string]string `json:"variables,omitempty"`
	Models    []ModelRecord     `json:"models"`
	// Git is zero for an experiment outside a repository.
	Git      Git      `json:"git,omitzero"`
	Build    Build    `json:"build"`
	Hardware Hardware `json:"hardware"`
}

// Resuming returns m as the manifest of a run that goes on from an earlier one.
func (m Manifest) Resuming(earlier Manifest) Manifest {
	m.Started, m.EditedCriteria = earlier.Started, slices.Clone(earlier.EditedCriteria)
	for _, c := range slices.Concat(earlier.Spec.Criteria, m.Spec.Criteria) {
		if !slices.ContainsFunc(earlier.Spec.Criteria, c.same) || !slices.ContainsFunc(m.Spec.Criteria, c.same) {
			m.EditedCriteria = append(m.EditedCriteria, c.Name)
		}
	}
	slices.Sort(m.EditedCriteria)
	m.EditedCriteria = slices.Compact(m.EditedCriteria)
	return m
}

// Trials returns how many the run has of an arm or, for "", of all.
func (m Manifest) Trials(arm string) (n int) {
	for _, name := range m.Arms {
		seeds := len(m.Seeds)
		if i := slices.IndexFunc(m.Spec.Arms, func(a Arm) bool { return a.Name == name }); i >= 0 && !m.Spec.Arms[i].Takes(seeds) {
			seeds = m.Spec.Arms[i].MaxSeeds
		}
		if arm == "" || arm == name {
			n += seeds
		}
	}
	return n
}

// Tokenizer returns the digest of an arm's tokenizer, if the arm ran a model.
func (m Manifest) Tokenizer(arm string) string {
	for _, a := range m.Spec.Arms {
		if model, ok := m.Inputs().Model(a.Model); ok && a.Name == arm {
			return model.Tokenizer
		}
	}
	return ""
}

// A ModelRecord identifies a model that a run used.
type ModelRecord struct {
	Source     string `json:"source"`
	Revision   string `json:"revision,omitempty"`
	Family     string `json:"family"`
	Parameters int64  `json:"parameters"`
	Weights    string `json:"weights_sha256"`
	Tokenizer  string `json:"tokenizer_sha256"`
	Precision  string `json:"precision"`
	// Device and Kernels say what computed. A lock leaves them out.
	Device  string `json:"device,omitempty"`
	Kernels string `json:"kernels,omitempty"`
}

// Git is the state of the repository that holds an experiment.
type Git struct {
	Commit string `json:"commit"`
	// Dirty is true if the working tree differed from the commit.
	Dirty bool `json:"dirty"`
}

// A Build identifies the program.
type Build struct {
	Version string `json:"version"`
	Commit  string `json:"commit,omitempty"`
	Go      string `json:"go"`
	SIMD    bool   `json:"simd"`
	// SHA256 is the executable's digest.
	SHA256 string `json:"sha256,omitempty"`
}

// Hardware describes the machine.
type Hardware struct {
	OS          string `json:"os"`
	Arch        string `json:"arch"`
	CPU         string `json:"cpu"`
	Cores       int    `json:"cores"`
	MemoryBytes int64  `json:"memory_bytes"`
	// Kernels names the code that computes, such as "avx2".
	Kernels string `json:"kernels"`
}

// MixesTokenizers reports whether the arms' models have more than one.
func (m Manifest) MixesTokenizers() bool {
	tokenizers := map[string]bool{}
	for _, arm := range m.Arms {
		tokenizers[m.Tokenizer(arm)] = true
	}
	delete(tokenizers, "")
	return len(tokenizers) > 1
}
