package procedure

import (
	"fmt"
	"slices"
	"strings"

	"sbox/domain/procedure/internal/algebra"
	"sbox/domain/procedure/internal/doubt"
	"sbox/domain/procedure/internal/unit"
)

// The lessons that several procedures share.
const (
	momentumLesson = "momentum-conservation"
	energyLesson   = "mechanical-energy-conservation"
)

// At a tenth of the speed of light, Newton's formulas are out by nearly a hundredth.
const fastest = 0.1 * 299_792_458

// A law's variable is of the first kind that its name contains.
var kinds = []Variable{
	{Name: "mass", Unit: "kg", Positive: true}, {Name: "time", Unit: "s", Positive: true}, {Name: "kinetic", Unit: "J", Positive: true},
	{Name: "energy", Unit: "J"}, {Name: "force", Unit: "N"}, {Name: "acceleration", Unit: "m/s^2"}, {Name: "velocity", Unit: "m/s"},
	{Name: "momentum", Unit: "kg*m/s"}, {Name: "height", Unit: "m"}, {Name: "gravity", Unit: "m/s^2", Default: "9.81 m/s^2", Positive: true},
}

func law(name, lesson, equation string) procedure {
	variable := func(name string) Variable {
		v := kinds[slices.IndexFunc(kinds, func(kind Variable) bool { return strings.Contains(name, kind.Name) })]
		v.Name = name
		return v
	}
	output, expression, _ := strings.Cut(equation, " = ")
	f := Formula{Name: name, Lesson: lesson, Output: variable(output), Expression: expression}
	tree, _ := algebra.Parse(expression) // Compiling reports the same.
	for _, name := range tree.Variables() {
		f.Inputs = append(f.Inputs, variable(name))
	}
	p, err := f.compile()
	if err != nil {
		panic(fmt.Errorf("the law %s: %w", name, err))
	}
	p.formula.fastest = fastest
	return p
}

func mechanics() []procedure {
	return []procedure{
		law("force", "net-force", "force = mass * acceleration"),
		law("velocity", "constant-acceleration", "final_velocity = initial_velocity + acceleration * time"),
		law("kinetic_energy", "kinetic-energy", "kinetic_energy = mass * velocity^2 / 2"),
		law("momentum", momentumLesson, "momentum = mass * velocity"),
		law("total_momentum", momentumLesson, "momentum = mass_1 * velocity_1 + mass_2 * velocity_2"),
		law("momentum_conservation", momentumLesson, "final_momentum = initial_momentum"),
		law("collision", momentumLesson,
			"final_velocity_2 = (mass_1 * initial_velocity_1 + mass_2 * initial_velocity_2 - mass_1 * final_velocity_1) / mass_2"),
		law("sticking", momentumLesson, "final_velocity = (mass_1 * initial_velocity_1 + mass_2 * initial_velocity_2) / (mass_1 + mass_2)"),
		conserved("momentum_conserved", momentumLesson, "momentum", "external_force", "a net external force", unit.Force),
		law("free_motion", energyLesson, "final_velocity = sqrt(initial_velocity^2 + 2 * gravity * (initial_height - final_height))"),
		law("potential_energy", energyLesson, "potential_energy = mass * gravity * height"),
		law("mechanical_energy", energyLesson, "mechanical_energy = kinetic_energy + potential_energy"),
		law("energy_conservation", energyLesson, "final_mechanical_energy = initial_mechanical_energy"),
		conserved("energy_conserved", energyLesson, "mechanical energy", "nonconservative_work", "work by non-conservative forces", unit.Energy),
	}
}

// conserved says whether something is, given what would spoil it: "yes", "no" or an amount.
func conserved(name, lesson, what, input, spoiler string, dimension unit.Dimension) procedure {
	return procedure{
		Outline: Outline{Name: name, Lesson: lesson, Rule: "whether " + what + " is conserved", Inputs: []string{input}},
		words:   []string{"whether " + what + " is conserved, if the " + strings.TrimPrefix(spoiler, "a ") + " is {" + input + "}"},
		run: func(in inputs) ([]string, Result, error) {
			spoiled, err := in[input] == "yes", in.need(input)
			if err == nil && !spoiled && in[input] != "no" {
				var q unit.Quantity
				if q, err = quantity(input, in[input]); err == nil && !q.Bare() && q.Dimension != dimension {
					err = doubt.Dimension.Because("%s is yes, no or %s", input, measure(dimension))
				}
				spoiled = q.Amount != 0
			}
			step := "there is no " + strings.TrimPrefix(spoiler, "a ") + ", so " + what + " is conserved"
			if spoiled {
				step = "there is " + spoiler + ", so " + what + " is not conserved"
			}
			return []string{step}, verdict("conserved", !spoiled), err
		},
	}
}
