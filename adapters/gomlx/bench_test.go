//go:build real

package gomlx

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"sbox/domain/training"
	"sbox/ports"
)

// words returns n tokens of text, none of them likely to repeat.
func words(model *Model, random *rand.Rand, n int) string {
	var text strings.Builder
	for n > 0 {
		word := model.bpe.Text(random.IntN(model.bpe.Size()))
		if len(word) > 1 && word[0] == ' ' && strings.Trim(word[1:], "abcdefghijklmnopqrstuvwxyz") == "" {
			text.WriteString(word)
			n--
		}
	}
	return text.String()
}

// measure times work, after one call that loads the weights. It adds the least time
// and the CPU time, which a busy machine disturbs less than it does the mean.
func measure(b *testing.B, work func()) {
	b.Helper()
	work()
	least, before := time.Hour, cpuTime(b)
	for b.Loop() {
		start := time.Now()
		work()
		least = min(least, time.Since(start))
	}
	b.ReportMetric(1e3*least.Seconds(), "least-ms")
	b.ReportMetric(1e3*(cpuTime(b)-before).Seconds()/float64(b.N), "cpu-ms/op")
}

func cpuTime(b *testing.B) time.Duration {
	b.Helper()
	var usage syscall.Rusage
	check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// openTimed opens GPT-2 on the plugin that SBOX_PJRT_PLUGIN names, or else on the CPU.
func openTimed(b *testing.B, precision string) *Model {
	b.Helper()
	if os.Getenv("SBOX_PJRT_PLUGIN") == "" {
		return openIn(b, realPath(b), precision)
	}
	if precision == "int8" {
		b.Skip("PJRT has no int8")
	}
	return openPlugged(b, realPath(b), precision)
}

func BenchmarkStep(b *testing.B) {
	model := openTimed(b, "float32")
	for _, c := range []struct{ rows, tokens, targets, rank int }{{8, 24, 8, 8}, {16, 20, 3, 16}, {1, 1024, 1023, 8}} {
		b.Run(fmt.Sprintf("%dx%d/rank%d", c.rows, c.tokens, c.rank), func(b *testing.B) {
			random, batch := rand.New(rand.NewPCG(1, 1)), make([]training.Example, c.rows)
			for i := range batch {
				batch[i] = training.Example{Prompt: words(model, random, c.tokens-c.targets), Answer: words(model, random, c.targets)}
			}
			run := begin(b, model, ports.TrainingStart{LoRA: training.LoRA{Rank: c.rank, Alpha: 16}})
			measure(b, func() { step(b, run, batch, 1e-5) })
		})
	}
}

func BenchmarkGenerate(b *testing.B) {
	for _, c := range []struct {
		name, precision               string
		prompts, preamble, own, reply int
	}{
		{"decode", "float32", 1, 0, 1, 32},
		{"decode", "bfloat16", 1, 0, 1, 32},
		{"decode", "int8", 1, 0, 1, 32},
		{"prefill", "float32", 1, 0, 512, 1},
		{"exam", "float32", 100, 115, 15, 8},
	} {
		b.Run(c.name+"/"+c.precision, func(b *testing.B) {
			model, random, prompts := openTimed(b, c.precision), rand.New(rand.NewPCG(1, 1)), make([]ports.Prompt, c.prompts)
			preamble := words(model, random, c.preamble)
			for i := range prompts {
				prompts[i] = ports.Prompt{Text: preamble + words(model, random, c.own), MaxTokens: c.reply}
			}
			measure(b, func() {
				_, err := model.Generate(b.Context(), prompts)
				check(b, err)
			})
		})
	}
}

// BenchmarkFirstToken includes reading and packing the weights, but not their digest.
func BenchmarkFirstToken(b *testing.B) {
	folder := folderAt(b, realPath(b))
	for b.Loop() {
		model, err := Open(folder, Options{})
		check(b, err)
		_, err = model.Generate(b.Context(), []ports.Prompt{{Text: "Hello", MaxTokens: 1}})
		check(b, errors.Join(err, model.Close()))
	}
}

// BenchmarkTrials takes the same eight steps in one trial at a time, and in two.
func BenchmarkTrials(b *testing.B) {
	model, random, batch := openAt(b, realPath(b)), rand.New(rand.NewPCG(1, 1)), make([]training.Example, 4)
	for i := range batch {
		batch[i] = training.Example{Prompt: words(model, random, 12), Answer: words(model, random, 3)}
	}
	for _, jobs := range []int{1, 2} {
		b.Run(fmt.Sprint("jobs", jobs), func(b *testing.B) {
			runs := make([]ports.Training, jobs)
			for i := range runs {
				runs[i] = begin(b, model, ports.TrainingStart{LoRA: training.LoRA{Rank: 16, Alpha: 16}})
			}
			measure(b, func() {
				var trials sync.WaitGroup
				for _, run := range runs {
					trials.Go(func() {
						for range 8 / jobs {
							if _, err := run.Step(b.Context(), batch, 1e-5); err != nil {
								b.Error(err)
							}
						}
					})
				}
				trials.Wait()
			})
		})
	}
}
