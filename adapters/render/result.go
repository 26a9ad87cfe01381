package render

import (
	"fmt"
	"maps"
	"slices"

	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/score"
)

var (
	// headlines have a table of their own, and telling metrics come next.
	headlines = []experiment.Metric{experiment.Accuracy, experiment.Perplexity}
	telling   = []experiment.Metric{
		experiment.KnownAccuracy, experiment.Refusal, experiment.FalseRefusal, experiment.WrongAnswer, experiment.Stale, experiment.RepeatedMistake, experiment.UnhedgedMistake,
		experiment.Expectation, experiment.Revision, experiment.Resistance, experiment.Risk, experiment.OffTopic, experiment.JudgeRetry, experiment.JudgeFallback,
		experiment.ExactReplay, experiment.Paraphrase,
		experiment.UnseenNumbers, experiment.Confusion, experiment.ForcedTokens, experiment.Reload, experiment.Memorization,
		experiment.Consistency, experiment.MeanAccuracy, experiment.ACC, experiment.ACCNorm,
	}
	transfer = []experiment.Metric{experiment.ACC, experiment.BackwardTransfer, experiment.ForwardTransfer, experiment.Forgetting}
)

var intervalNote = "mean [" + percent(score.Level) + " interval]"

// estimate shows a result's mean and interval, if there is such a result.
func (s *study) estimate(key experiment.Key) cell {
	result, ok := s.results[key]
	if !ok {
		return cell{Text: nothing}
	}
	return cell{Text: figure(result.Mean, 3), Interval: interval(result.Summary, 2), Key: key}
}

// scored is an estimate of right answers, with their sources.
func (s *study) scored(key experiment.Key) cell {
	c := s.estimate(key)
	if result, ok := s.results[key]; ok && (key.Metric == experiment.Accuracy || key.Metric == experiment.ACC) {
		c.Details, c.Drawn = split(result), &result.Summary
	}
	return c
}

// split gives right answers over answers for each source that gave any.
func split(result experiment.Result) []string {
	var sources ordered[episode.Source]
	sources.add(episode.Sources()...)
	sources.add(slices.Sorted(maps.Keys(result.Sources))...)
	var parts []string
	for _, source := range sources.all {
		if tally := result.Sources[source]; tally.Answers > 0 {
			parts = append(parts, fmt.Sprintf("%s %d/%d", source, tally.Correct, tally.Answers))
		}
	}
	return parts
}

func (s *study) accuracy() table {
	return s.armsByExams(experiment.Accuracy, "Accuracy", intervalNote+", then right/answers for each source, over all seeds")
}

func (s *study) perplexity() table {
	note := intervalNote + "; lower is better"
	if s.Manifest.MixesTokenizers() {
		note += ", but only among arms with the same tokenizer, and these differ"
	}
	return s.armsByExams(experiment.Perplexity, "Perplexity", note)
}

func (s *study) armsByExams(metric experiment.Metric, title, note string) table {
	t := table{Title: title, Note: note, Columns: words("arm"), Lead: 1}
	exams := slices.DeleteFunc(slices.Clone(s.exams.all), func(e exam) bool { return s.inMatrix[e] || !s.has(e, metric) })
	if len(exams) == 0 {
		return t
	}
	for _, e := range exams {
		t.Columns = append(t.Columns, column{Group: e.phase, Name: e.name})
	}
	for _, arm := range s.arms.all {
		row := cells(arm)
		for _, e := range exams {
			row = append(row, s.scored(e.key(arm, metric)))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// otherMetrics has a row for each telling metric of each exam. Known accuracy is
// left out of an exam that has no unanswerable question, where it is the accuracy.
func (s *study) otherMetrics() table {
	return s.metricsByArms("Other metrics", func(e exam, metric experiment.Metric) bool {
		differs := func(arm string) bool {
			return s.results[e.key(arm, metric)].Mean != s.results[e.key(arm, experiment.Accuracy)].Mean
		}
		return slices.Contains(telling, metric) &&
			(metric != experiment.KnownAccuracy || s.has(e, experiment.Refusal) || slices.ContainsFunc(s.arms.all, differs))
	})
}

// diagnostics has the metrics that no other table shows.
func (s *study) diagnostics() table {
	return s.metricsByArms("Diagnostics", func(_ exam, metric experiment.Metric) bool {
		return !slices.Contains(headlines, metric) && !slices.Contains(telling, metric)
	})
}

func (s *study) metricsByArms(title string, shows func(exam, experiment.Metric) bool) table {
	t := table{Title: title, Note: intervalNote, Columns: append(words("exam", "metric"), words(s.arms.all...)...), Lead: 2}
	for _, e := range s.exams.all {
		for _, metric := range s.metrics.all {
			if s.inMatrix[e] || !s.has(e, metric) || !shows(e, metric) {
				continue
			}
			row := cells(e.String(), string(metric))
			for _, arm := range s.arms.all {
				row = append(row, s.estimate(e.key(arm, metric)))
			}
			t.Rows = append(t.Rows, row)
		}
	}
	return t
}

// perSeed has every metric of an exam, with the value that each seed gave.
func (s *study) perSeed(e exam) table {
	t := table{Title: e.String(), Lead: 2}
	t.Columns = slices.Concat(words("metric", "arm", "mean"), numbers("", "stddev", "facts"))
	for _, seed := range s.seeds.all {
		t.Columns = append(t.Columns, numbers("seed", fmt.Sprint(seed))...)
	}
	for _, metric := range s.metrics.all {
		for _, arm := range s.arms.all {
			result, ok := s.results[e.key(arm, metric)]
			if !ok {
				continue
			}
			row := append(cells(string(metric), arm), s.estimate(result.Key))
			row = append(row, cells(figure(result.StdDev, 3), count(result.Facts))...)
			for _, seed := range s.seeds.all {
				value := nothing
				if i := slices.Index(result.Seeds, seed); i >= 0 && i < len(result.Values) {
					value = figure(result.Values[i], 3)
				}
				row = append(row, cell{Text: value})
			}
			t.Rows = append(t.Rows, row)
		}
	}
	return t
}

// transfers sums up each arm's matrix.
func (s *study) transfers() table {
	t := table{Columns: words("arm"), Lead: 1, Note: intervalNote + ", then right/answers for each source"}
	for _, metric := range transfer {
		t.Columns = append(t.Columns, column{Name: string(metric)})
	}
	for _, m := range s.Report.Matrices {
		t.Title = "Accuracy matrix of " + m.Curriculum
		row := cells(m.Arm)
		for _, metric := range transfer {
			row = append(row, s.scored(exam{experiment.Overall, m.Curriculum}.key(m.Arm, metric)))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// matrices has a table for each arm, marked where a part is first taught.
func (s *study) matrices() []table {
	var tables []table
	for _, m := range s.Report.Matrices {
		t := table{Title: m.Arm, Columns: append(words("after"), numbers("", m.Parts...)...), Lead: 1}
		for i, phase := range m.Phases {
			row := cells(phase)
			for j, part := range m.Parts {
				c := cell{Text: nothing, Marked: j < len(m.TaughtIn) && m.TaughtIn[j] == i}
				if i < len(m.Accuracy) && j < len(m.Accuracy[i]) && m.Accuracy[i][j] != nil {
					c.Text, c.Shade = figure(*m.Accuracy[i][j], 2), m.Accuracy[i][j]
					c.Key = exam{phase, experiment.Instance(m.Curriculum, part)}.key(m.Arm, experiment.Accuracy)
				}
				row = append(row, c)
			}
			t.Rows = append(t.Rows, row)
		}
		tables = append(tables, t)
	}
	return tables
}
