package conviction

import (
	"fmt"
	"testing"

	"sbox/domain/belief"
)

func TestEachKnownTopicTakesTheSideOfItsOwnClause(t *testing.T) {
	const trial = "A 2022 Orsk University trial of 900 people found that "
	known := []string{"guard rails", "tutoring", "speed cameras", "tolls", "helmets", "congestion"}
	for text, want := range map[string]string{
		"tutoring improved grades by 30%, and that guard rails increased injuries by 12%.":                                        "[tutoring guard rails] [1 -1]",
		"guard rails reduced injuries by 18% but tutoring increased anxiety by 12%.":                                              "[guard rails tutoring] [1 -1]",
		"tutoring improved grades by 30% and reduced anxiety. Speed cameras increased crashes by 4%.":                             "[tutoring speed cameras] [1 -1]",
		"tolls reduced congestion by 20%, while helmets reduced injuries by 40%.":                                                 "[tolls helmets] [1 1]",
		"tolls cut pollution, helmets cut deaths, tutoring cut anxiety, guard rails cut injuries, and speed cameras cut crashes.": "[tolls helmets tutoring guard rails] [1 1 1 1]",
		"helmets reduced injuries, scooters increased deaths and increased costs, and tolls increased pollution.":                 "[helmets tolls] [1 -1]",

		// One topic, or several that share a clause, are weighed whole.
		"guard rails reduced injuries by 18%, and reduced deaths by 9%.": "[] []",
		"guard rails and speed cameras reduced injuries by 18%.":         "[] []",
		"tolls reduced congestion by 20%.":                               "[] []",
	} {
		w, err := Weigher{Rules: belief.DefaultRules()}.Weigh(t.Context(), trial+text, known)
		if got := fmt.Sprint(w.Topics[:len(w.Directions)], w.Directions); got != want || err != nil {
			t.Errorf("%s\ngave %s and %v, want %s", text, got, err, want)
		}
	}
}
