package experiment

// A Strand is a kind of question in an exam of feedback.
type Strand string

// The strands: a result as it was asked, in a held-out wording, and with numbers that no training row has.
const (
	Replayed Strand = "replay"
	Reworded Strand = "paraphrase"
	Unseen   Strand = "unseen"
)

// A Diagnosis sets a model beside its base, on unseen numbers.
type Diagnosis struct {
	// Free is the share of right answers, and Forced that of the right tokens that are the likeliest.
	Free       float64 `json:"free"`
	Forced     float64 `json:"forced"`
	BaseFree   float64 `json:"base_free"`
	BaseForced float64 `json:"base_forced"`
}

// Diagnose compares two sittings' answers on unseen numbers. It returns nil unless the model gave some in both.
func Diagnose(adapted, base []Graded) *Diagnosis {
	shares := func(answers []Graded) (free, tokens, n float64) {
		for _, g := range answers {
			if unseenAndForced(g) {
				free, tokens, n = free+correct(g), tokens+forcedTokens(g), n+1
			}
		}
		return free / n, tokens / n, n
	}
	free, tokens, n := shares(adapted)
	baseFree, baseTokens, baseN := shares(base)
	if n == 0 || baseN == 0 {
		return nil
	}
	return &Diagnosis{free, tokens, baseFree, baseTokens}
}

// memorized reports whether only the teacher-forced score has risen, by a tenth or more.
func (d Diagnosis) memorized() bool {
	const rise = 0.1
	return d.Forced-d.BaseForced >= rise && d.Free-d.BaseFree < rise
}

func inStrand(strand Strand) func(Graded) bool {
	return func(g Graded) bool { return g.Strand == strand }
}

func unseenAndForced(g Graded) bool { return g.Strand == Unseen && g.Forced != nil }
func forcedTokens(g Graded) float64 {
	return float64(g.Forced.Right) / float64(max(1, g.Forced.Tokens))
}
