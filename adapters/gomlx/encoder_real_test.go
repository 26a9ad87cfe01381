//go:build real

package gomlx

import (
	"testing"

	"sbox/ports/portstest"
)

func TestRealEmbedderMatchesTransformers(t *testing.T) {
	path := cachedPath(t, exampleEmbedder)
	model := embedderAt(t, path)
	checkEmbeddings(t, model, "minilm", "mean", 1e-4)
	checkEmbeddings(t, embedderAt(t, variantOf(t, path, replace(poolingFile, `{"pooling_mode": "cls"}`))), "minilm", "cls", 1e-4)
	checkEveryCharacter(t, model, "minilm")
	if info := model.Info(); info.Context != 256 || info.Shape.Body != 10_616_832 || info.Shape.Head != 0 {
		t.Errorf("Info() = %+v", info)
	}
}

func TestRealRerankerMatchesTransformers(t *testing.T) {
	checkScores(t, rerankerAt(t, cachedPath(t, exampleReranker)), "minilm-reranker", 1e-3)
}

func TestRealEncodersKeepTheContracts(t *testing.T) {
	portstest.Embedder(t, embedderAt(t, cachedPath(t, exampleEmbedder)))
	portstest.Reranker(t, rerankerAt(t, cachedPath(t, exampleReranker)))
}

func TestRealEncodersGiveTheSameBits(t *testing.T) {
	checkSameBits(t, cachedPath(t, exampleEmbedder), cachedPath(t, exampleReranker), 5)
}
