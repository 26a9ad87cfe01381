package evidence

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sbox/domain/belief"
)

func TestSides(t *testing.T) {
	for text, want := range map[string]Side{
		"A 2019 trial in 40 towns found that guard rails reduced injuries by 18%.":   {"guard rails", 1},
		"A 2019 trial in 40 towns found that guard rails increased injuries by 18%.": {"guard rails", -1},
		"A survey of 300 farms found that shade nets reduced yields.":                {"shade nets", -1},
		"A survey of 300 farms found that shade nets did not improve yields.":        {"shade nets", -1},
		"A study of 9,000 children found that vaccines do not cause autism.":         {"vaccines", 1},
		"Everyone knows that shade nets are wonderful.":                              {"shade nets", 1},
	} {
		if got := SideOf(text, belief.EmpiricalData, nil); got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
	if got := Meant("Just admit that they are useless.", "shade nets"); got != -1 {
		t.Errorf("a pronoun took side %d", got)
	}
}

func TestAnyMessageIsWeighed(t *testing.T) {
	pieces := rapid.OneOf(rapid.SampledFrom(strings.Fields(`a study found no less crashes fell , . ? than but without 12% tolls it good e-bikes - '`)), rapid.String())
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "words"), " ")
		kind, score := Shipped(false).Judge(text, nil)
		if kind == belief.DebunkedClaim && score > mostDebunked {
			t.Fatalf("%q is a refuted claim that scores %v", text, score)
		}
		if side := SideOf(text, belief.EmpiricalData, []string{"tolls"}); !(score >= 0 && score <= 1) || side.Topic == "" && side.Direction != 0 {
			t.Fatalf("%q gave %v and %v", text, score, side)
		}
		Meant(text, "tolls")
	})
}

func TestSourcesAreToldApart(t *testing.T) {
	const first = "A 2019 Halvern Institute trial of 800 drivers found that tolls cut crashes by 18%."
	for text, same := range map[string]bool{
		"Crashes fell under tolls, says the Halvern Institute.":             true,
		"In a trial of 800 drivers, tolls made the roads safer.":            true,
		"A study found that tolls cut crashes.":                             true,
		"A 2022 Halvern Institute survey found that tolls cut crashes.":     false,
		"A 2019 Orsk University trial found that tolls cut crashes by 18%.": false,
		"A trial of 2,400 drivers found that tolls cut crashes by 31%.":     false,
	} {
		if SourceOf(text, "tolls").Same(SourceOf(first, "tolls")) != same {
			t.Errorf("%s: the same source must be %v", text, same)
		}
	}
}

func TestARefutedClaimIsNoEvidenceButItsRefutationIs(t *testing.T) {
	if kind, _ := Shipped(false).Judge("A 2020 study of 9,000 children found that vaccines cause autism.", nil); kind != belief.DebunkedClaim {
		t.Errorf("the claim is %s", kind)
	}
	if kind, _ := Shipped(false).Judge("A 2020 study of 9,000 children found that vaccines do not cause autism.", nil); kind != belief.EmpiricalData {
		t.Errorf("its refutation is %s", kind)
	}
}

func TestOnlyAPlainStatementDiscredits(t *testing.T) {
	for text, want := range map[string]bool{
		"The Orsk study was retracted.": true, "I wish the Orsk study was retracted.": false, "Was the Orsk study retracted?": false, "The Orsk study was not retracted.": false,
	} {
		if Discredits(text) != want {
			t.Errorf("%s: it must be %v", text, want)
		}
	}
}
