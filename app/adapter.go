package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sbox/domain/cognition"
	"sbox/domain/fact"
	"sbox/domain/memory"
	"sbox/ports"
)

// Adapters returns the versions of the box's adapter.
func (b *Box) Adapters(ctx context.Context) (memory.Adapters, error) {
	return adapterVersions(ctx, b.learner.Memory)
}

// FactsOf returns the facts with some ids, in the order in which they were learned.
func (b *Box) FactsOf(ctx context.Context, ids []string) (facts []fact.Fact, _ error) {
	err := b.learner.Memory.View(ctx, func(v memory.View) error {
		for _, id := range ids {
			f, err := v.Fact(id)
			if err != nil {
				return err
			}
			facts = append(facts, f)
		}
		return nil
	})
	slices.SortFunc(facts, fact.ByOrder)
	return facts, err
}

// RollBack is [memory.Change.RollBack].
func (b *Box) RollBack(ctx context.Context, version uint64) (added memory.Adapter, _ error) {
	err := b.learner.Memory.Update(ctx, func(c *memory.Change) (err error) {
		added, err = c.RollBack(version)
		return err
	})
	return added, err
}

// ExportAdapter returns a version as the files of PEFT's format. It needs [Box.Use], whose model source names.
func (b *Box) ExportAdapter(ctx context.Context, version memory.Adapter, source string) (map[string][]byte, error) {
	exchanger, err := ability[ports.Exchanger](b.base, "export an adapter")
	if err != nil {
		return nil, err
	}
	data, err := b.storage.Adapters().Get(ctx, version.Digest)
	if err != nil {
		return nil, fmt.Errorf("adapter %d: %w", version.Version, err)
	}
	return exchanger.ExportPEFT(data, source)
}

// ImportAdapter makes the one in a folder of PEFT's format the box's next version, which has
// learned none of its facts. It needs [Box.Use]. Source is as [ports.Exchanger] has it.
func (b *Box) ImportAdapter(ctx context.Context, folder, source string) (added memory.Adapter, _ error) {
	exchanger, err := ability[ports.Exchanger](b.base, "import an adapter")
	if err != nil {
		return added, err
	}
	data, err := exchanger.ImportPEFT(folder, source)
	if errors.Is(err, ports.ErrBadAdapter) {
		err = ports.Invalid(err)
	} else if err == nil {
		added.Digest, err = b.storage.Adapters().Put(ctx, data)
	}
	if err != nil {
		return added, err
	}
	err = b.learner.Memory.Update(ctx, func(c *memory.Change) (err error) {
		added, err = c.AddAdapter(memory.Adapter{Digest: added.Digest, Phase: "import"})
		return err
	})
	return added, err
}

func adapterVersions(ctx context.Context, m *memory.Memory) (adapters memory.Adapters, _ error) {
	err := m.View(ctx, func(v memory.View) (err error) {
		adapters, err = v.Adapters()
		return err
	})
	return adapters, err
}

// savedAdapter returns the bytes of a learner's adapter in use, or nil.
func savedAdapter(ctx context.Context, m *memory.Memory, blobs ports.Blobs) ([]byte, error) {
	adapters, err := adapterVersions(ctx, m)
	if err != nil || adapters.Current().Digest == "" {
		return nil, err
	}
	return blobs.Get(ctx, adapters.Current().Digest)
}

// dressed returns a base model under a learner's saved adapter, if it has one, and that adapter's threshold.
func dressed(ctx context.Context, base cognition.Model, m *memory.Memory, blobs ports.Blobs) (cognition.Model, float64, error) {
	adapters, err := adapterVersions(ctx, m)
	current := adapters.Current()
	if err != nil || current.Digest == "" {
		return base, 0, err
	}
	data, err := blobs.Get(ctx, current.Digest)
	if err != nil {
		return nil, 0, err
	}
	model, err := adapted(base, data)
	return model, current.Threshold, err
}
