package cognition

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/internal/words"
	"sbox/domain/procedure"
	"sbox/domain/prompt"
	"sbox/domain/recall"
	"sbox/ports"
)

// A Reply is an answer, with the prompt that the model was given, if it ran.
type Reply struct {
	episode.Answer
	Prompt string
	// Read has the ids of the episodes that the prompt quotes, by which a purge finds it. The
	// answer need not cite them.
	Read []string
	// Trace is nil unless a verified fact was looked for.
	Trace *episode.Trace
	// Working is nil unless a calculation was asked for.
	Working *procedure.Working
}

// A query is a question, with the turns that are in working memory.
type query struct {
	text    string
	working []episode.Episode
	// before has the questions and answers that the prompt shows first.
	before [][2]string
}

// A Talk is a question after some others, each with the answer that it got.
type Talk struct {
	Before   [][2]string
	Question string
}

// Continue is [Learner.Respond], with the earlier turns in the model's prompt.
func (l Learner) Continue(ctx context.Context, talks []Talk) ([]Reply, error) {
	queries := make([]query, len(talks))
	for i, talk := range talks {
		queries[i] = query{text: talk.Question, before: talk.Before}
	}
	return l.respond(ctx, queries)
}

// Respond answers each question, in order, and leaves no trace in the learner.
func (l Learner) Respond(ctx context.Context, questions []string) ([]Reply, error) {
	queries := make([]query, len(questions))
	for i, question := range questions {
		queries[i].text = question
	}
	return l.respond(ctx, queries)
}

// Ground answers a question after some turns as safe mode does, without the model, and leaves no trace.
func (l Learner) Ground(ctx context.Context, question string, working []episode.Episode) (Reply, error) {
	l.Answer, l.Caller = episode.Safe, experiment.Router
	replies, err := l.respond(ctx, []query{{text: question, working: working}})
	return replies[0], err
}

func (l Learner) respond(ctx context.Context, questions []query) (_ []Reply, err error) {
	replies := make([]Reply, len(questions))
	for i := range replies {
		replies[i].Answer = refusal()
		if err := prompt.CheckLength(questions[i].text); err != nil {
			return replies, ports.Invalid(err)
		}
	}
	if l.Tools && l.Caller != experiment.ByModel {
		err = l.work(ctx, replies, func(kit procedure.Kit, gate procedure.Gate, i int) *procedure.Working {
			return kit.Work(questions[i].text, gate)
		})
	}
	if err == nil && l.Answer != episode.Safe {
		err = l.speak(ctx, questions, replies)
	}
	if err == nil && l.Tools && l.Caller == experiment.ByModel {
		err = l.work(ctx, replies, func(kit procedure.Kit, gate procedure.Gate, i int) *procedure.Working {
			return kit.Call(replies[i].Text, gate)
		})
	}
	if err == nil && l.Answer != episode.Model && l.Recall {
		err = l.look(ctx, questions, replies)
	}
	return replies, err
}

// look rests each reply that no procedure gave on the verified facts that answer it, if any do.
func (l Learner) look(ctx context.Context, questions []query, replies []Reply) error {
	for i, question := range questions {
		reply := &replies[i]
		if reply.Source == episode.Tool {
			continue
		}
		finding, err := l.Recaller().Answer(ctx, question.text, question.working)
		if err != nil {
			return err
		}
		if reply.Trace = &finding.Trace; len(finding.Facts) > 0 && reply.admits(finding.Text, question.text) {
			reply.Answer = ground(reply.Answer, finding, question.text)
		}
	}
	return nil
}

