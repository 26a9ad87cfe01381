package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"sbox/domain/experiment"
	"sbox/ports"
)

// A Remote has a fleet live a run's trials. The run's archive must then be a [ports.SweepArchive].
type Remote struct {
	Fleet     ports.Fleet
	Artifacts ports.Artifacts
	// SendModel puts the files of a model that the run has opened among the artifacts.
	SendModel func(context.Context, experiment.ModelRecord) (ports.ModelParcel, error)
	// SettleBox makes a box that has arrived name its models as this machine does.
	SettleBox func(folder string, arm experiment.Arm, used experiment.Lock) error
	// Detach is true if the run is not to wait. NoCache keeps its work apart from that of other runs.
	Detach, NoCache bool
}

// errDetached says that a sweep goes on unwatched.
var errDetached = errors.New("detached")

// A sweeper hands a run's trials to a fleet, and files what comes back.
type sweeper struct {
	*runner
	depot ports.SweepArchive
	run   string
	// trials has the run's, by folder.
	trials map[string]*trial

	mu    sync.Mutex
	ended int
	task  ports.Task
}

// sweep returns the trials that have ended. It fails with errDetached.
func (r *runner) sweep(ctx context.Context, trials []*trial, started time.Time) (ended []experiment.Trial, err error) {
	s := sweeper{runner: r, trials: map[string]*trial{}, run: started.Format(time.RFC3339Nano)}
	if s.depot, _ = r.archive.(ports.SweepArchive); s.depot == nil {
		return nil, errors.New("this archive cannot take trials from other machines")
	}
	for _, t := range trials {
		if s.trials[t.Folder] = t; t.Status == experiment.Finished {
			s.ended++
		}
	}
	open := func() []*trial {
		return slices.DeleteFunc(slices.Clone(trials), func(t *trial) bool { return t.Status != "" })
	}
	if err = s.attach(ctx); err == nil && len(open()) > 0 {
		err = s.submit(ctx, open())
	}
	for _, t := range trials {
		if t.Status != "" {
			ended = append(ended, t.Trial)
		}
	}
	if errors.Is(err, ports.ErrCancelled) {
		r.Log.Warn().Msg(err.Error())
		err = nil
	}
	return ended, err
}

// attach follows the sweep that the run was last given, if it has not seen that end.
func (s *sweeper) attach(ctx context.Context) error {
	sweep, err := s.depot.Sweep()
	if err != nil || sweep.ID == "" {
		return err
	}
	b, err := s.recognize(ctx, sweep)
	if err != nil && sweep.Cancelled {
		s.Log.Warn().Msgf("nothing is fetched from the cancelled sweep %s, since its trials cannot be found or are not this run's", sweep.ID)
		return s.depot.SaveSweep(ports.Sweep{})
	} else if err != nil {
		return err
	}
	s.Log.Info().Msgf("attaching to sweep %s", sweep.ID)
	if err = s.follow(ctx, sweep, b); errors.Is(err, ports.ErrNotFound) {
		s.Log.Warn().Msgf("the fleet no longer knows sweep %s, so its trials are submitted again", sweep.ID)
		return nil
	}
	return err
}

// recognize returns a sweep's brief, if all its trials are the run's.
func (s *sweeper) recognize(ctx context.Context, sweep ports.Sweep) (brief, error) {
	b, err := fetch[brief](ctx, s.Remote.Artifacts, briefFormat, sweep.Brief)
	if err != nil {
		return b, fmt.Errorf("attach to sweep %s: %w. If they are lost, give it up with sbox cancel, and then resume", sweep.ID, err)
	}
	for _, ticket := range b.Tickets {
		if t := s.trials[ticket.folder()]; t == nil || t.Key != ticket.Key {
			return b, ports.Invalid(fmt.Errorf("this run cannot be resumed: its sweep has arm %s with seed %d, which is now left out, or whose variables, data, model or build of sbox differ. "+
				"Give the command that started it, or stop it with sbox cancel", ticket.Arm, ticket.Seed))
		}
	}
	return b, nil
}

