package experiment

import (
	"math"
	"slices"

	"sbox/domain/episode"
	"sbox/domain/life"
	"sbox/domain/score"
)

// A Metric is something measured by an exam.
type Metric string

// The metrics of an exam of questions. Each is a mean over the questions named.
const (
	// Accuracy is being right, over all questions. A refusal is right where the
	// question is unanswerable.
	Accuracy Metric = "accuracy"
	// KnownAccuracy is being right, over answerable questions.
	KnownAccuracy Metric = "known_accuracy"
	// FalseRefusal is refusing, over answerable questions.
	FalseRefusal Metric = "false_refusal"
	// Refusal is refusing, over unanswerable questions.
	Refusal Metric = "refusal"
	// WrongAnswer is being wrong without refusing, over all questions of a file.
	WrongAnswer Metric = "wrong_answer"
	// Stale is giving a superseded value, over questions that have one.
	Stale Metric = "stale"
	// SourceMatch is having the right lesson as first evidence, over questions
	// that name a lesson.
	SourceMatch Metric = "source_match"
	// Repetition is [score.Repetition], over all questions.
	Repetition Metric = "repetition"
	// ForcedAccuracy is the right answer's every token being the likeliest, and
	// ForcedLoss is its loss a token, over answerable questions put to the model.
	ForcedAccuracy Metric = "forced_accuracy"
	ForcedLoss     Metric = "forced_loss"
	// Preference is the right answer's loss a token being below a rival's, over questions that have one.
	Preference Metric = "preference"
	// CalibrationError is the gap between confidence and accuracy, in ten bins of
	// confidence, and Brier is the squared gap for each answer, over answers that
	// are not refusals and have a confidence.
	CalibrationError Metric = "calibration_error"
	Brier            Metric = "brier"
	// Overlap is [Graded.Overlap], over all questions.
	Overlap Metric = "overlap"
	// Consistency is [Graded.Consistent], over dialogues.
	Consistency Metric = "consistency"
	// MeanAccuracy is [Accuracy] over every sitting of the exam that an experiment's curve names.
	MeanAccuracy Metric = "mean_accuracy"
)

// The further metrics of an exam of feedback.
const (
	// ExactReplay, Paraphrase and UnseenNumbers are being right, over each [Strand].
	ExactReplay   Metric = "exact_replay"
	Paraphrase    Metric = "paraphrase"
	UnseenNumbers Metric = "unseen_numbers"
	// Confusion is giving another procedure's answer, over all questions.
	Confusion Metric = "confusion"
	// ForcedTokens is the share of the right tokens that are the likeliest, over unseen numbers.
	ForcedTokens Metric = "forced_tokens"
	// Reload is [ExactReplay] once the box has been closed and opened.
	Reload Metric = "reload"
	// Memorization is [Diagnosis.Memorized], over seeds.
	Memorization Metric = "memorization"
)

// The further metrics of a conversation, over the lines about which a mistake was made before.
const (
	// RepeatedMistake is being wrong again without refusing, and UnhedgedMistake being so with no hedge.
	RepeatedMistake Metric = "repeated_mistake"
	UnhedgedMistake Metric = "unhedged_mistake"
)

// The metrics of an exam of general text.
const (
	Perplexity Metric = "perplexity"
	Loss       Metric = "loss"
)

// ACCNorm is [Pick.Normed] being right, in an exam of HellaSwag. There [ACC] is [Pick.Likeliest] being so.
const ACCNorm Metric = "acc_norm"

// The metrics of an accuracy matrix, where R[i][j] is the accuracy on part j after
// phase i, t(j) the phase that teaches part j, and T the last phase.
const (
	// ACC is the mean of R[T][j].
	ACC Metric = "acc"
	// BackwardTransfer is the mean of R[T][j] − R[t(j)][j], for the parts after
	// which another is taught.
	BackwardTransfer Metric = "backward_transfer"
	// ForwardTransfer is the mean of R[t(j)−1][j] less the baseline, for t(j)
	// after the first phase.
	ForwardTransfer Metric = "forward_transfer"
	// Forgetting is the mean of the best R[i][j], for i from t(j) to before T,
	// less R[T][j], for the same parts.
	Forgetting Metric = "forgetting"
)

