package recall_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sbox/domain/consolidate"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/recall"
	"sbox/ports/portstest/fake"
)

func town(t *testing.T) *memory.Memory {
	m := knowing(t,
		lesson("velmite", "The color of Velmite is green."), lesson("tarnick", "The color of Tarnick is red."),
		lesson("mentor", "Oda's mentor is Pell."), lesson("home", "Pell lives in Turku."), lesson("author", "The author of Clarissa is Pell."),
		lesson("finnish", "Oda speaks Finnish."), lesson("czech", "Oda speaks Czech."), lesson("rusk", "Rusk speaks Czech."),
		lesson("born", "Rusk was born in 1961."))
	must(consolidate.Distil(t.Context(), m))
	return m
}

func purposes(finding recall.Finding) (all []episode.Purpose) {
	for _, lookup := range finding.Trace.Lookups {
		all = append(all, lookup.Purpose)
	}
	return all
}

func TestRoutes(t *testing.T) {
	r := recall.Recaller{Memory: town(t)}
	for _, c := range []struct {
		question string
		route    episode.Route
		lessons  string
	}{
		{"Hello, how are you?", episode.NoRoute, ""},
		{"What is the color of Velmite?", episode.Simple, "velmite"},
		{"What does Oda speak?", episode.Simple, "finnish czech"},
		{"Who speaks Czech?", episode.Simple, "czech rusk"},
		{"When was Rusk born?", episode.Temporal, "born"},
		{"When was Oda born?", episode.Temporal, ""},
		{"What is the color of Velmite and Tarnick?", episode.MultiEntity, "velmite tarnick"},
		{"What is the color of Velmite, Tarnick and Zorex?", episode.MultiEntity, ""},
		{"Who is Oda's mentor, and where does he live?", episode.MultiEntity, "mentor home"},
		{"What is the color of Velmite, and what does it cost?", episode.MultiEntity, ""},
		{"Where does Pell live, and where does Oda live?", episode.MultiEntity, ""},
		{"Tell me about Oda.", episode.Aggregation, "mentor finnish czech"},
		{"Tell me about Zorex.", episode.Aggregation, ""},
		{"How many languages does Oda speak?", episode.Aggregation, "finnish czech"},
		{"How many languages does Rusk speak?", episode.Aggregation, ""},
		{"What do you think about Zorex?", episode.Belief, ""},
		{"Do you believe that Oda speaks Czech?", episode.Belief, "czech"},
		{"Where does Oda's mentor live?", episode.Simple, "home mentor"},
		{"Where does the author of Clarissa live?", episode.Simple, "home author"},
		{"Where does Rusk's mentor live?", episode.Simple, ""},
		{"What is the age of Oda's mentor?", episode.Simple, ""},
	} {
		if got := must(r.Answer(t.Context(), c.question, nil)); got.Trace.Route != c.route || cited(got) != c.lessons {
			t.Errorf("%+v is routed %s, and cites %q by %v", c, got.Trace.Route, cited(got), purposes(got))
		}
	}
	for question, want := range map[string]string{
		"How many languages does Oda speak?": "I know of 2. Oda speaks Finnish. Oda speaks Czech.",
		"Where does Oda's mentor live?":      "Oda's mentor is Pell. Pell lives in Turku.",
	} {
		if got := must(r.Answer(t.Context(), question, nil)).Text; got != want {
			t.Errorf("%q gives %q", question, got)
		}
	}
}

func TestALessonsOwnQuestionMayHaveClausesOrAskForACount(t *testing.T) {
	const both = "Who is Oda's mentor, and why him?"
	mentor, speaks := lesson("mentor", "Oda's mentor is Pell."), lesson("speaks", "Oda speaks Finnish. Oda speaks Czech.")
	mentor.Question, speaks.Question = both, "How many tongues does Oda speak?"
	m := knowing(t, mentor, speaks)
	finds(t, m, "mentor", both)
	if got := must(recall.Recaller{Memory: m}.Answer(t.Context(), speaks.Question, nil)); !strings.HasPrefix(got.Text, "I know of 2.") || len(got.Trace.Lookups) != 1 {
		t.Errorf("got %q by %v", got.Text, purposes(got))
	}
}

func TestAnswersThatNeedAPartAreRefusedWithoutIt(t *testing.T) {
	m := town(t)
	for question, part := range map[string]experiment.Part{
		"What is the color of Velmite and Tarnick?": experiment.Routing,
		"How many languages does Oda speak?":        experiment.Routing,
		"Where does Oda's mentor live?":             experiment.Graph,
	} {
		with := must(recall.Recaller{Memory: m}.Answer(t.Context(), question, nil))
		without := must(recall.Recaller{Memory: m, Without: experiment.Parts{part}}.Answer(t.Context(), question, nil))
		if len(with.Facts) != 2 || len(without.Facts) > 0 {
			t.Errorf("%q gives %q, and without %s %q", question, with.Text, part, without.Text)
		}
	}
}

