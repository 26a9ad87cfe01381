package notebook_test

import (
	"encoding/json"
	"testing"

	"sbox/domain/notebook"
)

// A setting that /set takes can be stored, and one that it refuses changes nothing.
func FuzzSet(f *testing.F) {
	all := notebook.DefaultSettings().All()
	for i := range all {
		f.Add(uint8(i), []string{"0.5", "3", "off", "NaN", "1e999"}[i%5])
	}
	before, _ := json.Marshal(notebook.DefaultSettings())
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		settings, name := notebook.DefaultSettings(), all[int(which)%len(all)].Name
		refusal := settings.Set(name, text)
		if after, err := json.Marshal(settings); err != nil || refusal != nil && string(after) != string(before) {
			t.Fatalf("%s gives %v, and is stored as %s with %v", name, refusal, after, err)
		}
	})
}
