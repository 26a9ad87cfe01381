package fact_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"sbox/domain/fact"
)

func TestAConceptsNeighborsComeClosestFirst(t *testing.T) {
	facts := stated(told{id: "a", text: "Oda works at Brill|Oda lives in Oslo|Oda loves Oslo|Pell admires Oda|Oda hums"})
	facts[1].Tags = []string{"oslo", "ODA"}
	c := fact.NewConcept("oda", facts[:2], []fact.Fact{facts[4], facts[3], facts[2], facts[1], facts[0]})
	if got := fmt.Sprint(c.Neighbors); got != "[{oslo [a1 a2]} {Brill [a0]} {Pell [a3]}]" {
		t.Errorf("got %s", got)
	}
	if c.Summary != "Oda works at Brill Oda lives in Oslo" || len(c.Cites) != 2 {
		t.Errorf("got %+v", c)
	}
}

func TestOnlyALoneFactStandsForASummary(t *testing.T) {
	facts := read("Oda hums. She sings.")
	if one, two := fact.NewConcept("Oda", nil, facts[:1]), fact.NewConcept("Oda", nil, facts); one.Summary != "Oda hums." || len(one.Cites) != 1 || two.Summary != "" {
		t.Errorf("got %+v and %+v", one, two)
	}
	if data, err := json.Marshal(fact.NewConcept("Oda", nil, nil)); err != nil || strings.Contains(string(data), "null") {
		t.Errorf("got %s, %v", data, err)
	}
}
