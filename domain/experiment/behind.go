package experiment

import (
	"fmt"
	"slices"
	"strings"

	"sbox/domain/episode"
	"sbox/domain/life"
	"sbox/domain/score"
)

// A Case is one of the things that a result is a mean of.
type Case struct {
	Seed  life.Seed `json:"seed"`
	Phase string    `json:"phase"`
	Exam  string    `json:"exam"`
	// Value is what it adds to the mean.
	Value    float64            `json:"value"`
	Question string             `json:"question"`
	Answer   string             `json:"answer,omitempty"`
	Expected []string           `json:"expected,omitempty"`
	Source   episode.Source     `json:"source,omitempty"`
	Reason   string             `json:"reason,omitempty"`
	Evidence []episode.Evidence `json:"evidence,omitempty"`
}

// Behind returns the cases of a result. One of the whole life has the accuracies that it is worked out from.
func (t *Table) Behind(key Key) (cases []Case) {
	for _, trial := range t.trials[key.Arm] {
		for _, s := range trial.Sittings {
			metric := key.Metric
			if label, _ := SplitName(s.Exam); key.Phase == Overall && (label == key.Exam || s.Exam == key.Exam) {
				metric = Accuracy
			} else if s.Phase != key.Phase || s.Exam != key.Exam {
				continue
			}
			for _, c := range s.cases(trial.Seed, metric) {
				c.Seed, c.Phase, c.Exam = trial.Seed, s.Phase, s.Exam
				cases = append(cases, c)
			}
		}
	}
	return cases
}

func (s Sitting) cases(seed life.Seed, metric Metric) (cases []Case) {
	if metric == Memorization {
		metric = Accuracy
	}
	if at := slices.IndexFunc(measures, func(m measure) bool { return m.metric == metric }); at >= 0 {
		observed := measures[at].observe(seed, s)
		for i, g := range measures[at].answers(s) {
			cases = append(cases, Case{Value: observed[i].Value, Question: g.Question, Answer: g.Text, Expected: g.Expected, Source: g.Source, Reason: g.Reason, Evidence: g.Evidence})
		}
	}
	for _, turn := range s.Turns {
		if o, ok := turn.observe(seed)[metric]; ok {
			cases = append(cases, Case{Value: o.Value, Question: turn.Message, Answer: turn.Reply, Reason: strings.Trim(fmt.Sprint(turn.Unmet), "[]")})
		}
	}
	for i, passage := range s.Passages {
		cases = append(cases, Case{Value: passage.Loss, Question: fmt.Sprintf("passage %d", i+1), Reason: fmt.Sprintf("the loss for each of %d tokens", passage.Tokens)})
	}
	acc, normed := Picked(seed, s.Picks)
	for _, o := range map[Metric][]score.Observation{ACC: acc.Observations, ACCNorm: normed.Observations}[metric] {
		cases = append(cases, Case{Value: o.Value, Question: "scene " + o.Cluster})
	}
	if s.Studied != nil {
		for _, o := range s.Studied.observe(seed)[metric] {
			cases = append(cases, Case{Value: o.Value, Question: o.Cluster})
		}
	}
	return cases
}
