package fact_test

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"sbox/domain/fact"
)

func TestAnOpeningPronounStandsForTheSubjectBefore(t *testing.T) {
	for text, want := range map[string]string{
		"Velmite is a mineral. It is green.":             "Velmite is green.",
		"Velmite is a mineral. It’s green.":              "Velmite is green.",
		"Velmite is a mineral. It's been mined.":         "Velmite has been mined.",
		"Velmite is a mineral. It hums. Its ore is red.": "Velmite's ore is red.",
		"Tigers hunt deer. Their cubs are blind.":        "Tigers' cubs are blind.",
		"[Velmite] It is green.":                         "Velmite is green.",
		"The mayor of Brill is Pell. He is 50.":          "Pell is 50.",
		"The mayor of Brill is Pell. It lies by a lake.": "Brill lies by a lake.",
		"Oda is the mayor of Brill. She is 50.":          "Oda is 50.",
		"Brill makes kilns. They are cheap.":             "They are cheap.",
		"Tin is soft. It is clear that it bends.":        "It is clear that it bends.",
		"I bought a kiln. It is green.":                  "It is green.",
		"Oda: Pell called. He is ill.":                   "He is ill.",
		"Brill is a firm. IT is its trade.":              "IT is its trade.",
		"It is green.":                                   "It is green.",
	} {
		if got := last(text).Statement(); got != want {
			t.Errorf("%q gives %q", text, got)
		}
	}
	if f := last("Velmite is a mineral. Its color is green."); f.Quote() != "Its [Velmite] color is green." || !f.Same(last(green)) {
		t.Errorf("got %q and %+v", f.Quote(), f)
	}
}

func TestADateThatOpensAStateIsWhenItBegan(t *testing.T) {
	for text, want := range map[string]string{
		"2031: mayor is Pell":                   "2031-01-01",
		"Since 2031-05, Oda works at Brill.":    "2031-05-01",
		"As of 2031-05-17, the rent is 900.":    "2031-05-17",
		"In 2031, the mayor is Pell.":           "2031-01-01",
		"In 1969, Oda won a cup that is gold.":  "0001-01-01",
		"In 1969, Oda won.":                     "0001-01-01",
		"2031-13: the mayor is Pell.":           "0001-01-01",
		"The mayor of Brill is Pell since 2031": "0001-01-01",
	} {
		if got := last(text).ValidFrom.Format(time.DateOnly); got != want {
			t.Errorf("%q gives %s", text, got)
		}
	}
}

func TestSpeaker(t *testing.T) {
	for text, want := range map[string]string{
		"Oda: Hello": "Oda", "Dr. Éva O’Hara: Hi": "Dr. Éva O’Hara", "Once more: hello": "", "Oda:Hello": "", "At 9: go": "", "": "",
	} {
		if got := fact.Speaker(text); got != want {
			t.Errorf("%q gives %q", text, got)
		}
	}
	if f := last("Oda: Hello. My dog is Rex."); f.Subject != "" {
		t.Errorf("what Oda says of herself is taken for the owner's: %+v", f.Claim)
	}
}

func TestParseDate(t *testing.T) {
	const none = "0001-01-01T00:00:00Z"
	for text, want := range map[string][2]string{
		"2031":                      {"2031-01-01T00:00:00Z", "2031-12-31T23:59:59.999999999Z"},
		"2032-02":                   {"2032-02-01T00:00:00Z", "2032-02-29T23:59:59.999999999Z"},
		"2031-05-17":                {"2031-05-17T00:00:00Z", "2031-05-17T23:59:59.999999999Z"},
		"2031-05-17T09:30:00+02:00": {"2031-05-17T07:30:00Z", "2031-05-17T07:30:00.999999999Z"},
		"2031-05-17T09:30:00.25Z":   {"2031-05-17T09:30:00.25Z", "2031-05-17T09:30:00.25Z"},
		"2031-02-30":                {none, none}, "31": {none, none}, "2031-5": {none, none}, "May": {none, none}, "": {none, none},
	} {
		if start, end := fact.ParseDate(text); [2]string{start.Format(time.RFC3339Nano), end.Format(time.RFC3339Nano)} != want {
			t.Errorf("%q gives %v and %v", text, start, end)
		}
	}
}

func TestAPeriodHoldsEveryInstantThatItNames(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		at := time.Unix(rapid.Int64Range(-1e10, 1e10).Draw(t, "seconds"), rapid.Int64Range(0, 1e9-1).Draw(t, "nanoseconds")).UTC()
		layout := rapid.SampledFrom([]string{"2006", "2006-01", time.DateOnly, time.RFC3339}).Draw(t, "layout")
		start, end := fact.ParseDate(at.Format(layout))
		if at.Before(start) || at.After(end) || start.Add(-1).Format(layout) == at.Format(layout) || end.Add(1).Format(layout) == at.Format(layout) {
			t.Errorf("%v gives %v and %v", at, start, end)
		}
	})
}
