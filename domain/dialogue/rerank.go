package dialogue

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"sbox/domain/notebook"
	"sbox/domain/reflection"
)

var numerals = regexp.MustCompile(`\d+`)

// rerank has the helper put the most relevant of some items first. Those that it does not name follow, so it can lose none and add none.
func (t *turn) rerank(ctx context.Context, items []item) error {
	if t.Helper == nil || !t.Settings.HelperReranks || len(items) < 2 || t.record.ID == "" {
		return nil
	}
	var records []string
	cites := []string{t.record.ID}
	for i, it := range items {
		records = append(records, fmt.Sprintf("%d. %s", i+1, it.text))
		if cites = append(cites, it.ids...); it.note != "" {
			cites = append(cites, it.note)
		}
	}
	instruction := fmt.Sprintf("Which records help most to answer %q? Give only their numbers, the most helpful first.", notebook.Brief(t.Text, notebook.LongestText))
	reply, err := t.Helper.Ask(ctx, t.Memory, reflection.Request{
		Purpose: "rerank", Instruction: instruction, Records: records, Cites: cites, Tokens: 24, Least: t.Settings.HelperTokens,
	})
	before := slices.Clone(items)
	for _, digits := range slices.Backward(numerals.FindAllString(reply, -1)) {
		if n, _ := strconv.Atoi(digits); n >= 1 && n <= len(before) {
			at := slices.IndexFunc(items, func(it item) bool { return it.text == before[n-1].text })
			chosen := items[at]
			copy(items[1:at+1], items[:at])
			items[0] = chosen
		}
	}
	return err
}
