package memory_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"sbox/domain/memory"
	"sbox/ports"
	"sbox/ports/portstest/fake"
)

// A metered embedder counts the texts that it embeds, and fails once it has a fault.
type metered struct {
	ports.Embedder
	texts int
	fault error
}

func (m *metered) Embed(ctx context.Context, texts []string) ([]ports.Embedding, error) {
	if m.fault != nil {
		return nil, m.fault
	}
	m.texts += len(texts)
	return m.Embedder.Embed(ctx, texts)
}

func embedding(box ports.Box, embedder ports.Embedder) *memory.Memory {
	m := open(box)
	m.UseEmbedder(embedder, nil)
	return m
}

func nearest(t *testing.T, m *memory.Memory) string {
	return fmt.Sprint(must(m.ByMeaning(t.Context(), "the color of velmite", 9)))
}

func TestAnotherEmbedderIndexesAgainWhateverItsDimensions(t *testing.T) {
	taught := func(box ports.Box, embedder ports.Embedder) *memory.Memory {
		m := embedding(box, embedder)
		teach(m, true, lesson("a", green), lesson("b", "Oda speaks Czech."), lesson("c", "Tin bends."))
		return m
	}
	box, last := fake.NewBox(), ""
	for _, embedder := range []fake.Embedder{{Dimensions: 8}, {Dimensions: 12}, {Dimensions: 8, Salt: "other"}, {Dimensions: 8}} {
		got, want := nearest(t, taught(box, embedder)), nearest(t, taught(fake.NewBox(), embedder))
		if got != want || got == last {
			t.Errorf("%+v gives %s, and in a new box %s", embedder, got, want)
		}
		last = got
	}
}

func TestEachPassageIsEmbeddedOnceAndAFailureLosesNothing(t *testing.T) {
	box, embedder := fake.NewBox(), &metered{Embedder: fake.Embedder{}}
	m := embedding(box, embedder)
	teach(m, false, lesson("a", green), lesson("b", "Tin bends."))
	must(0, m.Embed(t.Context()))
	must(m.VerifyFacts(t.Context(), []string{"a"}))
	must(m.Retire(t.Context(), []string{"b"}))
	teach(open(box), true, correction("c", "a"))

	m, embedder.fault = embedding(box, embedder), errDisk
	if _, err := m.ByMeaning(t.Context(), "velmite", 9); !errors.Is(err, errDisk) {
		t.Errorf("got %v", err)
	}
	embedder.fault = nil
	if must(0, m.Embed(t.Context())); embedder.texts != 3 || len(must(m.ByMeaning(t.Context(), "velmite", 9))) != 3 {
		t.Errorf("%d texts were embedded, and the nearest are %s", embedder.texts, nearest(t, m))
	}
}

func TestABoxWithoutVectorsIgnoresItsEmbedder(t *testing.T) {
	box := fake.NewBox()
	box.Meanings = nil
	m := embedding(box, fake.Embedder{})
	teach(m, true, lesson("a", green), lesson("b", "Tin bends."))
	if purge(m, "b"); nearest(t, m) != "[]" || answer(m, "What is the color of velmite?") != green {
		t.Errorf("got %s and %s", nearest(t, m), hits(t, m))
	}
}
