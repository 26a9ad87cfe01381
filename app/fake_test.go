package app_test

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"sbox/domain/event"
	"sbox/domain/experiment"
	"sbox/domain/training"
	"sbox/ports"
	"sbox/ports/portstest/fake"
)

// A machine runs parrots. It implements [ports.Meter], and only their steps take time.
type machine struct {
	stepTime, elapsed time.Duration
	// steps and prompts count the work that was really done.
	steps, prompts int
	// beforeStep, if set, is told how many steps are done, and may fail the next.
	beforeStep func(done int) error
}

func (m *machine) Read() ports.Usage {
	return ports.Usage{Now: time.Unix(0, 0).Add(m.elapsed), CPU: 2 * m.elapsed}
}

// A parrot is a model whose tokens are words. It answers a prompt that it was
// trained on, and anything else with the name of its weights.
type parrot struct {
	machine *machine
	info    ports.ModelInfo
	learned map[string]string
}

func (p parrot) Info() ports.ModelInfo { return p.info }

func (parrot) Tokenize(text string) (tokens []ports.Token) {
	for word := range strings.SplitAfterSeq(text, " ") {
		tokens = append(tokens, ports.Token{Text: word})
	}
	return tokens
}

func (p parrot) Generate(_ context.Context, prompts []ports.Prompt) (completions []ports.Completion, _ error) {
	for _, prompt := range prompts {
		p.machine.prompts++
		text, known := p.learned[prompt.Text]
		if !known {
			text = p.info.Weights
		}
		completions = append(completions, ports.Completion{Text: text, Tokens: make([]ports.Prediction, 1), PromptTokens: len(p.Tokenize(prompt.Text))})
	}
	return completions, nil
}

func (p parrot) Score(_ context.Context, examples []training.Example) (likelihoods []ports.Likelihood, _ error) {
	for _, example := range examples {
		size, err := p.Measure(example)
		if err != nil {
			return nil, err
		}
		likelihoods = append(likelihoods, ports.Likelihood{Tokens: size.Tokens, Targets: make([]ports.Prediction, size.Targets)})
	}
	return likelihoods, nil
}

func (p parrot) Measure(example training.Example) (training.Size, error) {
	size := training.Size{Tokens: len(p.Tokenize(example.Prompt + example.Answer)), Targets: len(strings.Fields(example.Answer))}
	if size.Tokens > p.info.Context {
		return size, ports.ErrTooLong
	}
	return size, nil
}

func (p parrot) Adapted(adapter []byte) (ports.Model, error) {
	var saved drill
	if err := json.Unmarshal(adapter, &saved); err != nil {
		return nil, errors.Join(ports.ErrBadAdapter, err)
	}
	p.learned, p.info.Adapter = saved.Learned, fmt.Sprintf("%x", sha256.Sum256(adapter))
	return p, nil
}

func (p parrot) Train(_ context.Context, start ports.TrainingStart) (ports.Training, error) {
	d := &drill{machine: p.machine, Learned: map[string]string{}, History: fmt.Sprint(start.LoRA, start.Seed)}
	saved := start.Checkpoint
	if saved == nil {
		saved = start.Adapter
	}
	if saved != nil && json.Unmarshal(saved, d) != nil {
		return nil, ports.ErrBadAdapter
	}
	return d, nil
}

// A drill is a parrot's training. Its bytes depend on every step and on their order.
type drill struct {
	machine *machine
	Learned map[string]string
	History string
}

func (d *drill) Step(ctx context.Context, batch []training.Example, learningRate float64) (float64, error) {
	m := d.machine
	if m.beforeStep != nil {
		if err := m.beforeStep(m.steps); err != nil {
			return 0, err
		}
	}
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	m.steps, m.elapsed = m.steps+1, m.elapsed+m.stepTime
	for _, example := range batch {
		d.Learned[example.Prompt] = example.Answer
	}
	sum := sha256.Sum256(fmt.Append(nil, d.History, batch, learningRate))
	d.History = fmt.Sprintf("%x", sum)
	return float64(sum[0]), nil
}

func (d *drill) Adapter() ([]byte, error)    { return json.Marshal(d) }
func (d *drill) Checkpoint() ([]byte, error) { return json.Marshal(d) }
func (d *drill) Close() error                { return nil }

// A box counts the adapters put in it.
type box struct {
	*fake.Box
	ports.Blobs
	adapters int
}

func newBox() *box {
	b := &box{Box: fake.NewBox()}
	b.Blobs, b.Files = b.Files, b
	return b
}

func (b *box) Put(ctx context.Context, data []byte) (string, error) {
	b.adapters++
	return b.Blobs.Put(ctx, data)
}

// An archive is that of a run of one trial, which starts afresh.
type archive struct {
	box     *box
	journal []event.Kind
	// statuses has the status of each report that was saved.
	statuses []experiment.Status
	// failTrial is what saving a trial gives.
	failTrial error
}

func (*archive) Trial(string) (experiment.Trial, error) { return experiment.Trial{}, ports.ErrNotFound }
func (*archive) BoxBytes(string) int64                  { return 0 }
func (a *archive) SaveTrial(experiment.Trial) error     { return a.failTrial }

func (a *archive) Clear(string) error {
	a.box, a.journal = newBox(), nil
	return nil
}

func (a *archive) SaveJournal(_ string, journal func(func(event.Event) error) error) error {
	return journal(func(e event.Event) error {
		a.journal = append(a.journal, e.Kind)
		return nil
	})
}

func (a *archive) SaveRun(run experiment.Run) error {
	a.statuses = append(a.statuses, run.Report.Status)
	return nil
}

// unlocked is a lock file that stays empty.
type unlocked struct{}

func (unlocked) Load() (experiment.Lock, error) { return experiment.Lock{}, nil }
func (unlocked) Save(experiment.Lock) error     { return nil }

type unwatched struct{}

func (unwatched) Begin(string, int64, ports.Unit) ports.Task { return unwatched{} }
func (unwatched) Set(int64)                                  {}
func (unwatched) End()                                       {}
