package conviction_test

import (
	"testing"

	"sbox/domain/conviction"
)

func TestAReplyMayTakeASideOutright(t *testing.T) {
	for reply, want := range map[string]int{
		"I'm for tolls.": 1, "Well. I am in favour of them.": 1, "I oppose tolls.": -1, "I am against it. I'm for trains.": -1, "I forgot.": 0, "I'm not sure.": 0,
	} {
		if got := conviction.SideOf(reply, "tolls"); got != want {
			t.Errorf("%q takes the side %d, want %d", reply, got, want)
		}
	}
}
