package consolidate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sbox/domain/consolidate"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/fact"
	"sbox/domain/memory"
	"sbox/domain/prompt"
	"sbox/domain/recall"
	"sbox/domain/training"
)

// summary returns the texts of a concept's summary, each of which must cite its episode.
func summary(t *testing.T, m *memory.Memory, concept string) (texts []string) {
	t.Helper()
	must(0, m.View(t.Context(), func(v memory.View) error {
		for _, f := range must(v.Summary(concept)) {
			if texts = append(texts, f.Text); !strings.Contains(must(v.Episode(f.Episode)).Seen, f.Text) {
				t.Errorf("%q is not in the episode that it cites", f.Text)
			}
		}
		return nil
	}))
	return texts
}

func active(t *testing.T, m *memory.Memory) string {
	var ids []string
	must(0, m.View(t.Context(), func(v memory.View) error {
		for _, f := range must(v.Facts()) {
			if f.Status == fact.Active {
				ids = append(ids, f.Source.Lesson)
			}
		}
		return nil
	}))
	return strings.Join(ids, " ")
}

func TestASupersededValueIsInNoSummaryOrReplayRow(t *testing.T) {
	const cube, gray = "The shape of Velmite is cube.", "The color of tin is gray."
	lessons := []curriculum.Lesson{lesson("a", green), lesson("b", cube), lesson("c", gray)}
	for i := range lessons {
		lessons[i].Concepts = []string{"minerals"}
	}
	m := knowing(t, lessons...)
	if done := must(consolidate.Distil(t.Context(), m)); done.Summaries != 2 || done.Links != 3 || !slices.Equal(summary(t, m, "Minerals"), []string{green, cube, gray}) {
		t.Errorf("got %+v and %q", done, summary(t, m, "minerals"))
	}
	train(t, m, "1", 9)
	must(m.Teach(t.Context(), []curriculum.Lesson{correction("d", orange, "a")}, true))
	for _, want := range [][]string{{cube}, {cube, orange}} {
		told := must(recall.Recaller{Memory: m}.Answer(t.Context(), "Tell me about Velmite.", nil)).Text
		rows := fmt.Sprint(must(consolidate.Prepare(t.Context(), m, prompt.DefaultFrame(), training.Recipe{Forms: fact.Forms()})).Fresh)
		if got := summary(t, m, "velmite"); !slices.Equal(got, want) || strings.Contains(fmt.Sprint(told, summary(t, m, "minerals"), rows), "green") {
			t.Errorf("the summaries are %q and %q, and the answer %q", got, summary(t, m, "minerals"), told)
		}
		must(consolidate.Distil(t.Context(), m))
	}
}

func TestASummaryPrefersWhatIsVerifiedAndUsedAndIsQuotedOnlyWhereVerified(t *testing.T) {
	m := knowing(t)
	for i := range 12 {
		must(m.Teach(t.Context(), []curriculum.Lesson{lesson(fmt.Sprint(i), fmt.Sprintf("Oda speaks L%d.", i))}, i < 2))
	}
	must(0, m.Update(t.Context(), func(c *memory.Change) error { return c.Use([]episode.Evidence{{Fact: fact.ID("2", 0)}}) }))
	must(consolidate.Distil(t.Context(), m))
	if got := strings.ReplaceAll(strings.Join(summary(t, m, "Oda"), ""), "Oda speaks ", ""); got != "L0.L1.L2.L7.L8.L9.L10.L11." {
		t.Errorf("got %s", got)
	}
	if got := must(recall.Recaller{Memory: m}.Answer(t.Context(), "Tell me about Oda.", nil)).Text; got != "Oda speaks L0. Oda speaks L1." {
		t.Errorf("got %s", got)
	}
}

const speaks, denial = "Oda speaks Czech.", "Oda does not speak Czech."

func TestTheLosingSideOfAContradictionIsRetired(t *testing.T) {
	for name, c := range map[string]struct {
		second     string
		confidence float64
		verified   bool
		want       string
	}{
		"the earlier":                   {denial, 0.9, true, "b"},
		"the less confident":            {denial, 0.5, true, "a"},
		"no longer":                     {"Oda no longer speaks Czech.", 0.9, true, "b"},
		"neither, until it is verified": {denial, 1, false, "a b"},
		"neither, for another value":    {"Oda does not speak Dutch.", 0.9, true, "a b"},
		"neither, for another time":     {"Oda did not speak Czech.", 0.9, true, "a b"},
	} {
		m, second := knowing(t, lesson("a", speaks), lesson("repeat", speaks)), lesson("b", c.second)
		must(consolidate.Distil(t.Context(), m))
		second.Confidence = &c.confidence
		must(m.Teach(t.Context(), []curriculum.Lesson{second}, c.verified))
		if done := must(consolidate.Distil(t.Context(), m)); active(t, m) != c.want || len(done.Contradictions) != 2-len(strings.Fields(c.want)) {
			t.Errorf("%s: %q are active after %+v", name, active(t, m), done)
		}
		must(m.Verify(t.Context(), []string{"b"}))
		if must(consolidate.Distil(t.Context(), m)); !c.verified && active(t, m) != "b" {
			t.Errorf("%s: once verified, %q are active", name, active(t, m))
		}
		must(m.Check(t.Context()))
	}
}

func TestAPairIsJudgedOnceSoRestoringTheLoserLasts(t *testing.T) {
	m := knowing(t, lesson("a", speaks), lesson("b", denial))
	want := memory.Conflict{Fact: fact.ID("a", 0), Lost: speaks, Won: denial, Reason: fact.Contradicted}
	if done := must(consolidate.Distil(t.Context(), m)); !slices.Equal(done.Contradictions, []memory.Conflict{want}) {
		t.Errorf("got %+v", done)
	}
	must(m.Restore(t.Context(), []string{"a"}))
	must(m.Teach(t.Context(), []curriculum.Lesson{lesson("c", "Oda works at Brill.")}, true))
	if done := must(consolidate.Distil(t.Context(), m)); len(done.Contradictions) > 0 || active(t, m) != "a b c" {
		t.Errorf("%q are active after %+v", active(t, m), done)
	}
}
