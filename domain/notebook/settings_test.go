package notebook_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sbox/domain/notebook"
)

func TestSet(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"greet", "OFF", "false"},
		{"review_lessons", "yes", "true"},
		{"self.greet", "no", "false"},
		{"Situation.Enabled", "false", "false"},
		{"max-skills", "1e3", "1000"},
		{"hedge_below", "1", "1"},
		{"idle_minutes", "0.5", "0.5"},
		{"hedge_line", "", ""},
		{"model_calls", "never", "never"},
		{"greet", "1", `greet must be true or false, and not "1"`},
		{"max_tokens", "0", `max_tokens must be a whole number from 1 to 32768, and not "0"`},
		{"budget", "2.5", `budget must be a whole number from 0 to 1000000, and not "2.5"`},
		{"hedge_below", "-0.1", `hedge_below must be a number from 0 to 1, and not "-0.1"`},
		{"temperature", "NaN", `temperature must be a number from 0 to 2, and not "NaN"`},
		{"model_calls", "", `model_calls must be one of auto, always, never, and not ""`},
		{"colour", "red", `there is no setting "colour"`},
	} {
		s, name := notebook.DefaultSettings(), notebook.Canonical(test.name)
		err := s.Set(name, test.text)
		got := fmt.Sprint(err)
		for _, setting := range s.All() {
			if err == nil && setting.Name == name {
				got = fmt.Sprint(setting.Value)
			}
		}
		if got != test.want {
			t.Errorf("%s = %q gives %s, want %s", test.name, test.text, got, test.want)
		}
	}
}

func TestSetChangesOneSettingAtMostAndLeavesAllFitToSave(t *testing.T) {
	texts := rapid.OneOf(rapid.SampledFrom([]string{"on", "off", "always", "", "Inf", "NaN", "1e99"}), rapid.StringMatching(`-?\d{1,7}(\.\d)?|0\.\d`), rapid.String())
	rapid.Check(t, func(t *rapid.T) {
		s := notebook.DefaultSettings()
		for range 20 {
			before := s.All()
			name := rapid.SampledFrom(before).Draw(t, "setting").Name
			err := s.Set(name, texts.Draw(t, "text"))
			for i, setting := range s.All() {
				if setting != before[i] && (err != nil || setting.Name != name) {
					t.Fatalf("to set %s, which ended with %v, changed %+v", name, err, setting)
				}
			}
		}
		var read notebook.Settings
		data, err := json.Marshal(s)
		if err != nil || json.Unmarshal(data, &read) != nil || read != s || s.Check() != nil {
			t.Fatalf("%+v is saved as %s, %v, and checked as %v", s, data, err, s.Check())
		}
	})
}

func TestEachSettingHasAMeaningAndTakesItsOwnName(t *testing.T) {
	s := notebook.DefaultSettings()
	for _, setting := range s.All() {
		if setting.Meaning == "" || notebook.Canonical(setting.Name) != setting.Name {
			t.Errorf("%+v is looked up as %s", setting, notebook.Canonical(setting.Name))
		}
	}
	if s.MaxLessons = 0; !strings.Contains(fmt.Sprint(s.Check()), "max_lessons must be") {
		t.Errorf("no lessons at all are checked as %v", s.Check())
	}
}
