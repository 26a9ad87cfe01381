package app_test

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sbox/app"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/ports"
	"sbox/ports/portstest/fake"
)

// A recalling fixture's arm answers from its memory, with both encoders. It implements
// [ports.LockFile].
type recalling struct {
	*fixture
	embedder fake.Embedder
	lock     experiment.Lock
}

func newRecalling() *recalling {
	f := &recalling{fixture: newFixture()}
	f.lab.OpenEmbedder = func(context.Context, app.ModelChoice) (ports.Embedder, string, error) { return f.embedder, "r1", nil }
	f.lab.OpenReranker = func(context.Context, app.ModelChoice) (ports.Reranker, string, error) {
		return fake.Reranker{}, "r2", nil
	}
	arm := &f.spec.Arms[0]
	arm.Memory, arm.Recall = experiment.Memory{Embedder: "bag", Reranker: "overlap"}, true
	exam := &arm.Phases[0].Steps[2].Exam
	exam.Answer, exam.Recall = episode.Safe, true
	return f
}

func (f *recalling) Load() (experiment.Lock, error) { return f.lock, nil }

func (f *recalling) Save(lock experiment.Lock) error {
	f.lock = lock
	return nil
}

func (f *recalling) runWith(t *testing.T, locking app.Locking) (experiment.Run, error) {
	request := f.request()
	request.Lock, request.Locking = f, locking
	return f.lab.Run(t.Context(), request)
}

func TestEncodersAreChargedApartFromTheLearner(t *testing.T) {
	charged := func(without ...experiment.Part) (tokens map[experiment.StepKind]int64, learner experiment.Spend) {
		f := newRecalling()
		f.spec.Arms[0].Without = without
		ledger := f.run(t.Context(), t, experiment.Finished).Ledger
		tokens = map[experiment.StepKind]int64{}
		for _, charge := range ledger.Charges {
			if charge.Party == experiment.Embedder {
				if tokens[charge.Step] = charge.Tokens; charge.FLOPs <= 0 {
					t.Errorf("got %+v", charge)
				}
			}
		}
		return tokens, ledger.Total(experiment.Learner).Spend
	}
	both, learner := charged()
	one, _ := charged(experiment.Rerank)
	none, alone := charged(experiment.Vectors)
	// The two lessons have six words each.
	if len(both) != 2 || both[experiment.Teach] != 12 || one[experiment.Examine] == 0 || both[experiment.Examine] <= one[experiment.Examine] || len(none) > 0 || learner != alone {
		t.Errorf("both encoders cost %v, the embedder %v and none %v; the learner %v and %v", both, one, none, learner, alone)
	}
}

func sources(records []experiment.ModelRecord) string {
	var all []string
	for _, record := range records {
		all = append(all, record.Source+"@"+record.Revision)
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func TestOnlyTheEncodersInUseArePinned(t *testing.T) {
	for want, change := range map[string]func(*experiment.Arm){
		"bag@r1 overlap@r2 parrot@": func(*experiment.Arm) {},
		"bag@r1 parrot@":            func(arm *experiment.Arm) { arm.Without = experiment.Parts{experiment.Rerank} },
		"parrot@":                   func(arm *experiment.Arm) { arm.Recall, arm.Phases[0].Steps[2].Exam.Recall = false, false },
	} {
		f := newRecalling()
		change(&f.spec.Arms[0])
		if run := must(f.runWith(t, app.PinNew)); sources(run.Manifest.Models) != want || sources(f.lock.Models) != want {
			t.Errorf("the manifest has %s and the lock %s, want %s", sources(run.Manifest.Models), sources(f.lock.Models), want)
		}
	}
}

func TestAChangedEmbedderBreaksTheLockAndTheTrialsKey(t *testing.T) {
	f := newRecalling()
	first := must(f.runWith(t, app.PinNew))
	if again := must(f.runWith(t, app.Locked)); !reflect.DeepEqual(again.Trials[0].Sittings, first.Trials[0].Sittings) {
		t.Error("a second run gives other answers")
	}
	f.embedder.Salt = "other"
	if _, err := f.runWith(t, app.Locked); !errors.Is(err, ports.ErrInvalid) || !strings.Contains(err.Error(), "model bag has changed") {
		t.Errorf("got %v", err)
	}
	run := must(f.runWith(t, app.UpdateLock))
	if pin, _ := f.lock.Model("bag"); pin.Weights != f.embedder.Info().Weights || run.Trials[0].Key == first.Trials[0].Key {
		t.Errorf("the pin is %+v, or the key is as it was", pin)
	}
}

func TestATrialsKeyDoesNotDependOnTheEncodersOfOtherArms(t *testing.T) {
	f := newRecalling()
	alone := must(f.runWith(t, app.CheckOnly)).Trials[0]
	other := f.spec.Arms[0]
	other.Name, other.Memory.Embedder = "other", "sack"
	f.spec.Arms = []experiment.Arm{other, f.spec.Arms[0]}
	if second := must(f.runWith(t, app.CheckOnly)).Trials[1]; second.Arm != alone.Arm || second.Key != alone.Key {
		t.Errorf("arm %s has the key %s, and alone %s", second.Arm, second.Key, alone.Key)
	}
}

func TestAMissingEmbedderStopsARunWithARemedy(t *testing.T) {
	f := newRecalling()
	f.lab.OpenEmbedder = func(context.Context, app.ModelChoice) (ports.Embedder, string, error) { return nil, "", errDisk }
	if _, err := f.runWith(t, app.PinNew); !errors.Is(err, errDisk) || !strings.Contains(err.Error(), `embedder = "none"`) {
		t.Errorf("got %v", err)
	}
}
