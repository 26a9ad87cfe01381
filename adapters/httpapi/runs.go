package httpapi

import (
	"slices"

	"sbox/app"
	"sbox/domain/experiment"
	"sbox/ports"
)

type (
	runQuery struct {
		ID string `json:"id" jsonschema:"one that the list of runs gives"`
	}
	caseQuery struct {
		runQuery
		experiment.Key
		Value *float64 `json:"value,omitempty" jsonschema:"only the cases that have it: 0 for the wrong answers"`
		app.Window
	}
	compareQuery struct {
		runQuery
		With     string `json:"with,omitempty" jsonschema:"a second run, which is set against the first"`
		Baseline string `json:"baseline,omitempty" jsonschema:"the arm to compare with"`
		Phase    string `json:"phase,omitempty"`
		Exam     string `json:"exam,omitempty"`
		Metric   string `json:"metric,omitempty"`
	}
)

func given[T ~string](values ...T) []T {
	return slices.DeleteFunc(values, func(value T) bool { return value == "" })
}

func (s *Server) runRoutes() []route {
	return []route{
		on("GET /runs", "List runs with their progress, the latest first", func(_ *call, w app.Window) (app.Page[ports.RunEntry], error) { return s.Gallery.List(w) }),
		on("GET /run", "Show a run's report, so far as it has got", func(_ *call, q runQuery) (app.Showing, error) { return s.Gallery.Show(q.ID) }),
		on("GET /run/cases", "List the answers behind one result", func(_ *call, q caseQuery) (app.Page[experiment.Case], error) {
			return s.Gallery.Cases(q.ID, q.Key, q.Value, q.Window)
		}),
		on("GET /run/comparison", "Give paired differences between arms, or between two runs", func(_ *call, q compareQuery) (list[experiment.Comparison], error) {
			request := app.CompareRequest{Baseline: q.Baseline, Phases: given(q.Phase), Exams: given(q.Exam), Metrics: given(experiment.Metric(q.Metric))}
			return listOf(s.Gallery.Compare(request, append([]string{q.ID}, given(q.With)...)...))
		}),
	}
}
