package material_test

import (
	"testing"

	"sbox/adapters/material"
	"sbox/domain/curriculum"
)

func TestScripts(t *testing.T) {
	for text, want := range map[string][]curriculum.Line{
		`{"say":"Hi."} {"say":"Hi."}`:                             {{ID: "1", Say: "Hi."}, {ID: "2", Say: "Hi."}},
		`{"message":"Q?","answers":[]}`:                           {{ID: "1", Say: "Q?", Graded: true}},
		`{"say":"Q?","answers":null}`:                             {{ID: "1", Say: "Q?"}},
		"Say,Answers\nQ?,a|b\nHi.,":                               {{ID: "1", Say: "Q?", Graded: true, Answers: []string{"a", "b"}}, {ID: "2", Say: "Hi."}},
		`{"say":"Read a.txt","file":"a.txt","text":"one\n  two"}`: {{ID: "1", Say: "Read a.txt", File: "a.txt", Text: "one\n  two"}},
		`{"id":"q","say":"Q?","answer":"a","outdated":["b"],"about":"x","correction":"No.","conversation":2,"public":true}`: {
			{ID: "q", Say: "Q?", Graded: true, Answers: []string{"a"}, Outdated: []string{"b"}, About: "x", Correction: "No.", Conversation: "2", Public: true},
		},
	} {
		t.Run(text, func(t *testing.T) {
			got, err := material.Reader{}.Script("-", []byte(text))
			equal(t, err, nil)
			equal(t, got, want)
		})
	}
}

func TestBadScripts(t *testing.T) {
	for text, want := range map[string][]string{
		`{"say":"Q?","answrs":["a"]}`:                                              {`did you mean "answers"`},
		`{"say":"Q?","publik":true}`:                                               {`did you mean "public"`},
		`{"say":"Q?","public":"perhaps"}`:                                          {`-:1: "public"`},
		`{"say":"Q?","correction":"No."}` + "\n" + `{"say":"Q?","outdated":["b"]}`: {`-:1: "correction" and "outdated" need "answers"`, `-:2: "correction"`},
		"id,say\nq,Q?\nr,\nq,R?":                                                   {`-:3: "say"`, `-:4: the id "q"`},
		"What colour is velmite?":                                                  {"this is plain text"},
	} {
		t.Run(text, func(t *testing.T) {
			got, err := material.Reader{}.Script("-", []byte(text))
			refused(t, got, err, want...)
		})
	}
}
