package experiment_test

import (
	"path"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sbox/domain/experiment"
)

func TestFolderIsOneToOneAndSafe(t *testing.T) {
	safe, arms := regexp.MustCompile(`^trials/[\w.~-]{1,200}/7$`), map[string]string{}
	check := func(t rapid.TB, arm string) {
		folder := experiment.Folder(arm, 7)
		// Some file systems ignore letter case.
		if other, taken := arms[strings.ToLower(folder)]; taken && other != arm || !safe.MatchString(folder) || path.Clean(folder) != folder {
			t.Fatalf("%q gets %q, as does %q", arm, folder, other)
		}
		arms[strings.ToLower(folder)] = arm
	}
	var spell func(arm string)
	spell = func(arm string) {
		check(t, arm)
		for _, letter := range "aA-=,./" {
			if len(arm) < 3 {
				spell(arm + string(letter))
			}
		}
		check(t, experiment.Instance("a", arm))
		check(t, "a."+arm)
	}
	spell("")
	check(t, strings.Repeat("a", 300))
	check(t, strings.Repeat("a", 301))
	rapid.Check(t, func(t *rapid.T) { check(t, rapid.String().Draw(t, "arm")) })
	if got := experiment.Folder("grid[rank=8,replay=3]", 7); got != "trials/grid.rank-8.replay-3/7" {
		t.Errorf("got %s", got)
	}
}
