package openai_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"sbox/adapters/openai"
)

// embedding answers, last text first, with the vector that a function gives for each text's length.
// It rejects a request of more than so many bytes, as llama.cpp does.
func embedding(t *testing.T, most int, vector func(int) string) *mock {
	return newMock(t, func(w http.ResponseWriter, _ *http.Request, got body) {
		var rows []string
		size := 0
		for i, text := range slices.Backward(got["input"].([]any)) {
			size += len(text.(string))
			rows = append(rows, fmt.Sprintf(`{"index":%d,"embedding":%s}`, i, vector(len(text.(string)))))
		}
		if size > most {
			send(w, http.StatusInternalServerError, `{"error":{"code":500,"message":"input (600 tokens) is too large to process. increase the physical batch size"}}`)
			return
		}
		send(w, http.StatusOK, `{"data":[`+strings.Join(rows, ",")+`]}`)
	})
}

func (m *mock) embedder() *openai.Embedder {
	m.Helper()
	e, err := m.servers.OpenEmbedder(m.Context(), m.URL)
	if err != nil {
		m.Fatal(err)
	}
	m.Cleanup(func() { _ = e.Close() })
	return e
}

func byLength(n int) string { return fmt.Sprintf("[%d,300]", n) }

func TestOversizedInputIsSplitAndThenShortened(t *testing.T) {
	m := embedding(t, 512, byLength)
	got, err := m.embedder().Embed(t.Context(), []string{strings.Repeat("a", 400), strings.Repeat("é", 800), strings.Repeat("a", 225)})
	if err != nil || len(got) != 3 || len(m.warnings) != 1 {
		t.Fatalf("got %v, %v, with the warnings %q", got, err, m.warnings)
	}
	for i, want := range [][]float32{{0.8, 0.6}, {0.8, 0.6}, {0.6, 0.8}} {
		if !slices.Equal(got[i].Vector, want) {
			t.Errorf("text %d has the vector %v", i, got[i].Vector)
		}
	}
	narrow := embedding(t, 30, byLength)
	_, err = narrow.embedder().Embed(t.Context(), []string{strings.Repeat("a", 1000)})
	if expectError(t, err, "physical batch size"); narrow.count() > 8 {
		t.Errorf("there were %d requests", narrow.count())
	}
}

func TestAnotherModelUnderTheSameNameIsNoticed(t *testing.T) {
	always := func(vector string) string {
		return embedding(t, 99, func(int) string { return vector }).embedder().Info().Weights
	}
	if one := always("[1,2,3]"); one != always("[1,2,3.001]") || one == always("[3,2,1]") || one == always("[1,2,3,2]") {
		t.Error("the digest does not follow the model")
	}
	for vector, want := range map[string]string{"[1,2,3]": "has changed", "[0,0]": "empty", "null": "empty", `"base64"`: "does not speak"} {
		m := embedding(t, 99, func(n int) string { return map[bool]string{true: vector, false: "[1,2]"}[n == 1] })
		_, err := m.embedder().Embed(t.Context(), []string{"a"})
		expectError(t, err, want)
	}
}
