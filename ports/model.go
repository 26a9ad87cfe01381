package ports

import (
	"context"
	"errors"

	"sbox/domain/training"
)

// ErrTooLong reports a text that does not fit the model's context.
var ErrTooLong = errors.New("too long for the model's context")

// A Model is a language model. Every model generates. One that can do more also
// implements [Tokenizer], [Streamer], [Scorer], [Revealer] or [Trainer].
type Model interface {
	Generator
	Info() ModelInfo
}

// ModelInfo identifies a model and says what runs it.
type ModelInfo struct {
	Family     string `json:"family"`
	Parameters int64  `json:"parameters"`
	// Context is the most tokens that a prompt and its completion hold together.
	Context int            `json:"context"`
	Shape   training.Shape `json:"shape"`
	// Weights and Tokenizer are SHA-256 digests that change when the base
	// model's configuration or weights, or its tokenizer, do.
	Weights   string `json:"weights_sha256"`
	Tokenizer string `json:"tokenizer_sha256"`
	// Adapter is the SHA-256 of the attached adapter, if there is one.
	Adapter   string `json:"adapter_sha256,omitempty"`
	Precision string `json:"precision"`
	// Chat says that prompts and answers go through the model's chat template.
	Chat bool `json:"chat,omitempty"`
	// Device is "cpu", "cuda" or [OnServer].
	Device string `json:"device"`
	// Kernels names the code that computes, such as "avx2".
	Kernels string `json:"kernels"`
}

// OnServer is the device of a model that is asked over the network. Its digests rest on
// its name, so they may stay when it changes, and its shape is zero.
const OnServer = "server"

// A ModelFolder is a model's files on this machine.
type ModelFolder struct {
	Path string
	// Revision is the hub's commit, and empty for a folder of the user's own.
	Revision string
	// SHA256 has the hexadecimal digest of each of the model's files, by its path from the folder.
	SHA256 map[string]string
}

// A Generator continues prompts. It is safe for concurrent use.
type Generator interface {
	// Generate returns one completion for each prompt, in order. A prompt's
	// completion does not depend on the others, beyond rounding. A prompt that
	// leaves no room for MaxTokens fails with [ErrTooLong]; it is never cut.
	Generate(ctx context.Context, prompts []Prompt) ([]Completion, error)
}

// A Streamer shows a completion as it is written. It is safe for concurrent use.
type Streamer interface {
	// Stream is Generate for one prompt. It calls show with pieces that join to give the
	// completion's text. After a failure, what was shown is no answer.
	Stream(ctx context.Context, prompt Prompt, show func(piece string)) (Completion, error)
}

// A Prompt is a text to continue. An empty text means the start of a document.
type Prompt struct {
	Text string `json:"text"`
	// Messages, if there are any, are a conversation to reply to, in the place of the text.
	// A model with no chat template fails with [ErrInvalid].
	Messages []Message `json:"messages,omitempty"`
	// Tools are what the reply may call. Only a server's model takes any.
	Tools     []Tool `json:"tools,omitempty"`
	MaxTokens int    `json:"max_tokens"`
	// Stop ends the completion where one of these texts first appears.
	Stop []string `json:"stop,omitempty"`
	// Temperature 0 takes the likeliest token. Any other samples, from Seed,
	// among the TopK likeliest tokens, or among all if TopK is 0.
	Temperature float64 `json:"temperature,omitempty"`
	TopK        int     `json:"top_k,omitempty"`
	Seed        uint64  `json:"seed,omitempty"`
	// Spell asks for the completion's Pieces.
	Spell bool `json:"spell,omitempty"`
}

// A Completion is what a model wrote after a prompt.
type Completion struct {
	// Text is valid UTF-8, and holds neither the stop text nor the end token.
	Text string `json:"text"`
	// Tokens are all that were generated, the one that ended the text included. They are
	// empty if a server gives no log-probabilities, and Unscored then counts them.
	Tokens   []Prediction `json:"tokens"`
	Unscored int          `json:"unscored,omitempty"`
	// Pieces has each token's text, if the prompt asks and that is known. An end token's is empty.
	Pieces       []string `json:"pieces,omitempty"`
	Calls        []Call   `json:"calls,omitempty"`
	PromptTokens int      `json:"prompt_tokens"`
	// Cut is true if a server has read less than the whole prompt, without saying so.
	Cut    bool   `json:"cut,omitempty"`
	Finish Finish `json:"finish"`
}

// Written counts the tokens that were generated.
func (c Completion) Written() int { return len(c.Tokens) + c.Unscored }

// A Finish says why a completion ended.
type Finish string

// The ways in which a completion ends.
const (
	FinishEnd    Finish = "end"
	FinishStop   Finish = "stop"
	FinishLength Finish = "length"
)

// A Prediction is a token with the model's opinion of it, at temperature 1.
type Prediction struct {
	// ID is -1 if a server does not give it.
	ID      int     `json:"id"`
	LogProb float64 `json:"logprob"`
	// Likeliest is true if the model ranked no other token above this one.
	Likeliest bool `json:"likeliest"`
}

// A Scorer says how likely given answers are. It is safe for concurrent use.
type Scorer interface {
	// Score returns one likelihood for each example, in order. An example that
	// exceeds the model's context fails with [ErrTooLong].
	Score(ctx context.Context, examples []training.Example) ([]Likelihood, error)
}

// A Likelihood is a model's opinion of each target of an example, given the
// true tokens before it.
type Likelihood struct {
	Targets []Prediction `json:"targets"`
	// Tokens counts the whole example, as [training.Size] does.
	Tokens int `json:"tokens"`
}

// A Revealer gives a model's hidden states. It is safe for concurrent use.
type Revealer interface {
	// States returns the state at each token that the model reads for a text, a start token
	// included. It fails with [ErrTooLong].
	States(ctx context.Context, text string) ([]State, error)
}

// A State is what the output layer reads at a token.
type State struct {
	ID     int       `json:"id"`
	Text   string    `json:"token"`
	Values []float32 `json:"state"`
}

// A Tokenizer cuts text as a model reads it. It is safe for concurrent use.
type Tokenizer interface {
	// Tokenize returns tokens whose texts join to give text. Text never yields
	// a special token.
	Tokenize(text string) []Token
}

// A Token is a piece of text. Its bytes may be part of a character.
type Token struct {
	ID   int
	Text string
}
