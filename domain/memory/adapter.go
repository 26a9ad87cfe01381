package memory

import (
	"errors"
	"fmt"
	"slices"

	"sbox/domain/event"
	"sbox/ports"
)

// An Adapter is one version of what the weights have learned. The last version is in use.
type Adapter struct {
	// Version counts from 1.
	Version uint64 `json:"version"`
	// Parent is the version that it continues or restores, and 0 for the base model.
	Parent uint64 `json:"parent,omitempty"`
	// Digest names the adapter's file among the box's blobs. It is empty for a return to the base model.
	Digest string `json:"sha256"`
	// Phase says when it was trained, and Facts on which.
	Phase string   `json:"phase,omitempty"`
	Facts []string `json:"facts"`
	// Episodes are the results in the replay buffer that it was trained on.
	Episodes []string `json:"episodes,omitempty"`
	// Dropped are the facts that it was trained to give no more.
	Dropped []string `json:"dropped,omitempty"`
	Steps   int      `json:"steps"`
	// Threshold is the probability below which its answers become refusals.
	Threshold float64 `json:"threshold,omitempty"`
	// Withdrawn is true once a purge has taken the version away.
	Withdrawn bool `json:"withdrawn,omitempty"`
}

// Adapters are versions, oldest first.
type Adapters []Adapter

// Current returns the version in use. It is the zero value if there is none.
func (all Adapters) Current() Adapter {
	if len(all) == 0 {
		return Adapter{}
	}
	return all[len(all)-1]
}

// Previous returns the version that was in use before the current weights were first made, so
// that one rollback after another goes ever further back. It is the zero value for the base model.
func (all Adapters) Previous() Adapter {
	first := slices.IndexFunc(all, func(a Adapter) bool { return a.Digest == all.Current().Digest })
	if first <= 0 || all.Current().Digest == "" {
		return Adapter{}
	}
	return all[first-1]
}

// Get returns a version.
func (all Adapters) Get(version uint64) (Adapter, bool) {
	if i := slices.IndexFunc(all, func(a Adapter) bool { return a.Version == version }); i >= 0 {
		return all[i], true
	}
	return Adapter{}, false
}

// Learned returns the facts that a version or its ancestors were trained on, and did not
// drop, each with the phase that first did.
func (all Adapters) Learned(version uint64) map[string]string {
	a, ok := all.Get(version)
	if !ok || a.Parent >= version {
		return map[string]string{}
	}
	learned := all.Learned(a.Parent)
	for _, id := range a.Facts {
		if _, old := learned[id]; !old {
			learned[id] = a.Phase
		}
	}
	for _, id := range a.Dropped {
		delete(learned, id)
	}
	return learned
}

// Adapters returns each version of the adapter that has not been withdrawn.
func (v View) Adapters() (Adapters, error) {
	adapters, err := all[Adapter](v.reader, adaptersTable)
	return slices.DeleteFunc(adapters, func(a Adapter) bool { return a.Withdrawn }), err
}

// AddAdapter stores the adapter's next version, with its event, and returns it.
func (c *Change) AddAdapter(a Adapter) (Adapter, error) {
	earlier, err := all[Adapter](c.reader, adaptersTable)
	if err != nil {
		return a, err
	}
	if a.Version = uint64(len(earlier) + 1); a.Facts == nil {
		a.Facts = []string{}
	}
	if err := put(c.writer, adaptersTable, ordinal(a.Version), a); err != nil {
		return a, err
	}
	return a, c.Journal(event.Trained, a)
}

// RollBack adds a version that is an earlier one again or, for 0, the base model. So a
// rollback loses nothing, and can itself be undone. It fails with [ports.ErrInvalid].
func (c *Change) RollBack(version uint64) (Adapter, error) {
	adapters, err := c.Adapters()
	if err != nil {
		return Adapter{}, err
	}
	earlier, ok := adapters.Get(version)
	switch {
	case !ok && version != 0:
		return Adapter{}, ports.Invalid(fmt.Errorf("the box has no adapter of version %d; sbox adapters list shows those that it has", version))
	case earlier.Digest == adapters.Current().Digest:
		return Adapter{}, ports.Invalid(fmt.Errorf("the box has the weights of version %d already", version))
	}
	return c.AddAdapter(Adapter{Parent: version, Digest: earlier.Digest, Phase: "rollback", Threshold: earlier.Threshold})
}

// Extend is [Change.AddAdapter], except that a version takes the place of the last one if it
// continues that in the same phase. It also returns the digest of a file that none has any longer, or "".
func (c *Change) Extend(a Adapter) (_ Adapter, unused string, _ error) {
	every, err := all[Adapter](c.reader, adaptersTable)
	last := Adapters(every).Current()
	if err != nil || last.Digest == "" || last.Withdrawn || last.Phase != a.Phase || last.Version != a.Parent {
		added, addErr := c.AddAdapter(a)
		return added, "", errors.Join(err, addErr)
	}
	night := a
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	a.Version, a.Parent, a.Steps, a.Facts = last.Version, last.Parent, last.Steps+a.Steps, union(last.Facts, a.Facts)
	a.Dropped = union(slices.DeleteFunc(last.Dropped, func(id string) bool { return slices.Contains(night.Facts, id) }), a.Dropped)
	if every[len(every)-1] = a; !slices.ContainsFunc(every, func(other Adapter) bool { return other.Digest == last.Digest }) {
		unused = last.Digest
	}
	return a, unused, errors.Join(put(c.writer, adaptersTable, ordinal(a.Version), a), c.Journal(event.Trained, a))
}
