package chat

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/ardanlabs/jinja"

	"sbox/adapters/internal/bpe"
	"sbox/ports"
)

const (
	// longestTemplate also bounds how deep its parser recurses.
	longestTemplate = 1 << 16
	// mostInRanges bounds the items of all the ranges that one conversation is written with.
	mostInRanges = 1 << 18
)

// A Template is a format in Jinja, as Transformers keeps it.
type Template struct {
	words      *bpe.Tokenizer
	program    *jinja.Template
	start, end string
	endID      int
}

// NewTemplate reads tokenizer_config.json, and chat_template.jinja, which comes first. Either may be nil.
func NewTemplate(words *bpe.Tokenizer, config, source []byte) (_ *Template, err error) {
	defer recoverTo(&err)
	var file struct {
		Template named `json:"chat_template"`
		Start    named `json:"bos_token"`
		End      named `json:"eos_token"`
	}
	if config != nil {
		if err := json.Unmarshal(config, &file); err != nil {
			return nil, err
		}
	}
	if source == nil {
		source = []byte(file.Template)
	}
	id, ends := words.Special(string(file.End))
	switch {
	case len(source) == 0:
		return nil, errors.New("it has no chat template")
	case len(source) > longestTemplate:
		return nil, fmt.Errorf("its chat template is longer than %d bytes", longestTemplate)
	case !ends:
		return nil, fmt.Errorf("the eos_token of tokenizer_config.json, %.40q, is no special token", file.End)
	}
	program, err := jinja.Compile(string(source))
	return &Template{words, program, string(file.Start), string(file.End), id}, err
}

// named is a text, written as it is, as a token's content, or as the default of several templates.
type named string

func (n *named) UnmarshalJSON(data []byte) error {
	type entry struct{ Name, Template, Content string }
	switch data[0] {
	case '{':
		var token entry
		err := json.Unmarshal(data, &token)
		*n = named(token.Content)
		return err
	case '[':
		var all []entry
		err := json.Unmarshal(data, &all)
		if i := slices.IndexFunc(all, func(e entry) bool { return e.Name == "default" }); i >= 0 {
			*n = named(all[i].Template)
		}
		return err
	}
	return json.Unmarshal(data, (*string)(n))
}

func recoverTo(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the chat template fails: %v", cause)
	}
}

// End implements [Format].
func (f *Template) End() int { return f.endID }

// Encode implements [Format]. An assistant's last turn is written as the model would write it.
func (f *Template) Encode(messages []ports.Message) (t Transcript, err error) {
	defer recoverTo(&err)
	last := messages[len(messages)-1]
	if last.Role == ports.FromAssistant {
		messages = messages[:len(messages)-1]
	}
	turns := make([]any, len(messages))
	for i, m := range messages {
		if len(m.Calls) > 0 {
			return t, errors.New("a chat template is not given the calls of tools")
		}
		turns[i] = map[string]any{"role": string(m.Role), "content": f.words.Escape(m.Content)}
	}
	text, err := f.program.RenderValues(map[string]jinja.Value{
		"messages": jinja.FromGoValue(turns), "add_generation_prompt": jinja.NewBool(true), "enable_thinking": jinja.NewBool(false),
		"bos_token": jinja.NewString(f.start), "eos_token": jinja.NewString(f.end), "range": jinja.NewCallable("range", new(ranges).make),
		// A template falls back on a date of its own, and so gives the same prompt on any day.
		"strftime_now": jinja.Undefined(),
	})
	if t.add(false, f.words.EncodeMarked(text)...); last.Role == ports.FromAssistant {
		t.add(true, append(f.words.Encode(last.Content), f.endID)...)
	}
	if err == nil && len(t.Tokens) == 0 || len(t.Spoken) > 0 && t.Spoken[0] {
		err = errors.New("the chat template gives no text")
	}
	return t, err
}

// ranges counts the items that it has made.
type ranges int

// make is Jinja's range, with a bound.
func (r *ranges) make(arguments []jinja.Value, _ map[string]jinja.Value) (jinja.Value, error) {
	bounds := []int64{0, 0, 1}
	for i, argument := range arguments {
		if len(arguments) == 1 {
			i = 1
		}
		bounds[i] = argument.AsInt()
	}
	var items []jinja.Value
	for i, stop, step := bounds[0], bounds[1], bounds[2]; step >= 0 && i < stop || step < 0 && i > stop; i += step {
		if items, *r = append(items, jinja.NewInt(i)), *r+1; *r > mostInRanges {
			return jinja.Undefined(), fmt.Errorf("a range is longer than the %d items that all together may have", mostInRanges)
		}
	}
	return jinja.NewList(items), nil
}
