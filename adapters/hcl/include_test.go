package hcl_test

import (
	"path/filepath"
	"strings"
	"testing"

	"sbox/adapters/hcl"
	"sbox/adapters/material"
)

func TestIncludedBlocksAreTheExperimentsOwn(t *testing.T) {
	const (
		own    = "phase \"p\" {\n  exam \"e\" { file = \"quiz.jsonl\" }\n}\n"
		shared = "arm \"a\" { answer = \"safe\" }\n"
	)
	path := func(attribute, rest string) string {
		return filepath.Join(write(t, map[string]string{"x.hcl": "experiment \"x\" { " + attribute + " }\n" + own + rest, "gates.hcl": shared, "quiz.jsonl": quiz}), "x.hcl")
	}
	whole := loadPath(t, path("", shared), hcl.Options{})
	equal(t, "spec", encode(t, loadPath(t, path(`include = ["gates.hcl"]`, ""), hcl.Options{}).Spec), encode(t, whole.Spec))

	for attribute, want := range map[string]string{
		`include = ["shard.hcl"]`: "Missing file", `include = [var.name]`: "Invalid include", `include = [{}]`: "Invalid include", `include = ["x.hcl"]`: "Duplicate",
	} {
		if _, err := hcl.Load(path(attribute, ""), hcl.Options{Material: material.Reader{}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", attribute, err, want)
		}
	}
}
