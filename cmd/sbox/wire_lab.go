package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"sbox/adapters/folder"
	"sbox/adapters/gomlx"
	"sbox/adapters/hcl"
	"sbox/adapters/material"
	"sbox/adapters/system"
	"sbox/adapters/web"
	"sbox/adapters/workspace"
	"sbox/app"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/ports"
)

// experimentFlags say which experiment a command is about, and which part of it.
type experimentFlags struct {
	vars, varFiles []string
	arms           []string
	seeds          []uint
	// judge replaces every chat's.
	judge string
}

func (f *experimentFlags) addVariables(command *cobra.Command) {
	command.Flags().StringArrayVar(&f.vars, "var", nil, "set a variable, as `name=value`; may be repeated")
	command.Flags().StringArrayVar(&f.varFiles, "var-file", nil, "set variables from an HCL or JSON `file`; may be repeated")
}

func (f *experimentFlags) addSelection(command *cobra.Command) {
	command.Flags().StringArrayVar(&f.arms, "arm", nil, "take only this `arm`, such as replay or 'replay[3]'; may be repeated")
	command.Flags().UintSliceVar(&f.seeds, "seed", nil, "use these `seeds` in place of the experiment's")
}

func (f *experimentFlags) selection() app.Selection {
	selection := app.Selection{Arms: f.arms}
	for _, seed := range f.seeds {
		selection.Seeds = append(selection.Seeds, life.Seed(seed))
	}
	return selection
}

// pathOf returns the one argument, or else the working directory.
func pathOf(args []string) string { return append(args, ".")[0] }

func (p *program) load(args []string, flags experimentFlags) (hcl.Experiment, error) {
	path := pathOf(args)
	if hcl.DeclaresPretraining(path) {
		return hcl.Experiment{}, usagef("%s has a pretrain block, which is for sbox pretrain; an experiment needs a file or folder of its own", path)
	}
	loaded, err := hcl.Load(path, hcl.Options{
		Vars: flags.vars, VarFiles: flags.varFiles, Material: material.Reader{}, Pages: web.Reader{},
		Model: anchored(p.model), Embedder: anchored(p.embedder), Reranker: anchored(p.reranker), Judge: anchored(flags.judge),
		Precision: experiment.Precision(p.precision), Device: experiment.Device(p.device),
	})
	for _, warning := range loaded.Warnings {
		p.log.Warn().Msg(warning)
	}
	return loaded, err
}

// lab wires up an experiment's lab. Its models are the caller's to close.
func (p *program) lab(loaded hcl.Experiment, cache ports.Cache) (app.Lab, *models, error) {
	open := &models{program: p}
	lab, err := p.bareLab()
	lab.OpenModel, lab.OpenEmbedder, lab.OpenReranker = from(loaded.Dir, open.load), from(loaded.Dir, open.loadEmbedder), from(loaded.Dir, open.loadReranker)
	lab.Cache, lab.Snapshots = cache, folder.NewBlobs(filepath.Join(loaded.Dir, loaded.Spec.Name+".snapshots"), ".json")
	return lab, open, err
}

// bareLab has what depends on no experiment.
func (p *program) bareLab() (lab app.Lab, err error) {
	lab = app.Lab{
		OpenEngine: engineOpener(), NewDesk: scratchDesk, Judge: hcl.Judge{}, Meter: system.Meter{}, Progress: p.console, Log: p.log,
		Build: build(), Hardware: hardware(),
	}
	lab.Build.SHA256, err = system.ExecutableDigest()
	return lab, err
}

// openTrialBox opens the box in dir of an arm of the experiment in home.
func (p *program) openTrialBox(dir, home string, arm experiment.Arm, used experiment.Lock) (ports.Box, error) {
	if err := settleBox(dir, home, arm, used); err != nil {
		return nil, err
	}
	return p.openStorage(dir, arm.Memory)
}

// settleBox gives a trial's box the settings with which other commands open it.
func settleBox(dir, home string, arm experiment.Arm, used experiment.Lock) error {
	settings := workspace.Settings{Memory: arm.Memory, Model: arm.Model, Precision: arm.Precision, Consolidate: arm.Consolidate, Prompt: arm.Prompt, Without: arm.Without}
	sources := []*string{&settings.Model, &settings.Memory.Embedder, &settings.Memory.Reranker}
	if arm.Chat != nil {
		settings.Chat = &workspace.Chat{Settings: *arm.Chat}
		sources = append(sources, &settings.Chat.Helper, &settings.Chat.Judge)
	}
	for _, source := range sources {
		pin, _ := used.Model(*source)
		*source = atRevision(locate(home, *source), pin.Revision)
	}
	return workspace.WriteSettings(dir, settings)
}

// from returns an opener for the sources of an experiment in dir.
func from[M any](dir string, open app.Opener[M]) app.Opener[M] {
	return func(ctx context.Context, choice app.ModelChoice) (M, string, error) {
		choice.Source = locate(dir, choice.Source)
		return open(ctx, choice)
	}
}

// cacheDir returns the folder of finished work.
func cacheDir() string {
	if dir := os.Getenv("SBOX_CACHE"); dir != "" {
		return dir
	}
	parent, err := os.UserCacheDir()
	if err != nil {
		return filepath.Join("runs", ".cache")
	}
	return filepath.Join(parent, "sbox", "work")
}

func sharedCache() ports.Cache { return folder.NewCache(cacheDir()) }

func build() experiment.Build {
	b := system.Build()
	_, b.SIMD = gomlx.Kernels()
	return b
}

func hardware() experiment.Hardware {
	h := system.Hardware()
	h.Kernels, _ = gomlx.Kernels()
	return h
}
