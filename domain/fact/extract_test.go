package fact_test

import (
	"testing"

	"sbox/domain/fact"
)

func TestAPronounIsNoSubject(t *testing.T) {
	for _, sentence := range []string{"The color of it is green.", "The size of this is small.", "He's sure it is green.", "That's how tin is made."} {
		if claim := fact.Extract(sentence); claim != (fact.Claim{}) {
			t.Errorf("%q gives %+v", sentence, claim)
		}
	}
	for _, subject := range []string{"The Who", "US"} {
		if claim := fact.Extract("The age of " + subject + " is great."); claim.Subject != subject {
			t.Errorf("%s gives %+v", subject, claim)
		}
	}
}
