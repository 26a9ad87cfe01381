//go:build real

package gomlx

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"syscall"
	"testing"

	"sbox/domain/training"
	"sbox/ports"
)

// BenchmarkMemory reports the process's peak resident memory, so run one case at a
// time, with -benchtime 1x. A case does the largest work that the model takes, or
// 1,000 short batches of changing shapes.
func BenchmarkMemory(b *testing.B) {
	for _, precision := range []string{"float32", "bfloat16", "int8"} {
		for name, work := range map[string]func(load){
			"infer/longest": load.inferLongest,
			"train/longest": load.trainLongest,
			"infer/1000":    func(l load) { l.repeat(l.inferShort) },
			"train/1000":    func(l load) { l.repeat(l.trainShort()) },
		} {
			b.Run(name+"/"+precision, func(b *testing.B) {
				l := load{b, openIn(b, realPath(b), precision), rand.New(rand.NewPCG(1, 1))}
				work(l)
				l.report("peak-MB")
			})
		}
	}
}

type load struct {
	b      *testing.B
	model  *Model
	random *rand.Rand
}

func (l load) report(unit string) {
	var usage syscall.Rusage
	check(l.b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	if runtime.GOOS == "linux" {
		usage.Maxrss *= 1024
	}
	l.b.ReportMetric(float64(usage.Maxrss)/1e6, unit)
}

func (l load) repeat(batch func()) {
	for i := 1; i <= 1000; i++ {
		if batch(); i%250 == 0 {
			l.report(fmt.Sprintf("after-%04d-MB", i))
		}
	}
}

// text has from 1 to most tokens.
func (l load) text(most int) string { return words(l.model, l.random, 1+l.random.IntN(most)) }

func (l load) begin() ports.Training {
	return begin(l.b, l.model, ports.TrainingStart{LoRA: training.LoRA{Rank: 16, Alpha: 16}})
}

func (l load) longest() training.Example {
	return training.Example{Prompt: words(l.model, l.random, 1), Answer: words(l.model, l.random, 1023)}
}

// inferLongest fills the cache, and reads out every token.
func (l load) inferLongest() {
	_, err := l.model.Score(l.b.Context(), []training.Example{l.longest(), l.longest()})
	check(l.b, err)
}

// trainLongest also fills the cache and the arena of ordinary steps, as a study does.
func (l load) trainLongest() {
	l.inferLongest()
	run := l.begin()
	step(l.b, run, []training.Example{{Answer: words(l.model, l.random, 264)}}, 1e-5)
	step(l.b, run, []training.Example{l.longest()}, 1e-5)
}

func (l load) inferShort() {
	prompts := make([]ports.Prompt, 1+l.random.IntN(8))
	for i := range prompts {
		prompts[i] = ports.Prompt{Text: l.text(10), MaxTokens: 1 + l.random.IntN(2)}
	}
	_, err := l.model.Generate(l.b.Context(), prompts)
	check(l.b, err)
}

func (l load) trainShort() func() {
	run := l.begin()
	return func() {
		batch := make([]training.Example, 1+l.random.IntN(5))
		for i := range batch {
			batch[i] = training.Example{Prompt: l.text(8), Answer: l.text(4)}
		}
		step(l.b, run, batch, 1e-5)
	}
}
