package token

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

var (
	ones     = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
	tens     = strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")
	ordinals = strings.Fields("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth " +
		"sixteenth seventeenth eighteenth nineteenth twentieth")
	scales = map[string]int64{"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
	parts  = map[string]int64{"half": 2, "halve": 2, "quarter": 4, "thirtieth": 30, "fortieth": 40, "fiftieth": 50, "hundredth": 100, "thousandth": 1000}
)

func (t Token) worth(value *big.Rat) Token {
	t.Value, t.Text = value, Exact(value)
	return t
}

// Exact writes a number as a decimal if that ends, and else as a fraction.
func Exact(value *big.Rat) string {
	if digits, exact := value.FloatPrec(); exact {
		return value.FloatString(digits)
	}
	return value.String()
}

// Decimal writes a number to so many significant digits, with an exponent only if it is huge or tiny.
func Decimal(value float64, digits int) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'e', digits-1, 64), 64)
	if size := math.Abs(rounded); size == 0 {
		return "0"
	} else if size < 1e-6 || size >= 1e15 {
		return strings.NewReplacer("e+", "e", "e-0", "e-").Replace(strconv.FormatFloat(rounded, 'e', -1, 64))
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// numbered makes one token of each number that takes several.
func (l Line) numbered() (out Line) {
	for i := 0; i < len(l); {
		t, next := l.number(i)
		if next == i {
			t, next = l[i], i+1
		} else {
			t.Raw, t.Tight = l[i:next].String(), l[i].Tight
		}
		out, i = append(out, t), next
	}
	return out.scientific()
}

func (l Line) number(i int) (t Token, next int) {
	value, next := l[i].Value, i+1
	switch {
	case value == nil:
		if value, next = l.cardinal(i); next == i {
			return l.share(i, nil, i)
		}
		t.Spelled = true
	case l.At(next).Tight && l.Is(next, "st|nd|rd|th"):
		return Token{Ordinal: true}.worth(value), next + 1
	default:
		value, next = l.grouped(i)
	}
	if share, end := l.share(i, value, next); end > i {
		t, value, next = share, share.Value, end
	} else if l.Is(next, "and") && next+1 < len(l) && (l.Is(next+1, "a|an") || !l[next+1].Number()) && !l.Is(next+1, "half") {
		if rest, end := l.number(next + 1); rest.Fraction && rest.Value.Cmp(big.NewRat(1, 1)) < 0 && !l.Is(next+2, "and") {
			t.Fraction, value, next = true, new(big.Rat).Add(value, rest.Value), end
		}
	}
	if scale := scales[l.At(next).Text]; scale > 0 {
		t.Fraction, value, next = false, new(big.Rat).Mul(value, big.NewRat(scale, 1)), next+1
	}
	return t.worth(value), next
}

// grouped reads digits whose thousands may be set off by spaces.
func (l Line) grouped(i int) (*big.Rat, int) {
	value, next := l[i].Value, i+1
	for ; len(l[i].Raw) <= 3 && value.IsInt() && !l.After(i, "^|/|×|x|-|by") && l.At(next).Number() && len(l[next].Raw) == 3 && l[next].Value.IsInt(); next++ {
		value = new(big.Rat).Mul(value, big.NewRat(1000, 1))
		value.Add(value, l[next].Value)
	}
	return value, next
}

// share reads a fraction in words from i, whose count, if it has one, ends before at.
func (l Line) share(i int, count *big.Rat, at int) (Token, int) {
	if count == nil {
		if count = big.NewRat(1, 1); l.Is(i, "a|an") {
			at++
		} else if !l.Is(i, "half|quarter of") {
			return Token{}, i
		}
	}
	word := l.At(at).Text
	stem, plural := strings.CutSuffix(word, "s")
	below := parts[stem]
	if n := slices.Index(ordinals, stem); n >= 2 {
		below = int64(n + 1)
	}
	// "Twenty fifth" is an ordinal, and "a third cart" counts nothing.
	one := count.Cmp(big.NewRat(1, 1)) == 0
	if below == 0 || word == "halve" || !plural && !one && (count.Cmp(big.NewRat(10, 1)) > 0 || !l[i].Word()) {
		return Token{}, i
	}
	next := at + 1
	if n := l.Match(next, "of a|of an|a|an"); n > 0 && !l.Is(next+n, "number|half|third|quarter|fifth") {
		next += n
	}
	return Token{Spelled: true, Fraction: true}.worth(new(big.Rat).Quo(count, big.NewRat(below, 1))), next
}

// small reads a number in words below a hundred.
func (l Line) small(i int) (value int64, next int) {
	if n := slices.Index(ones, l.At(i).Text); n >= 0 {
		return int64(n), i + 1
	}
	n := slices.Index(tens, l.At(i).Text)
	if n < 0 {
		return 0, i
	}
	if last := slices.Index(ones, l.At(i+1).Text); last > 0 && last < 10 {
		return int64(20 + 10*n + last), i + 2
	}
	return int64(20 + 10*n), i + 1
}

// cardinal reads a number in words, with any digits after "point".
func (l Line) cardinal(i int) (*big.Rat, int) {
	group, next := l.small(i)
	if l.Is(i, "a") && scales[l.At(i+1).Text] > 0 {
		group, next = 1, i+1
	} else if l.Is(i, "nought") {
		next++
	}
	var total int64
	for last := int64(math.MaxInt64); next > i; {
		scale := scales[l.At(next).Text]
		if scale == 0 || scale >= last || group == 0 || scale <= 100 && group >= 100 {
			break
		}
		if next, group = next+1, group*scale; scale > 100 {
			total, group, last = total+group, 0, scale
		}
		from := next + l.Match(next, "and")
		if more, end := l.small(from); end > from && scale >= 100 {
			group, next = group+more, end
		}
	}
	digits := strconv.FormatInt(total+group, 10) + "."
	for j := next + 1; next > i && l.Is(next, "point"); j++ {
		if digit := slices.Index(ones[:10], strings.NewReplacer("oh", "zero", "nought", "zero").Replace(l.At(j).Text)); digit >= 0 {
			digits += strconv.Itoa(digit)
			continue
		}
		if j > next+1 {
			next = j
		}
		break
	}
	value, _ := new(big.Rat).SetString(digits + "0")
	return value, next
}

// scientific makes one token of "3 × 10^8".
func (l Line) scientific() (out Line) {
	const largest = 308
	for i := 0; i < len(l); i++ {
		t := l[i]
		if n := l.Match(i, "# × 10|# x 10|# times 10|# * 10"); n > 0 && !l.After(i, "^") && (!l.Is(i+1, "*") || !l.After(i, "/")) {
			at := i + n + l.Match(i+n, "^|to the|to the power|to the power of")
			open := l.Match(at, "(|{")
			minus := l.Match(at+open, "-|minus|negative")
			power, end, ok := l.Rank(at + open + minus)
			if ok && at > i+n && power <= largest && l.Match(end, ")|}") >= open {
				scale := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(power)), nil))
				if minus > 0 {
					scale.Inv(scale)
				}
				t = t.worth(scale.Mul(scale, t.Value))
				t.Raw, i = l[i:end+open].String(), end+open-1
			}
		}
		out = append(out, t)
	}
	return out
}