func year(n int) time.Time { return time.Date(n, time.June, 1, 0, 0, 0, 0, time.UTC) }

func TestBothAxesOfTime(t *testing.T) {
	clock := life.NewClock(year(2032))
	m := must(memory.Open(t.Context(), fake.NewBox(), clock))
	for _, l := range []curriculum.Lesson{
		lesson("pell", "2031: The mayor of Brill is Pell."), // learned in 2032, and one more each year
		lesson("rusk", "2029: The mayor of Brill is Rusk."),
		correction("rask", "2029: The mayor of Brill is Rask.", "rusk"),
		lesson("again", "2031: The mayor of Brill is Pell."),
		lesson("oda", "2040: The mayor of Brill is Oda."),
	} {
		must(m.Teach(t.Context(), []curriculum.Lesson{l}, true))
		clock.Wait(365 * 24 * time.Hour)
	}
	const mayor = "Who is the mayor of Brill?"
	for _, c := range []struct {
		question string
		moment   fact.Moment
		want     string
	}{
		{mayor, fact.Moment{}, "oda"},
		{mayor, fact.Moment{Today: year(2037)}, "pell"},
		{mayor, fact.Moment{Today: year(2041)}, "oda"},
		{mayor, fact.Moment{AsOf: year(2028)}, ""},
		{mayor, fact.Moment{AsOf: year(2030)}, "rask"},
		{mayor, fact.Moment{AsOf: year(2035)}, "pell"},
		{mayor, fact.Moment{KnownAt: year(2031)}, ""},
		{mayor, fact.Moment{KnownAt: year(2033)}, "pell"},
		{mayor, fact.Moment{AsOf: year(2030), KnownAt: year(2032)}, ""},
		{mayor, fact.Moment{AsOf: year(2030), KnownAt: year(2033)}, "rusk"},
		{"Who was the mayor of Brill in 2030?", fact.Moment{}, "rask"},
		{"Who was the mayor of Brill in 2030?", fact.Moment{KnownAt: year(2033)}, "rusk"},
		{"Who was the mayor of Brill in 2020?", fact.Moment{}, ""},
		{"Is Oda the mayor of Brill?", fact.Moment{Today: year(2037)}, ""},
	} {
		r := recall.Recaller{Memory: m, Moment: c.moment}
		if got := must(r.Answer(t.Context(), c.question, nil)); cited(got) != c.want {
			t.Errorf("%+v gives %q", c, got.Text)
		}
		if c.question == mayor && c.moment.Past() && found(t, r, "mayor") != c.want {
			t.Errorf("%+v finds %q", c, found(t, r, "mayor"))
		}
	}
}

func TestAVerificationAndARetirementHaveTheirTimes(t *testing.T) {
	clock := life.NewClock(life.Birth())
	m, ids := must(memory.Open(t.Context(), fake.NewBox(), clock)), []string{"a"}
	must(m.Teach(t.Context(), []curriculum.Lesson{lesson("a", "The color of Velmite is green.")}, false))
	for _, edit := range []func() ([]fact.Fact, error){
		func() ([]fact.Fact, error) { return m.VerifyFacts(t.Context(), ids) },
		func() ([]fact.Fact, error) { return m.Retire(t.Context(), ids) },
		func() ([]fact.Fact, error) { return m.Restore(t.Context(), ids) },
	} {
		clock.Wait(time.Hour)
		must(edit())
	}
	for hour, want := range []episode.Verdict{episode.NotVerified, episode.Answers, episode.NotInForce, episode.Answers} {
		r := recall.Recaller{Memory: m, Moment: fact.Moment{KnownAt: life.Birth().Add(time.Duration(hour) * time.Hour)}}
		got := must(r.Answer(t.Context(), "What is the color of Velmite?", nil))
		if verdict := got.Trace.Lookups[0].Candidates[0].Verdict; verdict != want || (got.Text != "") != (want == episode.Answers) {
			t.Errorf("at hour %d, the verdict is %s and the answer %q", hour, verdict, got.Text)
		}
	}
}

