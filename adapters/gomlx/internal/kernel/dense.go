package kernel

import (
	"unsafe"

	"sbox/adapters/gomlx/internal/crew"
)

// depth is how many rows of a panel are multiplied at a time. They stay in the
// second-level cache while every row of the input passes over them.
const depth = 12 * side

// Forward sets y to x·m + bias. The bias may be nil.
func (m *Matrix) Forward(c *crew.Crew, y, x Grid, bias []float32) {
	eachPanel(c, y, x, func(desk *crew.Desk, y, x Grid, out int) {
		var from Grid
		if bias != nil {
			from = Repeated(bias[out:])
		}
		if x.Rows == 1 && Vectors() {
			m.forwardRow(y.Values[:y.Columns], from.Values, x.Row(0), out)
			return
		}
		room, run := desk.Floats(depth*side), depth
		if m.precision != Float32 && x.Rows <= 4*tileRows {
			run = side // Widening is much of the work, so it stays in the first-level cache.
		}
		for in := 0; in < m.In; in += run {
			a := x.Strip(in, run)
			n := parts(a.Columns, side)
			size := 4 * n * m.precision.blockSize()
			next := lookahead{at: m.address(in, out) + uintptr(size), pieces: min(fetchers(x), n)}
			next.size, next.jump = size/next.pieces, size/next.pieces
			multiply(y, from, a, m.floats(room, in, out, n).Band(0, a.Columns), next)
			from = y
		}
	})
}

// forwardRow widens weights as it reads them, since each is used once.
func (m *Matrix) forwardRow(y, bias, x []float32, out int) {
	var sums [side]float32
	copy(sums[:], bias)
	t := tile{
		a: unsafe.Pointer(&x[:m.In][0]), b: unsafe.Pointer(&m.from(0, out)[0]), c: unsafe.Pointer(&sums), from: unsafe.Pointer(&sums),
		aStep: 4, bStride: 4 * side, rows: 1, depth: m.In,
	}
	t.runRow(m.precision)
	copy(y, sums[:])
}

// Backward sets dx to dy·mᵀ. It transposes blocks as it needs them, which costs
// less than a second copy of the weights would.
func (m *Matrix) Backward(c *crew.Crew, dx, dy Grid) {
	// Each tile fetches one block of the next run, so a run has no more blocks than there are tiles.
	size, run := 4*m.precision.blockSize(), min(depth, fetchers(dy)*side)
	eachPanel(c, dx, dy, func(desk *crew.Desk, dx, dy Grid, in int) {
		var from Grid
		panel, room := NewGrid(desk.Floats(depth*side), side), desk.Floats(side*side)
		for out := 0; out < m.Out; out += run {
			a := dy.Strip(out, run)
			for i := 0; i < a.Columns; i += side {
				Transpose(panel.Band(i, side), m.floats(room, in, out+i, 1))
			}
			next := lookahead{pieces: run / side, size: size, jump: size * parts(m.In, side)}
			if next.at = m.address(in, 0) + uintptr(size); out+run < m.Out {
				next.at = m.address(in, out+run)
			}
			multiply(dx, from, a, panel.Band(0, a.Columns), next)
			from = dx
		}
	})
}

// fetchers counts the tiles among which to divide the fetching of a run. It takes four to fetch it all.
func fetchers(x Grid) int { return max(4, parts(x.Rows, tileRows)) }

func (m *Matrix) address(in, out int) uintptr { return uintptr(unsafe.Pointer(&m.from(in, out)[0])) }

// eachPanel calls work with each 64 columns of y, and the first of them. It also
// divides the rows of y and x if there would be too few parts for the crew.
func eachPanel(c *crew.Crew, y, x Grid, work func(desk *crew.Desk, y, x Grid, column int)) {
	const leastRows = 8 * tileRows
	panels := parts(y.Columns, side)
	rows := max(leastRows, roundUp(parts(y.Rows, parts(3*c.Width(), panels)), tileRows))
	c.Each(panels*parts(y.Rows, rows), y.Rows*y.Columns*x.Columns/16, func(desk *crew.Desk, item int) {
		row, column := item/panels*rows, item%panels*side
		work(desk, y.Band(row, rows).Strip(column, side), x.Band(row, rows), column)
	})
}

// Large is the size from which a product's right factor is copied, a part at a time, to stay in the cache.
const Large = 1 << 16

// Product sets y to from + a·b. A may be flipped, and so may a [Large] b. From may be y, [Repeated], or the zero Grid.
func Product(c *crew.Crew, y, from, a, b Grid) {
	const rows, columns = 4 * tileRows, 4 * side
	if b.Rows*b.Columns >= Large {
		largeProduct(c, y, from, a, b)
		return
	}
	if y.Rows > rows {
		c.Each(parts(y.Rows, rows), y.Rows*(y.Columns+a.Columns), func(_ *crew.Desk, item int) {
			row := item * rows
			multiply(y.Band(row, rows), from.Band(row, rows), a.Band(row, rows), b, lookahead{})
		})
		return
	}
	c.Each(parts(y.Columns, columns), b.Rows*b.Columns, func(_ *crew.Desk, item int) {
		column := item * columns
		multiply(y.Strip(column, columns), from.Strip(column, columns), a, b.Strip(column, columns), lookahead{})
	})
}

func largeProduct(c *crew.Crew, y, from, a, b Grid) {
	// A part of b is run rows deep and, like a part of a, stays in the second-level cache.
	const run, wide, leastRows, mostRows = 4 * side, 4 * side, 16 * tileRows, 86 * tileRows
	strips := parts(y.Columns, wide)
	rows := min(mostRows, max(leastRows, roundUp(parts(y.Rows, parts(2*c.Width(), strips)), tileRows)))
	c.Each(strips*parts(y.Rows, rows), b.Rows*b.Columns, func(desk *crew.Desk, item int) {
		row, column := item/strips*rows, item%strips*wide
		y, from, a, b := y.Band(row, rows).Strip(column, wide), from.Band(row, rows).Strip(column, wide), a.Band(row, rows), b.Strip(column, wide)
		panel, room := NewGrid(desk.Floats(run*side), side), desk.Floats(a.Rows*(run+narrow))
		for in := 0; in < b.Rows; in += run {
			left := a.Strip(in, run)
			if left.step != 1 {
				left = left.into(NewGrid(room, run+narrow))
			}
			for out := 0; out < y.Columns; out += side {
				multiply(y.Strip(out, side), from.Strip(out, side), left, b.Band(in, run).Strip(out, side).into(panel), lookahead{})
			}
			from = y
		}
	})
}

// into copies g, flipped or not, to the corner of another grid, and returns the copy.
func (g Grid) into(room Grid) Grid {
	room = room.Band(0, g.Rows).Strip(0, g.Columns)
	if g.step != 1 {
		Transpose(room, g.Flipped())
		return room
	}
	for i := range g.Rows {
		copy(room.Row(i), g.Row(i))
	}
	return room
}

// TransposeAll is [Transpose], shared among a crew.
func TransposeAll(c *crew.Crew, into, g Grid) {
	strips := parts(g.Columns, side)
	c.Each(strips*parts(g.Rows, 4*side), g.Rows*g.Columns/8, func(_ *crew.Desk, item int) {
		row, column := item/strips*4*side, item%strips*side
		Transpose(into.Band(column, side).Strip(row, 4*side), g.Band(row, 4*side).Strip(column, side))
	})
}
