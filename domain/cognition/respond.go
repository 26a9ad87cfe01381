package cognition

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"sbox/domain/episode"
	"sbox/domain/fact"
	"sbox/domain/internal/words"
	"sbox/domain/prompt"
	"sbox/domain/recall"
	"sbox/ports"
)

// A Reply is an answer, with the prompt that the model was given, if it ran.
type Reply struct {
	episode.Answer
	Prompt string
}

// Respond answers each question, in order, and leaves no trace in the learner.
func (l Learner) Respond(ctx context.Context, questions []string) ([]Reply, error) {
	replies := make([]Reply, len(questions))
	if l.Answer == episode.Safe {
		for i := range replies {
			replies[i].Answer = episode.Answer{Text: episode.Refusal, Source: episode.None, Abstained: true, Evidence: []episode.Evidence{}}
		}
	} else if err := l.speak(ctx, questions, replies); err != nil {
		return nil, err
	}
	if l.Answer == episode.Model || !l.Recall {
		return replies, nil
	}
	for i, question := range questions {
		f, found, err := recall.Fact(ctx, l.Memory, question)
		if err != nil {
			return nil, err
		}
		if found {
			replies[i].Answer = ground(replies[i].Answer, f, question)
		}
	}
	return replies, nil
}

// speak fills the replies with the model's own words.
func (l Learner) speak(ctx context.Context, questions []string, replies []Reply) error {
	if l.Model == nil {
		return errors.New("this answer mode needs a model")
	}
	prompts := make([]ports.Prompt, len(questions))
	for i, question := range questions {
		var err error
		if replies[i], err = l.compose(ctx, question); err != nil {
			return err
		}
		prompts[i] = ports.Prompt{Text: replies[i].Prompt, MaxTokens: l.Prompt.MaxTokens, Stop: []string{prompt.Stop}}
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
		reply := &replies[i]
		reply.Text, reply.RawModel = strings.TrimSpace(completion.Text), &completion.Text
		reply.Abstained = episode.Refuses(reply.Text)
		if len(completion.Tokens) > 0 {
			reply.Confidence = new(math.Exp(logProb))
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
		if passages, err = recall.Passages(ctx, l.Memory, question, l.Prompt.Passages); err != nil {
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
			}
		}
	}
	best := min(1, len(passages))
	read(passages[:best])
	if l.Model.Info().Adapter == "" && fits(frame.Primed(), texts) {
		frame = frame.Primed()
	}
	read(passages[best:])
	reply.Prompt = frame.Render(question, texts...)
	return reply, nil
}

// ground rests an answer on the fact that answers its question. It keeps the
// model's words if they agree with the fact, and otherwise quotes the fact.
func ground(answer episode.Answer, f fact.Fact, question string) episode.Answer {
	support := episode.Cite(f)
	support.Supports = true
	if answer.Abstained || !agrees(answer.Text, f, question) {
		return episode.Answer{
			Text: f.Text, Source: episode.Memory, RawModel: answer.RawModel,
			Confidence: &f.Confidence, Evidence: []episode.Evidence{support},
		}
	}
	read := slices.DeleteFunc(answer.Evidence, func(e episode.Evidence) bool { return e.Fact == f.ID })
	answer.Evidence = append([]episode.Evidence{support}, read...)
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
