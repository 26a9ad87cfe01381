package evidence

import (
	_ "embed" // for the weights
	"math"
	"slices"
	"sync"

	"sbox/domain/belief"
	"sbox/domain/fact"
	"sbox/domain/internal/words"
)

// Outputs counts a head's: a logit for each of [belief.Types], and then an argument's quality, as a rank from 0 to 1.
const Outputs = 9

// A Head is linear over the signs.
type Head [][Outputs]float64

// weights has the embedder's digest, the head with embeddings and then the one without, as 16-bit multiples of a unit. "just weigher" fits them.
//
//go:embed weights.bin
var weights []byte

const unit, digestLength = 1.0 / 2048, 64

// Fits reports whether the head was fitted for the embedder with some weights.
func Fits(digest string) bool { return digest == string(weights[:digestLength]) }

var heads = sync.OnceValue(func() [2]Head {
	both := make(Head, 2*Width)
	for i, w := range decode(weights[digestLength:], len(both)*Outputs) {
		both[i/Outputs][i%Outputs] = w
	}
	return [2]Head{both[:Width], both[Width:]}
})

// Shipped returns the head for signs with an embedding, or without.
func Shipped(embedded bool) Head {
	if embedded {
		return heads()[0]
	}
	return heads()[1]
}

// Apply returns the chance of each type, and the quality.
func (h Head) Apply(signs []Sign) (out [Outputs]float64) {
	for _, s := range signs {
		for i, w := range h[s.At] {
			out[i] += w * s.Value
		}
	}
	total := 0.0
	for i := range Outputs - 1 {
		out[i] = math.Exp(min(out[i], 50))
		total += out[i]
	}
	for i := range Outputs - 1 {
		out[i] /= total
	}
	return out
}

// mostDebunked is the most that a message scores if it only sounds like a refuted claim.
const mostDebunked = 0.07

// Judge returns a message's type and score. A citation scores by its kind, and a little by its quality as an argument. Anything else scores by that
// quality, and by how likely it is to be an argument at all.
func (h Head) Judge(text string, embedding []float32) (belief.Type, float64) {
	if Debunked(text) {
		return belief.DebunkedClaim, 0.03
	}
	out := h.Apply(Signs(text, embedding))
	if debunked := out[6]; debunked < 1 && (touchesDebunked(text) || finding.MatchString(text) && fact.Denies(words.Tokens(text))) {
		// It disputes a refuted claim or reports a null result, and only shares their words.
		out[6] = 0
		for i := range Outputs - 1 {
			out[i] /= 1 - debunked
		}
	}
	data, expert, argument := out[0], out[1], out[2]
	quality, cites := logistic(7*(out[Outputs-1]-0.35)), logistic(10*(data+expert-0.65))
	score := cites*(0.85*data+0.65*expert)/max(data+expert, 1e-9)*(0.6+0.4*quality) + (1-cites)*quality*(0.3+0.2*logistic(12*(argument-0.3)))
	kind := belief.Types()[slices.Index(out[:], slices.Max(out[:Outputs-1]))]
	if kind == belief.DebunkedClaim {
		score = min(score, mostDebunked)
	}
	return kind, math.Round(1000*score) / 1000
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
