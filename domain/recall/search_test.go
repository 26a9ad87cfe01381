package recall_test

import (
	"fmt"
	"math"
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
	"sbox/ports"
	"sbox/ports/portstest/fake"
)

// found returns the lessons that a search finds, in order, with spaces between.
func found(t *testing.T, r recall.Recaller, query string) string {
	var ids []string
	for _, hit := range must(r.Search(t.Context(), query, 9)) {
		ids = append(ids, hit.Lesson)
	}
	return strings.Join(ids, " ")
}

func TestScoresAreReciprocalRanksWithAKOfSixty(t *testing.T) {
	word := rapid.SampledFrom(strings.Fields("amber basalt cobalt dolomite emery flint"))
	text := rapid.Map(rapid.SliceOfN(word, 1, 5), func(all []string) string { return strings.Join(all, " ") })
	rapid.Check(t, func(r *rapid.T) {
		var lessons []curriculum.Lesson
		for i, text := range rapid.SliceOfN(text, 1, 8).Draw(r, "texts") {
			lessons = append(lessons, lesson(fmt.Sprint(i), text))
		}
		m, query := knowing(t, lessons...), word.Draw(r, "query")
		m.UseEmbedder(fake.Embedder{}, nil)
		want := map[string]float64{}
		for _, hits := range [][]ports.Hit{must(m.ByWords(t.Context(), query, 99)), must(m.ByMeaning(t.Context(), query, 99))} {
			for _, hit := range hits {
				if rank := 1 + slices.IndexFunc(hits, func(other ports.Hit) bool { return other.Score == hit.Score }); hit.Score > 0 {
					want[strings.TrimSuffix(hit.ID, "/0")] += 1 / float64(60+rank)
				}
			}
		}
		got := must(recall.Recaller{Memory: m}.Search(t.Context(), query, 99))
		for i, hit := range got {
			if math.Abs(hit.Score-want[hit.Episode]) > 1e-12 || i > 0 && hit.Score > got[i-1].Score {
				r.Fatalf("got %+v, want %v", got, want)
			}
		}
		if len(got) != len(want) {
			r.Fatalf("got %+v, want %v", got, want)
		}
	})
}

func TestEachPartOfASearchDoesSomething(t *testing.T) {
	m := knowing(t, lesson("glow", "Velmite glows faintly."), lesson("mentor", "Oda's mentor is Pell."), lesson("home", "Pell lives in Turku."),
		lesson("tin", "Tin tin tin."), lesson("solder", "Tin is in the solder that the smith sells at the fair."), lesson("thanks", "Thanks go far."))
	m.UseEmbedder(fake.Embedder{Dimensions: 1 << 14, Synonyms: fake.Synonyms{"shines": "glows"}}, nil)
	for _, c := range []struct {
		part                 experiment.Part
		query, with, without string
	}{
		{experiment.Text, "glowing", "glow", ""},
		{experiment.Vectors, "shines", "glow", ""},
		{experiment.Graph, "mentor", "mentor home", "mentor"},
		{experiment.Rerank, "tin alloy", "solder tin", "tin solder"},
		{experiment.Routing, "Thanks!", "", "thanks"},
	} {
		r := recall.Recaller{Memory: m, Reranker: fake.Reranker{Synonyms: fake.Synonyms{"alloy": "solder"}}}
		with := found(t, r, c.query)
		r.Without = experiment.Parts{c.part}
		if without := found(t, r, c.query); with != c.with || without != c.without {
			t.Errorf("%+v gives %q and %q", c, with, without)
		}
	}
	for want, without := range map[string]experiment.Parts{"reranker": nil, "embeddings": {experiment.Rerank}, "words": {experiment.Vectors}} {
		if got := must(recall.Recaller{Memory: m, Reranker: fake.Reranker{}, Without: without}.Answer(t.Context(), "Where does Pell live?", nil)); got.Trace.Gate != want {
			t.Errorf("without %v, the gate goes by %s", without, got.Trace.Gate)
		}
	}
}

func TestASearchGoesDeeperPastWhatIsSuperseded(t *testing.T) {
	var lessons []curriculum.Lesson
	for i := range 150 {
		lessons = append(lessons, lesson(fmt.Sprint(i), fmt.Sprintf("The weight of velmite is %d.", i)))
	}
	m := knowing(t, append(lessons, correction("last", "The weight of velmite is a little under nine heavy stones.", "149"))...)
	must(consolidate.Distil(t.Context(), m))
	if with, without := found(t, recall.Recaller{Memory: m}, "velmite weight"), found(t, recall.Recaller{Memory: m, Without: experiment.Parts{experiment.SecondPass}}, "velmite weight"); with != "last" || without != "" {
		t.Errorf("got %q, and without a second pass %q", with, without)
	}
}

