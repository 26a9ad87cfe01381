package evidence

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzRead(f *testing.F) {
	f.Add("A 2019 study in Nature (n = 1,200) by Dr. Tarn found that coffee doesn't harm sleep, but it was retracted.", "coffee")
	f.Add("Everyone knows it! Don't you think remote work is better than offices? İt is.", "remote work")
	f.Fuzz(func(t *testing.T, text, topic string) {
		text, topic = strings.ToValidUTF8(text, "?"), strings.ToValidUTF8(topic, "?")
		for _, side := range []int{Direction(text, topic), Meant(text, topic), Proposes(text, topic)} {
			if side < -1 || side > 1 {
				t.Fatalf("the side is %d", side)
			}
		}
		read := func() string {
			return fmt.Sprint(Claim(text), Remarks(text), SourceOf(text, topic), Debunked(text), Asserts(text))
		}
		if first, second := read(), read(); first != second || !utf8.ValidString(first) {
			t.Fatalf("it reads as %q, and then as %q", first, second)
		}
	})
}
