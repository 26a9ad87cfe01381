package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/ports"
)

var (
	briefFormat   = experiment.Header{Format: "sbox.brief", Version: 1}
	outcomeFormat = experiment.Header{Format: "sbox.outcome", Version: 1}
)

// A brief is all that a sweep's workers need to know.
type brief struct {
	experiment.Header
	Build experiment.Build `json:"build"`
	Spec  experiment.Spec  `json:"spec"`
	// Models has those that are no server's, by source.
	Models map[string]ports.ModelParcel `json:"models"`
	// Snapshots are the pinned replies from the web, and Locked is true if no other may be asked for.
	Snapshots []experiment.Pin `json:"snapshots,omitempty"`
	Locked    bool             `json:"locked,omitempty"`
	// Run tells one run from every other, and Private is true if it shares no cached work with them.
	Run     string   `json:"run"`
	Private bool     `json:"private,omitempty"`
	Tickets []ticket `json:"tickets"`
}

// A ticket is one trial of a sweep.
type ticket struct {
	ports.Job
	Arm  string    `json:"arm"`
	Seed life.Seed `json:"seed"`
	Key  string    `json:"key"`
	// Matched is the outcome of the trial whose budget it matches, if that had finished before the sweep.
	Matched string `json:"matched,omitempty"`
}

func (t ticket) folder() string { return experiment.Folder(t.Arm, t.Seed) }

func jobsOf(tickets []ticket) (jobs []ports.Job) {
	for _, t := range tickets {
		jobs = append(jobs, t.Job)
	}
	return jobs
}

// An outcome is what a worker leaves of a trial.
type outcome struct {
	experiment.Header
	Trial experiment.Trial `json:"trial"`
	Files ports.Parcel     `json:"files,omitempty"`
}

func store(ctx context.Context, artifacts ports.Artifacts, value any) (digest string, _ error) {
	data, err := json.Marshal(value)
	if err != nil {
		return "", err
	}
	return artifacts.Put(ctx, data)
}

func fetch[T any](ctx context.Context, artifacts ports.Artifacts, format experiment.Header, digest string) (value T, _ error) {
	var header experiment.Header
	data, err := artifacts.Get(ctx, digest)
	switch {
	case errors.Is(err, ports.ErrNotFound):
		return value, fmt.Errorf("%w; a sweep's submitter and its workers need the same --artifacts", err)
	case err != nil:
		return value, err
	case json.Unmarshal(data, &header) != nil || header.Format != format.Format:
		return value, fmt.Errorf("artifact %s is %w: it is no %s", digest, ports.ErrDamaged, format.Format)
	case header.Version > format.Version:
		return value, fmt.Errorf("artifact %s was %w", digest, ports.ErrNewerFormat)
	}
	err = json.Unmarshal(data, &value)
	return value, err
}

// brief sends what the trials that are still open need, and returns their brief.
func (s *sweeper) brief(ctx context.Context, open []*trial) (b brief, err error) {
	b = brief{
		Header: briefFormat, Build: s.Build, Spec: s.Spec, Models: map[string]ports.ModelParcel{},
		Locked: s.Locking == Locked, Run: s.run, Private: s.Remote.NoCache,
	}
	for _, model := range s.records {
		if _, sent := b.Models[model.Source]; !sent && !experiment.Served(model.Source) {
			s.Log.Info().Msgf("sending what the artifacts lack of %s", model.Source)
			if b.Models[model.Source], err = s.Remote.SendModel(ctx, model); err != nil {
				return b, fmt.Errorf("send %s to the workers: %w", model.Source, err)
			}
		}
	}
	if b.Snapshots, err = s.sendSnapshots(ctx); err != nil {
		return b, err
	}
	b.Tickets, err = s.tickets(ctx, open)
	return b, err
}

func (s *sweeper) sendSnapshots(ctx context.Context) ([]experiment.Pin, error) {
	lock, err := s.Lock.Load()
	if err != nil || s.Locking == UpdateLock {
		return nil, err
	}
	for _, pin := range lock.Snapshots {
		// A trial that needs one that cannot be read says so, as it does on one machine.
		if data, unread := s.Snapshots.Get(ctx, pin.SHA256); unread == nil {
			if _, err := s.Remote.Artifacts.Put(ctx, data); err != nil {
				return nil, err
			}
		}
	}
	return lock.Snapshots, nil
}

// tickets puts each trial soon after the one whose budget it matches, so that a fleet can keep the two together.
func (s *sweeper) tickets(ctx context.Context, open []*trial) (tickets []ticket, err error) {
	place, open := map[string]int{}, slices.Clone(open)
	for i, t := range open {
		if first, waits := place[t.matchedFolder()]; waits {
			i = first
		}
		place[t.Folder] = i
	}
	slices.SortStableFunc(open, func(a, b *trial) int { return place[a.Folder] - place[b.Folder] })
	for i, t := range open {
		place[t.Folder] = i
		next := ticket{Job: ports.Job{Device: t.arm.Queue()}, Arm: t.Arm, Seed: t.Seed, Key: t.Key}
		if at, waits := place[t.matchedFolder()]; waits {
			next.After = i - at
		} else if matched := s.trials[t.matchedFolder()]; matched != nil {
			record := matched.Trial
			record.Sittings = nil
			if next.Matched, err = store(ctx, s.Remote.Artifacts, outcome{Header: outcomeFormat, Trial: record}); err != nil {
				return nil, err
			}
		}
		tickets = append(tickets, next)
	}
	return tickets, nil
}

// matchedFolder names the trial whose budget this one matches, and is empty if there is none.
func (t *trial) matchedFolder() string {
	if t.arm.Budget.Match == "" {
		return ""
	}
	return experiment.Folder(t.arm.Budget.Match, t.Seed)
}
