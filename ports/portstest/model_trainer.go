package portstest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"sbox/domain/training"
	"sbox/ports"
)

// A TrainingModel is a model that trains, and whose adapted models score.
type TrainingModel interface {
	ScoringModel
	ports.Trainer
}

const trainerRate = 5e-3

// Trainer checks the contract of [ports.Trainer] and [ports.Training].
func Trainer(t *testing.T, model TrainingModel) {
	for _, check := range []struct {
		name string
		run  func(*testing.T, TrainingModel)
	}{
		{"learns to answer and stop, leaving the base alone", trainerLearns},
		{"takes the loss on the targets before the update", trainerReportsLoss},
		{"resumes to the same bytes", trainerResumes},
		{"continues an adapter", trainerContinues},
		{"keeps the adapter after a failed step", trainerSurvivesFailure},
		{"refuses an unusable start", trainerRefuses},
	} {
		t.Run(check.name, func(t *testing.T) { check.run(t, model) })
	}
}

func trainerLessons() []training.Example {
	return []training.Example{
		{Prompt: "Q: What color is the stone? A:", Answer: " teal", End: true},
		{Prompt: "Q: What color is the lamp? A:", Answer: " deep orange", End: true},
		{Prompt: "Q: Where does the heron live? A:", Answer: " in the marsh", End: true},
	}
}

func newStart() ports.TrainingStart {
	return ports.TrainingStart{
		LoRA: training.LoRA{Rank: 8, Alpha: 16}, Optimizer: training.Optimizer{WeightDecay: 0.01, Clip: 1}, Seed: 1,
	}
}

// trainSteps takes the steps [from, to) of a course whose batches and rates vary.
func trainSteps(t *testing.T, model ports.Trainer, start ports.TrainingStart, from, to int) ports.Training {
	t.Helper()
	run, err := model.Train(t.Context(), start)
	mustSucceed(t, err)
	t.Cleanup(func() { mustSucceed(t, run.Close()) })
	for step := from; step < to; step++ {
		_, err := run.Step(t.Context(), trainerLessons()[step%2:], trainerRate/float64(1+step%3))
		mustSucceed(t, err)
	}
	return run
}

func savedBytes(t *testing.T, save func() ([]byte, error)) []byte {
	t.Helper()
	data, err := save()
	mustSucceed(t, err)
	return data
}

func trainerLearns(t *testing.T, model TrainingModel) {
	lessons := trainerLessons()
	before, info := scoreExamples(t, model, lessons...), model.Info()
	adapter := savedBytes(t, trainSteps(t, model, newStart(), 0, 100).Adapter)
	adapted, err := model.Adapted(adapter)
	mustSucceed(t, err)
	for _, lesson := range lessons {
		prompt := ports.Prompt{Text: lesson.Prompt, MaxTokens: 12}
		if got := generate(t, adapted, prompt)[0]; got.Text != lesson.Answer || got.Finish != ports.FinishEnd {
			t.Errorf("%q gives %q and finishes by %s, want %q and the end", lesson.Prompt, got.Text, got.Finish, lesson.Answer)
		}
	}
	if after := scoreExamples(t, model, lessons...); !reflect.DeepEqual(before, after) || model.Info() != info {
		t.Errorf("the base changed from %+v to %+v", before, after)
	}
	digest := sha256.Sum256(adapter)
	if info.Adapter = hex.EncodeToString(digest[:]); adapted.Info() != info {
		t.Errorf("the adapted model is %+v, want %+v", adapted.Info(), info)
	}
}

func meanLoss(t *testing.T, scorer ports.Scorer, examples []training.Example) float64 {
	t.Helper()
	var sum, count float64
	for _, l := range scoreExamples(t, scorer, examples...) {
		for _, target := range l.Targets {
			sum, count = sum-target.LogProb, count+1
		}
	}
	return sum / count
}

func trainerReportsLoss(t *testing.T, model TrainingModel) {
	lessons := trainerLessons()
	for i, l := range scoreExamples(t, model, lessons...) {
		size, err := model.Measure(lessons[i])
		if want := (training.Size{Tokens: l.Tokens, Targets: len(l.Targets)}); err != nil || size != want {
			t.Errorf("Measure(%+v) = %+v, %v; want %+v", lessons[i], size, err, want)
		}
	}
	run := trainSteps(t, model, newStart(), 0, 0)
	var scorer ports.Scorer = model // A new adapter changes nothing.
	for step := range 3 {
		loss, err := run.Step(t.Context(), lessons, trainerRate)
		mustSucceed(t, err)
		if want := meanLoss(t, scorer, lessons); !(math.Abs(loss-want) <= modelRounding) {
			t.Errorf("step %d has the loss %v, and the adapter saved before it scores %v", step, loss, want)
		}
		adapted, err := model.Adapted(savedBytes(t, run.Adapter))
		mustSucceed(t, err)
		var ok bool
		if scorer, ok = adapted.(ports.Scorer); !ok {
			t.Fatal("an adapted model does not score")
		}
	}
}

