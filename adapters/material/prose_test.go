package material_test

import "testing"

func TestProse(t *testing.T) {
	for _, test := range []struct {
		name, text string
		want       []string
	}{
		{"headings.md", "---\ntitle: x\n---\nFirst.\n\n# Rocks #\nOne\nwrapped.\n\nRivers\n======\n\n> Quoted.\n\n***\n",
			[]string{": First.", "Rocks: One wrapped.", "Rivers: Quoted."}},
		{"lists.md", "Colours:\n- Red,\n  dark.\n  * [x] Blue.\n2. Green.\n\nIt ends in\n12. That is all.",
			[]string{": Colours:", ": Red, dark.", ": Blue.", ": Green.", ": It ends in 12. That is all."}},
		{"code.md", "A.\n```go\n# no\n\nx := 1\n```\n<!-- not\n\nthis -->\nB.\n\n[page]: https://example.org", []string{": A.", ": B."}},
		{"inline.md", "**Ob** is ~~short~~ ***very*** *very* __long__ ![map](m.png)([see](https://example.org/a_(b))) &amp; <b>wet</b>.",
			[]string{": Ob is very very long (see) & wet."}},
		{"maths.md", "a*b*c, 2 * 3 * 4, x**2 + y**2, my_long_name, a<b, m[i][j], `*p*` and \\*q\\*.",
			[]string{": a*b*c, 2 * 3 * 4, x**2 + y**2, my_long_name, a<b, m[i][j], *p* and *q*."}},
		{"table.md", "| Rock | Hue |\n|---|:-:|\n| Velmite | red \\| blue |\n\nAfter.", []string{": Rock: Velmite; Hue: red | blue", ": After."}},
		{"plain.txt", "A *star*, at last.\r\n\r\n• One.\r\n• One.\r\n", []string{": A *star*, at last.", ": One."}},
		{"commas.txt", "Each page of the book has a number, title, text, and notes.", []string{": Each page of the book has a number, title, text, and notes."}},
		{"-", "[Ob](https://example.org) is long, and cold.\n\nIt is wide, too.", []string{": Ob is long, and cold.", ": It is wide, too."}},
	} {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			for _, lesson := range lessons(t, test.name, test.text, sourced) {
				got = append(got, lesson.Title+": "+lesson.Summary)
			}
			equal(t, got, test.want)
		})
	}
}

func TestAParagraphKeepsItsIDWhenOthersChange(t *testing.T) {
	before := lessons(t, "a.md", "# Rocks\n\nOld.\n\nVelmite is orange.\n", sourced)
	after := lessons(t, "b.md", "Preface.\n\n# Rocks\n\nNew.\n\nVelmite is\norange.\n", sourced)
	equal(t, after[2], before[1])
	if after[1].ID == before[0].ID {
		t.Error("a changed paragraph kept its id")
	}
}
