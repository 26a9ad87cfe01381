package hcl

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"sbox/adapters/hcl/internal/schema"
	"sbox/domain/experiment"
)

var modelShape = schema.Shape{Kind: "model", Attributes: []string{"source", "precision", "device"}}

// readModel returns a hub name, a server's address, a path as the spec has it, or "".
func (l *loader) readModel(f *fields) string {
	if f.written() && l.options.Model == "" {
		f.need("source", `"openai-community/gpt2"`)
	}
	if f.word("source"); l.options.Model != "" {
		return ""
	}
	return l.readSource(f, "source")
}

// readComputing returns how and where a model computes.
func (l *loader) readComputing(f *fields) (experiment.Precision, experiment.Device) {
	precision, device := choice(f, "precision", experiment.Precisions()...), choice(f, "device", experiment.Devices()...)
	if precision == experiment.Int8 && device == experiment.CUDA {
		f.report("device", "Unsupported precision", `The device "cuda" has no int8. Use the precision "float32" or "bfloat16", or the device "cpu".`)
	}
	return cmp.Or(l.options.Precision, precision), cmp.Or(l.options.Device, device)
}

// readSource is readModel for any attribute.
func (l *loader) readSource(f *fields, name string) string {
	written := f.word(name)
	if written == "" {
		return ""
	}
	if experiment.Served(written) {
		if checkAddress(f, name, written) && name == "reranker" {
			f.report(name, "Invalid reranker", `A reranker cannot be on a server. Name one of Hugging Face's, a folder or "none".`)
		}
		return written
	}
	return experiment.Relocate(written, func(written string) string {
		full := l.locate(written, f.values[name].given)
		model, ok := l.modelAt(written, full)
		if !ok {
			f.report(name, "Missing model", "There is no folder %q. A path is relative to the experiment's folder. %s", written, nearMiss(written, full))
		}
		return model
	})
}

// optionModel returns the model that replaces every arm's, or "".
func (l *loader) optionModel(flag, written string) string {
	if written == "" {
		return ""
	}
	return experiment.Relocate(written, func(written string) string {
		full := inWorkingDirectory(written)
		model, ok := l.modelAt(written, full)
		if !ok {
			l.files.Report(hcl.Range{}, "Missing model", "%s names %q, and there is no such folder. %s", flag, written, nearMiss(written, full))
		}
		return model
	})
}

// modelAt reports false for a local model that is not there.
func (l *loader) modelAt(written, full string) (string, bool) {
	if !filepath.IsAbs(written) && !strings.HasPrefix(written, ".") && !isFolder(full) && !strings.HasSuffix(written, ".pt") {
		return written, true
	}
	path, err := l.relative(full)
	switch {
	case err != nil || !exists(full):
		return written, false
	case path == "." || path == "..":
		return path + "/", true
	case strings.HasPrefix(path, "../"):
		return path, true
	}
	return "./" + path, true
}