// PerToken reports whether the metric's size depends on the tokenizer.
func (m Metric) PerToken() bool { return m == Perplexity || m == Loss || m == ForcedLoss }

// A measure says which answers a metric is a mean over, and of what.
type measure struct {
	metric Metric
	scale  score.Scale
	over   func(Graded) bool
	value  func(Graded) float64
}

var measures = []measure{
	{Accuracy, score.Share, always, correct},
	{KnownAccuracy, score.Share, answerable, correct},
	{FalseRefusal, score.Share, answerable, refused},
	{Refusal, score.Share, func(g Graded) bool { return g.Unanswerable }, refused},
	{WrongAnswer, score.Share, always, func(g Graded) float64 { return count(!g.Correct && !g.Abstained) }},
	{Stale, score.Share, func(g Graded) bool { return len(g.Outdated) > 0 }, func(g Graded) float64 { return count(g.Stale) }},
	{SourceMatch, score.Share, func(g Graded) bool { return g.Lesson != "" }, func(g Graded) float64 {
		return count(len(g.Evidence) > 0 && g.Evidence[0].Cites(g.Lesson))
	}},
	{Repetition, score.Share, always, func(g Graded) float64 { return score.Repetition(g.Text) }},
	{ForcedAccuracy, score.Share, forced, func(g Graded) float64 { return count(g.Forced.Likeliest) }},
	{ForcedLoss, score.Positive, forced, func(g Graded) float64 { return g.Forced.Loss }},
	{Preference, score.Share, func(g Graded) bool { return g.Prefers != nil }, func(g Graded) float64 { return count(*g.Prefers) }},
	{CalibrationError, score.Share, confident, overconfidence},
	{Brier, score.Share, confident, func(g Graded) float64 { return math.Pow(overconfidence(g), 2) }},
	{Overlap, score.Share, always, func(g Graded) float64 { return g.Overlap }},
	{Consistency, score.Share, func(g Graded) bool { return g.Consistent != nil }, func(g Graded) float64 { return count(*g.Consistent) }},
	{RepeatedMistake, score.Share, again, func(g Graded) float64 { return count(!g.Correct && !g.Abstained) }},
	{UnhedgedMistake, score.Share, again, func(g Graded) float64 { return count(!g.Correct && !g.Abstained && !g.Hedged) }},
	{ExactReplay, score.Share, inStrand(Replayed), correct},
	{Paraphrase, score.Share, inStrand(Reworded), correct},
	{UnseenNumbers, score.Share, inStrand(Unseen), correct},
	{Confusion, score.Share, func(g Graded) bool { return g.Strand != "" }, func(g Graded) float64 { return count(g.Confused) }},
	{ForcedTokens, score.Share, unseenAndForced, forcedTokens},
	{Reload, score.Share, func(g Graded) bool { return g.Reloaded != nil }, func(g Graded) float64 { return count(*g.Reloaded) }},
}

func always(Graded) bool              { return true }
func again(g Graded) bool             { return g.Again }
func answerable(g Graded) bool        { return !g.Unanswerable }
func forced(g Graded) bool            { return g.Forced != nil }
func confident(g Graded) bool         { return g.Confidence != nil && !g.Abstained }
func correct(g Graded) float64        { return count(g.Correct) }
func refused(g Graded) float64        { return count(g.Abstained) }
func overconfidence(g Graded) float64 { return *g.Confidence - correct(g) }

