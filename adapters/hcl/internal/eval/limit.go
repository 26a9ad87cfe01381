package eval

import (
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// Work and size are counted in elements of collections.
const (
	mostWork      = 5_000_000
	costOfNode    = 5
	costOfMistake = 200
	// deepestEvaluation bounds the stack, which references between long
	// expressions could otherwise overflow.
	deepestEvaluation = 10_000

	largestValue    = 50_000
	bytesInElement  = 16
	deepestValue    = 64
	largestExponent = 1100 // in bits, a little past float64's range
	largestProduct  = 10_000
	longestRange    = 20_000
)

// spend abandons the evaluation, by a panic that [Evaluator.Value] recovers, once
// the allowance is gone.
func (e *Evaluator) spend(work int) {
	if e.work += work; e.work > mostWork {
		panic("out of work")
	}
}

// Weigh returns the size of a value. It fails, with the end of a sentence about
// the value, as soon as that proves too large to work with.
func Weigh(value cty.Value) (int, error) {
	size := 0
	err := weigh(value, 0, &size)
	return size, err
}

func weigh(value cty.Value, depth int, size *int) error {
	*size++
	switch {
	case !value.IsKnown() || value.IsNull():
	case depth > deepestValue:
		return fmt.Errorf("nests more than %d deep", deepestValue)
	case value.Type() == cty.String:
		*size += len(value.AsString()) / bytesInElement
	case value.Type() == cty.Number:
		if exponent := value.AsBigFloat().MantExp(nil); exponent > largestExponent || exponent < -largestExponent {
			return errors.New("has a number with too many digits")
		}
	case value.CanIterateElements():
		for _, element := range value.Elements() {
			if err := weigh(element, depth+1, size); err != nil {
				return err
			}
		}
	}
	if *size > largestValue {
		return fmt.Errorf("holds more than %d elements or %d kB of text", largestValue, largestValue*bytesInElement/1000)
	}
	return nil
}

// guarded returns a function that refuses, before it starts, what check refuses.
// Check sees only known arguments that are not null.
func guarded(f function.Function, check func(args []cty.Value) error) function.Function {
	return function.New(&function.Spec{
		Params: f.Params(), VarParam: f.VarParam(), Type: f.ReturnTypeForValues,
		Impl: func(args []cty.Value, result cty.Type) (cty.Value, error) {
			if !cty.TupleVal(args).IsWhollyKnown() {
				return cty.UnknownVal(result), nil
			}
			if err := check(args); err != nil {
				return cty.NilVal, err
			}
			return f.Call(args)
		},
	})
}

func checkProduct(lists []cty.Value) error {
	product := 1
	for _, list := range lists {
		if IsSequence(list) {
			if product *= list.LengthInt(); product > largestProduct {
				return fmt.Errorf("there would be more than %d combinations; use shorter lists", largestProduct)
			}
		}
	}
	return nil
}

func checkText(bytes float64) error {
	if bytes > largestValue*bytesInElement {
		return fmt.Errorf("the text could be longer than %d kB; use shorter arguments", largestValue*bytesInElement/1000)
	}
	return nil
}

func length(text cty.Value) float64 { return float64(len(text.AsString())) }

func checkJoin(args []cty.Value) error {
	count := 0
	for _, list := range args[1:] {
		count += list.LengthInt()
	}
	return checkText(length(args[0]) * float64(count))
}

func checkReplace(args []cty.Value) error {
	return checkText(float64(strings.Count(args[0].AsString(), args[1].AsString())) * length(args[2]))
}

func checkRegexReplace(args []cty.Value) error {
	return checkText(length(args[0]) * length(args[2]) / bytesInElement)
}

func checkIndent(args []cty.Value) error {
	spaces, _ := args[0].AsBigFloat().Float64()
	return checkText(spaces * float64(1+strings.Count(args[1].AsString(), "\n")))
}

var wideVerb = regexp.MustCompile(`%[-+# 0]*(\d*\.)?\d{4}`)

func checkFormat(args []cty.Value) error {
	if wideVerb.MatchString(strings.ReplaceAll(args[0].AsString(), "%%", "")) {
		return errors.New("a width or a precision may have at most three digits")
	}
	return nil
}

// checkFormatted also bounds the text, which a format can repeat an argument in.
func checkFormatted(args []cty.Value) error {
	return cmp.Or(checkFormat(args), checkText(formatted(args[0], args[1:])))
}

func checkFormattedList(args []cty.Value) error {
	count := 1
	for _, arg := range args[1:] {
		if IsSequence(arg) {
			count = max(count, arg.LengthInt())
		}
	}
	shared := slices.DeleteFunc(slices.Clone(args[1:]), IsSequence)
	listed := slices.DeleteFunc(slices.Clone(args[1:]), func(arg cty.Value) bool { return !IsSequence(arg) })
	return cmp.Or(checkFormat(args), checkText(float64(count)*(length(args[0])/bytesInElement+formatted(args[0], shared))+formatted(args[0], listed)))
}

// formatted returns a low estimate of the bytes of long texts and collections that a format copies.
func formatted(format cty.Value, args []cty.Value) float64 {
	largest := 0
	for _, arg := range args {
		size, _ := Weigh(arg) // Each was weighed as it was evaluated.
		largest = max(largest, size-1)
	}
	// Only a verb with an index, such as %[1]s, takes an argument again.
	return float64(largest) * float64(1+strings.Count(format.AsString(), "["))
}

// checkJSON goes before a decoding whose time grows with the square of the depth.
func checkJSON(text string) error {
	decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true))
	for {
		if _, err := decoder.ReadToken(); err != nil {
			return nil //nolint:nilerr // The decoding words any mistake.
		} else if decoder.StackDepth() > deepestValue+1 {
			return fmt.Errorf("the value nests more than %d deep; make it flatter", deepestValue)
		}
	}
}
