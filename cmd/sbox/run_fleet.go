package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"sbox/adapters/workspace"
	"sbox/app"
	"sbox/domain/experiment"
	"sbox/ports"
)

// The executors of a run.
const (
	locally    = "local"
	onTemporal = "temporal"
)

func (f *runFlags) addExecutor(command *cobra.Command) {
	command.Flags().StringVar(&f.executor, "executor", locally, "`where` to live the trials: local, or temporal for a fleet of sbox workers")
	f.addService(command)
	f.addArtifacts(command)
	command.Flags().BoolVar(&f.detach, "detach", false, "leave the trials to the fleet, and do not wait; --resume attaches")
	command.Flags().IntVar(&f.attempts, "attempts", 5, "try a trial up to `n` times if its workers break off")
	command.Flags().DurationVar(&f.heartbeat, "heartbeat", 30*time.Second, "give a trial to another worker once its own has been silent for this `long`")
}

func (f *runFlags) checkExecutor(given func(flag string) bool) error {
	switch {
	case f.executor == locally:
		for _, name := range []string{"temporal", "namespace", "artifacts", "detach", "attempts", "heartbeat"} {
			if given(name) {
				return usagef("--%s needs --executor temporal", name)
			}
		}
	case f.executor != onTemporal:
		return usagef("--executor must be local or temporal, and not %q", f.executor)
	case given("jobs"):
		return usagef("on a fleet, each worker has its own --jobs")
	case f.attempts < 1 || f.attempts > 100:
		return usagef("--attempts must be from 1 to 100")
	case f.heartbeat < time.Second:
		return usagef("--heartbeat must be at least 1s")
	}
	return nil
}

// refuseSweep keeps a local run from living again what a fleet has in hand.
func (p *program) refuseSweep(dir string) error {
	sweep, err := workspace.SweepOf(dir)
	switch {
	case sweep.Cancelled:
		p.warn("what the fleet finished before it was cancelled is lived again here; --executor temporal would fetch it")
	case sweep.ID != "":
		return usagef("a fleet has the trials of %s, as sweep %s; add --executor temporal to attach. To live them here, "+
			"and lose what the fleet has finished since the last attachment, first run sbox cancel, or delete sweep.json there", dir, sweep.ID)
	}
	return err
}

// remote connects a run to its fleet. The lab then opens models only to identify and send them.
func (p *program) remote(ctx context.Context, flags *runFlags, dir string, lab app.Lab, open *models) (*app.Remote, io.Closer, error) {
	artifacts, err := openArtifacts(ctx, flags.fleetFlags)
	if err != nil {
		return nil, nil, err
	}
	fleet, err := p.dial(ctx, flags.fleetFlags, lab.Build, lab.Progress)
	if err != nil {
		return nil, nil, err
	}
	open.on = experiment.CPU
	return &app.Remote{
		Fleet: fleet, Artifacts: artifacts, Detach: flags.detach, NoCache: flags.noCache,
		SendModel: func(ctx context.Context, model experiment.ModelRecord) (ports.ModelParcel, error) {
			return workspace.PackModel(ctx, artifacts, open.fetched[atRevision(locate(dir, model.Source), model.Revision)])
		},
	}, fleet, nil
}

// detached says how to go on with a run whose sweep is under way.
func (p *program) detached(flags runFlags) error {
	advice := fmt.Sprintf("The fleet goes on with the run in %s. Run the same command with --resume to attach, or stop it with: sbox cancel %[1]s", flags.out)
	sweep, err := workspace.SweepOf(flags.out)
	if err != nil {
		return err
	} else if !flags.detach {
		return errors.New("detached. " + advice)
	}
	return p.printf(map[string]string{"run": flags.out, "sweep": sweep.ID}, "%s\n", advice)
}

func (p *program) cancelCommand() *cobra.Command {
	var flags fleetFlags
	command := &cobra.Command{
		Use:   "cancel RUN",
		Short: "Stop a run's trials on a fleet",
		Long: `Stop the trials that a fleet has of a run. What has finished is kept, a training saves a
checkpoint, and sbox run --executor temporal --resume goes on from there.`,
		Example: "  sbox cancel runs/retention/1",
		Args:    needs(1, "a run's folder"),
		RunE: func(command *cobra.Command, args []string) (err error) {
			sweep, err := workspace.SweepOf(args[0])
			if err != nil {
				return err
			} else if sweep.ID == "" {
				if _, err := workspace.LoadRun(args[0]); err != nil {
					return err
				}
				return usagef("no fleet has trials of the run in %s, so there is nothing to cancel", args[0])
			}
			fleet, err := p.dial(command.Context(), flags, build(), p.console)
			if err != nil {
				return err
			}
			defer closing(&err, fleet)
			cancelled, err := fleet.Cancel(command.Context(), sweep)
			if err == nil {
				err = workspace.NoteCancelled(args[0])
			}
			if err != nil {
				return err
			}
			text := "Sweep %s had ended already; --resume with --executor temporal fetches its trials.\n"
			if cancelled {
				text = "Sweep %s is cancelled.\n"
			}
			return p.printf(map[string]any{"sweep": sweep.ID, "cancelled": cancelled}, text, sweep.ID)
		},
	}
	flags.addService(command)
	return command
}
