package render

import (
	"maps"
	"slices"
	"time"

	"sbox/domain/experiment"
)

// manifest has what a reviewer needs to run the study again.
func (s *study) manifest() table {
	m := s.Manifest
	t := table{Title: "Manifest", Columns: words("what", "value"), Lead: 1}
	add := func(what string, parts ...string) {
		if value := joined(", ", parts...); value != "" {
			t.add(what, value)
		}
	}
	add("started", when(!m.Started.IsZero(), m.Started.UTC().Format(time.RFC3339)))
	add("spec", named("SHA-256", m.SpecSHA256))
	add("git commit", m.Git.Commit, when(m.Git.Dirty, "with uncommitted changes"))
	add("arms", m.Arms...)
	add("seeds", seedList(m.Seeds))
	for _, name := range slices.Sorted(maps.Keys(m.Variables)) {
		add("var."+name, m.Variables[name])
	}
	for _, model := range m.Models {
		add("model", model.Source, named("revision", model.Revision), model.Family,
			when(model.Parameters > 0, count(model.Parameters)+" parameters"), model.Precision,
			when(model.Device != "", "on "+model.Device+" ("+model.Kernels+")"))
		add("weights", named("SHA-256", model.Weights))
		add("tokenizer", named("SHA-256", model.Tokenizer))
	}
	for _, input := range m.Spec.Inputs {
		add("input", input.Path, named("SHA-256", input.SHA256))
	}
	if b := m.Build; b != (experiment.Build{}) {
		add("build", named("sbox", b.Version), named("commit", b.Commit), b.Go, when(!b.SIMD, "no ")+"SIMD")
		add("executable", named("SHA-256", b.SHA256))
	}
	h := m.Hardware
	add("hardware", h.CPU, when(h.Cores > 0, counted(h.Cores, "core")), when(h.MemoryBytes > 0, size(h.MemoryBytes)),
		joined("/", h.OS, h.Arch), named("kernels", h.Kernels))
	return t
}

// settings says what each arm that ran has.
func (s *study) settings() table {
	t := table{Title: "Arms", Lead: 1, Columns: words("arm", "model", "answer", "recall", "without", "tools", "consolidate", "lora", "rows", "replay", "refusal", "anchor", "budget")}
	for _, arm := range s.Manifest.Spec.Arms {
		if _, ran := s.arms.index[arm.Name]; !ran {
			continue
		}
		limit, recipe := arm.Budget.Cap, arm.Recipe
		if len(arm.Sleep.Forms) > 0 {
			recipe = arm.Sleep
		}
		budget := joined(", ", when(limit.Steps > 0, count(limit.Steps)+" steps"), when(limit.Tokens > 0, count(limit.Tokens)+" tokens"),
			when(limit.FLOPs > 0, flops(limit.FLOPs)+" FLOPs"), when(arm.Budget.Match != "", "the "+string(arm.Budget.Unit)+" of "+arm.Budget.Match))
		var without []string
		for _, part := range arm.Without {
			without = append(without, string(part))
		}
		t.add(arm.Name, arm.Model+when(arm.Precision != "" && arm.Precision != experiment.Float32, ", "+string(arm.Precision))+
			when(arm.Device != "" && arm.Device != experiment.Auto, ", on "+string(arm.Device)), string(arm.Answer), when(arm.Recall, "yes"), joined(", ", without...),
			when(arm.Tools, "yes"+when(arm.Caller == experiment.ByModel, ", called by the model")), when(arm.Consolidate, "yes"),
			loraOf(arm.LoRA), listed(recipe.Forms), replayOf(recipe.Replay), refusalOf(recipe.Refusal), anchorOf(recipe.Anchor), budget)
	}
	return t.trimmed()
}
