package lora

import (
	"bytes"
	"testing"

	"sbox/domain/training"
)

// An adapter that is read, in either form, can be written and read again unchanged.
func FuzzAdapter(f *testing.F) {
	base := Base{Weights: "w", Tokenizer: "t", Modules: []Module{{Name: "h.0.mlp.c_fc", In: 2, Out: 1}}, Tensors: []Tensor{{"h.0.mlp.c_fc.weight", 2, 1}}}
	layout, err := base.Resolve(training.LoRA{Rank: 1, Alpha: 2, Layers: []int{0}})
	if err != nil {
		f.Fatal(err)
	}
	sound := Adapter{Layout: layout, Values: []float32{1, 2, 3}}
	own, err := base.EncodeAdapter(sound)
	if err != nil {
		f.Fatal(err)
	}
	peft, err := base.EncodePEFT(sound, "m")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(own, []byte{})
	f.Add(peft[PEFTWeights], peft[PEFTConfig])
	f.Fuzz(func(t *testing.T, weights, config []byte) {
		adapter, err := base.DecodeAdapter(weights)
		if len(config) > 0 {
			adapter, err = base.DecodePEFT(map[string][]byte{PEFTConfig: config, PEFTWeights: weights}, "m")
		}
		if err != nil {
			return
		}
		first, err := base.EncodeAdapter(adapter)
		if err == nil {
			adapter, err = base.DecodeAdapter(first)
		}
		if err != nil {
			t.Fatal(err)
		}
		if second, err := base.EncodeAdapter(adapter); err != nil || !bytes.Equal(first, second) {
			t.Fatalf("%q comes back as %q and %v", first, second, err)
		}
	})
}
