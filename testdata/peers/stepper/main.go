// Stepper is sbox's side of bench.py. It reads JSON values from standard input
// and answers each with a line: a setup with the new adapter's bytes, and then
// every batch with the time and loss of one training step.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"time"

	"sbox/adapters/gomlx"
	"sbox/domain/training"
	"sbox/ports"
)

type setup struct {
	Folder       ports.ModelFolder
	LoRA         training.LoRA
	Optimizer    training.Optimizer
	LearningRate float64
}

func main() {
	if err := serve(context.Background(), json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)); err != nil {
		log.Fatal(err)
	}
}

func serve(ctx context.Context, in *json.Decoder, out *json.Encoder) error {
	var s setup
	if err := in.Decode(&s); err != nil {
		return err
	}
	model, err := gomlx.Open(s.Folder, gomlx.Options{})
	if err != nil {
		return err
	}
	defer model.Close()
	run, err := model.Train(ctx, ports.TrainingStart{LoRA: s.LoRA, Optimizer: s.Optimizer})
	if err != nil {
		return err
	}
	adapter, err := run.Adapter()
	if err != nil {
		return err
	}
	if err := out.Encode(map[string]any{"adapter": adapter, "kernels": model.Info().Kernels}); err != nil {
		return err
	}
	for in.More() {
		var batch []training.Example
		if err := in.Decode(&batch); err != nil {
			return err
		}
		start := time.Now()
		loss, err := run.Step(ctx, batch, s.LearningRate)
		if err != nil {
			return err
		}
		if err := out.Encode(map[string]float64{"seconds": time.Since(start).Seconds(), "loss": loss}); err != nil {
			return err
		}
	}
	return nil
}
