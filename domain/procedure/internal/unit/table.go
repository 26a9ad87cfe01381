package unit

import (
	"math"
	"strings"
)

const (
	inch   = 0.0254
	pound  = 0.45359237
	gallon = 231 * inch * inch * inch
	// imperial is the British gallon.
	imperial = 4.54609e-3
	gravity  = 9.80665
	day      = 86400
)

var (
	area     = Dimension{0, 2}
	volume   = Dimension{0, 3}
	power    = Dimension{1, 2, -3}
	pressure = Dimension{1, -1, -2}
	data     = Dimension{7: 1}
)

// An entry's symbols depend on letter case, and its names do not. The first symbol is written.
// It takes the prefixes listed, as symbols and as names.
type entry struct {
	symbols, names, prefixes string
	dimension                Dimension
	factor                   float64
}

// Customary measures of volume are those of the United States unless they say otherwise.
var table = []entry{
	{"m", "meter|metre", "p n µ m c d k", Length, 1},
	{"g", "gram|gramme|gm", "n µ m k", Mass, 1e-3},
	{"s", "second|sec", "p n µ m", Time, 1},
	{"N", "newton", "µ m k M G", Force, 1},
	{"J", "joule", "n µ m k M G T", Energy, 1},
	{"W", "watt", "µ m k M G T", power, 1},
	{"Wh", "watt hour", "m k M G T", Energy, 3600},
	{"eV", "electronvolt|electron volt", "k M G T", Energy, 1.602176634e-19},
	{"cal", "calorie", "k", Energy, 4.184},
	{"Pa", "pascal", "h k M G", pressure, 1},
	{"bar", "bar", "m", pressure, 1e5},
	{"L l", "liter|litre", "µ m c d h k", volume, 1e-3},
	{"A", "ampere|amp", "n µ m k", Dimension{3: 1}, 1},
	{"V", "volt", "µ m k M", Dimension{1, 2, -3, -1}, 1},
	{"ohm Ω Ω", "ohm", "m k M", Dimension{1, 2, -3, -2}, 1},
	{"C", "coulomb", "n µ m", Dimension{0, 0, 1, 1}, 1},
	{"F", "farad", "p n µ m", Dimension{-1, -2, 4, 2}, 1},
	{"Hz", "hertz", "k M G T", Dimension{0, 0, -1}, 1},
	{"mol", "mole", "µ m k", Dimension{5: 1}, 1},
	{"B", "byte", "k M G T", data, 1},
	{"bit", "bit", "k M G", data, 0.125},
	{"KiB", "kibibyte", "", data, 1 << 10},
	{"MiB", "mebibyte", "", data, 1 << 20},
	{"GiB", "gibibyte", "", data, 1 << 30},
	{"micron", "micron", "", Length, 1e-6},
	{"in", "inch|inches", "", Length, inch},
	{"ft", "foot|feet", "", Length, 12 * inch},
	{"yd", "yard|yd", "", Length, 36 * inch},
	{"mi", "mile|statute mile", "", Length, 63360 * inch},
	{"nmi", "nautical mile", "", Length, 1852},
	{"furlong", "furlong", "", Length, 7920 * inch},
	{"fathom", "fathom", "", Length, 72 * inch},
	{"ly", "light year", "", Length, 9460730472580800},
	{"kg", "kilo|kg", "", Mass, 1},
	{"t", "tonne|metric ton|metric tonne", "", Mass, 1000},
	{"short ton", "short ton|us ton|us short ton", "", Mass, 2000 * pound},
	{"long ton", "long ton|imperial ton|uk ton", "", Mass, 2240 * pound},
	{"ton", "ton", "", Mass, 1000},
	{"lb", "pound|lb", "", Mass, pound},
	{"oz", "ounce", "", Mass, pound / 16},
	{"stone", "stone|st", "", Mass, 14 * pound},
	{"min", "minute|min", "", Time, 60},
	{"h", "hour|hr", "", Time, 3600},
	{"days", "day", "", Time, day},
	{"weeks", "week|wk", "", Time, 7 * day},
	{"fortnights", "fortnight", "", Time, 14 * day},
	{"months", "month|calendar month", "", Calendar, 1},
	{"years", "year|yr", "", Calendar, 12},
	{"decades", "decade", "", Calendar, 120},
	{"centuries", "century", "", Calendar, 1200},
	{"km/h", "kph|kmh|kmph", "", Velocity, 1 / 3.6},
	{"m/s", "mps", "", Velocity, 1},
	{"mph", "mph", "", Velocity, 63360 * inch / 3600},
	{"knots", "knot|kt", "", Velocity, 1852.0 / 3600},
	{"lbf", "pound force|pounds force|pounds of force|pound of force", "", Force, pound * gravity},
	{"kgf", "kilogram force|kilograms force", "", Force, gravity},
	{"dyn", "dyne", "", Force, 1e-5},
	{"N*s Ns", "newton second", "k", Momentum, 1},
	{"Nm", "newton meter|newton metre", "k", Energy, 1},
	{"ft*lbf", "foot pound|ft lb", "", Energy, 12 * inch * pound * gravity},
	{"erg", "erg", "", Energy, 1e-7},
	{"kcal Cal", "food calorie|dietary calorie", "", Energy, 4184},
	{"BTU", "btu|british thermal unit", "", Energy, 1055.05585262},
	{"hp", "horsepower|mechanical horsepower", "", power, 550 * 12 * inch * pound * gravity},
	{"atm", "atmosphere|standard atmosphere", "", pressure, 101325},
	{"psi", "pounds per square inch", "", pressure, pound * gravity / inch / inch},
	{"mmHg", "mmhg", "", pressure, 133.322387415},
	{"ha", "hectare", "", area, 1e4},
	{"acres", "acre", "", area, 43560 * 144 * inch * inch},
	{"m^2", "sqm", "", area, 1},
	{"ft^2", "sqft", "", area, 144 * inch * inch},
	{"cm^3", "cc", "", volume, 1e-6},
	{"gal", "gallon|us gallon|us gal|us liquid gallon", "", volume, gallon},
	{"qt", "quart|us quart|us liquid quart", "", volume, gallon / 4},
	{"pt", "pint|us pint|us liquid pint", "", volume, gallon / 8},
	{"cups", "cup|us cup", "", volume, gallon / 16},
	{"fl oz", "fluid ounce|fl oz|us fluid ounce|us fl oz", "", volume, gallon / 128},
	{"tbsp", "tablespoon|us tablespoon", "", volume, gallon / 256},
	{"tsp", "teaspoon|us teaspoon", "", volume, gallon / 768},
	{"imp gal", "imperial gallon|uk gallon|british gallon|imp gal", "", volume, imperial},
	{"imp qt", "imperial quart|uk quart|imp qt", "", volume, imperial / 4},
	{"imp pt", "imperial pint|uk pint|british pint|imp pt", "", volume, imperial / 8},
	{"imp fl oz", "imperial fluid ounce|uk fluid ounce|imp fl oz", "", volume, imperial / 160},
	{"rad", "radian", "", Angle, 1},
	{"deg °", "degree", "", Angle, math.Pi / 180},
	{"K", "kelvin|degree kelvin|degrees kelvin|° k", "", Temperature, 1},
	{"°C", "° c|celsius|centigrade|degc|deg c|degree c|degrees c|° celsius|degree celsius|degrees celsius|degrees centigrade", "", Temperature, 1},
	{"°F", "° f|fahrenheit|degf|deg f|degree f|degrees f|° fahrenheit|degree fahrenheit|degrees fahrenheit", "", Temperature, 5.0 / 9},
	{"%", "percent|per cent|pct", "", Dimension{}, 0.01},
}

