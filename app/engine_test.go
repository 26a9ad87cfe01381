package app_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"sbox/adapters/inmem"
	"sbox/domain/experiment"
	"sbox/ports"
)

func TestCacheIsKeyedByAllThatDeterminesWork(t *testing.T) {
	train := func(f *fixture) *experiment.Step { return &f.spec.Arms[0].Phases[0].Steps[1] }
	for _, c := range []struct {
		name         string
		change       func(*fixture)
		trains, asks bool
	}{
		{"nothing", func(*fixture) {}, false, false},
		{"names", func(f *fixture) { f.spec.Name, f.spec.Arms[0].Name, f.spec.Arms[0].Model = "a", "b", "c" }, false, false},
		{"the answer's limit", func(f *fixture) { f.spec.Arms[0].Prompt.MaxTokens++ }, false, true},
		// The next four ask the same questions of another adapter.
		{"the rank", func(f *fixture) { f.spec.Arms[0].LoRA.Rank++ }, true, true},
		{"the seed", func(f *fixture) { f.spec.Seeds[0]++ }, true, true},
		{"the learning rate", func(f *fixture) { train(f).Regimen.LearningRate /= 2 }, true, true},
		{"a lesson", func(f *fixture) { f.spec.Curricula[0].Lessons[0].Summary = "The color of Velmite is red." }, true, true},
		// A parrot ignores its optimizer, so the adapter comes out the same.
		{"the optimizer", func(f *fixture) { train(f).Regimen.Clip++ }, true, false},
		{"the weights", func(f *fixture) { f.info.Weights = "blue" }, true, true},
		{"the tokenizer", func(f *fixture) { f.info.Tokenizer = "other" }, true, true},
		{"the kernels", func(f *fixture) { f.info.Kernels = "other" }, true, true},
		{"the build", func(f *fixture) { f.lab.Build.SHA256 = "other" }, true, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture()
			f.run(t.Context(), t, experiment.Finished)
			c.change(f)
			f.run(t.Context(), t, experiment.Finished)
			if (f.steps > 0) != c.trains || (f.prompts > 0) != c.asks {
				t.Errorf("the second run took %d steps and %d prompts; want training %t, and asking %t", f.steps, f.prompts, c.trains, c.asks)
			}
		})
	}
}

func TestCachedWorkIsChargedInFull(t *testing.T) {
	f := newFixture()
	f.run(t.Context(), t, experiment.Finished)
	trial := f.run(t.Context(), t, experiment.Finished)
	checkUnbroken(t, trial)
	for _, charge := range trial.Ledger.Charges {
		if charge.Cached != (charge.Step != experiment.Teach) {
			t.Errorf("the %s step has cached = %t", charge.Step, charge.Cached)
		}
	}
}

var errDisk = errors.New("the disk is full")

// A brokenCache keeps nothing, and gives one reply to every Get.
type brokenCache struct {
	data []byte
	err  error
}

func (c brokenCache) Get(context.Context, string) ([]byte, error) { return c.data, c.err }
func (brokenCache) Put(context.Context, string, []byte) error     { return errDisk }
func (brokenCache) Delete(context.Context, string) error          { return errDisk }

func TestFailingCacheCostsOnlyTime(t *testing.T) {
	for name, cache := range map[string]ports.Cache{
		"unwritable": brokenCache{err: ports.ErrNotFound},
		"unreadable": brokenCache{err: errDisk},
		"garbled":    brokenCache{data: []byte("{{")},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture()
			f.lab.Cache = cache
			checkUnbroken(t, f.run(t.Context(), t, experiment.Finished))
			if !strings.Contains(f.log.String(), errDisk.Error()) {
				t.Errorf("no warning names the failure: %s", &f.log)
			}
		})
	}
}

// A listedCache knows which entries it has.
type listedCache struct {
	ports.Cache
	keys map[string]bool
}

func newListedCache() listedCache { return listedCache{inmem.NewCache(), map[string]bool{}} }

func (c listedCache) Put(ctx context.Context, key string, data []byte) error {
	c.keys[key] = true
	return c.Cache.Put(ctx, key, data)
}

func (c listedCache) Delete(ctx context.Context, key string) error {
	delete(c.keys, key)
	return c.Cache.Delete(ctx, key)
}
