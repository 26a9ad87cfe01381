package kernel

import (
	"math"
	"unsafe"

	"sbox/adapters/gomlx/internal/crew"
	"sbox/adapters/gomlx/internal/pages"
)

// A Precision is the form in which a [Matrix] keeps its weights. All arithmetic is float32.
type Precision int

// The precisions.
const (
	Float32 Precision = iota
	// BFloat16 rounds each weight to 8 significant bits.
	BFloat16
	// Int8 rounds each weight to one of 255 levels, on a scale that 64 weights of one output share.
	Int8
)

// Halve returns the bits of the nearest bfloat16.
func Halve(v float32) uint16 {
	bits := math.Float32bits(v)
	return uint16((bits + 0x7fff + bits>>16&1) >> 16)
}

type byteBlock struct {
	scales [side]float32
	levels [side * side]int8
}

// blockSize is the room that a block takes, in float32 values.
func (p Precision) blockSize() int {
	return [...]int{side * side, side * side / 2, int(unsafe.Sizeof(byteBlock{})) / 4}[p]
}

// A Matrix is frozen weights that map In features to Out.
//
// They are cut into blocks of 64 inputs by 64 outputs, padded with zeros. The blocks
// of 64 outputs, a panel, lie together, so a product reads memory from end to end.
type Matrix struct {
	In, Out   int
	precision Precision
	blocks    []float32
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(store *pages.Store, in, out int, p Precision) (*Matrix, error) {
	blocks, err := store.Floats(parts(in, side) * parts(out, side) * p.blockSize())
	return &Matrix{In: in, Out: out, precision: p, blocks: blocks}, err
}

// from returns the memory from the block that begins at an input and an output.
func (m *Matrix) from(in, out int) []float32 {
	return m.blocks[(out/side*parts(m.In, side)+in/side)*m.precision.blockSize():]
}

// Fill sets the weights from a stored matrix of [In, Out], or of [Out, In] if it is
// flipped. Read gives its values from an index on, and is called concurrently.
func (m *Matrix) Fill(c *crew.Crew, flipped bool, read func(from int, into []float32) error) error {
	rows, columns := m.In, m.Out
	if flipped {
		rows, columns = columns, rows
	}
	failures := make([]error, parts(rows, side))
	c.Each(len(failures), rows*columns, func(desk *crew.Desk, item int) {
		row := item * side
		band, block := NewGrid(desk.Floats(min(side, rows-row)*columns), columns), NewGrid(desk.Floats(side*side), side)
		if failures[item] = read(row*columns, band.Values); failures[item] != nil {
			return
		}
		for column := 0; column < columns; column += side {
			part := band.Strip(column, side)
			if part.Rows < side || part.Columns < side {
				clear(block.Values)
			}
			if flipped {
				Transpose(block, part)
				m.precision.pack(m.from(column, row), block)
				continue
			}
			for i := range part.Rows {
				copy(block.Row(i), part.Row(i))
			}
			m.precision.pack(m.from(row, column), block)
		}
	})
	for _, err := range failures {
		if err != nil {
			return err
		}
	}
	return nil
}

// pack rounds a block to the nearest values of the precision, and ties to even.
func (p Precision) pack(into []float32, block Grid) {
	switch into = into[:p.blockSize()]; p {
	case Float32:
		copy(into, block.Values)
	case BFloat16:
		halves := (*[side * side]uint16)(pages.As[uint16](into))
		for i, v := range (*[side * side]float32)(block.Values) {
			halves[i] = Halve(v)
		}
	case Int8:
		(*byteBlock)(unsafe.Pointer(&into[0])).set((*[side * side]float32)(block.Values))
	}
}

func (b *byteBlock) set(values *[side * side]float32) {
	const (
		// Adding shift leaves the nearest whole number in a float32's low bits.
		shift = 3 << 22
		// leastScale has an inverse that is finite.
		leastScale = 1e-30
	)
	var peaks [side]uint32
	for i, v := range values {
		peaks[i%side] = max(peaks[i%side], math.Float32bits(v)<<1)
	}
	var inverses [side]float32
	for j, peak := range peaks {
		b.scales[j] = max(math.Float32frombits(peak>>1)/127, leastScale)
		inverses[j] = 1 / b.scales[j]
	}
	for i, v := range values {
		b.levels[i] = int8(math.Float32bits(v*inverses[i%side] + shift))
	}
}

// floats returns n blocks from an input and an output on. It uses room unless they are float32.
func (m *Matrix) floats(room []float32, in, out, n int) Grid {
	blocks := m.from(in, out)
	if m.precision == Float32 {
		return NewGrid(blocks[:n*side*side], side)
	}
	for i := range n {
		widen(m.precision, (*[side * side]float32)(room[i*side*side:]), unsafe.Pointer(&blocks[i*m.precision.blockSize()]))
	}
	return NewGrid(room[:n*side*side], side)
}
