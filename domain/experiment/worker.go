package experiment

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Worker is the process of a fleet that lived a trial.
type Worker struct {
	Name     string   `json:"name"`
	Device   Device   `json:"device"`
	Hardware Hardware `json:"hardware"`
	// Attempt counts from 1.
	Attempt int `json:"attempt"`
}

// Lineage is equal for builds that may share a sweep: those of one unchanged commit, with the same
// Go and SIMD, for any system. A build of any other source is compatible only with its own copies.
func (b Build) Lineage() string {
	source := b.Commit
	if source == "" || b.Version == "devel" || strings.HasSuffix(b.Version, "+dirty") {
		source = b.SHA256
	}
	sum := sha256.Sum256(fmt.Append(nil, source, " ", b.Go, " ", b.SIMD))
	return fmt.Sprintf("%x", sum[:6])
}

// Queue returns the kind of worker that lives the arm's trials.
func (a Arm) Queue() Device {
	if a.Device == CUDA && (a.NeedsModel() && !Served(a.Model) || len(a.Voices()) > 0) {
		return CUDA
	}
	return CPU
}

// fleetNotes say where the trials were lived, if any was on a worker.
func (r Run) fleetNotes() (notes []string) {
	workers, machines, kernels := map[string]bool{}, map[string]bool{}, map[string]bool{}
	lived, again := 0, 0
	for _, t := range r.Trials {
		w := t.Worker
		if w == nil {
			kernels[r.Manifest.Hardware.Kernels] = kernels[r.Manifest.Hardware.Kernels] || t.Status == Finished
			continue
		}
		workers[w.Name], machines[fmt.Sprintf("%s on %s", w.Device, w.Hardware.CPU)], kernels[w.Hardware.Kernels] = true, true, true
		if lived++; w.Attempt > 1 {
			again++
		}
	}
	if lived == 0 {
		return nil
	}
	notes = append(notes, fmt.Sprintf("a fleet lived %d of the trials (workers: %d; %s)",
		lived, len(workers), strings.Join(slices.Sorted(maps.Keys(machines)), "; ")))
	if again > 0 {
		notes = append(notes, fmt.Sprintf("%d of the trials took more than one attempt; each counts once, and work that was lost is not charged", again))
	}
	if maps.DeleteFunc(kernels, func(_ string, used bool) bool { return !used }); len(kernels) > 1 {
		notes = append(notes, fmt.Sprintf("the trials computed with different kernels (%s), which round differently, so another run may not give the very same results",
			strings.Join(slices.Sorted(maps.Keys(kernels)), ", ")))
	}
	return notes
}

// replyWarnings name the requests to the web on whose reply the trials did not agree.
func (r Run) replyWarnings() (warnings []string) {
	replies := map[string]string{}
	for _, t := range r.Trials {
		for _, pin := range t.Snapshots {
			if earlier, ok := replies[pin.Request]; ok && earlier != pin.SHA256 {
				warnings = append(warnings, fmt.Sprintf("the trials had different replies to %q, and the lock file pins only one", pin.Request))
			}
			replies[pin.Request] = pin.SHA256
		}
	}
	return warnings
}
