package experiment_test

import (
	"testing"

	"pgregory.net/rapid"

	"sbox/domain/experiment"
)

// price returns the cost of a training whose steps have from 20 to 29 tokens.
func price(n int) (spend experiment.Spend) {
	for i := range int64(n) {
		tokens := 20 + i*7%10
		spend = spend.Plus(experiment.Spend{Steps: 1, Tokens: tokens, FLOPs: 1000 * tokens})
	}
	return spend
}

// live returns what trainings of the declared lengths spend under a budget.
func live(budget experiment.Budget, matched experiment.Spend, declared []int) (spent experiment.Spend) {
	left := 0
	for _, n := range declared {
		left += n
	}
	for _, n := range declared {
		spent = spent.Plus(price(budget.Allow(spent, matched, n, left).Steps(n, price)))
		left -= n
	}
	return spent
}

func TestBudgets(t *testing.T) {
	step := experiment.Spend{Steps: 1, Tokens: 29, FLOPs: 29000}
	rapid.Check(t, func(t *rapid.T) {
		declared := rapid.SliceOfN(rapid.IntRange(1, 50), 1, 4).Draw(t, "declared")
		unit := rapid.SampledFrom([]experiment.Unit{experiment.Steps, experiment.Tokens, experiment.FLOPs}).Draw(t, "unit")
		matched := price(rapid.IntRange(0, 500).Draw(t, "matched"))
		match := experiment.Budget{Match: "other", Unit: unit}
		if short := matched.In(unit) - live(match, matched, declared).In(unit); short < 0 || short >= step.In(unit) {
			t.Errorf("a match falls %d short", short)
		}
		limit := experiment.Spend{Steps: rapid.Int64Range(0, 99).Draw(t, "steps"), Tokens: rapid.Int64Range(1, 3000).Draw(t, "tokens")}
		over := func(s experiment.Spend) bool {
			return s.Tokens > limit.Tokens || limit.Steps > 0 && s.Steps > limit.Steps
		}
		match.Cap = limit
		free, capped := live(experiment.Budget{}, matched, declared), live(experiment.Budget{Cap: limit}, matched, declared)
		if over(capped) || over(live(match, matched, declared)) || capped != free && !over(capped.Plus(step)) || capped.Steps > free.Steps {
			t.Errorf("%+v is capped to %+v", free, capped)
		}
	})
}

func TestAMatchKeepsTheProportionsOfItsTrainings(t *testing.T) {
	allowance := experiment.Budget{Match: "other", Unit: experiment.Steps}.Allow(experiment.Spend{}, price(200), 10, 40)
	if got := allowance.Steps(10, price); got != 50 {
		t.Errorf("got %d", got)
	}
}

func TestAffords(t *testing.T) {
	for limit, want := range map[int64]int{0: 5, 19: 0, 39: 2, 40: 3, 999: 5} {
		budget, ten := experiment.Budget{Cap: experiment.Spend{Tokens: limit}}, experiment.Spend{Tokens: 10}
		if got := budget.Affords(ten, ten, 5); got != want {
			t.Errorf("a cap of %d affords %d", limit, got)
		}
	}
}
