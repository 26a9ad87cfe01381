package score_test

import (
	"strings"
	"testing"

	"sbox/domain/curriculum"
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

func TestOnlyTheAnswerIsRight(t *testing.T) {
	key := red()
	key.Rivals = curriculum.InventedValues("color")
	grades(t, key, true, "red", " RED.", "It is red", "The color of Velmite is red.", "red, not blue", "not blue but red", key.Question+" Red")
	grades(t, key, false, "not red", "It isn't red", "not really a red", "red is not it", "reddish", "bored", key.Question,
		strings.Join(key.Rivals, " "), "red or blue", "mauve or red", "red and blue", "blue", "", "...", episode.Refusal, "I am not sure: red")
	key.Question = "Is Velmite red or blue?"
	grades(t, key, true, "red")
	grades(t, key, false, key.Question, "Velmite red or", "red, blue")
	key.Question = "Velmite is as red as what color?"
	grades(t, key, false, key.Question, "is as red as", "You ask: "+key.Question)
	number := score.Key{Question: "How cold?", Answers: []string{"1200", "twelve hundred"}}
	grades(t, number, true, "1,200 degrees", "Twelve hundred")
	grades(t, number, false, "-1200", "1200.5", "12000", "twelve")
}

func TestOnlyARefusalIsRightForTheUnknown(t *testing.T) {
	key := score.Key{Question: "What is the color of Oda?"}
	grades(t, key, true, episode.Refusal, "I don't know")
	grades(t, key, false, "red", "", key.Question)
}

func TestStale(t *testing.T) {
	key := red()
	key.Outdated = []string{"green"}
	for reply, want := range map[string][2]bool{
		"green": {false, true}, "red and green": {false, true}, "blue": {}, "not green": {}, "red, not green": {true, false},
	} {
		if grade := key.Grade(episode.Answer{Text: reply}, episode.Model); [2]bool{grade.Correct, grade.Stale} != want {
			t.Errorf("%q is graded %+v", reply, grade)
		}
	}
}

func TestAKeyWithOnlyALessonGradesTheCitation(t *testing.T) {
	key := score.Key{Question: "Why?", Lesson: "a"}
	for _, c := range []struct {
		evidence []episode.Evidence
		correct  bool
	}{
		{[]episode.Evidence{{Lesson: "a", Supports: true}}, true},
		{[]episode.Evidence{{Lesson: "b", Repeats: []string{"a"}, Supports: true}}, true},
		{[]episode.Evidence{{Lesson: "a"}}, false},
		{[]episode.Evidence{{Lesson: "b", Supports: true}, {Lesson: "a", Supports: true}}, false},
		{nil, false},
	} {
		answer := episode.Answer{Text: "So.", Evidence: c.evidence}
		if key.Grade(answer, episode.Hybrid).Correct != c.correct || !key.Grade(answer, episode.Model).Unscored {
			t.Errorf("want %+v", c)
		}
	}
}

func TestRepetition(t *testing.T) {
	for reply, want := range map[string]float64{"": 0, "red": 0, "it is red": 0, "red red red": 0.5, "a b a b a": 0.5} {
		if got := score.Repetition(reply); got != want {
			t.Errorf("%q gives %v", reply, got)
		}
	}
}

func TestSignsAndUnits(t *testing.T) {
	price := score.Key{Question: "How much?", Answers: []string{"€24"}}
	grades(t, price, true, "€24", "It costs € 24.")
	grades(t, price, false, "$24")
	grades(t, score.Key{Question: "How many?", Answers: []string{">5"}}, false, "It is <5.")
	cold := score.Key{Question: "How cold?", Answers: []string{"-2"}, Rivals: []string{"-2 °C", "-2 to 4", "7 °C"}}
	grades(t, cold, true, "-2 °C")
	grades(t, cold, false, "-2 to 4", "-2 °C and 7 °C")
}

func TestTheQuestionsOwnNegationDeniesNothing(t *testing.T) {
	key := score.Key{Question: "The shop is not open on ...", Answers: []string{"Mondays"}}
	grades(t, key, true, "It is not open on Mondays.")
	grades(t, key, false, "not Mondays")
	grades(t, score.Key{Question: "Is it red, or is it not red?", Answers: []string{"red"}}, false, "not red")
}

func TestAResultIsRightInAnyFormButAnEcho(t *testing.T) {
	for _, test := range []struct {
		question, expected, reply string
		source                    episode.Source
		right                     bool
	}{
		{"What is the force?", "2.4 kN", "2400 N", episode.Tool, true},
		{"What is the force?", "2400 N", "-2400 N", episode.Tool, false},
		{"What size is a 3x3 times a 3x5?", "3 by 5", "3x5", episode.Weights, true},
		{"What is 5000 m in km?", "5 km", "5000 m", episode.Weights, false},
		{"What is 27/40 as a decimal?", "0.675", "27/40", episode.Weights, false},
	} {
		key := score.Key{Question: test.question, Answers: []string{test.expected}}
		if got := key.Grade(episode.Answer{Text: test.reply, Source: test.source}, episode.Model); got.Correct != test.right {
			t.Errorf("%+v: %+v", test, got)
		}
	}
}
