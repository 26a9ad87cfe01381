package app

import (
	"context"
	"fmt"
	"slices"

	"sbox/domain/event"
	"sbox/domain/memory"
	"sbox/ports"
)

// Journal visits the box's events in order, and verifies their chain on the way.
func (b *Box) Journal(ctx context.Context, visit func(event.Event) error) error {
	return b.learner.Memory.Journal(ctx, visit)
}

// Check verifies the journal, the facts and the adapters, and rebuilds the index.
func (b *Box) Check(ctx context.Context) (memory.Census, error) {
	census, err := b.learner.Memory.Check(ctx)
	if err == nil {
		_, err = b.adapters(ctx)
	}
	return census, err
}

// Export returns all that the box holds.
func (b *Box) Export(ctx context.Context) (snapshot ports.Snapshot, err error) {
	if snapshot.Records, err = b.learner.Memory.Export(ctx); err == nil {
		snapshot.Adapters, err = b.adapters(ctx)
	}
	return snapshot, err
}

// Import fills an empty box from a snapshot. The adapters' files go first, so that
// no record ever names one that is missing.
func (b *Box) Import(ctx context.Context, snapshot ports.Snapshot) (memory.Census, error) {
	return b.learner.Memory.Import(ctx, snapshot.Records, func(wanted []memory.Adapter) error {
		wanted = withFiles(wanted)
		if len(wanted) != len(snapshot.Adapters) {
			return ports.Invalid(fmt.Errorf("the export has %d adapters, and its records name %d", len(snapshot.Adapters), len(wanted)))
		}
		for i, adapter := range snapshot.Adapters {
			digest, err := b.storage.Adapters().Put(ctx, adapter)
			if err != nil {
				return err
			}
			if digest != wanted[i].Digest {
				return ports.Invalid(fmt.Errorf("adapter %d of the export is not the one that its records name", i+1))
			}
		}
		return nil
	})
}

// adapters returns the bytes of every version, each checked against its digest.
func (b *Box) adapters(ctx context.Context) ([][]byte, error) {
	versions, err := adapterVersions(ctx, b.learner.Memory)
	versions = withFiles(versions)
	files := make([][]byte, len(versions))
	for i := 0; i < len(versions) && err == nil; i++ {
		if files[i], err = b.storage.Adapters().Get(ctx, versions[i].Digest); err != nil {
			err = fmt.Errorf("adapter %d: %w", versions[i].Version, err)
		}
	}
	return files, err
}

// withFiles leaves out the versions that return to the base model.
func withFiles(versions []memory.Adapter) []memory.Adapter {
	return slices.DeleteFunc(slices.Clone(versions), func(a memory.Adapter) bool { return a.Digest == "" })
}
