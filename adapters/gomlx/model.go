// Package gomlx runs models on the CPU or on a GPU. With language models it
// generates, scores and trains adapters, and with encoders it embeds and
// reranks. docs/performance.md explains the design.
package gomlx

import (
	"fmt"

	"sbox/adapters/gomlx/internal/chat"
	"sbox/adapters/gomlx/internal/engine"
	"sbox/adapters/gomlx/internal/layer"
	"sbox/adapters/gomlx/internal/lora"
	"sbox/ports"
)

// A Model is a base model. It implements [ports.Model], [ports.Tokenizer], [ports.Streamer],
// [ports.Scorer], [ports.Revealer], [ports.Trainer] and [ports.Exchanger], and is safe for concurrent use.
type Model struct {
	view
	close func() error
}

// Close waits for the work in hand and frees the weights. From then on the
// model, its adapted models and its trainings fail to compute.
func (m *Model) Close() error { return m.close() }

// A base is what a model shares with its adapted models.
type base struct {
	tokenizer
	format    func() (chat.Format, error)
	spec      layer.Spec
	info      ports.ModelInfo
	adaptable lora.Base
	engine    *engine.Engine
}

// A view is a base with an adapter, or with none.
type view struct {
	*base
	adapter       lora.Adapter
	adapterDigest string
}

// Info implements [ports.Model].
func (v *view) Info() ports.ModelInfo {
	info := v.info
	info.Adapter = v.adapterDigest
	return info
}

// Adapted implements [ports.Trainer]. The result can do all that the receiver
// can, and needs no closing. On an adapted model, it replaces the adapter.
func (b *base) Adapted(data []byte) (ports.Model, error) {
	adapter, err := b.adaptable.DecodeAdapter(data)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ports.ErrBadAdapter, err)
	}
	return &view{base: b, adapter: adapter, adapterDigest: sha256Of(data)}, nil
}
