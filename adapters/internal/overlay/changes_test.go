package overlay

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestChangesActAsASortedMap(t *testing.T) {
	const count = 20 * runLength
	chance := rand.New(rand.NewPCG(1, 2))
	for name, number := range map[string]func(step int) int{
		"rising":  func(step int) int { return step },
		"falling": func(step int) int { return count - step },
		"random":  func(int) int { return chance.IntN(count) },
	} {
		var changes Changes
		want := map[string]string{}
		for step := range count {
			key, other := fmt.Sprintf("%05d", number(step)), fmt.Sprintf("%05d", chance.IntN(count))
			want[key] = fmt.Sprint(step)
			changes.set(Entry{Key: key, Data: []byte(want[key])})
			if found := changes.find(other); (found == nil) != (want[other] == "") || found != nil && string(found.Data) != want[other] {
				t.Fatalf("%s: at step %d, %s holds %v, want %q", name, step, other, found, want[other])
			}
		}
		var all, walked []string
		for entry := range changes.All() {
			all = append(all, entry.Key)
		}
		for p := changes.seek(""); changes.at(p) != nil; p = changes.after(p) {
			walked = append(walked, changes.at(p).Key)
		}
		if keys := slices.Sorted(maps.Keys(want)); !slices.Equal(all, keys) || !slices.Equal(walked, keys) {
			t.Errorf("%s: of %d keys, All gives %d and a walk %d, or they are out of order", name, len(keys), len(all), len(walked))
		}
	}
}
