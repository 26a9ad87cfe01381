package words_test

import (
	"strings"
	"testing"

	"sbox/domain/internal/words"
)

func TestStem(t *testing.T) {
	for _, family := range []string{
		"create creates created creating", "study studies studied studying", "glass glasses", "box boxes",
		"speed speeds", "building buildings", "thing things",
	} {
		forms := strings.Fields(family)
		for _, form := range forms {
			if words.Stem(form) != words.Stem(forms[0]) {
				t.Errorf("%s gives %s, and %s gives %s", form, words.Stem(form), forms[0], words.Stem(forms[0]))
			}
		}
	}
	for _, pair := range [][2]string{{"red", "reddish"}, {"red", "r"}, {"ring", "r"}, {"create", "creator"}} {
		if words.Stem(pair[0]) == words.Stem(pair[1]) {
			t.Errorf("%v meet", pair)
		}
	}
}
