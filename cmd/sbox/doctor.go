package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"sbox/adapters/gomlx"
	"sbox/adapters/workspace"
	"sbox/domain/experiment"
	"sbox/ports"
)

type checkup struct {
	experiment.Build
	experiment.Hardware
	// PJRT says whether the build can load a plugin. CUDA names the GPU, or else NoCUDA says why not.
	PJRT        bool     `json:"pjrt"`
	CUDA        string   `json:"cuda"`
	NoCUDA      string   `json:"no_cuda,omitempty"`
	Model       string   `json:"model"`
	ModelCached bool     `json:"model_cached"`
	Embedder    string   `json:"embedder"`
	Reranker    string   `json:"reranker"`
	ModelCache  string   `json:"model_cache"`
	WorkCache   string   `json:"work_cache"`
	Box         string   `json:"box"`
	BoxExists   bool     `json:"box_exists"`
	Warnings    []string `json:"warnings"`
}

func (p *program) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Show the build, the CPU kernels and the GPU in use, and where things are kept",
		Example: "  sbox doctor",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			c := p.checkup()
			return p.print(c, c.write)
		},
	}
}

func (p *program) checkup() checkup {
	c := checkup{Build: build(), Hardware: hardware(), ModelCache: p.hub().CacheDir(), WorkCache: cacheDir(), Warnings: []string{}}
	if !c.SIMD {
		c.Warnings = append(c.Warnings, rebuildAdvice)
	} else if c.Kernels == "scalar" {
		c.Warnings = append(c.Warnings, "this CPU has neither AVX2 nor NEON, so models run slowly")
	}
	var settings workspace.Settings
	var err error
	c.PJRT = gomlx.HasPJRT
	if c.CUDA, err = gomlx.CUDA(pluginDir()); err != nil {
		c.NoCUDA = err.Error()
	}
	if c.Box, err = p.boxDir(); err == nil {
		settings, err = workspace.ReadSettings(c.Box)
	}
	if c.BoxExists = err == nil; err != nil && !errors.Is(err, ports.ErrNotFound) {
		c.Warnings = append(c.Warnings, err.Error())
	}
	if !c.BoxExists {
		settings.Memory = experiment.DefaultMemory()
	}
	settings = p.chosen(settings)
	embedder, reranker := settings.Memory.Encoders(settings.Without)
	c.Model, c.Embedder, c.Reranker = cmp.Or(settings.Model, defaultModel), cmp.Or(embedder, experiment.None), cmp.Or(reranker, experiment.None)
	c.ModelCached = p.hub().Cached(c.Model)
	return c
}

func (c checkup) write(w io.Writer) error {
	either := func(yes bool, so, not string) string {
		if yes {
			return so
		}
		return not
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "sbox\t%s, built with %s\n", c.Version, c.Go)
	fmt.Fprintf(table, "kernels\t%s (SIMD is %s)\n", c.Kernels, either(c.SIMD, "on", "off"))
	fmt.Fprintf(table, "cuda\t%s\n", cmp.Or(c.CUDA, "off: "+c.NoCUDA))
	fmt.Fprintf(table, "machine\t%s/%s, %s, %s, %.1f GB\n", c.OS, c.Arch, c.CPU, count(c.Cores, "core", "cores"), float64(c.MemoryBytes)/1e9)
	fmt.Fprintf(table, "model\t%s (%s)\n", c.Model, either(c.ModelCached, "on this machine", "not on this machine yet"))
	fmt.Fprintf(table, "embedder\t%s\nreranker\t%s\n", c.Embedder, c.Reranker)
	fmt.Fprintf(table, "model cache\t%s\n", c.ModelCache)
	fmt.Fprintf(table, "work cache\t%s\n", c.WorkCache)
	fmt.Fprintf(table, "box\t%s%s\n", c.Box, either(c.BoxExists, "", " (no box yet)"))
	for _, warning := range c.Warnings {
		fmt.Fprintf(table, "warning\t%s\n", warning)
	}
	return table.Flush()
}

func (p *program) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Show which build this is",
		Example: "  sbox version --json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			b := build()
			return p.printf(b, "sbox %s (%s)\n", b.Version, b.Go)
		},
	}
}
