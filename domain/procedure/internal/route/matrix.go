package route

import (
	"slices"
	"strings"

	"sbox/domain/procedure/internal/doubt"
	"sbox/domain/procedure/internal/token"
)

// A matrix is a shape that a question gives, with the letters that it gives it to.
type matrix struct {
	rows, columns string
	names         string
	from, to      int
}

func (m matrix) String() string { return m.rows + "x" + m.columns }

func readMatrices(l token.Line) (string, error) {
	matrices, rest := shapesIn(l)
	named := l.Has("matrix|matrices|matmul|matrixes|matricies")
	if len(matrices) == 0 || !named && (len(matrices) < 2 || matrices[0].names == "" && !l.Has("shape|size|dimension*|dims|order|rows|@|defined|conformable")) {
		return "", nil
	}
	if err := barred(l, "determinant|det|inverse|invert*|^ -|rank|trace|eigen*|kronecker|hadamard|element wise|elementwise|entrywise|tensor product|"+
		"sum|add|added|adding|plus|+|subtract*|entry|multiplications|operations|flops|either order|some order|concatenat*|stack*|convol*"); err != nil {
		return "", err
	} else if rest.Has("@ or") {
		return "", doubt.Ambiguous.Because("it offers more than one shape for a matrix")
	} else if err := stray(rest.Drop("^ 2|^ 3|2 @ matrices|# matrices|2 matrix")); err != nil {
		return "", doubt.Incomplete.Because("a matrix has only one of its dimensions, or %v", err)
	}
	factors, err := productOf(l, matrices)
	if err != nil {
		return "", err
	}
	shapes := make([]string, len(factors))
	for i, m := range factors {
		shapes[i] = m.String()
	}
	return write("matrix_product", "shapes", strings.Join(shapes, " * "), "give", wantedOf(rest)), nil
}

func wantedOf(rest token.Line) string {
	rows, columns := rest.Has("many rows|number of rows"), rest.Has("many columns|number of columns")
	switch {
	case rest.Has("many entries|many elements|number of entries|number of elements"):
		return "entries"
	case rows && !rest.Has("columns"):
		return "rows"
	case columns && !rest.Has("rows"):
		return "columns"
	case !rows && !rest.Has("shape|size|dimension*|dims|order of|what|how big") && rest.Has("can|defined|possible|valid|allowed|exist"):
		return "defined"
	}
	return ""
}

// shapesIn returns them in order, and the line without them.
func shapesIn(l token.Line) (matrices []matrix, rest token.Line) {
	const rows, columns = "rows|row", "columns|column|cols|col"
	for i := 0; i < len(l); i++ {
		m := matrix{from: i}
		second := l.Skip(i+2, "and|,|by|with|x|×|of")
		switch {
		case l.Is(i, "# x #|# × #|# by #|# * #"):
			m.rows, m.columns, m.to = l[i].Text, l[i+2].Text, i+3
		case l.Is(i, "( # , # )"):
			m.rows, m.columns, m.to = l[i+1].Text, l[i+3].Text, i+5
		case l[i].Number() && l.Is(i+1, rows) && l.At(second).Number() && l.Is(second+1, columns):
			m.rows, m.columns, m.to = l[i].Text, l[second].Text, second+2
		case l[i].Number() && l.Is(i+1, columns) && l.At(second).Number() && l.Is(second+1, rows):
			m.rows, m.columns, m.to = l[second].Text, l[i].Text, second+2
		default:
			rest = append(rest, l[i])
			continue
		}
		last := 0
		if len(matrices) > 0 {
			last = matrices[len(matrices)-1].to
		}
		if after := l.Skip(m.to, ")|matrix|vector|column|row|called|named"); after > m.to && l.After(after, "matrix|vector|called|named") && isName(l, after) {
			m.names, m.to = l[after].Text, after+1
		} else {
			m.names = namesBefore(l.Cut(last, i))
		}
		matrices, rest, i = append(matrices, m), append(rest, token.Token{Text: "@"}), m.to-1
	}
	// "A, B and C are 2x3, 3x8 and 8x6" gives each its own. The names were read backward.
	if n := len(matrices); n > 1 && len(matrices[0].names) == n && matrices[n-1].names == "" {
		for i, name := range matrices[0].names {
			matrices[n-1-i].names = string(name)
		}
	}
	return matrices, rest
}

// isName reports whether the token at i is a letter that names a matrix, and is no article.
func isName(l token.Line, i int) bool {
	t := l.At(i)
	return t.Letter() && (!l.Is(i, "a|i") || l.Is(i+1, "is|has|=|:|(|be|and|of|with|being|'s") || t.Raw == "A" && i > 0 && !l.After(i, fullStop))
}

