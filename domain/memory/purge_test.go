package memory_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"sbox/domain/cognition"
	"sbox/domain/consolidate"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/exam"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/prompt"
	"sbox/domain/recall"
	"sbox/domain/score"
	"sbox/ports"
	"sbox/ports/portstest/fake"
)

var errDisk = errors.New("the disk is full")

// An erasing store keeps every byte that was written, as files do, until it is erased.
type erasing struct {
	ports.Store
	files []string
	fails bool
}

func erasingBox() *fake.Box {
	box := fake.NewBox()
	box.Records = &erasing{Store: box.Records}
	return box
}

type logging struct {
	ports.Writer
	store *erasing
}

func (w logging) Put(table, id string, data []byte) error {
	w.store.files = append(w.store.files, id+string(data))
	return w.Writer.Put(table, id, data)
}

func (s *erasing) Update(ctx context.Context, change func(ports.Writer) error) error {
	return s.Store.Update(ctx, func(w ports.Writer) error { return change(logging{w, s}) })
}

func (s *erasing) Erase(ctx context.Context) error {
	if s.fails {
		return errDisk
	}
	s.files = nil
	return s.Store.Erase(ctx)
}

func (s *erasing) dirty(text string) bool {
	return slices.ContainsFunc(s.files, func(record string) bool { return holds(record, text) })
}

func holds(record, text string) bool {
	return strings.Contains(strings.ToLower(record), strings.ToLower(strings.Join(strings.Fields(text), " ")))
}

// holding returns a record whose bytes have a text, if there is one.
func holding(m *memory.Memory, text string) string {
	for _, r := range must(m.Export(context.Background())) {
		if record := r.Table + " " + r.ID + " " + string(r.Data); holds(record, text) {
			return record
		}
	}
	return ""
}

func approve(memory.Purged) bool { return true }

func purge(m *memory.Memory, ids ...string) memory.Purged {
	return must(m.Purge(context.Background(), memory.Target{IDs: ids}, approve))
}

func purgeText(m *memory.Memory, text string) (memory.Purged, error) {
	return m.Purge(context.Background(), memory.Target{Texts: []string{text}}, approve)
}

func adapters(m *memory.Memory) []memory.Adapter { return view(m, memory.View.Adapters) }

// adopt stores an adapter with some bytes, as trained on some facts.
func adopt(box ports.Box, m *memory.Memory, data string, facts ...string) {
	digest := must(box.Adapters().Put(context.Background(), []byte(data)))
	must(0, m.Update(context.Background(), func(c *memory.Change) error {
		_, err := c.AddAdapter(memory.Adapter{Digest: digest, Facts: facts})
		return err
	}))
}

func TestAPurgeByIDTakesWhatSaysTheSameAndNothingElse(t *testing.T) {
	for _, c := range []struct {
		purged, other string
		goes          bool
	}{
		{"Tin melts in heat.", "Martin melts in heat.", false},
		{"Velmite is green.", "Dark Velmite is green.", false},
		{"Velmite is green.", "The egg of Velmite is green.", false},
		{"Oda likes tea", "Oda likes tea cakes.", false},
		{"Pell scored 3.", "Pell scored 3.14.", false},
		{"Tin is soft. It bends in heat.", "Wax is sticky. It bends in heat.", false},
		{"Oda: Hello there. Thanks!", "Pell: Thanks!", false},
		{green, "Velmite's color is green.", true},
		{"Velmite is green.", "Oda wrote that Velmite is green.", true},
		{"Velmite is green.", "Once more: VELMITE is green!", true},
	} {
		m := fresh()
		teach(m, true, lesson("a", c.purged), lesson("b", c.other))
		purge(m, "a")
		if left := strings.Join(active(m), " "); (left == "") != c.goes || !c.goes && (left != c.other || len(must(m.ByWords(t.Context(), c.other, 9))) != 1) {
			t.Errorf("%+v leaves %q", c, left)
		}
	}
}

