package render

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"sbox/domain/life"
	"sbox/domain/score"
)

// nothing stands where there is no figure, which is not the same as zero.
const nothing = "–"

// figure writes a measurement with so many decimals, or fewer if it is large.
func figure(value float64, decimals int) string {
	switch size := math.Abs(value); {
	case size >= 1e6:
		return strconv.FormatFloat(value, 'e', 2, 64)
	case size >= 100:
		decimals = min(decimals, 1)
	case size >= 10:
		decimals = min(decimals, 2)
	}
	text := strconv.FormatFloat(value, 'f', decimals, 64)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}

func interval(s score.Summary, decimals int) string {
	return "[" + figure(s.Low, decimals) + ", " + figure(s.High, decimals) + "]"
}

// percent writes a confidence level, which can be as fine as 99.975%.
func percent(level float64) string {
	return strconv.FormatFloat(math.Round(level*1e5)/1e3, 'f', -1, 64) + "%"
}

func count[N int | int64](n N) string { return humanize.Comma(int64(n)) }

// counted writes "1 seed" or "3 seeds".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return count(n) + " " + noun
}

// flops writes an amount of work with an SI prefix, as "1.25 T".
func flops(n int64) string {
	value, prefix := humanize.ComputeSI(float64(n))
	if prefix == "" {
		return count(n)
	}
	return fmt.Sprintf("%.2f %s", value, prefix)
}

func size(bytes int64) string { return humanize.Bytes(uint64(max(0, bytes))) }

func duration(seconds float64) string {
	whole := time.Duration(math.Round(seconds)) * time.Second
	switch {
	case seconds < 59.95:
		return figure(seconds, 1) + "s"
	case whole < time.Hour:
		return fmt.Sprintf("%dm%02ds", whole/time.Minute, whole%time.Minute/time.Second)
	}
	whole = whole.Round(time.Minute)
	return fmt.Sprintf("%dh%02dm", whole/time.Hour, whole%time.Hour/time.Minute)
}

func seedList(seeds []life.Seed) string {
	texts := make([]string, len(seeds))
	for i, seed := range seeds {
		texts[i] = fmt.Sprint(seed)
	}
	return strings.Join(texts, ", ")
}

func finite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }

// joined joins the parts that are not empty.
func joined(separator string, parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}

// when returns text if the condition holds, and otherwise "".
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
