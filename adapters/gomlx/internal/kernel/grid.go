// Package kernel has the operations in which a transformer spends its time. Only its
// innermost loops are written for each processor: AVX-512, AVX2, NEON and plain Go.
//
// Each value of a product is one chain of multiply-adds, in the order of the summed
// axis, and every other sum runs over one row. So a row's result is the same to
// the bit whatever rows are beside it, and however the work is divided.
package kernel

import "unsafe"

const (
	// tileRows and narrow are the size of the tile that every processor has.
	tileRows, narrow = 6, 16
	// side is the width of a wide tile, and of a block of weights.
	side = 64
)

// A Grid is a view of a matrix.
type Grid struct {
	Values        []float32
	Rows, Columns int
	// stride is the distance between rows, and step that between columns.
	stride, step int
}

// NewGrid views values as whole rows.
func NewGrid(values []float32, columns int) Grid {
	return Grid{values, len(values) / columns, columns, columns, 1}
}

// Row returns a row of a grid that is not flipped.
func (g Grid) Row(i int) []float32 { return g.Values[i*g.stride:][:g.Columns] }

// Band returns up to n rows, from one on.
func (g Grid) Band(from, n int) Grid {
	g.Values, g.Rows = g.Values[from*g.stride:], min(n, g.Rows-from)
	return g
}

// Strip returns up to n columns, from one on.
func (g Grid) Strip(from, n int) Grid {
	g.Values, g.Columns = g.Values[from*g.step:], min(n, g.Columns-from)
	return g
}

// Flipped returns the transpose, without moving a value.
func (g Grid) Flipped() Grid { return Grid{g.Values, g.Columns, g.Rows, g.step, g.stride} }

// address panics unless the grid's memory has room for this many of its rows and columns.
func (g Grid) address(rows, columns int) unsafe.Pointer {
	_ = g.Values[(rows-1)*g.stride+(columns-1)*g.step]
	return unsafe.Pointer(&g.Values[0])
}

// Repeated is a grid whose every row is row.
func Repeated(row []float32) Grid { return Grid{row, 1, len(row), 0, 1} }

var zeros [side]float32

// A tile sets c to from + a·b, for up to tileRows rows. Distances are in bytes.
type tile struct {
	a, b, c, from                                unsafe.Pointer
	aStride, aStep, bStride, cStride, fromStride int
	rows, depth                                  int
	// ahead is memory to bring into the cache meanwhile, aheadStep for each of depth.
	ahead     uintptr
	aheadStep int
}

// A lookahead is memory that will be needed next: pieces of size bytes, jump apart.
type lookahead struct {
	at                 uintptr
	pieces, size, jump int
}

// multiply sets c to from + a·b. Only a may be flipped. A from with no values is zero.
func multiply(c, from, a, b Grid, next lookahead) {
	if b.Columns%narrow != 0 {
		b = withMargin(b)
	}
	t := tile{aStride: 4 * a.stride, aStep: 4 * a.step, bStride: 4 * b.stride, depth: b.Rows}
	aAt, bAt, cAt := a.address(c.Rows, b.Rows), b.address(b.Rows, c.Columns), c.address(c.Rows, c.Columns)
	fromAt, fromStep := unsafe.Pointer(&zeros), 0
	if from.Values != nil {
		fromAt, fromStep = from.address(c.Rows, c.Columns), 4
	}
	for row := 0; row < c.Rows; row += tileRows {
		t.a, t.rows = unsafe.Add(aAt, row*t.aStride), min(tileRows, c.Rows-row)
		for column := 0; column < c.Columns; {
			t.b = unsafe.Add(bAt, 4*column)
			t.c, t.cStride = unsafe.Add(cAt, 4*(row*c.stride+column)), 4*c.stride
			t.from, t.fromStride = unsafe.Add(fromAt, fromStep*(row*from.stride+column)), 4*from.stride
			t.ahead, t.aheadStep = uintptr(t.b), 0
			if next.pieces > 0 {
				t.ahead, t.aheadStep = next.at, min(64, (next.size+t.depth-1)/t.depth)
				next.at, next.pieces = next.at+uintptr(next.jump), next.pieces-1
			}
			if left := c.Columns - column; left >= narrow {
				column += t.run(left)
			} else {
				column += t.runEdge(left)
			}
		}
	}
}

// withMargin returns b such that a whole tile can be read at its last columns. What
// lies beyond them is multiplied too, and dropped.
func withMargin(b Grid) Grid {
	if (b.Rows-1)*b.stride+b.Columns+narrow <= cap(b.Values) {
		return b
	}
	b.Values = append(make([]float32, 0, len(b.Values)+narrow), b.Values...)
	return b
}

// runEdge runs a tile that has fewer columns than a narrow one.
func (t tile) runEdge(columns int) int {
	var whole [tileRows][narrow]float32
	c, stride := t.c, t.cStride
	for i := range t.rows {
		copy(whole[i][:], unsafe.Slice((*float32)(unsafe.Add(t.from, i*t.fromStride)), columns))
	}
	t.c, t.from, t.cStride, t.fromStride = unsafe.Pointer(&whole), unsafe.Pointer(&whole), 4*narrow, 4*narrow
	t.run(narrow)
	for i := range t.rows {
		copy(unsafe.Slice((*float32)(unsafe.Add(c, i*stride)), columns), whole[i][:])
	}
	return columns
}

// Transpose copies g's columns to the rows of into.
func Transpose(into, g Grid) {
	if !Vectors() || g.Rows < 8 || g.Columns < 8 {
		for i := range g.Rows {
			for j, v := range g.Row(i) {
				into.Values[j*into.stride+i] = v
			}
		}
		return
	}
	to, from := into.address(g.Columns, g.Rows), g.address(g.Rows, g.Columns)
	for i := 0; i < g.Rows; i += 8 {
		i := min(i, g.Rows-8) // The last eight may overlap those before.
		transpose8(unsafe.Add(to, 4*i), unsafe.Add(from, 4*i*g.stride), 4*into.stride, 4*g.stride, g.Columns/8)
		if j := g.Columns - 8; j%8 != 0 {
			transpose8(unsafe.Add(to, 4*(j*into.stride+i)), unsafe.Add(from, 4*(i*g.stride+j)), 4*into.stride, 4*g.stride, 1)
		}
	}
}

func roundUp(n, step int) int { return parts(n, step) * step }

// parts counts the pieces of a size that n fills.
func parts(n, size int) int { return (n + size - 1) / size }
