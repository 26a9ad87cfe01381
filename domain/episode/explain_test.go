package episode_test

import (
	"slices"
	"strings"
	"testing"

	"sbox/domain/episode"
)

func lookup(purpose episode.Purpose, verdicts ...episode.Verdict) episode.Lookup {
	l := episode.Lookup{Purpose: purpose}
	for _, verdict := range verdicts {
		l.Candidates = append(l.Candidates, episode.Candidate{Fact: string(verdict), Verdict: verdict})
	}
	return l
}

func TestAnAnswersReasonNamesItsSource(t *testing.T) {
	for want, said := range map[string]*episode.Answer{
		"quotes what is verified":    {Source: episode.Memory, Evidence: []episode.Evidence{{Supports: true}}},
		"a verified fact agrees":     {Source: episode.Weights, Evidence: []episode.Evidence{{Supports: true}}},
		"after reading the evidence": {Source: episode.Context, Evidence: []episode.Evidence{{}}},
		"from its weights alone":     {Source: episode.Weights},
		"A procedure":                {Source: episode.Tool},
		"Recall was off":             {Source: episode.None},
		"holds no answer":            nil,
	} {
		if got := (episode.Episode{ID: "e", Said: said}).Explain(nil); !strings.Contains(got.Reason, want) || got.Episode != "e" {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
}

func TestARefusalsReasonIsTheClosestVerdict(t *testing.T) {
	type lookups = []episode.Lookup
	asked := func(verdicts ...episode.Verdict) episode.Lookup { return lookup(episode.AsAsked, verdicts...) }
	for _, c := range []struct {
		route   episode.Route
		lookups lookups
		want    string
	}{
		{episode.NoRoute, nil, "Nothing was asked."},
		{episode.Simple, lookups{asked()}, "Nothing is known about that subject."},
		{episode.Simple, lookups{asked(episode.NotVerified, episode.OtherName)}, "A fact would answer, but it is not verified."},
		{episode.Temporal, lookups{asked(episode.NotInForce)}, "A fact would answer, but it is superseded"},
		{episode.Simple, lookups{asked(episode.OtherName), lookup(episode.SecondPass, episode.OtherSubject)}, "The nearest fact is about a similar name"},
		{episode.Simple, lookups{asked(episode.OtherSubject), lookup(episode.SecondPass, episode.OtherRelation)}, "The subject is known"},
		{episode.Simple, lookups{asked(episode.OtherSubject), lookup(episode.FirstHop, episode.NotVerified)}, "Nothing is known"},
		{episode.Belief, lookups{asked()}, "The box holds facts and no opinions. Nothing is known"},
		{episode.MultiEntity, lookups{lookup(episode.OnePart, episode.Answers), lookup(episode.OnePart)}, "Only a part of the question could be answered. Nothing"},
		{
			episode.Simple, lookups{asked(episode.NotVerified), lookup(episode.FirstHop, episode.Answers), lookup(episode.SecondHop, episode.OtherRelation)},
			"Only a part of the question could be answered. The subject is known",
		},
		{
			episode.MultiEntity, lookups{lookup(episode.OnePart, episode.Answers), lookup(episode.OnePart, episode.Answers), lookup(episode.OnePart, episode.NotVerified)},
			"Only a part of the question could be answered. A fact would answer, but it is not verified.",
		},
	} {
		e := episode.Episode{Said: &episode.Answer{Source: episode.None}, Trace: &episode.Trace{Route: c.route, Lookups: c.lookups}}
		if got := e.Explain(nil).Reason; !strings.HasPrefix(got, c.want) {
			t.Errorf("%+v gives %q", c, got)
		}
	}
}

func TestEachFactIsWeighedOnce(t *testing.T) {
	e := episode.Episode{Trace: &episode.Trace{Lookups: []episode.Lookup{
		lookup(episode.AsAsked, episode.OtherName, episode.OtherSubject), lookup(episode.SecondPass, episode.Answers, episode.OtherName),
	}}}
	if got := e.Weighed(); !slices.Equal(got, []string{"other_name", "other_subject", "answers"}) || (episode.Episode{}).Weighed() != nil {
		t.Errorf("got %q", got)
	}
}