// speak fills the replies that are not settled with the model's own words.
func (l Learner) speak(ctx context.Context, questions []query, replies []Reply) error {
	if l.Model == nil {
		return errors.New("this answer mode needs a model")
	}
	var prompts []ports.Prompt
	var open []*Reply
	for i, question := range questions {
		if replies[i].Settled() {
			continue
		}
		meant, err := l.Recaller().FollowUp(ctx, question.text, question.working)
		if err != nil {
			return err
		}
		talker := l
		talker.Prompt.Before = question.before
		composed, err := talker.compose(ctx, meant)
		if err != nil {
			return err
		}
		composed.Working = replies[i].Working
		replies[i] = composed
		prompts, open = append(prompts, ports.Prompt{Text: composed.Prompt, MaxTokens: l.Prompt.MaxTokens, Stop: []string{prompt.Stop}}), append(open, &replies[i])
	}
	completions, err := l.Model.Generate(ctx, prompts)
	if err != nil {
		return err
	}
	for i, completion := range completions {
		var logProb float64
		for _, token := range completion.Tokens {
			logProb += token.LogProb
		}
		reply := open[i]
		reply.Text, reply.RawModel = strings.TrimSpace(completion.Text), &completion.Text
		reply.Abstained = episode.Refuses(reply.Text)
		if len(completion.Tokens) > 0 {
			reply.Confidence = new(math.Exp(logProb))
		}
		if reply.Source == episode.Weights && !l.Prompt.Plain && math.Exp(logProb) < l.Threshold {
			reply.Text, reply.Abstained = episode.Refusal, true
		}
	}
	return nil
}

// compose returns a reply with its prompt and the passages in it. The budget goes
// to the question, the best passage, the primer and the other passages, in that
// order. The best passage stands last, next to the question.
func (l Learner) compose(ctx context.Context, question string) (Reply, error) {
	room := l.Model.Info().Context - l.Prompt.MaxTokens
	if size := len(l.Model.Tokenize(l.Prompt.Render(question))); size > room {
		return Reply{}, fmt.Errorf("the question %.40q… is %w: its prompt has %d tokens, and there is room for %d", question, ports.ErrTooLong, size, room)
	}
	var passages []episode.Evidence
	if l.Recall {
		var err error
		if passages, err = l.Recaller().Passages(ctx, question, l.Prompt.Passages); err != nil {
			return Reply{}, err
		}
	}
	reply := Reply{Answer: episode.Answer{Source: episode.Weights, Evidence: []episode.Evidence{}}}
	frame, texts := l.Prompt, []string{}
	fits := func(frame prompt.Frame, texts []string) bool {
		return len(l.Model.Tokenize(frame.Render(question, texts...))) <= min(frame.Budget, room)
	}
	read := func(passages []episode.Evidence) {
		for _, passage := range passages {
			if longer := append([]string{passage.Text}, texts...); fits(frame, longer) {
				texts, reply.Source, reply.Evidence = longer, episode.Context, append(reply.Evidence, passage)
				reply.Read = append(reply.Read, passage.Episode)
			}
		}
	}
	best := min(1, len(passages))
	read(passages[:best])
	if l.Model.Info().Adapter == "" && !frame.Plain && fits(frame.Primed(), texts) {
		frame = frame.Primed()
	}
	read(passages[best:])
	reply.Prompt = frame.Render(question, texts...)
	return reply, nil
}

// ground rests an answer on the facts that answer its question. It keeps the model's words
// if they say all that those do, and otherwise quotes the facts.
func ground(answer episode.Answer, finding recall.Finding, question string) episode.Answer {
	var support []episode.Evidence
	f := finding.Facts[0]
	confidence := f.Confidence
	for _, f := range finding.Facts {
		evidence := episode.Cite(f)
		evidence.Supports = true
		support, confidence = append(support, evidence), min(confidence, f.Confidence)
	}
	if answer.Abstained || len(support) > 1 || !agrees(answer.Text, f, question) {
		return episode.Answer{Text: finding.Text, Source: episode.Memory, RawModel: answer.RawModel, Confidence: &confidence, Evidence: support}
	}
	answer.Evidence = slices.Concat(support, slices.DeleteFunc(answer.Evidence, func(e episode.Evidence) bool { return e.Fact == f.ID }))
	return answer
}

// agrees reports whether a reply gives the fact's value, or its whole sentence if
// it has none, and adds nothing that the fact could not vouch for.
func agrees(reply string, f fact.Fact, question string) bool {
	said := words.Of(reply)
	value := words.Phrase(f.Value)
	// The fact's own words can deny or hedge its value, once they are rearranged.
	doubts := slices.ContainsFunc(said, func(word string) bool {
		return (words.IsNegation(word) || word == "or") && !slices.Contains(value, word)
	})
	if !f.Structured() || doubts {
		return slices.Equal(words.Phrase(reply), words.Phrase(f.Text))
	}
	echoes := words.Contains(words.Of(question), said)
	return words.Contains(said, value) && !echoes && words.Within(words.Content(reply), words.Content(f.Text, f.Subject, f.Relation))
}
