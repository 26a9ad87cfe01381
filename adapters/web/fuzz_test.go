package web

import (
	"errors"
	"testing"
	"unicode/utf8"

	"sbox/domain/source"
)

func FuzzExtract(f *testing.F) {
	f.Add(false, []byte(`<html><meta charset="latin1"><title>A</title><meta name="date" content="2031-05-17"><nav>x</nav><article><h1>B</h1><p>Velmite is <a href="/c">green</a>.<table><tr><th>a<td>b</table><ul><li>c</ul></article>`))
	f.Add(true, []byte("---\ntitle: A\ndate: 2031-05-17\n---\n# B\n\nVelmite is [green](c).\n"))
	f.Fuzz(func(t *testing.T, markdown bool, data []byte) {
		page, err := Extract("https://example.org/a", map[bool]string{false: "text/html", true: "text/markdown"}[markdown], data)
		if _, refused := errors.AsType[*source.Fault](err); !refused && (err != nil || page.Text == "" || !utf8.ValidString(page.Text+page.Title)) {
			t.Fatalf("it gives %+v and %v", page, err)
		}
	})
}
