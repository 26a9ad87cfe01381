package experiment

import "math"

// An Allowance is how much one train step may spend.
type Allowance struct {
	budget Budget
	spent  Spend
	// share is the step's part of what is left to match, in the budget's unit.
	share int64
}

// Allow returns the allowance of a train step that declares so many steps, given
// what the trial has spent on learning, what the matched arm spent in all, and the
// steps that this and the later train steps declare together.
func (b Budget) Allow(spent, matched Spend, declared, declaredLeft int) Allowance {
	left := matched.in(b.Unit) - spent.in(b.Unit)
	return Allowance{b, spent, int64(math.Round(float64(left) * float64(declared) / float64(declaredLeft)))}
}

// mostStretch bounds how many times longer than declared a match makes a training.
const mostStretch = 1024

// Steps returns how many steps to declare in place of so many: the most that keep
// within the allowance, and no more than declared unless another arm is matched.
// Cost gives the spend of a training that declares n steps.
func (a Allowance) Steps(declared int, cost func(n int) Spend) int {
	fits := func(n int) bool {
		spend := cost(n)
		return !a.spent.Plus(spend).Exceeds(a.budget.Cap) && (a.budget.Match == "" || spend.in(a.budget.Unit) <= a.share)
	}
	most, tooMany := 0, declared
	for fits(tooMany) {
		if a.budget.Match == "" || tooMany >= declared*mostStretch {
			return tooMany
		}
		most, tooMany = tooMany, 2*tooMany
	}
	for tooMany-most > 1 {
		if n := (most + tooMany) / 2; fits(n) {
			most = n
		} else {
			tooMany = n
		}
	}
	return most
}

// Until returns the budget with no match, and with its cap lowered to an amount in its unit.
func (b Budget) Until(most Spend) Budget {
	limit := map[Unit]*int64{Steps: &b.Cap.Steps, Tokens: &b.Cap.Tokens, FLOPs: &b.Cap.FLOPs}[b.Unit]
	if amount := max(1, most.in(b.Unit)); *limit == 0 || amount < *limit {
		*limit = amount
	}
	return Budget{Cap: b.Cap}
}

// Affords returns how many of n things, each costing at most each, fit in what is
// left of the cap.
func (b Budget) Affords(spent, each Spend, n int) int {
	for i := range n {
		if spent = spent.Plus(each); spent.Exceeds(b.Cap) {
			return i
		}
	}
	return n
}