func TestAPurgeFindsATextWhereverItStands(t *testing.T) {
	const secret = "Tango42"
	for name, hide := range map[string]func(l *curriculum.Lesson){
		"summary":              func(l *curriculum.Lesson) { l.Summary += " The code is x" + secret + "y." },
		"id":                   func(l *curriculum.Lesson) { l.ID = secret },
		"source":               func(l *curriculum.Lesson) { l.SourceURL += secret },
		"license":              func(l *curriculum.Lesson) { l.License = secret },
		"title":                func(l *curriculum.Lesson) { l.Title = secret },
		"concept":              func(l *curriculum.Lesson) { l.Concepts = []string{secret} },
		"prerequisite":         func(l *curriculum.Lesson) { l.Prerequisites = []string{secret} },
		"stage":                func(l *curriculum.Lesson) { l.Stage = secret },
		"question":             func(l *curriculum.Lesson) { l.Question = secret },
		"answer":               func(l *curriculum.Lesson) { l.Answer = secret },
		"subject":              func(l *curriculum.Lesson) { l.Subject = secret },
		"step":                 func(l *curriculum.Lesson) { l.Steps = []string{"Dial " + secret} },
		"column":               func(l *curriculum.Lesson) { l.Columns = map[string]string{secret: "1"} },
		"title of a procedure": func(l *curriculum.Lesson) { l.Steps, l.Title = []string{"Dial"}, secret },
	} {
		m, l := fresh(), lesson("a", green)
		hide(&l)
		teach(m, true, l, correction("b", l.ID), lesson("c", "Tin is gray."))
		must(consolidate.Distil(t.Context(), m))
		if holding(m, secret) == "" {
			t.Fatalf("the %s was not stored", name)
		}
		must(purgeText(m, "tANGO42"))
		if held := holding(m, secret); held != "" || !slices.Equal(active(m), []string{orange, "Tin is gray."}) {
			t.Errorf("a secret %s leaves %q and the record %s", name, active(m), held)
		}
		must(m.Check(t.Context()))
	}
}

func TestAPurgeErasesAnswersThatGiveTheFactAwayWithoutCitingIt(t *testing.T) {
	m := fresh()
	teach(m, true, lesson("a", "The password of Oda is swordfish."), lesson("b", green))
	l := cognition.Learner{Faculties: experiment.Faculties{Answer: episode.Model, Prompt: prompt.DefaultFrame()}, Memory: m, Model: fake.Parrot{Line: "swordfish"}}
	must(l.Converse(t.Context(), []cognition.Turn{{Question: "What is Oda's password?"}}))
	l.Model = fake.Parrot{}
	kept := must(l.Converse(t.Context(), []cognition.Turn{{Question: "How old is Oda?"}}))[0]
	paper := exam.Paper{Items: []exam.Item{{Key: score.Key{Question: "Tell me what password goes with Oda.", Answers: []string{"swordfish"}}}}}
	must(exam.Sit(t.Context(), l, "phase", "exam", paper, &exam.Corpus{}))
	if purged := purge(m, "a"); purged.Episodes != 2 || holding(m, "swordfish") != "" || holding(m, kept.Seen) == "" {
		t.Errorf("got %+v, and the record %s", purged, holding(m, "swordfish"))
	}
}

func TestAPurgeErasesAPromptThatQuotedAPieceOfTheFact(t *testing.T) {
	m := fresh()
	teach(m, true, lesson("a", green), lesson("long", "Velmite swordfish "+strings.Repeat("color ", 100)))
	l := cognition.Learner{Faculties: experiment.Faculties{Answer: episode.Hybrid, Recall: true, Prompt: prompt.DefaultFrame()}, Memory: m, Model: fake.Parrot{Line: "red"}}
	said := must(l.Converse(t.Context(), []cognition.Turn{{Question: "What is the color of velmite?"}}))[0].Said
	if purged := purge(m, "long"); said.Text != green || len(purged.Events) != 2 || holding(m, "swordfish") != "" {
		t.Errorf("after the answer %q, got %+v and the record %s", said.Text, purged, holding(m, "swordfish"))
	}
}

func TestARefusedOrBadPurgeChangesNothing(t *testing.T) {
	m := fresh()
	teach(m, true, lesson("a", green))
	before := must(m.Export(t.Context()))
	would := must(m.Purge(t.Context(), memory.Target{IDs: []string{"a"}}, func(memory.Purged) bool { return false }))
	if len(would.Facts) != 1 || would.Episodes != 1 || len(would.Events) != 1 {
		t.Errorf("the rehearsal shows %+v", would)
	}
	for _, target := range []memory.Target{{Texts: []string{" is "}}, {IDs: []string{"a", "nothing"}}} {
		if _, err := m.Purge(t.Context(), target, approve); !errors.Is(err, ports.ErrInvalid) {
			t.Errorf("%+v gives %v", target, err)
		}
	}
	if must(purgeText(m, "never taught")); !reflect.DeepEqual(must(m.Export(t.Context())), before) {
		t.Error("the records have changed")
	}
}

func TestWhatAPurgedFactSupersededStaysOutOfUseAtEveryLaterTime(t *testing.T) {
	clock := life.NewClock(life.Birth())
	m := must(memory.Open(t.Context(), fake.NewBox(), clock))
	teach(m, true, lesson("a", green), lesson("repeat", green))
	clock.Wait(2 * time.Hour)
	teach(m, true, correction("b", "a"))
	clock.Wait(2 * time.Hour)
	purge(m, "b")
	for hours, want := range map[time.Duration]string{1: green, 3: "", 5: ""} {
		r := recall.Recaller{Memory: m, Moment: fact.Moment{KnownAt: life.Birth().Add(hours * time.Hour)}}
		if got := must(r.Answer(t.Context(), "What is the color of velmite?", nil)).Text; got != want {
			t.Errorf("as known at hour %d, the answer is %q", hours, got)
		}
	}
	if len(active(m)) > 0 {
		t.Errorf("%q came back", active(m))
	}
	if must(m.Restore(t.Context(), []string{"a"})); !slices.Equal(active(m), []string{green}) {
		t.Errorf("restoring gives %q", active(m))
	}
}

