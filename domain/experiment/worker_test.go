package experiment_test

import (
	"strings"
	"testing"

	"sbox/domain/experiment"
)

func TestLineage(t *testing.T) {
	clean := experiment.Build{Version: "v1.0.0", Commit: "abc", Go: "go1.27.3", SIMD: true, SHA256: "linux"}
	for name, c := range map[string]struct {
		both, one func(*experiment.Build)
		same      bool
	}{
		"another system": {one: func(b *experiment.Build) { b.SHA256 = "darwin" }, same: true},
		"another commit": {one: func(b *experiment.Build) { b.Commit = "def" }},
		"another Go":     {one: func(b *experiment.Build) { b.Go = "go1.28" }},
		"no SIMD":        {one: func(b *experiment.Build) { b.SIMD = false }},
		"edited":         {one: func(b *experiment.Build) { b.Version += "+dirty" }},
		"edited apart":   {both: func(b *experiment.Build) { b.Version += "+dirty" }, one: func(b *experiment.Build) { b.SHA256 = "other" }},
		"unknown source": {both: func(b *experiment.Build) { b.Commit = "" }, one: func(b *experiment.Build) { b.SHA256 = "other" }},
		"a copy":         {both: func(b *experiment.Build) { b.Commit = "" }, one: func(*experiment.Build) {}, same: true},
	} {
		a := clean
		if c.both != nil {
			c.both(&a)
		}
		b := a
		if c.one(&b); (a.Lineage() == b.Lineage()) != c.same {
			t.Errorf("%s: the lineages are %s and %s", name, a.Lineage(), b.Lineage())
		}
	}
}

func TestMixedKernelsAreNoted(t *testing.T) {
	on := func(kernels string) experiment.Trial {
		return experiment.Trial{Status: experiment.Finished, Worker: &experiment.Worker{Hardware: experiment.Hardware{Kernels: kernels}}}
	}
	for name, c := range map[string]struct {
		trials []experiment.Trial
		mixed  bool
	}{
		"alike, and unlike the submitter": {[]experiment.Trial{on("avx2"), on("avx2"), {Status: experiment.Failed}}, false},
		"two kinds of worker":             {[]experiment.Trial{on("avx2"), on("avx512")}, true},
		"begun at home":                   {[]experiment.Trial{{Status: experiment.Finished}, on("avx2")}, true},
	} {
		_, notes := experiment.Run{Manifest: experiment.Manifest{Hardware: experiment.Hardware{Kernels: "neon"}}, Trials: c.trials}.Remarks()
		if strings.Contains(strings.Join(notes, "\n"), "different kernels") != c.mixed {
			t.Errorf("%s: the notes are %q", name, notes)
		}
	}
}

func TestDifferentRepliesAreWarnedOf(t *testing.T) {
	got := func(reply string) experiment.Trial {
		return experiment.Trial{Snapshots: []experiment.Pin{{Request: "fetch a", SHA256: reply}}}
	}
	for second, want := range map[string]int{"1": 0, "2": 1} {
		if warnings, _ := (experiment.Run{Trials: []experiment.Trial{got("1"), got(second)}}).Remarks(); len(warnings) != want {
			t.Errorf("replies 1 and %s gave %q", second, warnings)
		}
	}
}
