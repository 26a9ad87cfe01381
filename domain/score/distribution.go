package score

import "math"

// wilson returns Wilson's interval for a share of n independent things.
func wilson(share float64, n int, level float64) (low, high float64) {
	share = min(1, max(0, share))
	z := math.Sqrt2 * math.Erfinv(level)
	pull := z * z / float64(n)
	centre := (share + pull/2) / (1 + pull)
	width := math.Sqrt(pull*share*(1-share)+pull*pull/4) / (1 + pull)
	return centre - width, centre + width
}

// criticalT returns the t within which Student's distribution has the given share
// of its mass, on both sides of zero.
func criticalT(level float64, freedom int) float64 {
	freedom = min(freedom, 1000) // within 0.2% of the limit, and on the wide side
	low, high := 0.0, math.Pi/2
	for range 60 {
		if angle := (low + high) / 2; massWithin(angle, freedom) < level {
			low = angle
		} else {
			high = angle
		}
	}
	return math.Sqrt(float64(freedom)) * math.Tan(low)
}

// massWithin returns Student's mass within ±√freedom·tan(angle), by the finite
// series that whole degrees of freedom have.
func massWithin(angle float64, freedom int) float64 {
	sin, cos := math.Sincos(angle)
	odd := freedom % 2
	sum, term := 0.0, math.Pow(cos, float64(odd))
	for k := odd; k <= freedom-2; k += 2 {
		sum += term
		term *= cos * cos * float64(k+1) / float64(k+2)
	}
	if odd == 1 {
		return 2 / math.Pi * (angle + sin*sum)
	}
	return sin * sum
}
