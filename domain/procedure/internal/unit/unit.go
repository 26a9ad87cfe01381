// Package unit holds dimensions, units and quantities, and reads them in symbols or in words.
package unit

import (
	"fmt"
	"math"
	"strings"

	"sbox/domain/procedure/internal/token"
)

// A Dimension has the power of each base unit.
type Dimension [len(bases)]int8

// A month has no fixed length, so the calendar is a dimension apart from time.
var bases = [...]string{"kg", "m", "s", "A", "K", "mol", "rad", "B", "month"}

// The dimensions that the router knows by name.
var (
	Mass         = Dimension{1}
	Length       = Dimension{0, 1}
	Time         = Dimension{0, 0, 1}
	Velocity     = Dimension{0, 1, -1}
	Acceleration = Dimension{0, 1, -2}
	Force        = Dimension{1, 1, -2}
	Energy       = Dimension{1, 2, -2}
	Momentum     = Dimension{1, 1, -1}
	Temperature  = Dimension{4: 1}
	Angle        = Dimension{6: 1}
	Calendar     = Dimension{8: 1}
)

// Times returns the dimension of a product with a power of another.
func (d Dimension) Times(other Dimension, power int) Dimension {
	for i := range d {
		d[i] += other[i] * int8(power)
	}
	return d
}

// Raised returns the dimension of a power, if its own powers are whole and small.
func (d Dimension) Raised(power float64) (Dimension, bool) {
	for i, n := range d {
		raised := float64(n) * power
		if math.Abs(raised-math.Round(raised)) > 1e-9 || math.Abs(raised) > 20 {
			return d, false
		}
		d[i] = int8(math.Round(raised))
	}
	return d, true
}

// SI returns the dimension's coherent unit.
func (d Dimension) SI() Unit {
	for _, symbol := range strings.Fields("N J W Pa V ohm C Hz") {
		if u := symbols[symbol]; u.Dimension == d {
			return u
		}
	}
	var above, below []string
	for i, n := range d {
		if n > 0 {
			above = append(above, raise(bases[i], int(n)))
		} else if n < 0 {
			below = append(below, "/"+raise(bases[i], -int(n)))
		}
	}
	if len(above) == 0 && len(below) > 0 {
		above = []string{"1"}
	}
	return Unit{Symbol: strings.Join(above, "*") + strings.Join(below, ""), Dimension: d, Factor: 1}
}

func raise(symbol string, power int) string {
	if power == 1 {
		return symbol
	}
	return fmt.Sprintf("%s^%d", symbol, power)
}

// A Unit is Factor times the SI unit of its dimension. The zero of its scale is Offset of that.
type Unit struct {
	// Symbol is one that [Parse] reads as the unit.
	Symbol         string
	Dimension      Dimension
	Factor, Offset float64
	// Vague is true if the name has several common meanings, as "ton" has.
	Vague bool
}

// From returns an amount of the SI unit in this one.
func (u Unit) From(si float64) float64 {
	if u.Offset != 0 && math.Abs(si-u.Offset) < 1e-12*u.Offset {
		return 0
	}
	return (si - u.Offset) / u.Factor
}

// A Quantity is an amount of a unit.
type Quantity struct {
	Amount float64
	Unit
}

// SI returns the amount in the SI unit.
func (q Quantity) SI() float64 { return q.Amount*q.Factor + q.Offset }

// String is read again by [ParseQuantity].
func (q Quantity) String() string {
	return strings.TrimSpace(token.Decimal(q.Amount, 15) + " " + q.Symbol)
}

// Bare reports whether there is only a number.
func (q Quantity) Bare() bool { return q.Symbol == "" }
