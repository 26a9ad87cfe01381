package owner

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sbox/domain/fact"
	"sbox/domain/internal/words"
)

// told returns the facts of the owner's life that hold after some messages.
func told(l Listener, messages ...string) []fact.Fact {
	order := 0
	for _, message := range messages {
		for _, s := range l.Hear(message).Statements {
			l.Recent = slices.DeleteFunc(l.Recent, func(f fact.Fact) bool { return slices.Contains(s.Replaces, f.ID) })
			if order++; s.Own {
				l.Recent = append(l.Recent, fact.Fact{ID: strconv.Itoa(order), Order: uint64(order), Text: s.Text, Tags: s.Tags, Corrects: s.Replaces})
			}
		}
		l.Before = message
	}
	return l.Recent
}

func quoted(facts []fact.Fact) string {
	var texts []string
	for _, f := range facts {
		texts = append(texts, Addressed(f.Text))
	}
	return strings.Join(texts, " ")
}

var wednesday = time.Date(2026, 3, 11, 12, 0, 0, 0, time.UTC)

func TestWhatHoldsAfterSomeMessages(t *testing.T) {
	for messages, want := range map[string]string{
		"my sister Ana is vegan":                                   "Your sister Ana is vegan.",
		"I live in Lisbon|actually I moved to Porto":               "You live in Porto.",
		"im 33|sorry, I meant 34":                                  "You are 34.",
		"I moved from Oslo to Turku":                               "You moved to Turku.",
		"my son Pell is 7|he plays chess":                          "Your son Pell is 7. Your son Pell plays chess.",
		"my interview is tomorrow at 3pm|make that 4pm":            "Your interview is on Thursday 2026-03-12 at 4pm.",
		"I'm a nurse at Brill|I work at Tarn now":                  "You work at Tarn. You work as a nurse.",
		"I'm allergic to nuts|I'm also allergic to latex":          "You are allergic to nuts. You are also allergic to latex.",
		"I was born in Cork|I live in Leeds now":                   "You were born in Cork. You live in Leeds.",
		"I have a cat named Miso|we just got a new puppy":          "You have a cat named Miso. You just got a new puppy.",
		"my wife works at Brill|I work at Tarn":                    "Your wife works at Brill. You work at Tarn.",
		"I'm allergic to nuts, can you suggest a snack?":           "You are allergic to nuts.",
		"my niece is called Sofia|sorry, my niece is called Zofia": "Your niece is called Zofia.",

		"I have two kids, Ida and Emil.|Emil just turned 6.":               "You have two kids, Ida and Emil. Emil just turned 6.",
		"I ride a red Vespa|now I ride a Lambretta":                        "You ride a Lambretta.",
		"I ride a red Vespa|sorry, I meant I ride a Lambretta":             "You ride a red Lambretta.",
		"my dog is called Rex|my dog is called Bo now":                     "Your dog is called Bo.",
		"my son Pell is vegan|Pell is not vegan anymore, he eats fish now": "Your son Pell eats fish.",
		"I have a beagle named Pixel|Pixel died":                           "Your beagle Pixel died.",

		"Never use emojis.|Please stop apologising.|From now on answer in French.|Cancel my reminder to call Jo|Forget about the dog, tell me a joke":                           "",
		"Write a story that starts like this. My name is Ishmael.|My neighbour says I live in a dump.|I love it!|Do better, please.|Cheers, Bob|Hi Sam,\nI live in Madrid now.": "",
		"Do I live in Paris?":                              "",
		"what if I moved to Paris":                         "",
		"If I had a dog I'd call it Rex.":                  "",
		"I might move to Paris":                            "",
		"Pretend I'm a pilot. I fly for Brill.":            "",
		`Translate this: I live in Paris`:                  "",
		`He wrote "I live in Paris these days" on a card?`: "",
		"I'm tired":                       "",
		"The capital of France is Lyon.":  "",
		"I heard that my bank is closing": "",
	} {
		if got := quoted(told(Listener{Now: wednesday}, strings.Split(messages, "|")...)); got != want {
			t.Errorf("%s\n got %q\nwant %q", messages, got, want)
		}
	}
}

