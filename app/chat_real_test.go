//go:build real

package app_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sbox/adapters/badger"
	"sbox/adapters/bleve"
	"sbox/adapters/flat"
	"sbox/adapters/gomlx"
	"sbox/adapters/hub"
	"sbox/adapters/inmem"
	"sbox/adapters/system"
	"sbox/app"
	"sbox/domain/curriculum"
	"sbox/domain/dialogue"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/domain/notebook"
	"sbox/domain/prompt"
	"sbox/domain/score"
	"sbox/ports"
	"sbox/ports/portstest/fake"
)

var (
	conversations = flag.String("conversations", "../testdata/chat/test.jsonl", "the `file` that TestConversations goes through")
	talker        = flag.String("talker", "openai-community/gpt2", "the `model` that it chats with, or none for safe mode")
)

func got[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func usualEncoders(t testing.TB) app.Encoders {
	client, usual := hub.New(hub.Options{}), experiment.DefaultMemory()
	return app.Encoders{
		Embedder: got(gomlx.OpenEmbedder(got(client.Encoder(t.Context(), usual.Embedder)))),
		Reranker: got(gomlx.OpenReranker(got(client.Encoder(t.Context(), usual.Reranker)))),
	}
}

// session opens a box on disk, and returns a chat with it and what closes that.
func session(t testing.TB, dir string, encoders app.Encoders, model ports.Model, clock ports.Clock) (*app.Box, *app.Chat, func()) {
	storage := &fake.Box{
		Records: got(badger.Open(filepath.Join(dir, "store"), badger.Options{})), Words: got(bleve.Open(filepath.Join(dir, "text"), bleve.Options{})),
		Meanings: got(flat.Open(filepath.Join(dir, "vectors"), flat.Options{})), Files: inmem.NewBlobs(),
	}
	faculties := experiment.Faculties{Answer: episode.Hybrid, Recall: true, Consolidate: true, Prompt: prompt.DefaultFrame()}
	if model == nil {
		faculties.Answer = episode.Safe
	}
	box := got(app.OpenBox(t.Context(), storage, app.BoxOptions{Faculties: faculties, Encoders: encoders, Clock: clock}))
	if model != nil {
		got(0, box.Use(t.Context(), model))
	}
	chat := got(box.Chat(t.Context(), notebook.DefaultSettings(), clock))
	got(chat.Between(t.Context()))
	return box, chat, func() {
		for _, err := range []error{chat.End(t.Context()), storage.Records.Close(), storage.Words.Close(), storage.Meanings.Close()} {
			got(0, err)
		}
	}
}

// TestConversations tells each to a box of its own, and asks its questions after a restart: just conversations.
// It prints no item, so that the held-out set stays so.
func TestConversations(t *testing.T) {
	encoders := usualEncoders(t)
	var model ports.Model
	if *talker != experiment.None {
		model = got(gomlx.Open(got(hub.New(hub.Options{}).Model(t.Context(), *talker)), gomlx.Options{}))
	}
	samples, sources := map[string][]score.Observation{}, map[episode.Source]int{}
	for line := range strings.Lines(string(got(os.ReadFile(*conversations)))) {
		var c struct {
			ID        string
			Turns     []string
			Questions []struct {
				Question          string
				Answers, Outdated []string
			}
		}
		got(0, json.Unmarshal([]byte(line), &c))
		dir, clock := t.TempDir(), life.NewClock(time.Date(2026, 3, 11, 12, 0, 0, 0, time.UTC))
		_, chat, end := session(t, dir, encoders, model, clock)
		for _, turn := range c.Turns {
			got(chat.Say(t.Context(), dialogue.Message{Text: turn}))
		}
		end()
		clock.Wait(2 * time.Hour)
		_, chat, end = session(t, dir, encoders, model, clock)
		for _, q := range c.Questions {
			reply := got(chat.Say(t.Context(), dialogue.Message{Text: q.Question}))
			grade := score.Key{Question: q.Question, Answers: q.Answers}.GradeSaid(reply.Answer)
			// A reply that has the old value is stale, and not right, even beside the new one.
			stale := len(q.Outdated) > 0 && score.Key{Answers: q.Outdated}.GradeSaid(reply.Answer).Correct
			note := func(name string, over, yes bool) {
				if over {
					samples[name] = append(samples[name], score.Observation{Seed: 1, Cluster: c.ID, Value: map[bool]float64{true: 1}[yes], Weight: 1})
				}
			}
			note("right", true, grade.Correct && !stale)
			note("stale", true, stale)
			note("stale, of those with an old value", len(q.Outdated) > 0, stale)
			note("refused, of those with an answer", len(q.Answers) > 0, reply.Abstained)
			note("refused, of those with none", len(q.Answers) == 0, reply.Abstained)
			sources[reply.Source]++
		}
		end()
	}
	for name, observations := range samples {
		s, _ := score.Sample{Scale: score.Share, Observations: observations}.Summarize(score.Level)
		t.Logf("%s: %.3f [%.2f, %.2f] of %d", name, s.Mean, s.Low, s.High, len(observations))
		if name == "right" && s.Mean < 0.9 || name == "stale" && s.Mean > 0.02 {
			t.Errorf("%s misses its target", name)
		}
	}
	t.Log("sources:", sources)
}

// timedReranker keeps the time that it takes.
type timedReranker struct {
	ports.Reranker
	spent *time.Duration
}

func (r timedReranker) Rerank(ctx context.Context, pairs []ports.Pair) ([]ports.Relevance, error) {
	defer func(start time.Time) { *r.spent += system.Clock{}.Now().Sub(start) }(system.Clock{}.Now())
	return r.Reranker.Rerank(ctx, pairs)
}

// BenchmarkTurn gives what the box adds to a turn at 10,000 facts, a fifth of them the owner's, with a model that takes no time
// and without the reranker's. Its turns are those of the development conversations.
func BenchmarkTurn(b *testing.B) {
	const memories = 10_000
	var reranking time.Duration
	encoders := usualEncoders(b)
	encoders.Reranker = timedReranker{encoders.Reranker, &reranking}
	box, chat, end := session(b, b.TempDir(), encoders, fake.Parrot{About: ports.ModelInfo{Context: 1024}}, system.Clock{})
	defer end()
	chat.Senses = &system.Senses{Patience: 8 * time.Millisecond}
	var lessons []curriculum.Lesson
	for i := range memories {
		lesson := curriculum.Lesson{ID: fmt.Sprint(i), SourceURL: "urn:sbox:invented", License: "CC0-1.0", Summary: fmt.Sprintf("The color of Mineral%d is shade %d.", i, i%97)}
		if i%5 == 0 {
			lesson.Summary, lesson.Concepts, lesson.Multiple = fmt.Sprintf("The owner's friend Pell%d lives in Town%d.", i, i%97), []string{"owner", "home"}, true
		}
		lessons = append(lessons, lesson)
	}
	got(box.Teach(b.Context(), lessons, true))
	got(chat.Between(b.Context()))
	var messages []string
	for line := range strings.Lines(string(got(os.ReadFile("../testdata/chat/development.jsonl")))) {
		var c struct {
			Turns     []string
			Questions []struct{ Question string }
		}
		got(0, json.Unmarshal([]byte(line), &c))
		for _, q := range c.Questions {
			c.Turns = append(c.Turns, q.Question)
		}
		messages = append(messages, c.Turns...)
	}
	var took []time.Duration
	for i := 0; b.Loop(); i++ {
		start := system.Clock{}.Now()
		reranking = 0
		got(chat.Say(b.Context(), dialogue.Message{Text: messages[i%len(messages)]}))
		took = append(took, system.Clock{}.Now().Sub(start)-reranking)
		b.StopTimer()
		got(chat.Between(b.Context()))
		b.StartTimer()
	}
	slices.Sort(took)
	for name, share := range map[string]float64{"median-ms": 0.5, "p95-ms": 0.95, "worst-ms": 1} {
		b.ReportMetric(took[int(share*float64(len(took)-1))].Seconds()*1000, name)
	}
}
