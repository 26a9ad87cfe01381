package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"sbox/adapters/gomlx"
	"sbox/adapters/render"
	"sbox/adapters/workspace"
	"sbox/app"
	"sbox/domain/experiment"
	"sbox/ports"
)

type checkup struct {
	experiment.Build
	experiment.Hardware
	// PJRT says whether the build can load a plugin. CUDA names the GPU, or else NoCUDA says why not.
	PJRT        bool        `json:"pjrt"`
	CUDA        string      `json:"cuda"`
	NoCUDA      string      `json:"no_cuda,omitempty"`
	Model       string      `json:"model"`
	ModelCached bool        `json:"model_cached"`
	Embedder    string      `json:"embedder"`
	Reranker    string      `json:"reranker"`
	ModelCache  string      `json:"model_cache"`
	WorkCache   string      `json:"work_cache"`
	Box         string      `json:"box"`
	BoxExists   bool        `json:"box_exists"`
	Warnings    []string    `json:"warnings"`
	Probes      []app.Probe `json:"probes,omitempty"`
}

func (p *program) doctorCommand() *cobra.Command {
	var probe bool
	command := &cobra.Command{
		Use:     "doctor",
		Short:   "Show the build, the CPU kernels and the GPU in use, and where things are kept",
		Example: "  sbox doctor\n  sbox doctor --probe --model http://localhost:8080/v1",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			c := p.checkup()
			if probe {
				open := &models{program: p}
				defer closing(&err, open)
				c.Probes = app.ProbeModel(command.Context(), open.load, app.ModelChoice{Source: c.Model, Precision: experiment.Precision(p.precision)})
				if c.Embedder != experiment.None {
					c.Probes = append(c.Probes, app.ProbeEmbedder(command.Context(), open.loadEmbedder, app.ModelChoice{Source: c.Embedder}))
				}
			}
			if err := cmp.Or(command.Context().Err(), p.print(c, c.write)); err != nil {
				return err
			} else if slices.ContainsFunc(c.Probes, func(probe app.Probe) bool { return probe.Needed && !probe.OK }) {
				return exitCode(exitFailure)
			}
			return nil
		},
	}
	command.Flags().BoolVar(&probe, "probe", false, "try the model and the embedder with a few short requests, and fail if either does not work")
	return command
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
	c.ModelCached = !experiment.Served(c.Model) && p.hub().Cached(filesOf(c.Model))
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
	fmt.Fprintf(table, "model\t%s (%s)\n", c.Model, either(c.ModelCached, "on this machine", either(experiment.Served(c.Model), "on a server", "not on this machine yet")))
	fmt.Fprintf(table, "embedder\t%s\nreranker\t%s\n", c.Embedder, c.Reranker)
	fmt.Fprintf(table, "model cache\t%s\n", c.ModelCache)
	fmt.Fprintf(table, "work cache\t%s\n", c.WorkCache)
	fmt.Fprintf(table, "box\t%s%s\n", c.Box, either(c.BoxExists, "", " (no box yet)"))
	for _, warning := range c.Warnings {
		fmt.Fprintf(table, "warning\t%s\n", warning)
	}
	for _, probe := range c.Probes {
		fmt.Fprintf(table, "%s\t%s: %s\n", probe.Name, either(probe.OK, "yes", "no"), render.Printable(probe.Detail))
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
