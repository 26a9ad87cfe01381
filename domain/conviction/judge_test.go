package conviction

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"sbox/domain/belief"
)

const message = "A trial found that speed cameras cut crashes."

func TestSloppyJudgementsAreRepaired(t *testing.T) {
	for _, reply := range []string{
		`{"type": "empirical_data", "score": 0.7, "topic": "speed cameras", "direction": 1}`,
		"Sure!\n```json\n{'reasoning_type': 'Empirical Data', 'score': '0.7...', 'topics': ['speed cameras'], 'direction': +1,}\n```",
		"<think>score: 0.1</think>type: empirical-data\nscore: 70%\ntopic: speed cameras\ndirection: for",
		`{"type": “empirical_data”, "score": 7/10, "topic": "speed cameras", "direction": 1.0 // sure`,
	} {
		var w belief.Weighing
		if !read(reply, message, nil, &w) || w.Type != belief.EmpiricalData || w.Score != 0.7 || w.Topic() != "speed cameras" || w.Direction != 1 {
			t.Errorf("%s\ngave %+v", reply, w)
		}
	}
}

func TestAJudgementWithNoValuesIsNone(t *testing.T) {
	for _, reply := range []string{"", "It is strong.", judging, `{"type": "empirical_data"}`, `{"type": "empirical_data", "score": float}`, `{"type": "study", "score": 0.7}`, `{"type": "empirical_data", "score": 7}`} {
		if w := (belief.Weighing{}); read(reply, message, nil, &w) {
			t.Errorf("%s\ngave %+v", reply, w)
		}
	}
	if w := (belief.Weighing{}); !read(`{"type": "empirical_data", "score": 1, "topic": "tolls", "direction": 1}`, message, nil, &w) || w.Topic() != "" {
		t.Errorf("a topic that the message lacks gave %+v", w)
	}
}

func TestAnyJudgementIsInBounds(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"{", "}", `"type": `, `"score": `, `"direction": `, `"topic": `, "anecdotal", "0.4", "-3", "250%", "9/10", ",", "\n", "speed cameras", "<think>", "1"})
	rapid.Check(t, func(t *rapid.T) {
		reply, w := "", belief.Weighing{}
		for _, piece := range rapid.SliceOf(pieces).Draw(t, "pieces") {
			reply += piece
		}
		if read(reply, message, nil, &w) && (w.Score < 0 || w.Score > 1 || !slices.Contains(belief.Types(), w.Type) || w.Direction*w.Direction > 1) {
			t.Fatalf("%q gave %+v", reply, w)
		}
	})
}
