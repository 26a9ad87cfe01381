package material_test

import (
	"testing"

	"sbox/adapters/material"
	"sbox/domain/curriculum"
	"sbox/ports"
)

func TestQuestions(t *testing.T) {
	for _, test := range []struct {
		text    string
		answers []string
		lesson  string
	}{
		{`{"id":"q","question":"Q?","answers":["a",2.0],"lesson":7,"hint":"x"}`, []string{"a", "2.0"}, "7"},
		{`{"id":"q","question":"Q?","answer":"a; b"}`, []string{"a; b"}, ""},
		{`{"id":"q","question":"Q?","lesson":"l"}`, nil, "l"},
		{`{"id":"q","question":"Q?","answers":null,"lesson":"l"}`, nil, "l"},
		{`{"id":"q","question":"Q?","answers":[]}`, nil, ""},
		{`{"id":"q","question":"Q?","answers":[],"lesson":"l"}`, nil, ""},
		{`{"id":"q","question":"Q?","lesson":null}`, nil, ""},
		{`{"id":"q","question":"Q?","answers":["a"],"lesson":null}`, nil, ""},
		{"ID,Question,Answer\nq,Q?,a; b\nq,Q?,a|b", []string{"a", "b"}, ""},
		{"id,question,answers,lesson\nq,Q?,a;b|c,", []string{"a;b", "c"}, ""},
		{"id,question,answers,lesson\nq,Q?,,l", nil, "l"},
		{"id,question,answers\nq,Q?,", nil, ""},
	} {
		t.Run(test.text, func(t *testing.T) {
			got, err := material.Reader{}.Questions("-", []byte(test.text))
			equal(t, err, nil)
			equal(t, got, []curriculum.Question{{ID: "q", Text: "Q?", Answers: test.answers, Lesson: test.lesson}})
		})
	}
}

func TestBadQuestions(t *testing.T) {
	for text, want := range map[string][]string{
		`{"id":"q","question":"Q?","answrs":["a"]}`:     {`did you mean "answers"`},
		"id,question,answers\nq,Q?,a\nr,R?\n,,a\nq,Q?,": {`-:3: "answers" is missing`, `-:4: "id"`, `-:4: "question"`, `-:5: the id "q"`},
		"What colour is velmite?":                       {"this is plain text"},
	} {
		got, err := material.Reader{}.Questions("-", []byte(text))
		refused(t, got, err, want...)
	}
}

func TestRows(t *testing.T) {
	for text, want := range map[string][]string{
		`{"id":1.50,"text":"A","x":{}}` + "\n\n" + `{"text":"B"} {"id":"1","text":"A"} {"id":"1","text":"A"} {"id":{"k": [1]},"text":"C"}`: {
			"1.50 A", "2 B", `"1" A`, `"1" A`, `{"k":[1]} C`,
		},
		"ID;Text\n7;A\n;B": {`"7" A`, "2 B"},
		"text\nA\nB":       {"1 A", "2 B"},
	} {
		rows, err := material.Rows("-", []byte(text), "text")
		var got []string
		for _, row := range rows {
			got = append(got, string(row.ID)+" "+row.Text)
		}
		equal(t, err, nil)
		equal(t, got, want)
	}
	rows, err := material.Rows("a.jsonl", []byte(`{"question":"A"}`+"\n"+`{"questin":"B"}`), "question")
	refused(t, rows, err, `a.jsonl:2: "question" is missing; give each row one (did you mean`)
}

func TestTextChangesOnlyEncodingAndLineEnds(t *testing.T) {
	var reader ports.MaterialReader = material.Reader{}
	for _, data := range []string{"\ufeff café\u00a0\r\n\r\n", " caf\xe9\xa0\r\r"} {
		got, err := reader.Text("a.txt", []byte(data))
		equal(t, err, nil)
		equal(t, got, " café\u00a0\n\n")
	}
	_, err := reader.Text("a.txt", nil)
	refused[string](t, nil, err, "a.txt: the file is empty")
}