// Rank reads a whole number at i that may be an ordinal, such as "twenty-first".
func (l Line) Rank(i int) (n, next int, ok bool) {
	n, ok = l.At(i).Whole()
	if last := slices.Index(ordinals[:9], l.At(i+1).Text); ok && l[i].Spelled && n >= 20 && n%10 == 0 && last >= 0 {
		return n + last + 1, i + 2, true
	}
	if place := slices.Index(ordinals, l.At(i).Text); place >= 0 {
		return place + 1, i + 1, true
	} else if l.Is(i, "thirtieth") {
		return 30, i + 1, true
	}
	return n, i + 1, ok
}

// Fraction reads "3/4" or "2 1/2" at i, or a fraction in words.
func (l Line) Fraction(i int) (value *big.Rat, next int, ok bool) {
	if l.At(i).Fraction {
		return l[i].Value, i + 1, true
	}
	over := func(i int) (*big.Rat, bool) {
		if !l.Is(i, "# / #") || !l[i+1].Tight || !l[i+2].Tight || !l[i].Value.IsInt() || !l[i+2].Value.IsInt() || l[i+2].Value.Sign() == 0 || l.Is(i+3, "^") {
			return nil, false
		}
		return new(big.Rat).Quo(l[i].Value, l[i+2].Value), true
	}
	if rest, ok := over(i + 1); ok && l.At(i).Number() && l[i].Value.IsInt() {
		return rest.Add(rest, l[i].Value), i + 4, true
	}
	value, ok = over(i)
	return value, i + 3, ok
}

// Amount reads a number at i, with any sign and any fraction. A dash between two numbers is no sign.
func (l Line) Amount(i int) (value *big.Rat, next int, ok bool) {
	sign := l.Match(i, "minus|negative")
	if l.Is(i, "-|+") && l.At(i+1).Tight && (!l[i].Tight || !l.At(i-1).Number() && !l.At(i-1).Word()) {
		sign = 1
	}
	if value, next, ok = l.Fraction(i + sign); !ok {
		value, next = l.At(i+sign).Value, i+sign+1
	}
	if value == nil || l[i+sign].Ordinal {
		return nil, i, false
	}
	if sign > 0 && !l.Is(i, "+") {
		value = new(big.Rat).Neg(value)
	}
	return value, next, true
}
