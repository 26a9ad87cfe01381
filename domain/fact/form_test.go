package fact_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sbox/domain/fact"
)

func sentence(text string) fact.Fact { return fact.Read([]string{text}, "")[0] }

func TestABareSentenceTakesEveryForm(t *testing.T) {
	for text, want := range map[string][]fact.Drill{
		"Velmite is found in Oslo.": {
			{Form: fact.Questions, Question: "Do you know what Velmite is found in?", Answer: "Oslo"},
			{Form: fact.Paraphrases, Question: "Where is Velmite found?", Answer: "Oslo"},
			{Form: fact.Statements, Question: "Velmite is found in", Answer: "Oslo"},
			{Form: fact.Mentions, Question: "Velmite is associated with", Answer: "Oslo"},
			{Form: fact.Clozes, Question: "Fill the gap: Velmite is found in ___.", Answer: "Oslo"},
			{Form: fact.Reverses, Question: "X is found in Oslo. What is X?", Answer: "Velmite"},
		},
		"The yard that built Sea Lark is Smith of Leith.": {
			{Form: fact.Paraphrases, Question: "Name the yard that built Sea Lark.", Answer: "Smith of Leith"},
			{Form: fact.Reverses, Question: "Name X. The yard that built X is Smith of Leith.", Answer: "Sea Lark"},
		},
		"Tarnick lives in swamps.": {{Form: fact.Paraphrases, Question: "What does Tarnick live in?", Answer: "swamps"}},
	} {
		got := sentence(text).Drills(fact.Forms()...)
		for _, drill := range want {
			if !slices.Contains(got, drill) {
				t.Errorf("%v is not among %v", drill, got)
			}
		}
	}
}

func TestNoFormGivesAnExamsQuestionOrItsOwnAnswer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[A-Z]x[a-z]{2,5}( [A-Z]x[a-z]{2,4})?`).Draw(t, "name")
		frame := rapid.SampledFrom([]string{
			"The color of # is @.", "# is made of @.", "# speaks @.", "# has @.", "The firm that sells # is @.", "In winter, # lives in @.", "#'s owner is @.",
		}).Draw(t, "frame")
		f := sentence(strings.NewReplacer("#", name, "@", "Zzyzx").Replace(frame))
		var exams []string
		for _, wording := range []fact.Wording{fact.Development, fact.HeldOut} {
			forth, _ := f.Ask(wording)
			back, _ := f.AskBack(wording)
			exams = slices.Concat(exams, forth, back)
		}
		drills := f.Drills(fact.Forms()...)
		for _, drill := range drills {
			if slices.Contains(exams, drill.Question) || strings.Contains(drill.Question, drill.Answer) || strings.ContainsAny(drill.Question, "{}") {
				t.Fatalf("%+v", drill)
			}
			if renamed, ok := f.Rename(drill.Question, "Other"); drill.Form != fact.Reverses && (!ok || strings.Contains(renamed, name)) {
				t.Fatalf("%q is renamed to %q", drill.Question, renamed)
			}
		}
		if len(drills) < 15 || f.Name() != name {
			t.Fatalf("%q has the name %q and %d drills", f.Text, f.Name(), len(drills))
		}
	})
}

func TestAnyTextCanBeDrilled(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		part := rapid.StringMatching(`(?:the|The|is|of|_|É|x|Oda|'s|\.| |\{|7){0,6}`)
		f := sentence("Oda " + part.Draw(t, "text"))
		if rapid.Bool().Draw(t, "claims") {
			f.Claim = fact.Claim{Subject: part.Draw(t, "subject"), Relation: part.Draw(t, "relation"), Value: part.Draw(t, "value")}
		}
		for _, drill := range f.Drills(fact.Forms()...) {
			if f.Rename(drill.Question, "Other"); drill.Question == "" || drill.Answer == "" {
				t.Fatalf("%+v gives %+v", f, drill)
			}
		}
	})
}

func TestRenamingTakesWholeWords(t *testing.T) {
	if got, _ := sentence("The color of Ann is red.").Rename("Annex, Joann, Ann's and Ann?", "Bo"); got != "Annex, Joann, Bo's and Bo?" {
		t.Error(got)
	}
}
