// Stepper is sbox's side of the speed benchmark. It reads requests as JSON from
// standard input, and answers each with a line that holds the result and the
// seconds that the work took, without the time spent on JSON.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"time"

	"sbox/adapters/gomlx"
	"sbox/domain/prompt"
	"sbox/domain/training"
	"sbox/ports"
)

// A request sets one field. Open comes before the model's work, Train before
// Step, and OpenEmbedder before Embed.
type request struct {
	Open *struct {
		Folder    ports.ModelFolder
		Precision string
	}
	OpenEmbedder *ports.ModelFolder
	Train        *ports.TrainingStart
	Step         *struct {
		Batch        []training.Example
		LearningRate float64
	}
	Generate []ports.Prompt
	Score    []training.Example
	Embed    []string
	// Ask and Teach lay out questions, and questions with answers, as a learner does.
	Ask   []string
	Teach [][2]string
}

// A session holds what requests have opened, until the process ends.
type session struct {
	model    *gomlx.Model
	embedder *gomlx.Embedder
	training ports.Training
}

func main() {
	var s session
	for in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout); in.More(); {
		var r request
		if err := in.Decode(&r); err != nil {
			log.Fatal(err)
		}
		start := time.Now()
		result, err := s.do(context.Background(), r)
		if err == nil {
			err = out.Encode(map[string]any{"seconds": time.Since(start).Seconds(), "result": result})
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

func (s *session) do(ctx context.Context, r request) (result any, err error) {
	switch {
	case r.Open != nil:
		if s.model, err = gomlx.Open(r.Open.Folder, gomlx.Options{Precision: r.Open.Precision}); err != nil {
			return nil, err
		}
		return s.model.Info(), nil
	case r.OpenEmbedder != nil:
		s.embedder, err = gomlx.OpenEmbedder(*r.OpenEmbedder)
		return nil, err
	case r.Train != nil:
		if s.training, err = s.model.Train(ctx, *r.Train); err != nil {
			return nil, err
		}
		return s.training.Adapter()
	case r.Step != nil:
		return s.training.Step(ctx, r.Step.Batch, r.Step.LearningRate)
	case r.Generate != nil:
		return s.model.Generate(ctx, r.Generate)
	case r.Score != nil:
		return s.model.Score(ctx, r.Score)
	case r.Embed != nil:
		return s.embedder.Embed(ctx, r.Embed)
	case r.Ask != nil:
		return prompts(r.Ask), nil
	case r.Teach != nil:
		return examples(r.Teach), nil
	}
	return nil, errors.New("the request asks for nothing")
}

func prompts(questions []string) []ports.Prompt {
	frame, all := prompt.DefaultFrame().Primed(), make([]ports.Prompt, len(questions))
	for i, question := range questions {
		all[i] = ports.Prompt{Text: frame.Render(question), MaxTokens: frame.MaxTokens, Stop: []string{prompt.Stop}}
	}
	return all
}

func examples(pairs [][2]string) []training.Example {
	all := make([]training.Example, len(pairs))
	for i, pair := range pairs {
		all[i] = prompt.DefaultFrame().Example(pair[0], pair[1])
	}
	return all
}