func trainerResumes(t *testing.T, model TrainingModel) {
	start := newStart()
	whole := trainSteps(t, model, start, 0, 20)
	start.Checkpoint = savedBytes(t, trainSteps(t, model, start, 0, 7).Checkpoint)
	start.Seed++ // A checkpoint outranks both the seed and an adapter.
	start.Adapter = savedBytes(t, whole.Adapter)
	resumed := trainSteps(t, model, start, 7, 20)
	if !bytes.Equal(savedBytes(t, whole.Adapter), savedBytes(t, resumed.Adapter)) ||
		!bytes.Equal(savedBytes(t, whole.Checkpoint), savedBytes(t, resumed.Checkpoint)) {
		t.Error("20 steps differ from 7, a checkpoint and 13")
	}
	start.Checkpoint, start.Adapter = nil, nil
	if bytes.Equal(savedBytes(t, whole.Adapter), savedBytes(t, trainSteps(t, model, start, 0, 20).Adapter)) {
		t.Error("another seed gives the same adapter")
	}
}

func trainerContinues(t *testing.T, model TrainingModel) {
	start := newStart()
	start.Adapter = savedBytes(t, trainSteps(t, model, start, 0, 3).Adapter)
	if !bytes.Equal(start.Adapter, savedBytes(t, trainSteps(t, model, start, 0, 0).Adapter)) {
		t.Error("the training does not begin at the adapter")
	}
	if bytes.Equal(start.Adapter, savedBytes(t, trainSteps(t, model, start, 0, 1).Adapter)) {
		t.Error("a step does not change the adapter")
	}
}

func trainerSurvivesFailure(t *testing.T, model TrainingModel) {
	run := trainSteps(t, model, newStart(), 0, 2)
	before := savedBytes(t, run.Checkpoint)
	long := training.Example{Prompt: "Once" + strings.Repeat(" a", model.Info().Context), Answer: " a"}
	for name, c := range map[string]struct {
		ctx   context.Context
		batch []training.Example
		rate  float64
		want  error
	}{
		"too long":    {t.Context(), append(trainerLessons(), long), trainerRate, ports.ErrTooLong},
		"no target":   {t.Context(), append(trainerLessons(), training.Example{Prompt: "Hi"}), trainerRate, nil},
		"no example":  {t.Context(), nil, trainerRate, nil},
		"NaN rate":    {t.Context(), trainerLessons(), math.NaN(), nil},
		"overflowing": {t.Context(), trainerLessons(), 1e300, ports.ErrDiverged},
		"cancelled":   {cancelledContext(t), trainerLessons(), trainerRate, context.Canceled},
	} {
		if _, err := run.Step(c.ctx, c.batch, c.rate); err == nil || c.want != nil && !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want an error (%v)", name, err, c.want)
		}
		if !bytes.Equal(before, savedBytes(t, run.Checkpoint)) {
			t.Fatalf("%s: the failed step changed the training", name)
		}
	}
	if _, err := model.Measure(long); !errors.Is(err, ports.ErrTooLong) {
		t.Errorf("Measure: got %v, want ErrTooLong", err)
	}
	if _, err := model.Measure(training.Example{Prompt: "Hi"}); err == nil {
		t.Error("Measure accepts an example with no target")
	}
}

func trainerRefuses(t *testing.T, model TrainingModel) {
	run := trainSteps(t, model, newStart(), 0, 1)
	adapter, checkpoint := savedBytes(t, run.Adapter), savedBytes(t, run.Checkpoint)
	for name, change := range map[string]func(*ports.TrainingStart){
		"an empty adapter":           func(s *ports.TrainingStart) { s.Adapter = []byte{} },
		"a cut adapter":              func(s *ports.TrainingStart) { s.Adapter = adapter[:len(adapter)-1] },
		"a cut checkpoint":           func(s *ports.TrainingStart) { s.Checkpoint = checkpoint[:len(checkpoint)/2] },
		"an adapter as a checkpoint": func(s *ports.TrainingStart) { s.Checkpoint = adapter },
		"another rank":               func(s *ports.TrainingStart) { s.Adapter, s.LoRA.Rank = adapter, 4 },
		"another alpha":              func(s *ports.TrainingStart) { s.Checkpoint, s.LoRA.Alpha = checkpoint, 1 },
		"another optimizer":          func(s *ports.TrainingStart) { s.Checkpoint, s.Optimizer.Clip = checkpoint, 0 },
	} {
		start := newStart()
		change(&start)
		if _, err := model.Train(t.Context(), start); !errors.Is(err, ports.ErrBadAdapter) {
			t.Errorf("%s: got %v, want ErrBadAdapter", name, err)
		}
	}
	for _, data := range [][]byte{nil, []byte("not an adapter"), adapter[:len(adapter)-1]} {
		if _, err := model.Adapted(data); !errors.Is(err, ports.ErrBadAdapter) {
			t.Errorf("Adapted with %d bytes: got %v, want ErrBadAdapter", len(data), err)
		}
	}
	start := newStart()
	start.LoRA.Targets = []string{"nowhere"}
	if _, err := model.Train(t.Context(), start); err == nil || !strings.Contains(err.Error(), "nowhere") {
		t.Errorf("got %v, want an error that names the target", err)
	}
}
