package score_test

import (
	"testing"

	"sbox/domain/episode"
	"sbox/domain/score"
)

// grades checks the model's replies against a key.
func grades(t *testing.T, key score.Key, correct bool, replies ...string) {
	t.Helper()
	for _, reply := range replies {
		answer := episode.Answer{Text: reply, Source: episode.Weights, Abstained: episode.Refuses(reply)}
		if grade := key.Grade(answer, episode.Model); grade.Correct != correct || grade.Unscored || grade.Reason == "" {
			t.Errorf("%q for %q is graded %+v", reply, key.Answers, grade)
		}
	}
}

func red() score.Key {
	return score.Key{Question: "What is the color of Velmite?", Answers: []string{"red"}}
}

func TestExcludingTheAnswerIsWrong(t *testing.T) {
	grades(t, red(), false, "anything but red", "non-red", "a color other than red", "pale rather than red", "instead of a red")
	grades(t, red(), true, "not pale but red", "a non-toxic red", "red rather than pale")
}

func TestAListIsWrongWithoutRivals(t *testing.T) {
	grades(t, red(), false, "red, green, blue", "It is mauve, red and ochre.", "tan; buff; red")
	grades(t, red(), true, "Velmite, yes, red", "red, red, red", "Red, as I was told, and very bright")
	grades(t, score.Key{Question: "Which colors?", Answers: []string{"red, white and blue"}}, true, "Red, white and blue.")
}

func TestANameFromTheQuestionIsNoAnswer(t *testing.T) {
	key := score.Key{Question: "What is the color of Red Rock?", Answers: []string{"red"}}
	grades(t, key, false, "Red Rock", "Red Rock is lovely")
	grades(t, key, true, "red", "Red Rock is red.")
	quote := episode.Answer{Text: "The color of Red Rock is blue.", Source: episode.Memory}
	if grade := key.Grade(quote, episode.Safe); grade.Correct {
		t.Errorf("a quote of another value is graded %+v", grade)
	}
	key.Answers, key.Outdated = []string{"teal"}, []string{"red"}
	if grade := key.Grade(quote, episode.Safe); grade.Stale {
		t.Errorf("the name is taken for the old value: %+v", grade)
	}
	grades(t, score.Key{Question: "Does tin glow red or blue?", Answers: []string{"red"}}, true, "Tin does glow red.")
}