// namesBefore returns the letter, or the list of letters, that a line ends by describing.
func namesBefore(l token.Line) (names string) {
	i := l.Back(len(l), "is|are|has|have|be|being|both|each|a|an|=|:|(|[|of|with|order|size|shape|dimension*|matrix|matrices|square|the|also|'s|.|sized|measures")
	// An "A" that was passed over as an article may be the name.
	for j := i; j < len(l); j++ {
		if isName(l, j) {
			i = j + 1
		}
	}
	for i--; isName(l, i); i = l.Back(i, "and|,") - 1 {
		if names += l[i].Text; !l.After(i, "and|,") || !l.Has("are|have") {
			break
		}
	}
	return names
}

// productOf returns the factors in the order in which the question multiplies them.
func productOf(l token.Line, matrices []matrix) ([]matrix, error) {
	var best []matrix
	last := 0
	for i := 0; i < len(l); i++ {
		factors, end := namedProduct(l, i, matrices)
		if from, _ := l.Around(i, fullStop); len(factors) > 1 && best != nil && !slices.Equal(factors, best) && (from < last || !l[from:i].Has(asking)) {
			return nil, doubt.Ambiguous.Because("it names more than one product")
		} else if len(factors) > 1 {
			best, last, i = factors, end, end-1
		}
	}
	swapped := l.Has("on the left by|from the left by|premultiplied|pre multiplied|left multiplied") || l.Has("premultiply|pre multiply|left multiply") && l.Has("by")
	switch {
	case best != nil && !swapped:
		return best, nil
	case l.Has("transpos*|^ t|'"):
		return nil, doubt.Unsupported.Because("it is not clear which matrix is transposed")
	case len(matrices) > 2 && l.After(matrices[len(matrices)-1].from, "is|gives|be|=|get|got") && matrices[len(matrices)-1].names == "":
		return nil, doubt.Ambiguous.Because("%s may be a factor or a claim about the product", matrices[len(matrices)-1])
	case len(matrices) == 1 && l.Has("both|itself|squared|square of|2 # x|2 # ×|2 # by"):
		return []matrix{matrices[0], matrices[0]}, nil
	case len(matrices) < 2 || slices.ContainsFunc(l, func(t token.Token) bool {
		return len(t.Raw) > 1 && len(t.Raw) < 4 && t.Raw == strings.ToUpper(t.Raw) && t.Word() && strings.ContainsAny(t.Text, matrices[0].names)
	}):
		return nil, doubt.Incomplete.Because("the shape of a factor is not given")
	case swapped && len(matrices) == 2, l.Has("second by the first|second times the first|reverse order|opposite order"):
		return []matrix{matrices[1], matrices[0]}, nil
	case !l.Has("multipl*|product|times|*|×|@|matmul|dot|x|) (|by a"):
		return nil, doubt.Unsupported.Because("it asks for no product")
	case matrices[0].names != "" && !l.Has("that order|this order|first by|first times|times") &&
		slices.ContainsFunc(matrices, func(m matrix) bool { return m.String() != matrices[0].String() }):
		return nil, doubt.Ambiguous.Because("the order of the factors is not given")
	}
	return matrices, nil
}

// namedProduct reads "AB", "B times A" or "A^T B" at i.
func namedProduct(l token.Line, i int, matrices []matrix) (factors []matrix, end int) {
	for end = i; ; {
		at := end
		if len(factors) > 0 {
			at = l.Skip(at, "*|×|@|times|multiplied by|dot|)|("+when(l.After(i, "multiply|multiplying"), "|by|with|and")+when(l.Has("product of"), "|and"))
			at += either(l.Is(at, "x") && l.At(at+1).Letter(), 1, 0)
		}
		t := l.At(at)
		var run []matrix
		for _, letter := range t.Text {
			if j := slices.IndexFunc(matrices, func(m matrix) bool { return strings.ContainsRune(m.names, letter) }); j >= 0 {
				run = append(run, matrices[j])
			}
		}
		described := slices.ContainsFunc(matrices, func(m matrix) bool { return at < m.from && m.from-at <= 3 && strings.Contains(m.names, t.Text) }) ||
			at > 0 && len(factors) == 0 && !l.After(at, "and") && t.Raw != strings.ToUpper(t.Raw) && len(t.Text) > 1 &&
				slices.ContainsFunc(l, func(o token.Token) bool { return o.Letter() && o.Raw != o.Text && o.Text != "i" && o.Text != "a" })
		if len(run) == 0 || len(run) != len(t.Text) || described || t.Raw == "a" && (l.At(at+1).Number() || l.At(at+1).Word() && !l.Is(at+1, "times|by")) {
			return factors, end
		}
		factors, end = append(factors, run...), at+1
		last := &factors[len(factors)-1]
		if n := l.Match(end, "^ t|'|ᵀ|. t|transpose|transposed"); n > 0 || l.After(at, "transpose of") {
			last.rows, last.columns, end = last.columns, last.rows, end+n
		} else if n := l.Match(end, "^ 2|^ 3|squared|cubed"); n > 0 {
			factors, end = append(factors, *last), end+n
		}
	}
}