func TestACorrectionOfAnOldValueDoesNotReachItsRepeatThroughAPurge(t *testing.T) {
	m := fresh()
	teach(m, true, lesson("a", green), lesson("b", orange), lesson("c", green), fake.Correction("d", "Oda speaks Czech.", "a"))
	if purge(m, "b"); !slices.Equal(active(m), []string{green, "Oda speaks Czech."}) {
		t.Errorf("%q are active", active(m))
	}
	must(m.Check(t.Context()))
}

func TestAShortenedLessonIsTaughtAgainAsItWasOrAsItIs(t *testing.T) {
	const first, last = "Tin is gray.", "Oda speaks Czech."
	for text, want := range map[string][]string{
		first + " " + green + " " + last:  {first, green, last},
		first + " " + orange + " " + last: {first, orange, last},
		first + " " + last:                {first, last},
		green:                             nil,
		last + " " + green + " " + first:  nil,
	} {
		m := fresh()
		teach(m, true, lesson("a", first+" "+green+" "+last))
		must(purgeText(m, "green"))
		_, err := m.Teach(t.Context(), []curriculum.Lesson{lesson("a", text)}, true)
		if errors.Is(err, ports.ErrInvalid) != (want == nil) || want != nil && !slices.Equal(active(m), want) {
			t.Errorf("%q gives %q, %v", text, active(m), err)
		}
		if found := len(must(m.ByWords(t.Context(), "velmite", 9))); found != max(0, len(want)-2) {
			t.Errorf("after %q, velmite is in %d passages", text, found)
		}
		must(m.Check(t.Context()))
	}
}

func TestALessonThatIsTaughtAgainIsLinkedAndJudgedAgain(t *testing.T) {
	m, claimed := fresh(), lesson("yes", "Oda speaks Czech.")
	claimed.Confidence = new(0.5)
	teach(m, true, lesson("no", "Oda does not speak Czech."))
	for range 2 {
		teach(m, true, claimed)
		if done := must(consolidate.Distil(t.Context(), m)); len(done.Contradictions) != 1 || done.Links != 1 {
			t.Errorf("got %+v", done)
		}
		purge(m, "yes")
	}
}

func TestPurgesThatWereCutShortAreAllFinishedOnOpening(t *testing.T) {
	box := erasingBox()
	store, m := box.Records.(*erasing), open(box)
	m.UseEmbedder(fake.Embedder{}, nil)
	teach(m, true, lesson("a", green), lesson("b", "Tin is gray."), lesson("c", "Ice is white. Oda speaks Czech."))
	must(0, m.Embed(t.Context()))
	vectors := box.Meanings
	box.Meanings, store.fails = stuck{vectors}, true
	m = open(box)
	for _, text := range []string{"green", "czech"} {
		if _, err := purgeText(m, text); !errors.Is(err, errDisk) || holding(m, text) != "" || !store.dirty(text) {
			t.Fatalf("purging %s gives %v", text, err)
		}
	}
	box.Meanings, store.fails = vectors, false
	m = open(box)
	query := ports.VectorQuery{Shelf: "told", Values: must(fake.Embedder{}.Embed(t.Context(), []string{"is"}))[0].Vector, Limit: 9}
	if left := must(vectors.Search(t.Context(), query)); store.dirty("green") || store.dirty("czech") || len(left) != 1 {
		t.Errorf("the files are not clear, or the vectors are %v", left)
	}
	// What is left of the shortened lesson gets a new vector.
	if m.UseEmbedder(fake.Embedder{}, nil); fmt.Sprintf("%.3f", must(m.ByMeaning(t.Context(), "Ice is white.\ncolor", 1))[0].Score) != "1.000" {
		t.Errorf("got %v", must(m.ByMeaning(t.Context(), "Ice is white.", 9)))
	}
}

// A stuck index cannot be written.
type stuck struct{ ports.VectorIndex }

func (stuck) Apply(context.Context, []ports.Vector, ports.Position) error { return errDisk }

func TestAnAnswerThatAPurgeOvertakesIsNotStored(t *testing.T) {
	m := fresh()
	teach(m, true, lesson("a", green))
	evidence := []episode.Evidence{episode.Cite(facts(m)[0])}
	purge(m, "a")
	if err := m.Update(t.Context(), func(c *memory.Change) error { return c.Use(evidence) }); err == nil {
		t.Error("a purged fact was used")
	}
}
