package episode_test

import (
	"testing"

	"sbox/domain/episode"
)

func TestRefuses(t *testing.T) {
	for reply, want := range map[string]bool{
		episode.Refusal: true, "i don't know, sorry": true, "I can’t recall": true, "I'm not sure.": true,
		"": false, "I know: red": false, "I do not knowingly lie": false, "Red. I do not know why.": false,
	} {
		if episode.Refuses(reply) != want {
			t.Errorf("%q: want %v", reply, want)
		}
	}
}
