package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"sbox/adapters/folder"
	"sbox/adapters/hcl"
	"sbox/adapters/render"
	"sbox/adapters/system"
	"sbox/adapters/workspace"
	"sbox/app"
	"sbox/domain/experiment"
	"sbox/ports"
)

type runFlags struct {
	experimentFlags
	fleetFlags
	out, executor                               string
	jobs                                        int
	resume, noCache, locked, updateLock, detach bool
}

func (p *program) runCommand() *cobra.Command {
	var flags runFlags
	command := &cobra.Command{
		Use:   "run [FILE|FOLDER]",
		Short: "Run an experiment and report on it",
		Long: `Run every arm of an experiment with every seed, print the results, and keep the
report, the answers, and each trial's journal and box. Finished work is cached.`,
		Example: `  sbox run experiments/first-life.hcl
  sbox run study.hcl --var steps=60 --arm 'replay[3]' --seed 7 --out runs/trial
  sbox run study.hcl --resume
  sbox run study.hcl --executor temporal --artifacts s3://lab/sbox`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if flags.jobs < 1 || flags.jobs > mostJobs {
				return usagef("--jobs must be at least 1, and at most %d", mostJobs)
			}
			if err := flags.checkExecutor(p.given); err != nil {
				return err
			}
			loaded, err := p.load(args, flags.experimentFlags)
			if err != nil {
				return err
			}
			if flags.out == "" && flags.resume {
				flags.out = workspace.LatestRunDir(loaded.Spec.Name)
			}
			run, err := p.run(command.Context(), loaded, &flags)
			if err != nil {
				return err
			}
			if run.Report.Status == experiment.Running {
				return p.detached(flags)
			}
			return p.conclude(run, flags.out)
		},
	}
	flags.addVariables(command)
	flags.addSelection(command)
	command.Flags().StringVar(&flags.out, "out", "", "the run's `folder` (default runs/NAME/N, with the next N)")
	command.Flags().IntVarP(&flags.jobs, "jobs", "j", usualJobs(), "live up to `n` trials side by side, with the same results")
	command.Flags().BoolVar(&flags.resume, "resume", false, "go on with the run in --out, or with the experiment's latest")
	command.Flags().BoolVar(&flags.noCache, "no-cache", false, "reuse no work from other runs, and keep none for them")
	command.Flags().BoolVar(&flags.locked, "locked", false, "refuse to run unless every input is as the lock file pins it")
	command.Flags().BoolVar(&flags.updateLock, "update-lock", false, "pin the inputs as they are now")
	flags.addExecutor(command)
	command.MarkFlagsMutuallyExclusive("locked", "update-lock")
	return command
}

// usualJobs leaves each trial four cores, which one pass of a small model can fill, and keeps
// their memory in bounds.
func usualJobs() int {
	const coresEach, most = 4, 4
	return min(most, max(1, runtime.GOMAXPROCS(0)/coresEach))
}

// privateCache is where, in its folder, a run under --no-cache keeps work until it
// ends, so that its arms still share work and it can still be resumed.
const privateCache = ".sbox-cache"

// run gives flags.out a new folder if it has none, once the run is sure to start.
func (p *program) run(ctx context.Context, loaded hcl.Experiment, flags *runFlags) (run experiment.Run, err error) {
	options := workspace.ArchiveOptions{Experiment: loaded.Spec.Name, Resume: flags.resume, Views: map[string]workspace.View{
		"report.html": render.HTML, "report.md": render.Markdown, "results.csv": render.ResultsCSV, "answers.csv": render.AnswersCSV, "trace.jsonl": render.Trace,
	}}
	var earlier *experiment.Manifest
	if flags.out != "" {
		if earlier, err = workspace.CheckArchive(flags.out, options); err == nil && flags.executor != onTemporal {
			err = p.refuseSweep(flags.out)
		}
		if err != nil {
			return run, err
		}
	}
	if flags.resume && earlier == nil {
		p.log.Warn().Msg("there is no run to resume, so a new one starts")
	}
	cache := &struct{ ports.Cache }{sharedCache()}
	lab, open, err := p.lab(loaded, cache)
	if err != nil {
		return run, err
	}
	defer closing(&err, open)

	progress, unpublish := &workspace.Progress{Progress: lab.Progress}, func() {}
	lab.Progress = progress
	var archive *workspace.Archive
	var remote *app.Remote
	if flags.executor == onTemporal {
		var connection io.Closer
		if remote, connection, err = p.remote(ctx, flags, loaded.Dir, lab, open); err != nil {
			return run, err
		}
		defer closing(&err, connection)
		remote.SettleBox = func(trial string, arm experiment.Arm, used experiment.Lock) error {
			return settleBox(archive.BoxDir(trial), loaded.Dir, arm, used)
		}
	}
	run, err = lab.Run(ctx, app.RunRequest{
		Spec: loaded.Spec, Selection: flags.selection(), Variables: loaded.Variables, Git: system.Git(ctx, loaded.Dir),
		Lock: workspace.NewLockFile(loaded.Dir, loaded.Spec.Name), Locking: p.locking(*flags), Earlier: earlier, Jobs: flags.jobs, Remote: remote,
		OpenArchive: func() (_ ports.Archive, err error) {
			if flags.out == "" {
				if flags.out, err = workspace.NewRunDir(loaded.Spec.Name); err != nil {
					return nil, err
				}
			}
			if flags.noCache {
				cache.Cache = folder.NewCache(filepath.Join(flags.out, privateCache))
			}
			if archive, err = workspace.OpenArchive(flags.out, options); err == nil {
				unpublish = progress.Publish(flags.out)
			}
			return archive, err
		},
		OpenBox: func(trial string, arm experiment.Arm, used experiment.Lock) (ports.Box, error) {
			return p.openTrialBox(archive.BoxDir(trial), loaded.Dir, arm, used)
		},
	})
	if unpublish(); archive != nil {
		defer closing(&err, archive)
	}
	if err == nil && run.Report.Status == experiment.Finished {
		err = errors.Join(os.RemoveAll(filepath.Join(flags.out, privateCache)), archive.SaveSweep(ports.Sweep{}))
	}
	return run, err
}

func (p *program) locking(flags runFlags) app.Locking {
	switch {
	case flags.locked:
		return app.Locked
	case flags.updateLock:
		return app.UpdateLock
	case p.model != "", flags.judge != "", p.embedder != "" && p.embedder != experiment.None, p.reranker != "" && p.reranker != experiment.None: // a stand-in model is not one of the experiment's inputs
		return app.CheckOnly
	}
	return app.PinNew
}

// conclude prints a run, and returns what the exit code should say of it.
func (p *program) conclude(run experiment.Run, dir string) error {
	if run.Report.Status == experiment.Interrupted {
		return fmt.Errorf("interrupted. Finished work is kept in %s; run the same command with --resume to go on", dir)
	}
	if err := p.print(run.Report, func(w io.Writer) error { return render.Text(w, run) }); err != nil {
		return err
	}
	p.log.Info().Msgf("the run is in %s; open report.html there to see every answer", dir)
	switch {
	case run.Report.Status != experiment.Finished:
		return errors.New("not every trial finished")
	case run.Report.Decision == experiment.Fail:
		return exitCode(exitCriterion)
	}
	return nil
}
