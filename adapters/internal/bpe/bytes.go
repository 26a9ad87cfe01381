package bpe

import "encoding/json"

// BytesJSON returns a tokenizer.json in which each byte is its own id, and [EndOfText] is 256.
func BytesJSON() ([]byte, error) {
	type object = map[string]any
	vocabulary := map[string]int{EndOfText: 256}
	for letter, b := range alphabet() {
		vocabulary[string(letter)] = int(b)
	}
	byteLevel := object{"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": true, "use_regex": true}
	return json.Marshal(object{
		"version": "1.0", "pre_tokenizer": byteLevel, "decoder": byteLevel,
		"added_tokens": []object{{"id": 256, "content": EndOfText, "special": true, "single_word": false, "lstrip": false, "rstrip": false, "normalized": false}},
		"model":        object{"type": "BPE", "vocab": vocabulary, "merges": []string{}},
	})
}