var offsets = map[string]float64{"°C": 273.15, "°F": 459.67 * 5 / 9}

var prefixes = map[string]struct {
	name   string
	factor float64
}{
	"p": {"pico", 1e-12}, "n": {"nano", 1e-9}, "µ": {"micro", 1e-6}, "m": {"milli", 1e-3}, "c": {"centi", 1e-2}, "d": {"deci", 0.1},
	"h": {"hecto", 100}, "k": {"kilo", 1e3}, "M": {"mega", 1e6}, "G": {"giga", 1e9}, "T": {"tera", 1e12},
}

// symbols has the units as they are written, and names as they are in lower case. A symbol in the
// wrong case is a name too, unless it could then be another.
var symbols, names = index()

func index() (symbols, names map[string]Unit) {
	symbols, names = map[string]Unit{}, map[string]Unit{}
	for _, e := range table {
		written := strings.Fields(e.symbols)
		if strings.Contains("|"+e.names+"|", "|"+e.symbols+"|") {
			written = []string{e.symbols}
		}
		for _, p := range append(strings.Fields(e.prefixes), "") {
			u := Unit{Symbol: p + written[0], Dimension: e.dimension, Factor: e.factor, Offset: offsets[e.symbols], Vague: e.symbols == "ton"}
			if p != "" {
				u.Factor *= prefixes[p].factor
			}
			for _, symbol := range written {
				symbols[p+symbol], symbols[strings.Replace(p, "µ", "u", 1)+symbol] = u, u
			}
			for name := range strings.SplitSeq(e.names, "|") {
				names[prefixes[p].name+name], names[prefixes[p].name+name+"s"] = u, u
			}
		}
	}
	folded := map[string]Unit{}
	for symbol, u := range symbols {
		lower := strings.ToLower(symbol)
		if other, taken := folded[lower]; taken && other != u {
			u = Unit{}
		}
		folded[lower] = u
	}
	for lower, u := range folded {
		// "A" and "C" in lower case are seldom amperes and coulombs.
		if _, taken := names[lower]; !taken && u.Factor != 0 && (len(lower) > 1 || strings.ContainsAny(lower, "njwv")) {
			names[lower] = u
		}
	}
	return symbols, names
}
