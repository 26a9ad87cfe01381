package procedure_test

import (
	"bufio"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"sbox/domain/procedure"
)

func open(lesson string) ([]string, string) { return []string{"fact of " + lesson}, "" }

var (
	ohm = procedure.Formula{
		Name: "ohm", Lesson: "ohms-law", Expression: "current * resistance",
		Inputs: []procedure.Variable{{Name: "current", Unit: "A", Names: []string{"I"}}, {Name: "resistance", Unit: "ohm", Positive: true}},
		Output: procedure.Variable{Name: "voltage", Unit: "V", Names: []string{"potential difference"}},
	}
	declared = []procedure.Formula{ohm, {
		Name: "electric_power", Lesson: "power", Expression: "voltage * current",
		Inputs: []procedure.Variable{{Name: "voltage", Unit: "V"}, {Name: "current", Unit: "A"}}, Output: procedure.Variable{Name: "power", Unit: "W"},
	}, {
		Name: "density", Lesson: "density", Expression: "mass / volume",
		Inputs: []procedure.Variable{{Name: "mass", Unit: "g"}, {Name: "volume", Unit: "cm^3"}}, Output: procedure.Variable{Name: "density", Unit: "kg/m^3"},
	}, {
		Name: "cylinder", Lesson: "solids", About: []string{"cylinder", "pipe"}, Expression: "pi * radius^2 * length",
		Inputs: []procedure.Variable{{Name: "radius", Unit: "m"}, {Name: "length", Unit: "m"}}, Output: procedure.Variable{Name: "volume", Unit: "m^3"},
	}, {
		Name: "rectangle", Lesson: "shapes", Expression: "length * width",
		Inputs: []procedure.Variable{{Name: "length", Unit: "m"}, {Name: "width", Unit: "m"}}, Output: procedure.Variable{Name: "area", Unit: "m^2"},
	}, {
		Name: "parallel", Lesson: "circuits", Expression: "left * right / (left + right)",
		Inputs: []procedure.Variable{{Name: "left"}, {Name: "right"}}, Output: procedure.Variable{Name: "joint"},
	}, {
		Name: "wave", Lesson: "waves", Expression: "frequency * wavelength",
		Inputs: []procedure.Variable{{Name: "frequency", Unit: "Hz"}, {Name: "wavelength", Unit: "m"}}, Output: procedure.Variable{Name: "speed", Unit: "m/s"},
	}, {
		Name: "pendulum", Lesson: "pendulums", Expression: "2 * pi * sqrt(length / gravity)",
		Inputs: []procedure.Variable{{Name: "length", Unit: "m"}, {Name: "gravity", Unit: "m/s^2", Default: "9.81"}}, Output: procedure.Variable{Name: "period", Unit: "s"},
	}, {
		Name: "attraction", Lesson: "gravitation", Expression: "constant * first_mass * second_mass / distance^2", Output: procedure.Variable{Name: "force", Unit: "N"},
		Inputs: []procedure.Variable{
			{Name: "constant", Unit: "N m^2/kg^2", Default: "6.674e-11"}, {Name: "first_mass", Unit: "kg"}, {Name: "second_mass", Unit: "kg"}, {Name: "distance", Unit: "m"},
		},
	}, {
		Name: "travel", Lesson: "speed", Expression: "speed * time",
		Inputs: []procedure.Variable{{Name: "speed", Unit: "m/s"}, {Name: "time", Unit: "s"}}, Output: procedure.Variable{Name: "distance", Unit: "m"},
	}}
)

func kit(t testing.TB, formulas ...procedure.Formula) procedure.Kit {
	t.Helper()
	k, err := procedure.NewKit(formulas...)
	if err != nil {
		t.Fatal(err)
	}
	return k
}

// outcome is a result's text, a refusal's reason after "!", or "-" for no calculation.
func outcome(w *procedure.Working) string {
	if w == nil {
		return "-"
	} else if w.Refusal != nil {
		return "!" + w.Refusal.Reason
	}
	return w.Result().Text
}

// checkCases reads lines of "QUESTION => OUTCOME".
func checkCases(t *testing.T, k procedure.Kit, cases string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(cases)) {
		question, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
		if w := k.Work(question, open); outcome(w) != want {
			t.Errorf("%s\n got %s, want %s: %+v", question, outcome(w), want, w)
		}
	}
}