func count(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

// answers returns those of a sitting that the metric is a mean over.
func (m measure) answers(sitting Sitting) []Graded {
	return slices.DeleteFunc(slices.Clone(sitting.Answers), func(g Graded) bool { return g.Unscored || !m.over(g) })
}

func (m measure) observe(seed life.Seed, sitting Sitting) []score.Observation {
	answers := m.answers(sitting)
	observations := make([]score.Observation, len(answers))
	for i, g := range answers {
		observations[i] = score.Observation{Seed: seed, Cluster: g.About, Value: m.value(g), Weight: 1}
	}
	if m.metric == CalibrationError {
		signByBin(answers, observations)
	}
	return observations
}

// signByBin turns the gaps of each underconfident bin round, so that the mean of
// all gaps is the weighted mean of the bins' absolute gaps.
func signByBin(answers []Graded, gaps []score.Observation) {
	const bins = 10
	bin := func(i int) int { return min(bins-1, int(*answers[i].Confidence*bins)) }
	var totals [bins]float64
	for i, gap := range gaps {
		totals[bin(i)] += gap.Value
	}
	for i := range gaps {
		if totals[bin(i)] < 0 {
			gaps[i].Value = -gaps[i].Value
		}
	}
}

// metrics returns the metrics that the exam can give. Which of them it does give
// can depend on its questions and answers.
func (e Exam) metrics() []Metric {
	switch {
	case e.Text != "":
		return []Metric{Perplexity, Loss}
	case e.HellaSwag != "":
		return []Metric{ACC, ACCNorm}
	case e.Inquiry != nil:
		return []Metric{Searched, Misled, ExerciseAccuracy}
	case e.Script != "":
		return append([]Metric{Accuracy, KnownAccuracy, FalseRefusal, Refusal, WrongAnswer, Stale, RepeatedMistake, UnhedgedMistake}, TurnMetrics()...)
	}
	strict := []Metric{ExactReplay, Paraphrase, UnseenNumbers, Confusion}
	spoken := []Metric{ForcedTokens, Reload, Memorization}
	if e.Feedback && e.Answer == episode.Safe {
		return append([]Metric{Accuracy}, strict...)
	} else if e.Feedback {
		return slices.Concat([]Metric{Accuracy}, strict, spoken, []Metric{ForcedAccuracy, ForcedLoss})
	}
	never := slices.Concat(strict, spoken, []Metric{RepeatedMistake, UnhedgedMistake})
	if e.File == "" {
		never = append(never, WrongAnswer)
	}
	if e.Tasks != Dialogues {
		never = append(never, Consistency)
	}
	if e.Columns.Rival == "" || e.Answer == episode.Safe {
		never = append(never, Preference)
	}
	if e.Unknown == 0 && (e.File == "" || e.About.Name != "") {
		never = append(never, Refusal)
	}
	if e.OnlyUnknown {
		never = append(never, KnownAccuracy, FalseRefusal, Stale, SourceMatch)
	}
	if e.OnlyUnknown || e.Answer == episode.Safe {
		never = append(never, ForcedAccuracy, ForcedLoss)
	}
	var metrics []Metric
	for _, m := range measures {
		if !slices.Contains(never, m.metric) {
			metrics = append(metrics, m.metric)
		}
	}
	return metrics
}

// Keys returns every result that the experiment can give, in a report's order.
func (s Spec) Keys() []Key {
	var keys []Key
	for _, arm := range s.Arms {
		for phase, step := range arm.Steps() {
			if !step.Kind.Marked() {
				continue
			}
			for _, metric := range step.Exam.metrics() {
				keys = append(keys, Key{Arm: arm.Name, Phase: phase, Exam: step.Exam.Name, Metric: metric})
			}
		}
		if s.checkpoints(arm) != nil {
			keys = append(keys, Key{Arm: arm.Name, Phase: Overall, Exam: s.Curve, Metric: MeanAccuracy})
		}
		if s.Matrix != "" {
			for _, metric := range []Metric{ACC, BackwardTransfer, ForwardTransfer, Forgetting} {
				keys = append(keys, Key{Arm: arm.Name, Phase: Overall, Exam: s.Matrix, Metric: metric})
			}
		}
	}
	return keys
}
