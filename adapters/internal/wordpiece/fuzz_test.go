package wordpiece

import (
	"slices"
	"testing"
)

func FuzzTokenizer(f *testing.F) {
	f.Add(file(f), "Café 東京, unaffable! \xff", uint8(9))
	f.Fuzz(func(t *testing.T, data []byte, text string, room uint8) {
		tokenizer, err := FromJSON(data)
		if err != nil {
			return
		}
		limit := MinLimit + int(room)
		for _, input := range []Input{tokenizer.Encode(text, limit), tokenizer.EncodePair(text, text[len(text)/2:], limit)} {
			if len(input.Tokens) > limit || input.First > len(input.Tokens) || slices.Min(input.Tokens) < 0 || slices.Max(input.Tokens) >= tokenizer.Size() {
				t.Fatalf("with the limit %d and %d ids, it gives %+v", limit, tokenizer.Size(), input)
			}
		}
	})
}
