package ports

import (
	"context"
	"errors"

	"sbox/domain/training"
)

var (
	// ErrBadAdapter reports an adapter or checkpoint that is damaged, of a newer
	// format, or made for another base model or other settings.
	ErrBadAdapter = errors.New("unusable adapter")
	// ErrDiverged reports a loss or gradient that is not a finite number.
	ErrDiverged = errors.New("training diverged")
)

// A Trainer is a model that learns adapters. Its base weights never change, so
// any number of adapters and trainings share them.
type Trainer interface {
	// Adapted returns the base model with a saved adapter attached, and leaves
	// the receiver as it was. It fails with [ErrBadAdapter].
	Adapted(adapter []byte) (Model, error)
	// Measure counts an example's tokens without running the model. It fails
	// with [ErrTooLong], or if the example has no target.
	Measure(example training.Example) (training.Size, error)
	// Train begins a training. It fails with [ErrBadAdapter], or if a target
	// names no module.
	Train(ctx context.Context, start TrainingStart) (Training, error)
}

// A TrainingStart says where a training begins: at Checkpoint if there is one,
// else at Adapter with a new optimizer, else at a new adapter drawn from Seed.
type TrainingStart struct {
	// LoRA may be the zero value if there is an Adapter, whose own settings then hold.
	LoRA       training.LoRA
	Optimizer  training.Optimizer
	Seed       uint64
	Adapter    []byte
	Checkpoint []byte
	// Sample is text like that to come, on which an optimizer that whitens measures the base model.
	Sample []training.Example
}

// A Training is an adapter and its optimizer. It is for one goroutine. The same
// start and steps give the same bytes, with or without a checkpoint between.
type Training interface {
	// Step updates the adapter once, and returns the weighted mean loss over the batch's
	// targets before the update. After an error the adapter is as it was. It
	// fails with [ErrDiverged] or as [Trainer.Measure] does.
	Step(ctx context.Context, batch []training.Example, learningRate float64) (loss float64, err error)
	// Adapter returns the adapter as a file's bytes.
	Adapter() ([]byte, error)
	// Checkpoint returns the adapter and the optimizer's state.
	Checkpoint() ([]byte, error)
	Close() error
}

// An Exchanger is a model whose adapters go to and from PEFT's format. Source is the model's
// name or folder. Both methods fail with [ErrBadAdapter].
type Exchanger interface {
	// ExportPEFT returns the files of an adapter's folder, by name.
	ExportPEFT(adapter []byte, source string) (map[string][]byte, error)
	// ImportPEFT returns the adapter in a folder. One that does not carry its base's digests
	// must name the same base as source does, unless source is empty.
	ImportPEFT(folder, source string) ([]byte, error)
}
