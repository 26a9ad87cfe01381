// Package logistic weighs signs into a chance, and fits such weights to examples.
package logistic

import "math"

// Chance returns the one that some weights give to as many signs.
func Chance(weights, signs []float64) float64 { return 1 / (1 + math.Exp(-sum(weights, signs))) }

func sum(weights, signs []float64) (total float64) {
	for i, w := range weights {
		total += w * signs[i]
	}
	return total
}

// An Example is a choice of one among some options, or of none. With one option it is a yes or a no.
type Example struct {
	// Options each have their signs, of which the first is always 1. Right marks those that would do.
	Options [][]float64
	Right   []bool
}

// Fit returns the weights of least log loss, by Newton's method, with a penalty of half the square of each but the first.
// An option's odds are against choosing none.
func Fit(examples []Example) []float64 {
	n := len(examples[0].Options[0])
	w := make([]float64, n)
	for range 20 {
		// Each row has the curvatures, and then the slope.
		system := make([][]float64, n)
		for s := range system {
			if system[s] = make([]float64, n+1); s > 0 {
				system[s][s], system[s][n] = 1, w[s]
			}
		}
		for _, e := range examples {
			e.addTo(system, w)
		}
		for s, step := range solve(system) {
			w[s] -= step
		}
	}
	return w
}

func (e Example) addTo(system [][]float64, w []float64) {
	odds, all, right := make([]float64, len(e.Options)), 1.0, 0.0
	for i, signs := range e.Options {
		odds[i] = math.Exp(sum(w, signs))
		if all += odds[i]; e.Right[i] {
			right += odds[i]
		}
	}
	mean := make([]float64, len(w))
	for i, signs := range e.Options {
		p := odds[i] / all
		miss := p
		if e.Right[i] {
			miss -= odds[i] / right
		}
		for s, x := range signs {
			mean[s], system[s][len(w)] = mean[s]+p*x, system[s][len(w)]+miss*x
			for other, y := range signs {
				system[s][other] += p * x * y
			}
		}
	}
	for s := range w {
		for other := range w {
			system[s][other] -= mean[s] * mean[other]
		}
	}
}

// solve eliminates without pivoting, which a positive definite system does not need.
func solve(system [][]float64) []float64 {
	for s := range system {
		for row := range system {
			if share := system[row][s] / system[s][s]; row != s {
				for column := range system[row] {
					system[row][column] -= share * system[s][column]
				}
			}
		}
	}
	solution := make([]float64, len(system))
	for s := range system {
		solution[s] = system[s][len(system)] / system[s][s]
	}
	return solution
}
