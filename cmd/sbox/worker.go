package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"sbox/adapters/gomlx"
	"sbox/adapters/workspace"
	"sbox/app"
	"sbox/domain/experiment"
	"sbox/ports"
)

func (p *program) workerCommand() *cobra.Command {
	var flags fleetFlags
	var jobs int
	command := &cobra.Command{
		Use:   "worker",
		Short: "Live the trials that are given to a fleet",
		Long: `Take trials from a Temporal service until stopped. The experiment, its data and its
models come from the artifacts, so a worker needs only this program. With --device cuda
it takes the trials of arms that ask for CUDA, and otherwise all the others.`,
		Example: `  sbox worker --temporal temporal.example.org:7233 --artifacts s3://lab/sbox
  sbox worker --artifacts /mnt/shared/sbox --device cuda`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if jobs < 1 {
				return usagef("--jobs must be at least 1")
			}
			for _, name := range []string{"model", "precision", "embedder", "reranker", "box"} {
				if p.given(name) {
					return usagef("a worker takes no --%s, since each sweep says what it needs", name)
				}
			}
			worker, err := p.worker(command.Context(), flags)
			if err != nil {
				return err
			}
			defer closing(&err, worker)
			fleet, err := p.dial(command.Context(), flags, worker.Build, p.console)
			if err != nil {
				return err
			}
			defer closing(&err, fleet)
			return fleet.Work(command.Context(), worker, jobs)
		},
	}
	flags.addService(command)
	flags.addArtifacts(command)
	command.Flags().IntVarP(&jobs, "jobs", "j", usualJobs(), "live up to `n` trials side by side")
	return command
}

func (p *program) worker(ctx context.Context, flags fleetFlags) (*app.Worker, error) {
	host, _ := os.Hostname() // The process id tells workers apart too.
	self := experiment.Worker{Name: fmt.Sprintf("%s:%d", cmp.Or(strings.Join(strings.Fields(host), "-"), "host"), os.Getpid()), Device: experiment.CPU, Hardware: hardware()}
	if p.device == string(experiment.CUDA) {
		if _, err := gomlx.CUDA(pluginDir()); err != nil {
			return nil, fmt.Errorf("this machine cannot be a cuda worker: %w", err)
		}
		self.Device = experiment.CUDA
	}
	artifacts, err := openArtifacts(ctx, flags)
	if err != nil {
		return nil, err
	}
	// A worker that could keep nothing would only use up its trials' attempts.
	if _, err := artifacts.Put(ctx, nil); err != nil {
		return nil, fmt.Errorf("a worker must be able to write to the artifacts: %w", err)
	}
	bench, err := workspace.OpenBench(filepath.Join(cacheDir(), "worker"))
	if err != nil {
		return nil, err
	}
	bare, err := p.bareLab()
	if err != nil {
		return nil, err
	}
	return &app.Worker{
		Self: self, Build: bare.Build, Artifacts: artifacts,
		OpenLab: func(sent map[string]ports.ModelParcel) (app.Lab, io.Closer) {
			open, lab := &models{program: p, on: self.Device}, bare
			open.sent = func(ctx context.Context, source string) (ports.ModelFolder, error) {
				parcel, ok := sent[source]
				if !ok {
					return ports.ModelFolder{}, usagef("the sweep came without the model %s", source)
				}
				return bench.Model(ctx, artifacts, parcel)
			}
			lab.OpenModel, lab.OpenEmbedder, lab.OpenReranker = open.load, open.loadEmbedder, open.loadReranker
			return lab, open
		},
		OpenStage: func() (app.Stage, error) {
			archive, err := bench.Archive()
			return app.Stage{Archive: archive, Closer: archive, OpenBox: func(trial string, arm experiment.Arm, used experiment.Lock) (ports.Box, error) {
				return p.openTrialBox(archive.BoxDir(trial), ".", arm, used)
			}}, err
		},
	}, nil
}