func TestCalls(t *testing.T) {
	checkCases(t, kit(t), `
		force(mass=3 kg, acceleration=4 m/s^2) => 12 N
		force(mass=500 g, force=2 kN, unit=km/s^2) => 4 km/s^2
		force(mass=3, acceleration=-4, magnitude=true) => 12 N
		kinetic_energy(mass=2 kg, kinetic_energy=49 J) => 7 m/s
		sticking(mass_1=2 kg, initial_velocity_1=6 m/s, initial_velocity_2=0 m/s, final_velocity=2 m/s) => 4 kg
		potential_energy(mass=2 kg, height=10 m) => 196.2 J
		potential_energy(mass=2 kg, height=10 m, potential_energy=32 J) => 1.6 m/s^2
		force(mass=3 kg) => !incomplete
		force(mass=3 kg, acceleration=4, force=12) => !ambiguous
		force(mass=3 kg, mass=4 kg) => !ambiguous
		force(mass=3 m, acceleration=4) => !dimension
		force(mass=3 kg, acceleration=4, unit=J) => !dimension
		force(mass=2 tons, acceleration=4) => !ambiguous
		force(mass=-3 kg, acceleration=4) => !undefined
		force(mass=0 kg, force=4) => !undefined
		force(mas=3 kg, acceleration=4) => !malformed
		force(mass=heavy, acceleration=4) => !malformed
		velocity(initial_velocity=9, final_velocity=1, acceleration=2) => !undefined
		kinetic_energy(mass=1 kg, velocity=2e8 m/s) => !unsupported
		momentum_conserved(external_force=0 N) => yes
		energy_conserved(nonconservative_work=yes) => no
		arithmetic(expression=0.1 + 0.2) => 0.3
		arithmetic(expression=2^64 + 1) => 18446744073709551617
		arithmetic(expression=-2^2 + sqrt(144)) => 8
		arithmetic(expression=1 / (2 - 2)) => !undefined
		arithmetic(expression=9^9^9) => !unsupported
		fraction(expression=7/4 + 1/2, form=mixed) => 2 1/4
		percent_change(old=80 kg, new=60000 g) => -25%
		linear_equation(equation=3(y - 1) = y / 2 + 7) => 4
		linear_equation(equation=x + 1 = x) => !undefined
		linear_equation(equation=x^2 = 4) => !unsupported
		derivative(function=x^3 / 3 - 2 / x) => x^2 + 2x^-2
		derivative(function=t^4, order=2, at=-1) => 12
		derivative(function=(x + 1)^2) => !unsupported
		integral(function=sqrt(x)) => 2x^(3/2)/3 + C
		integral(function=1 / x) => !unsupported
		integral(function=x^-2, from=-1, to=1) => !undefined
		matrix_product(shapes=2x3 * 3x4 * 4x1) => 2x1
		matrix_product(shapes=2x3 * 2x3) => not defined
		conversion(quantity=32 °F, unit=°C) => 0 °C
		conversion(quantity=1 year, unit=days) => !ambiguous
		days_between(from=1900-02-01, to=1900-03-01) => 28 days
		date_shift(date=2024-01-31, by=1 month) => !ambiguous
		weekday(date=2023-02-29) => !undefined
		weekday(date=1066-10-14) => !unsupported
		leap_year(year=2000) => yes
		velocity(initial_velocity=5, acceleration=2, time=4); kinetic_energy(mass=3, velocity=$0.final_velocity) => 253.5 J
		force(mass=3, acceleration=2); momentum(mass=$0.mass, velocity=2) => 6 kg*m/s
		fraction(expression=1/3); arithmetic(expression=1 / $0.result) => 3
		force(mass=3, acceleration=2); momentum(mass=$0.weight, velocity=2) => !bad_reference
		force(mass=3, acceleration=2); momentum(mass=$1.mass, velocity=2) => !bad_reference
		force(mass=3, acceleration=2); momentum(mass=$0.force, velocity=2) => !dimension
		force(mass=3, acceleration=2); torque(force=$0.force) => !unsupported`)
}