func TestASecondPassFindsAFactThatIsCrowdedOut(t *testing.T) {
	for _, crowd := range []string{"unverified", "superseded", "repeated"} {
		var lessons []curriculum.Lesson
		for i := range 200 {
			text := fmt.Sprintf("The color of velmite is color %d.", i)
			if crowd == "repeated" {
				text = "Color charts do not show velmite color."
			}
			lessons = append(lessons, lesson(fmt.Sprint(i), text))
		}
		if crowd == "superseded" {
			lessons = append(lessons, correction("last", "Oda sings.", "199"))
		}
		// The crowd is on another topic, so that no loser leads to the fact.
		m := knowing(t, lesson("truth", "Velmite has a color of pale green in daylight and under lamps."))
		must(m.Teach(t.Context(), lessons, crowd != "unverified"))
		const question = "What color has velmite?"
		with := must(recall.Recaller{Memory: m}.Answer(t.Context(), question, nil))
		without := must(recall.Recaller{Memory: m, Without: experiment.Parts{experiment.SecondPass}}.Answer(t.Context(), question, nil))
		if cited(with) != "truth" || !slices.Contains(purposes(with), episode.SecondPass) || cited(without) != "" {
			t.Errorf("among %s facts, got %q by %v, and without a second pass %q", crowd, with.Text, purposes(with), without.Text)
		}
	}
}

func TestAListIsWholeThoughAFirstPassHoldsOnlyPartOfIt(t *testing.T) {
	var lessons []curriculum.Lesson
	for i := range 90 {
		lessons = append(lessons, lesson(fmt.Sprint(i), fmt.Sprintf("Agent K%d speaks Czech.", i)))
	}
	if got := must(recall.Recaller{Memory: knowing(t, lessons...)}.Answer(t.Context(), "Who speaks Czech?", nil)); len(got.Facts) != len(lessons) {
		t.Errorf("got %d of %d", len(got.Facts), len(lessons))
	}
}

func TestAProcedureIsOneFactWithItsSteps(t *testing.T) {
	l := lesson("fire", "How to fire the kiln")
	l.Steps = []string{"Load the shelves.", "Close the door", "Light the burner"}
	r := recall.Recaller{Memory: knowing(t, l, lesson("kiln", "The kiln is in Oslo."))}
	got := must(r.Answer(t.Context(), "How do I fire the kiln?", nil))
	if got.Text != "How to fire the kiln: 1. Load the shelves. 2. Close the door. 3. Light the burner." || !slices.Equal(got.Facts[0].Steps, l.Steps) {
		t.Errorf("got %+v", got)
	}
	finds(t, r.Memory, "", "How do I clean the kiln?")
	if hit := must(r.Search(t.Context(), "burner", 1))[0]; hit.Kind != recall.Procedural {
		t.Errorf("got %+v", hit)
	}
}

func TestAnyQuestionGetsOnlyTrustedFactsAndLeavesNoTrace(t *testing.T) {
	m := town(t)
	m.UseEmbedder(fake.Embedder{Dimensions: 64}, nil)
	must(m.Teach(t.Context(), []curriculum.Lesson{lesson("rumor", "Oda lives in Oslo."), correction("fix", "The color of Velmite is blue.", "velmite")}, false))
	before := fmt.Sprintf("%s", must(m.Export(t.Context())))
	word := rapid.SampledFrom(strings.Fields(`what What who Who where When how How many is does did the The of that and , and? or ; ? 's in 2030 my it he there
		Oda Oda's Pell Pell's Velmite Tarnick Clarissa Oda-Pell x-Pell A-b-C "Oda" I color mentor author live speak not tell me about list ... ( É`))
	text := rapid.OneOf(rapid.Map(rapid.SliceOfN(word, 0, 9), func(all []string) string { return strings.Join(all, " ") }), rapid.String())
	rapid.Check(t, func(t *rapid.T) {
		r := recall.Recaller{Memory: m, Reranker: fake.Reranker{}, Without: rapid.SliceOfN(rapid.SampledFrom(experiment.AllParts()), 0, 2).Draw(t, "without")}
		var working []episode.Episode
		for _, question := range rapid.SliceOfN(text, 1, 3).Draw(t, "questions") {
			got, said := must(r.Answer(t.Context(), question, working)), &episode.Answer{}
			for _, f := range got.Facts {
				if said.Evidence = append(said.Evidence, episode.Evidence{Fact: f.ID, Supports: true}); !f.Trusted() || !strings.Contains(got.Text, f.Text) {
					t.Fatalf("%q gives %q from %+v", question, got.Text, f)
				}
			}
			working = append(working, episode.Episode{Seen: question, Said: said, Trace: &got.Trace})
			must(r.Search(t.Context(), question, 3))
		}
	})
	if fmt.Sprintf("%s", must(m.Export(t.Context()))) != before {
		t.Error("recall has changed the records")
	}
}