func (s *sweeper) submit(ctx context.Context, open []*trial) error {
	b, err := s.brief(ctx, open)
	if err != nil {
		return err
	}
	var sweep ports.Sweep
	if sweep.Brief, err = store(ctx, s.Remote.Artifacts, b); err != nil {
		return err
	}
	unique, err := digest(sweep.Brief, s.Meter.Read().Now)
	if err != nil {
		return err
	}
	for _, t := range open {
		if err := s.archive.Clear(t.Folder); err != nil {
			return err
		}
	}
	// Noted first, a sweep is never under way unknown to its run.
	sweep.ID = fmt.Sprintf("%.100s-%.12s", s.Spec.Name, unique)
	if err := s.depot.SaveSweep(sweep); err != nil {
		return err
	} else if err := s.Remote.Fleet.Start(ctx, sweep, jobsOf(b.Tickets)); err != nil {
		return err
	}
	s.Log.Info().Msgf("sweep %s has started, with %d of the %d trials", sweep.ID, len(open), len(s.trials))
	return s.follow(ctx, sweep, b)
}

func (s *sweeper) follow(ctx context.Context, sweep ports.Sweep, b brief) error {
	if s.Remote.Detach && !sweep.Cancelled {
		return errDetached
	}
	s.task = s.Progress.Begin(s.Spec.Name, int64(len(s.trials)), ports.Trials)
	defer s.task.End()
	s.task.Set(int64(s.ended))
	err := s.Remote.Fleet.Follow(ctx, sweep, func(ending ports.Ending) error {
		if ending.Job < 0 || ending.Job >= len(b.Tickets) {
			return fmt.Errorf("sweep %s has no job %d", sweep.ID, ending.Job)
		}
		return s.receive(ctx, s.trials[b.Tickets[ending.Job].folder()], ending)
	})
	switch {
	case ctx.Err() != nil:
		return errDetached
	case err == nil, errors.Is(err, ports.ErrCancelled):
		return errors.Join(err, s.depot.SaveSweep(ports.Sweep{}))
	}
	return err
}

// receive files a trial that has ended, unless the run has it already.
func (s *sweeper) receive(ctx context.Context, t *trial, ending ports.Ending) error {
	if t.Status != "" {
		return nil
	}
	record, err := s.collect(ctx, t, ending)
	// Anything else may pass, and the sweep is still there to attach to.
	if lost := errors.Is(err, ports.ErrNotFound) || errors.Is(err, ports.ErrDamaged); lost || ending.Failure != "" {
		record = t.Trial
		record.Status, record.Error, err = experiment.Failed, err.Error(), nil
	}
	if err == nil {
		err = s.archive.SaveTrial(record)
	}
	if err != nil {
		return fmt.Errorf("receive arm %s, seed %d: %w", t.Arm, t.Seed, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	t.Trial = record
	s.ended++
	s.task.Set(int64(s.ended))
	if title := fmt.Sprintf("trial %d of %d: %s, seed %d,", s.ended, len(s.trials), t.Arm, t.Seed); t.Status == experiment.Finished {
		s.Log.Info().Msgf("%s finished on %s", title, t.Worker.Name)
	} else {
		s.Log.Error().Msgf("%s failed: %s", title, t.Error)
	}
	return nil
}

// collect fetches a trial's files, and returns its record.
func (s *sweeper) collect(ctx context.Context, t *trial, ending ports.Ending) (experiment.Trial, error) {
	if ending.Failure != "" {
		return t.Trial, errors.New(ending.Failure)
	}
	left, err := fetch[outcome](ctx, s.Remote.Artifacts, outcomeFormat, ending.Outcome)
	record := left.Trial
	switch {
	case err != nil:
		return record, err
	case record.Key != t.Key || record.Folder != t.Folder || record.Worker == nil:
		return record, fmt.Errorf("its outcome is %w: it is another trial's", ports.ErrDamaged)
	}
	if err := s.depot.Unpack(ctx, s.Remote.Artifacts, t.Folder, left.Files); err != nil {
		return record, err
	}
	if record.Ledger.StorageBytes > 0 {
		err = s.Remote.SettleBox(t.Folder, t.arm, t.used)
	}
	return record, errors.Join(err, s.snapshots.adopt(ctx, s.Remote.Artifacts, record.Snapshots))
}