func TestQuestions(t *testing.T) {
	checkCases(t, kit(t), `
		3 kg at 5 m/s, accelerating at 2 m/s² for 4 s, ends with how much kinetic energy? => 253.5 J
		Under 2.4 kN, what is the acceleration of a 1,200 kg car? => 2 m/s^2
		How many kilonewtons give twelve hundred kilograms 2.5e0 m s^-2? => 3 kN
		A tram at 54 km/h brakes at 3 metres per second squared. How long until it stops? => 5 s
		A tram at 3 m/s brakes at 3 m/s². How fast is it going after 9 s? => !ambiguous
		What is the velocity after 4 s if u is 5 m/s and a is -2 m/s^2? => -3 m/s
		What is the force on a 5 kg mass? => !incomplete
		What is the force when the mass is 2 and the acceleration is 3? => !incomplete
		A 5 kg or 6 kg box accelerates at 2 m/s². Find the force. => !ambiguous
		A mass of 5 m accelerates at 2 m/s². Find the force. => !dimension
		A 5 kg box accelerates at 2 m/s² for 3 s. How far does it go? => !unsupported
		Two 500 N engines push a 100 kg sled. What is its acceleration? => !ambiguous
		Two 2 kg carts stick together. One was moving at 4 m/s and the other was at rest. Find their speed. => 2 m/s
		What is 5 km + 300 m? => 5300 m
		What is 6/2(1+2)? => !ambiguous
		What weekday was 03/04/2020? => !ambiguous
		The match ended 3-1. Who won? => -
		What happened in 1914-1918? => -
		Calculate the force. => !incomplete
		How do I calculate the force? => -
		What is the mass of the Earth? => -
		How is the dot product of two vectors computed? => -`)
}

func TestDeclaredFormulasRouteAndChain(t *testing.T) {
	checkCases(t, kit(t, declared...), `
		What is the potential difference across a 4.7 kΩ resistor that carries 2 mA? => 9.4 V
		A 12 volt battery drives 3 amps. Find the resistance. => 4 ohm
		With 12 V across 48 ohms, what is I? => 0.25 A
		How many milliamps flow through 48 ohms at 12 V? => 250 mA
		What power does a 6 ohm heater draw from 12 V? => 24 W
		What is the voltage across a 4 ohm resistor? => !incomplete
		A block of 2 L has a density of 3 g/cm³. What force accelerates it at 2 m/s²? => 12 N
		What is the area of a field of 20 m by 30 m? => 600 m^2
		A pipe is 2 m long, with a radius of 1 m. What is its volume? => 6.283185 m^3
		What is the volume of a cylinder of 2 m and 3 m? => !ambiguous
		How far does a train go in 2 h at 90 km/h, in km? => 180 km
		A train covers a distance of 90 km in 2 h. What is its speed? => 12.5 m/s
		What is the volume of a cone with a radius of 1 m and a length of 2 m? => !incomplete
		A wave has a frequency of 5 Hz and a wavelength of 2 m. What is its speed? => 10 m/s
		A wave has frequency 5 Hz and amplitude 2 m. What is its speed? => !incomplete
		A 5 Hz wave travels 20 m. What is its speed? => !incomplete
		A 2 kg ball falls 5 m. What is its speed? => 9.904544 m/s
		How long does a 2 m pendulum take to swing back and forth? => 2.837007 s
		What is the period of a 2 m pendulum on the Moon? => !incomplete
		A pendulum makes 10 swings in 20 s. What is its length? => !ambiguous
		Two 4 ohm resistors in series carry 2 A. What is the total voltage? => !ambiguous
		The current through 4 ohms rises by 2 A. What is the voltage? => !unsupported
		What is the force between a 1e6 kg mass and a 2e6 kg mass 2 m apart? => 33.37 N
		lever(effort=3 N) => !unsupported
		density(mass=6, volume=2) => 3000 kg/m^3
		parallel(left=6, joint=2) => 3`)
}

func TestEachCallIsGated(t *testing.T) {
	const question = "A 3 kg body at 5 m/s accelerates at 2 m/s² for 4 s. What is its final kinetic energy?"
	for lesson, ran := range map[string]int{"constant-acceleration": 0, "kinetic-energy": 1} {
		w := kit(t).Work(question, func(asked string) ([]string, string) {
			if asked == lesson {
				return nil, "is not verified"
			}
			return open(asked)
		})
		if outcome(w) != "!locked" || len(w.Runs) != ran || w.Result().Text != "" || !strings.Contains(w.Refusal.Detail, lesson+", which is not verified") {
			t.Errorf("without %s: %+v", lesson, w)
		}
	}
	last := kit(t).Work(question, open).Runs[1]
	if last.Inputs["velocity"] != "13 m/s" || last.Facts[0] != "fact of kinetic-energy" || last.Steps[1] != "kinetic_energy = 3 * 13^2 / 2" || last.Result.Value != 253.5 {
		t.Errorf("the last run is %+v", last)
	}
}

