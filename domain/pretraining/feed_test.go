package pretraining_test

import (
	"errors"
	"flag"
	"io"
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"sbox/domain/experiment"
	"sbox/domain/pretraining"
)

// TestMain seeds the property tests. A -rapid.seed on the command line wins.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// counting gives the tokens 0, 1, 2 and so on, in pieces of some sizes.
func counting(sizes []int) (source pretraining.Source, total int) {
	pieces := make([][]int, len(sizes))
	for i, size := range sizes {
		for range size {
			pieces[i], total = append(pieces[i], total), total+1
		}
	}
	return func(at pretraining.Place) ([]int, pretraining.Place, error) {
		if at.File == len(pieces) {
			return nil, at, io.EOF
		}
		return pieces[at.File], pretraining.Place{File: at.File + 1}, nil
	}, total
}

func TestAnEpochHasEachRowOnceAndResumesAnywhere(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source, total := counting(rapid.SliceOfN(rapid.IntRange(0, 20), 0, 12).Draw(t, "sizes"))
		context := rapid.IntRange(1, 6).Draw(t, "context")
		held, first, _ := source.Rows(pretraining.Cursor{}, rapid.IntRange(0, 2).Draw(t, "held"), context)
		fresh := pretraining.Feed{Source: source, Seed: 1, Context: context, Shuffle: rapid.IntRange(1, 9).Draw(t, "shuffle"), First: first, Position: pretraining.Position{Start: first}}
		var want [][]int
		for start := len(held) * context; start+context < total; start += context {
			var row []int
			for i := range context + 1 {
				row = append(row, start+i)
			}
			want = append(want, row)
		}
		whole := fresh
		all, err := whole.Batch(2*len(want) + 1)
		if len(want) == 0 {
			if !errors.Is(err, pretraining.ErrTooLittle) {
				t.Fatalf("got %v", err)
			}
			return
		}
		for epoch := range 2 {
			if got := slices.SortedFunc(slices.Values(all[epoch*len(want):][:len(want)]), slices.Compare); !reflect.DeepEqual(got, want) || whole.Position.Epoch != 2 {
				t.Fatalf("epoch %d has %v, want %v, and it ends at %+v", epoch, got, want, whole.Position)
			}
		}
		stopped, resumed, n := fresh, fresh, rapid.IntRange(0, len(all)).Draw(t, "n")
		_, _ = stopped.Batch(n)
		resumed.Position = stopped.Position
		if rest, err := resumed.Batch(len(all) - n); err != nil || !slices.EqualFunc(rest, all[n:], slices.Equal) {
			t.Fatalf("after %d rows come %v, want %v", n, rest, all[n:])
		}
	})
}

func TestEachEpochHasAnOrderOfItsOwn(t *testing.T) {
	source, _ := counting([]int{41})
	rows, err := (&pretraining.Feed{Source: source, Seed: 1, Context: 2, Shuffle: 99}).Batch(40)
	if err != nil || slices.IsSortedFunc(rows[:20], slices.Compare) || reflect.DeepEqual(rows[:20], rows[20:]) {
		t.Errorf("got %v, %v", rows, err)
	}
}

func TestRate(t *testing.T) {
	train := pretraining.Train{Steps: 14, WarmupSteps: 4, LearningRate: 10, MinLearningRate: 2}
	for step, want := range map[int]float64{0: 2.5, 3: 10, 4: 10, 9: 6, 13: 2.19577} {
		if got := train.Rate(step); math.Abs(got-want) > 1e-5 {
			t.Errorf("step %d has the rate %v, want %v", step, got, want)
		}
	}
}

func TestOnlyAnotherMachineIsNoted(t *testing.T) {
	var r pretraining.Record
	one, other := pretraining.Machine{Kernels: "avx2"}, pretraining.Machine{Hardware: experiment.Hardware{Cores: 8}}
	first := r.RunOn(one)
	r.Losses = []float64{3, 2}
	if got := []bool{first, r.RunOn(one), r.RunOn(other), r.RunOn(other)}; !slices.Equal(got, []bool{false, false, true, false}) || len(r.Machines) != 2 || r.Machines[1].From != 2 {
		t.Errorf("got %v and %+v", got, r.Machines)
	}
}
