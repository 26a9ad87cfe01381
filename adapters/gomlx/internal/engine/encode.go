package engine

import (
	"cmp"
	"context"
	"errors"
	"math/bits"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"

	"sbox/adapters/gomlx/internal/bridge"
	"sbox/adapters/gomlx/internal/layer"
	"sbox/adapters/gomlx/internal/tensorfile"
	"sbox/adapters/internal/wordpiece"
)

// encoderTokens is the size of an encoder's full pass.
const encoderTokens = 256

// An Encoder runs a network that reads whole texts. It is safe for concurrent use.
//
// A pass lays texts end to end, so the projections see no padding. For attention,
// each text is copied to the start of a slot of its own. Its sums are then taken in
// one order wherever it lies, and so its result is the same to the bit.
type Encoder struct {
	runner[encoderShape]
	network layer.Encoder
	spec    layer.EncoderSpec
}

// An encoderShape identifies a graph. Its slots each have room for slotSize tokens.
type encoderShape struct{ tokens, slots, slotSize int }

// NewEncoder returns an encoder that has loaded nothing yet.
func NewEncoder(network layer.Encoder) *Encoder {
	return &Encoder{runner: newRunner[encoderShape](), network: network, spec: network.Spec()}
}

// Encode calls visit with each text's index and its rows of [layer.Encoder.Encode],
// which visit must not keep. Other callers may take a turn between its passes.
func (e *Encoder) Encode(ctx context.Context, texts []wordpiece.Input, visit func(i int, rows []float32)) error {
	order := make([]int, len(texts))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(texts[b].Tokens), len(texts[a].Tokens)) })
	for len(order) > 0 {
		n, s := nextPass(texts, order)
		if err := e.take(ctx, func() error { return e.encode(ctx, s, texts, order[:n], visit) }); err != nil {
			return err
		}
		order = order[n:]
	}
	return nil
}

// nextPass returns how many texts, of an order with the longest first, share a pass.
func nextPass(texts []wordpiece.Input, order []int) (n int, s encoderShape) {
	tokens := len(texts[order[0]].Tokens)
	s.slotSize = powerOfTwo(max(tokens, 16))
	for n = 1; n < len(order) && n*s.slotSize < 4*encoderTokens; n++ {
		more := tokens + len(texts[order[n]].Tokens)
		if more > encoderTokens {
			break
		}
		tokens = more
	}
	s.tokens, s.slots = roundUp(tokens, 8), powerOfTwo(n)
	return n, s
}

func powerOfTwo(atLeast int) int { return 1 << bits.Len(uint(atLeast-1)) }

// A packing is the inputs of a pass. Padding has zeros in all of them.
type packing struct {
	// vectors, positions and types describe the tokens.
	vectors          []float32
	positions, types []int32
	// starts and lengths locate each text among the tokens.
	starts, lengths []int32
	// toSlots has the token for each place in the slots, and fromSlots the reverse.
	toSlots, fromSlots []int32
}

func (e *Encoder) pack(s encoderShape, texts []wordpiece.Input, members []int) (packing, error) {
	width := e.spec.Lexicon.Width
	p := packing{
		vectors: make([]float32, s.tokens*width), positions: make([]int32, s.tokens), types: make([]int32, s.tokens),
		starts: make([]int32, bucket(s.slots)), lengths: make([]int32, s.slots),
		toSlots: make([]int32, s.slots*s.slotSize), fromSlots: make([]int32, s.tokens),
	}
	at := 0
	for slot, member := range members {
		text := texts[member]
		p.starts[slot], p.lengths[slot] = int32(at), int32(len(text.Tokens))
		for position, token := range text.Tokens {
			if err := e.spec.Lexicon.Read(token, p.vectors[at*width:][:width]); err != nil {
				return packing{}, err
			}
			place := slot*s.slotSize + position
			p.positions[at], p.toSlots[place], p.fromSlots[at] = int32(position), int32(at), int32(place)
			if position >= text.First {
				p.types[at] = 1
			}
			at++
		}
	}
	return p, nil
}

func (e *Encoder) encode(
	ctx context.Context, s encoderShape, texts []wordpiece.Input, members []int, visit func(int, []float32),
) error {
	in, err := e.pack(s, texts, members)
	if err != nil {
		return err
	}
	build := func(p *bridge.Program) []*graph.Node { return e.graph(p, s) }
	results, err := e.execute(ctx, s, build, in.vectors, in.positions, in.types, in.starts, in.lengths, in.toSlots, in.fromSlots)
	if err != nil {
		return err
	}
	values, err := results[0].Floats()
	if err != nil {
		return err
	}
	if !tensorfile.Finite(values) {
		return errors.New("the model's output is not finite: its weights are too large")
	}
	for slot, member := range members {
		if e.spec.FirstOnly {
			width := len(values) / len(in.starts)
			visit(member, values[slot*width:][:width])
		} else {
			width := len(values) / s.tokens
			visit(member, values[int(in.starts[slot])*width:][:int(in.lengths[slot])*width])
		}
	}
	return nil
}

func (e *Encoder) graph(p *bridge.Program, s encoderShape) []*graph.Node {
	indexes := func(dims ...int) *graph.Node { return p.Input(dtypes.Int32, append(dims, 1)...) }
	pass := &layer.Pass{Program: p, Vectors: p.Input(dtypes.Float32, s.tokens, e.spec.Lexicon.Width)}
	pass.Positions, pass.Types, pass.Outputs = indexes(s.tokens), indexes(s.tokens), indexes(bucket(s.slots))
	lengths := p.Input(dtypes.Int32, s.slots)
	toSlots, fromSlots := indexes(s.slots, s.slotSize), indexes(s.tokens)
	pass.Attend = func(_ int, query, key, value *graph.Node) *graph.Node {
		mixed := p.SlotAttention(graph.Gather(query, toSlots), graph.Gather(key, toSlots), graph.Gather(value, toSlots), lengths)
		return graph.Gather(graph.Reshape(mixed, -1, query.Shape().Dim(1), query.Shape().Dim(2)), fromSlots)
	}
	return []*graph.Node{e.network.Encode(pass)}
}
