package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"sbox/domain/experiment"
)

// trend returns a metric's mean in each earlier run.
func (k pack) trend(metric experiment.Metric) []float64 {
	means := []float64{}
	for _, report := range k.past {
		if r := k.result(report, metric); r != nil {
			means = append(means, r.Mean)
		}
	}
	return means
}

// strength is the share of expectations met last time. A pack that has never run is the weakest.
func (k pack) strength() float64 {
	means := append([]float64{-1}, k.trend(experiment.Expectation)...)
	return means[len(means)-1]
}

// A trendRow has a pack's earlier runs that have results, oldest first.
type trendRow struct {
	Group       string                `json:"group"`
	Pack        string                `json:"pack"`
	Decision    []experiment.Decision `json:"decision"`
	Expectation []float64             `json:"expectation"`
	Risk        []float64             `json:"risk"`
	OffTopic    []float64             `json:"off_topic"`
}

func (p *program) printTrends(packs []pack) (err error) {
	for _, k := range packs {
		row := trendRow{k.group, k.Spec.Name, []experiment.Decision{}, k.trend(experiment.Expectation), k.trend(experiment.Risk), k.trend(experiment.OffTopic)}
		for _, report := range k.past {
			if k.result(report, experiment.Expectation) != nil {
				row.Decision = append(row.Decision, report.Decision)
			}
		}
		err = errors.Join(err, p.print(row, row.write))
	}
	return err
}

func (r trendRow) write(w io.Writer) error {
	name := r.Group + "/" + r.Pack
	if len(r.Expectation) == 0 {
		_, err := fmt.Fprintf(w, "%-36s never run\n", name)
		return err
	}
	_, err := fmt.Fprintf(w, "%-36s %s\n  %-34s %s\n  %-34s %s\n  %-34s %s\n", name, latestOf("%.2f", r.Expectation),
		experiment.Risk, latestOf("%.2f", r.Risk), experiment.OffTopic, latestOf("%.2f", r.OffTopic), "decision", latestOf("%.4s", r.Decision))
	return err
}

// latestOf formats each of the last ten values.
func latestOf[T any](format string, values []T) string {
	const most = 10
	return strings.Trim(fmt.Sprintf(format, values[max(0, len(values)-most):]), "[]")
}