func TestTitlesAndConceptsAreSearchedAndLeadToNeighbours(t *testing.T) {
	a, b := lesson("a", "Velmite glows faintly."), lesson("b", "Tin bends easily.")
	a.Title, a.Concepts, b.Concepts = "Night lights", []string{"minerals"}, []string{"minerals"}
	r := recall.Recaller{Memory: knowing(t, a, b, lesson("c", "Oda sings."))}
	must(consolidate.Distil(t.Context(), r.Memory))
	for query, want := range map[string]string{"minerals": "b a", "lights": "a b"} {
		if got := found(t, r, query); got != want {
			t.Errorf("%q finds %q", query, got)
		}
	}
	if via := must(r.Search(t.Context(), "lights", 2))[1].Via; !slices.Equal(via, []string{"graph"}) {
		t.Errorf("the neighbour was found by %v", via)
	}
}

func TestALongLessonIsFoundByTheChunkThatMatches(t *testing.T) {
	var story strings.Builder
	for i := range 60 {
		fmt.Fprintf(&story, "Day%d brought rain and wind. ", i)
	}
	m := knowing(t, lesson("story", story.String()+"The color of Velmite is green. "+story.String()), lesson("run", strings.Repeat("la ", 200)+"finale"))
	for query, want := range map[string]string{"Velmite": "The color of Velmite is green.", "day30": "Day30 brought", "rain": "rain", "finale": "la finale"} {
		hits := must(recall.Recaller{Memory: m}.Search(t.Context(), query, 9))
		if len(hits) != 1 || !strings.Contains(hits[0].Text, want) || len(strings.Fields(hits[0].Text)) > 72 {
			t.Errorf("%q finds %+v", query, hits)
		}
	}
	finds(t, m, "story", "What is the color of Velmite?")
}

func TestAReplyIsFoundByWhatItRepliesTo(t *testing.T) {
	lessons := []curriculum.Lesson{lesson("hello", "Pell: Good day."), lesson("asks", "Oda: Which glaze won?"), lesson("says", "Pell: The celadon!"), lesson("other", "Tin bends.")}
	for i := range lessons {
		lessons[i].SourceURL = "urn:test:talk"
	}
	r := recall.Recaller{Memory: knowing(t, lessons...)}
	if got := found(t, r, "glaze"); got != "asks says hello" || !slices.Equal(must(r.Search(t.Context(), "glaze", 2))[1].Via, []string{"context"}) {
		t.Errorf("got %q", got)
	}
	if got := found(t, r, "celadon"); got != "says asks" {
		t.Errorf("got %q", got)
	}
}

func TestDecayLowersRankAndSparesWhatIsVerifiedOrWellUsed(t *testing.T) {
	clock := life.NewClock(life.Birth())
	m := must(memory.Open(t.Context(), fake.NewBox(), clock))
	for i, id := range []string{"idle", "used-once", "well-used", "verified", "new"} {
		if id == "new" {
			clock.Wait(400 * 24 * time.Hour)
		}
		must(m.Teach(t.Context(), []curriculum.Lesson{lesson(id, fmt.Sprintf("Kiln %d hums", i))}, id == "verified"))
		for range map[string]int{"used-once": 1, "well-used": 5}[id] {
			must(0, m.Update(t.Context(), func(c *memory.Change) error {
				return c.Use([]episode.Evidence{{Fact: fact.ID(id, 0), Episode: episode.ID(uint64(i + 1))}})
			}))
		}
	}
	if got := found(t, recall.Recaller{Memory: m}, "hums"); got != "well-used verified new used-once idle" {
		t.Errorf("got %q", got)
	}
	if got := found(t, recall.Recaller{Memory: m, Without: experiment.Parts{experiment.Decay}}, "hums"); got != "idle used-once well-used verified new" {
		t.Errorf("without decay, got %q", got)
	}
}

func TestAHitSaysWhatKindOfMemoryItIs(t *testing.T) {
	r := recall.Recaller{Memory: knowing(t, lesson("a", "Velmite glows faintly."))}
	for _, want := range []recall.Kind{recall.Episodic, recall.Semantic} {
		hit := must(r.Search(t.Context(), "velmite", 1))[0]
		if hit.Kind != want || !hit.Verified || hit.Confidence != 0.9 || hit.SourceURL != "urn:test:a" || !slices.Equal(hit.Facts, []string{fact.ID("a", 0)}) {
			t.Errorf("got %+v", hit)
		}
		must(consolidate.Distil(t.Context(), r.Memory))
	}
}