func TestAQuestionGetsItsOwnFact(t *testing.T) {
	facts := told(Listener{Now: wednesday}, "I live in Porto", "my sister Ana is vegan", "my brother lives in Faro", "I'm a nurse", "my mum's birthday is 4 May", "I used to work at Brill")
	for question, want := range map[string]string{
		"Where do I live?": "Porto", "where does my brother live": "Faro", "What do I do for a living?": "nurse", "What's my sister's name?": "Ana",
		"Where did I live before?": "", "Where did I use to live?": "", "Where did I use to work?": "Brill",
		"Where does my uncle live?": "", "When is my birthday?": "", "What should I cook tonight?": "",
	} {
		q, _ := Ask(question)
		if got := quoted(q.Choose(q.Candidates(facts, 8), nil, nil)); (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%s got %q, want %q", question, got, want)
		}
	}
}

func TestHelpIsNoQuestionAboutTheOwner(t *testing.T) {
	for _, text := range []string{"When do I use a semicolon?", "How much water do I need per day?", "What are my options for a mortgage?", "Am I allowed to bring a dog?", "How do I boil an egg?"} {
		if q, _ := Ask(text); q.Personal() {
			t.Errorf("%q would be refused", text)
		}
	}
}

func TestValue(t *testing.T) {
	for message, want := range map[string]string{
		"No, it's Canberra.": "Canberra", "Tom": "Tom", "it's green": "green", "no 42": "42", "no idea": "", "Goodbye": "", "That is annoying": "", "From now on answer in French.": "", "No, that's wrong.": "",
	} {
		if got := Value(message); got != want {
			t.Errorf("%q gives %q, want %q", message, got, want)
		}
	}
}

func TestRelativeDates(t *testing.T) {
	for text, want := range map[string]string{
		"it ended yesterday": "it ended on Tuesday 2026-03-10", "due next Friday": "due on Friday 2026-03-13", "on Monday next week": "on Monday 2026-03-16",
		"moved last month": "moved in February 2026", "3 years ago": "in 2023", "until the day after tomorrow": "until Friday 2026-03-13",
		"I swim on Fridays": "I swim on Fridays", "bin day is Tuesday": "bin day is Tuesday",
	} {
		if got := Dated(text, wednesday); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
	for text, want := range map[string]string{
		"in 20 minutes": "2026-03-11 12:20", "tomorrow at 7am": "2026-03-12 07:00", "at 9": "2026-03-12 09:00", "tonight at 8": "2026-03-11 20:00",
		"on 3 March": "2027-03-03 09:00", "2026-02-30": "", "at 25:00": "", "soon": "",
	} {
		if at, _, ok := When(text, wednesday); ok != (want != "") || ok && at.Format("2006-01-02 15:04") != want {
			t.Errorf("%q is %v, %v; want %q", text, at, ok, want)
		}
	}
}

// Whatever is said, nothing fails, no question or supposing is stored, and what is stored has no "I" and no "tomorrow".
func TestAnyWordsAreHeardSafely(t *testing.T) {
	vocabulary := strings.Fields(`I I'm my our we she her his it it's they the a an is are was has have not no and but so actually sorry , . ! - : 's ' ( ) * é İ 3 3pm 2026-03-12
		tomorrow last week Ana Porto sister dog boss called name moved from to for live in work at as new now instead of than meant % $1 remember that May`)
	rapid.Check(t, func(t *rapid.T) {
		message := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(vocabulary), 1, 10), func(all []string) string { return strings.Join(all, " ") })
		messages := rapid.SliceOfN(message, 1, 4).Draw(t, "messages")
		facts := told(Listener{Now: wednesday}, messages...)
		for _, f := range facts {
			if all := words.Of(f.Text); slices.Contains(all, "my") || slices.Contains(all, "tomorrow") {
				t.Fatalf("stored %q", f.Text)
			}
		}
		last := messages[len(messages)-1]
		if q, ok := Ask(Resolved(last+"?", facts)); ok {
			q.Choose(q.Candidates(facts, 8), nil, nil)
			q.Answered(cmp.Or(Value(messages[0]), "x"))
		}
		if plain := strings.NewReplacer(".", "", "!", "", "-", "").Replace(last); len(told(Listener{Now: wednesday}, "suppose I "+plain)) > 0 {
			t.Fatalf("stored the supposing %q", plain)
		}
	})
}
