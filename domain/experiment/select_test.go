package experiment_test

import (
	"strings"
	"testing"
)

func TestSelect(t *testing.T) {
	s := spec("static", "replay[0]", "replay[3]", "plain")
	s.Arms[0].Budget.Match = "replay[3]"
	for typed, want := range map[string]string{
		"": "replay[3] static replay[0] plain", "replay": "replay[0] replay[3]", `plain replay["0"] plain`: "replay[0] plain",
		"static": "replay[3] static", "replay[1]": "", "plain rep": "",
	} {
		arms, err := s.Select(strings.Fields(typed))
		var got []string
		for _, arm := range arms {
			got = append(got, arm.Name)
		}
		if strings.Join(got, " ") != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %v, %v", typed, got, err)
		}
	}
}
