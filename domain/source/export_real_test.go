//go:build real

package source

func Sure(claim string) float64 { return parse(claim).sure() }

var RewordingWeights = rewordingWeights

func RewordingSigns(statement, claim string, likeness Likeness) []float64 {
	return parse(statement).rewordingSigns(parse(claim), likeness)
}