func TestUnsoundFormulas(t *testing.T) {
	for want, change := range map[string]func(*procedure.Formula){
		"another procedure has that name":    func(f *procedure.Formula) { f.Name = "force" },
		"names no lesson":                    func(f *procedure.Formula) { f.Lesson = "" },
		"does not use resistance":            func(f *procedure.Formula) { f.Expression = "current" },
		"uses gain, which is no input":       func(f *procedure.Formula) { f.Expression += " * gain" },
		"adds an amount of A and":            func(f *procedure.Formula) { f.Expression = "current + resistance" },
		"and voltage is an amount of V":      func(f *procedure.Formula) { f.Expression = "current / resistance" },
		"its units do not allow":             func(f *procedure.Formula) { f.Expression = "ln(current) * resistance" },
		"ends too soon":                      func(f *procedure.Formula) { f.Expression += " *" },
		`"zorks" of voltage is not known`:    func(f *procedure.Formula) { f.Output.Unit = "zorks" },
		"current is declared twice":          func(f *procedure.Formula) { f.Output.Name = "current" },
		"the name unit is reserved":          func(f *procedure.Formula) { f.Output.Name = "unit" },
		"an amount of V, and cannot be 3 kg": func(f *procedure.Formula) { f.Output.Default = "3 kg" },
	} {
		f := ohm
		if change(&f); f.Validate() == nil || !strings.Contains(f.Validate().Error(), want) {
			t.Errorf("got %v, want %s", f.Validate(), want)
		}
	}
}

func TestAgrees(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"12 N", "12 newtons"}: true, {"force = 3 * 4; force = 12 N", "12 N"}: true, {"12 N", "0.012 kN"}: true, {"26.2 miles", "42.16481 km"}: false, {"12 N", "12"}: true,
		{"3.333333", "3.33"}: true, {"3.33", "3.333333"}: true, {"5/6", "0.8333333"}: true, {"2x4", "2 by 4"}: true, {"-2x + 3x^2", "3x^2 - 2x"}: true,
		{"0.5x^2 + C", "x^2/2 + C"}: true, {"Friday.", "friday"}: true,
		{"12", "12 N"}: false, {"12 J", "12 N"}: false, {"-12 N", "12 N"}: false, {"12 N or 13 N", "12 N"}: false, {"3", "3.333333"}: false, {"3.3", "3.333333"}: false,
		{"1000", "1000.4"}: false, {"x^2/2", "x^2/2 + C"}: false, {"4x2", "2x4"}: false, {"no", "yes"}: false, {"", ""}: false, {"12 N; then = 13 N", "12 N"}: false,
	} {
		if procedure.Agrees(pair[0], pair[1]) != want {
			t.Errorf("Agrees(%q, %q) is not %v", pair[0], pair[1], want)
		}
	}
	others := []string{"13 m/s", "x^3 + C"}
	if !procedure.Confuses("12 m/s", "12 N", others) || procedure.Confuses("13 N", "12 N", others) || procedure.Confuses("a cart", "12 N", others) {
		t.Error("only another procedure's form is a confusion")
	}
}

type row struct {
	Question string
	Answers  []string
}

func development(t testing.TB) (rows []row) {
	t.Helper()
	file, err := os.Open("../../testdata/procedures/development.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for lines := bufio.NewScanner(file); lines.Scan(); {
		var r row
		if err := json.Unmarshal(lines.Bytes(), &r); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, r)
	}
	return rows
}

// The router was tuned on these questions, so this guards against its getting worse and measures nothing.
func TestTheDevelopmentQuestions(t *testing.T) {
	k, answerable, right := kit(t), 0, 0
	for _, r := range development(t) {
		got := k.Work(r.Question, open)
		answerable += len(r.Answers)
		switch {
		case got == nil || got.Refusal != nil:
		case len(r.Answers) > 0 && procedure.Agrees(got.Result().Text, r.Answers[0]):
			right++
		default:
			t.Errorf("%s\n got %s by %s, want %q", r.Question, outcome(got), got.Chain, r.Answers)
		}
	}
	if share := float64(right) / float64(answerable); !(share >= 0.96) {
		t.Errorf("%d of %d are right", right, answerable)
	}
}
