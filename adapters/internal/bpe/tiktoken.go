package bpe

import (
	"errors"
	"fmt"

	"sbox/adapters/internal/pickle"
)

// longestToken bounds the work of finding a token's halves.
const longestToken = 1024

// FromPickle reads a pickled Encoding of tiktoken's. It has no list of merges: any two
// neighbours merge if they make a token, and the lowest id goes first.
func FromPickle(data []byte) (*Tokenizer, error) {
	encoding, err := pickle.Read(data, "tiktoken.core.Encoding")
	if err != nil {
		return nil, err
	}
	pattern, _ := pickle.Get(encoding, "pat_str").(string)
	ranks, _ := pickle.Get(encoding, "mergeable_ranks").(*pickle.Object)
	special, _ := pickle.Get(encoding, "special_tokens").(*pickle.Object)
	switch {
	case ranks == nil || special == nil:
		return nil, errors.New("it is not an Encoding with its own mergeable_ranks and special_tokens")
	case splitBy(pattern) == nil:
		return nil, fmt.Errorf("the pat_str %.200q is not supported: only nanochat's is", pattern)
	}
	t := &Tokenizer{
		texts: make([]string, len(ranks.Keys)+len(special.Keys)), splits: []split{splitBy(pattern)}, whole: map[string]int{}, merges: map[pair]merge{},
	}
	err = errors.Join(takeTokens[pickle.Bytes](t, ranks, func(text string, id int) { t.whole[text] = id }), takeTokens[string](t, special, t.special.add))
	if err != nil {
		return nil, err
	}
	for b := range t.bytes {
		id, ok := t.whole[string([]byte{byte(b)})]
		if t.bytes[b] = id; !ok {
			return nil, fmt.Errorf("the vocabulary has no token for the byte %#02x", b)
		}
	}
	for text, id := range t.whole {
		for cut := 1; cut < len(text); cut++ {
			left, hasLeft := t.whole[text[:cut]]
			if right, hasRight := t.whole[text[cut:]]; hasLeft && hasRight {
				t.merges[pair{left, right}] = merge{rank: id, id: id}
			}
		}
	}
	return t, nil
}

func takeTokens[Text ~string](t *Tokenizer, dict *pickle.Object, add func(text string, id int)) error {
	for i, key := range dict.Keys {
		text, _ := key.(Text)
		id, ok := dict.Values[i].(int64)
		if !ok || text == "" || len(text) > longestToken || id < 0 || id >= int64(len(t.texts)) || t.texts[id] != "" {
			return fmt.Errorf("the vocabulary does not have one token, of at most %d bytes, for each id from 0 to %d", longestToken, len(t.texts)-1)
		}
		t.texts[id] = string(text)
		add(string(text), int(id))
	}
	return nil
}
