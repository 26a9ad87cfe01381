//go:build real

package evidence

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/gob"
	"encoding/json"
	"flag"
	"hash/fnv"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sbox/adapters/gomlx"
	"sbox/adapters/hub"
	"sbox/domain/belief"
	"sbox/domain/experiment"
)

var (
	data = flag.String("data", "", "the `folder` that has arguments/quality.jsonl and its neighbours")
	memo = flag.String("memo", "", "a `file` in which to keep the embeddings between runs")
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type row struct {
	Text, Topic string
	Type        belief.Type
	Direction   int
	Quality     *float64
	embedding   []float32
	signs       []Sign
	// weight is that of its type in training, and fold says when it is held out.
	weight float64
	fold   int
}

const folds = 4

func rows(path string) (all []*row) {
	for line := range strings.Lines(string(must(os.ReadFile(path)))) {
		r := &row{weight: 1}
		must(0, json.Unmarshal([]byte(line), r))
		hash := fnv.New32a()
		hash.Write([]byte(strings.ToLower(cmp.Or(r.Topic, r.Text))))
		r.fold, all = int(hash.Sum32()>>8%folds), append(all, r)
	}
	return all
}

// embed returns the embedder's digest.
func embed(t *testing.T, all []*row) string {
	embedder := must(gomlx.OpenEmbedder(must(hub.New(hub.Options{}).Encoder(t.Context(), experiment.DefaultMemory().Embedder))))
	known := map[string][]float32{}
	if saved, err := os.ReadFile(*memo); err == nil {
		must(0, gob.NewDecoder(bytes.NewReader(saved)).Decode(&known))
	}
	var texts []string
	for _, r := range all {
		if known[Read(r.Text)] == nil {
			texts = append(texts, Read(r.Text))
		}
	}
	for i, e := range must(embedder.Embed(t.Context(), texts)) {
		known[texts[i]] = e.Vector
	}
	for _, r := range all {
		r.embedding = known[Read(r.Text)]
	}
	if *memo != "" && len(texts) > 0 {
		var saved bytes.Buffer
		must(0, gob.NewEncoder(&saved).Encode(known))
		must(0, os.WriteFile(*memo, saved.Bytes(), 0o644))
	}
	return embedder.Info().Weights
}

func ownRows() (all []*row) {
	for _, path := range must(filepath.Glob("../../../testdata/evidence/*.jsonl")) {
		all = append(all, rows(path)...)
	}
	return all
}

func encode(weights []float64) (file []byte) {
	for _, w := range weights {
		file = binary.LittleEndian.AppendUint16(file, uint16(int16(math.Round(max(-15, min(15, w))/unit))))
	}
	return file
}

// fit fits the types by stochastic gradient descent on the log loss, with weight decay and a falling rate, and the quality by ridge regression.
func fit(all []*row) Head {
	const passes = 12
	h, random := make(Head, Width), rand.New(rand.NewPCG(1, 1))
	typed := slices.DeleteFunc(slices.Clone(all), func(r *row) bool { return r.weight == 0 })
	for pass := range passes {
		rate := 1 - float64(pass)/passes
		for n, i := range random.Perm(len(typed)) {
			r := typed[i]
			miss := h.Apply(r.signs)
			miss[slices.Index(belief.Types(), r.Type)]--
			for k := range Outputs - 1 {
				miss[k] *= 0.15 * rate * r.weight
			}
			for _, s := range r.signs {
				for k := range Outputs - 1 {
					h[s.At][k] -= miss[k] * s.Value
				}
			}
			for at := 1; n%1000 == 0 && at < Width; at++ {
				for k := range Outputs - 1 {
					h[at][k] *= 1 - 0.003*rate
				}
			}
		}
	}
	for at, w := range ridge(slices.DeleteFunc(slices.Clone(all), func(r *row) bool { return r.Quality == nil })) {
		h[at][Outputs-1] = w
	}
	return h
}

// ridge solves for the qualities' ranks by conjugate gradients. The first sign is the intercept, and is not shrunk.
func ridge(all []*row) []float64 {
	const shrinkage, steps = 45, 40
	qualities, weights, residue := make([]float64, len(all)), make([]float64, Width), make([]float64, Width)
	for i, r := range all {
		qualities[i] = *r.Quality
	}
	for i, rank := range ranks(qualities) {
		for _, s := range all[i].signs {
			residue[s.At] += s.Value * (0.5 + rank/float64(len(all)))
		}
	}
	dot := func(a, b []float64) (sum float64) {
		for i := range a {
			sum += a[i] * b[i]
		}
		return sum
	}
	heading := slices.Clone(residue)
	for range steps {
		pushed, before := make([]float64, Width), dot(residue, residue)
		for at := 1; at < Width; at++ {
			pushed[at] = shrinkage * heading[at]
		}
		for _, r := range all {
			along := 0.0
			for _, s := range r.signs {
				along += s.Value * heading[s.At]
			}
			for _, s := range r.signs {
				pushed[s.At] += s.Value * along
			}
		}
		length := before / dot(heading, pushed)
		for at := range weights {
			weights[at], residue[at] = weights[at]+length*heading[at], residue[at]-length*pushed[at]
		}
		turn := dot(residue, residue) / before
		for at := range heading {
			heading[at] = residue[at] + turn*heading[at]
		}
	}
	return weights
}

func ranks(values []float64) []float64 {
	sorted := slices.Sorted(slices.Values(values))
	all := make([]float64, len(values))
	for i, v := range values {
		first, _ := slices.BinarySearch(sorted, v)
		after, _ := slices.BinarySearch(sorted, math.Nextafter(v, 2))
		all[i] = float64(first+after-len(values)) / 2
	}
	return all
}

func spearman(a, b []float64) float64 {
	var ab, aa, bb float64
	a, b = ranks(a), ranks(b)
	for i := range a {
		ab, aa, bb = ab+a[i]*b[i], aa+a[i]*a[i], bb+b[i]*b[i]
	}
	return ab / math.Sqrt(aa*bb)
}

// TestTrain fits both heads and writes weights.bin: just weigher DATA. It first measures them with each topic held out. Nothing is fitted on
// the fallacies or the misinformation.
func TestTrain(t *testing.T) {
	if *data == "" {
		t.Skip("it needs -data")
	}
	public := func(name string) []*row { return rows(filepath.Join(*data, "arguments", name+".jsonl")) }
	quality, kinds, fallacies, misinformation := public("quality"), public("evidence-types"), public("fallacies"), public("misinformation")
	own := ownRows()
	// Our own citations are easy to tell apart, and count for little beside the public ones.
	for _, r := range own {
		r.weight = cmp.Or(map[belief.Type]float64{belief.EmpiricalData: 0.1, belief.ExpertOpinion: 0.1, belief.Anecdotal: 0.1, belief.NoArgument: 0.8}[r.Type], 0.6)
	}
	// The crowd's arguments have no type. Some of the well-rated ones stand for arguments.
	for i, r := range quality {
		if r.Type, r.weight = belief.LogicalArgument, 0; *r.Quality > 0.8 && i%4 == 0 {
			r.weight = 0.08
		}
	}
	for _, r := range kinds {
		r.weight = map[belief.Type]float64{belief.EmpiricalData: 1.7, belief.ExpertOpinion: 1, belief.Anecdotal: 3.6}[r.Type]
	}
	training := slices.Concat(quality, kinds, own)
	digest := embed(t, slices.Concat(training, fallacies, misinformation))
	file := []byte(digest)
	for _, embedded := range []bool{true, false} {
		for _, r := range slices.Concat(training, fallacies, misinformation) {
			if !embedded {
				r.embedding = nil
			}
			r.signs = Signs(r.Text, r.embedding)
		}
		var heads []Head
		for fold := range folds {
			heads = append(heads, fit(slices.DeleteFunc(slices.Clone(training), func(r *row) bool { return r.fold == fold })))
		}
		t.Logf("with embeddings: %v", embedded)
		measure(t, heads, quality, kinds, map[string][]*row{"fallacies": fallacies, "misinformation": misinformation, "own": own})
		for _, outputs := range fit(training) {
			file = append(file, encode(outputs[:])...)
		}
	}
	must(0, os.WriteFile("weights.bin", file, 0o644))
}

func measure(t *testing.T, heads []Head, quality, kinds []*row, others map[string][]*row) {
	weigh := func(r *row) (w belief.Weighing) {
		w.Type, w.Score = heads[r.fold].Judge(r.Text, r.embedding)
		return w
	}
	var scores, qualities []float64
	for _, r := range quality {
		scores, qualities = append(scores, weigh(r).Score), append(qualities, *r.Quality)
	}
	f1 := 0.0
	for _, kind := range []belief.Type{belief.EmpiricalData, belief.ExpertOpinion, belief.Anecdotal} {
		var both, either float64
		for _, r := range kinds {
			if said := weigh(r).Type; said == kind && r.Type == kind {
				both++
			} else if said == kind || r.Type == kind {
				either++
			}
		}
		f1 += 2 * both / (2*both + either) / 3
	}
	t.Logf("  Spearman %.3f of %d arguments; macro-F1 %.3f of %d passages", spearman(scores, qualities), len(quality), f1, len(kinds))
	others["arguments"], others["passages"] = quality, kinds
	admitted := map[string][2]float64{}
	for name, all := range others {
		for _, r := range all {
			key := "admitted: " + name
			if name == "own" || name == "passages" {
				key += ", " + string(r.Type)
			}
			counts := admitted[key]
			if counts[1]++; belief.DefaultRules().Admits(weigh(r)) {
				counts[0]++
			}
			admitted[key] = counts
		}
	}
	report(t, admitted)
}

func report(t *testing.T, tallies map[string][2]float64) {
	for _, key := range slices.Sorted(maps.Keys(tallies)) {
		t.Logf("  %.3f of %.0f %s", tallies[key][0]/tallies[key][1], tallies[key][1], key)
	}
}
