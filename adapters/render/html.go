package render

import (
	"bufio"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"net/url"

	"sbox/domain/episode"
	"sbox/domain/experiment"
)

var (
	//go:embed page/*.html
	templates embed.FS
	//go:embed page/style.css
	styleSheet string
	//go:embed page/filter.js
	filterScript string
)

// A page is what the templates show.
type page struct {
	Name, Question, Decision, Progress string
	Report                             experiment.Report
	Criteria                           []criterion
	// Each of these is a section's tables, and empty if it has nothing to show.
	Failures, Results, Diagnostics, Transfers, Matrices   []table
	Trainings, Omissions, Costs, Seeds, Parts, Provenance []table
	Compute, Retention, Losses                            []chart
	Legend                                                []curve
	Answers                                               []armAnswers
	Sources                                               []episode.Source
	Style                                                 template.CSS
	Script                                                template.JS
	// Policy lets the page run its own script and load nothing.
	Policy string
}

// HTML writes a run's report as one page that needs no other file and no network.
// Only its filter of answers needs JavaScript.
func HTML(w io.Writer, run experiment.Run) error {
	s := newStudy(run)
	p := s.page()
	var anchors map[experiment.Key]string
	p.Answers, anchors = s.answers()
	t, err := template.New("page.html").Funcs(template.FuncMap{
		"text":     func(value any) string { return Printable(fmt.Sprint(value)) },
		"anchor":   func(key experiment.Key) string { return anchors[examOf(key).key(key.Arm, "")] },
		"hundreds": func(share float64) float64 { return place(0, 100, share) },
		"figure":   func(value float64) string { return figure(value, 3) },
		"row":      legendRow, "sentence": sentence, "repeats": table.repeats, "isWeb": isWeb, "oneLine": oneLine,
		"unequalCompute": func() string { return unequalCompute },
	}).ParseFS(templates, "page/*.html")
	if err != nil {
		return fmt.Errorf("reading the page's templates: %w", err)
	}
	buffered := bufio.NewWriterSize(w, 1<<16)
	if err := t.Execute(buffered, p); err != nil {
		return err
	}
	return buffered.Flush()
}

func (s *study) page() page {
	digest := sha256.Sum256([]byte(filterScript))
	p := page{
		Name: s.name(), Question: s.question(), Decision: s.decision(), Progress: s.progress(), Report: s.Report,
		Criteria: s.criteria(), Failures: shown(s.failures()),
		Results:     banded(s.accuracy(), s.otherMetrics(), s.perplexity()),
		Diagnostics: append(banded(s.diagnostics()), shown(s.health(), s.studied(), s.unmet())...), Transfers: shown(s.transfers()), Matrices: shown(s.matrices()...),
		Trainings: shown(s.lives(), s.trainings(false)), Omissions: shown(s.skips(), s.unexamined()),
		Costs: shown(s.costs(), s.helperCosts()), Provenance: shown(s.settings(), s.manifest()),
		Compute: s.compute(), Retention: s.retention(), Losses: s.losses(), Sources: episode.Sources(),
		Style: template.CSS(styleSheet), Script: template.JS(filterScript),
		Policy: "default-src 'none'; base-uri 'none'; style-src 'unsafe-inline'; script-src 'sha256-" +
			base64.StdEncoding.EncodeToString(digest[:]) + "'",
	}
	for n, arm := range s.arms.all {
		p.Legend = append(p.Legend, curve{Name: arm, Style: style(n)})
	}
	for _, e := range s.exams.all {
		if s.inMatrix[e] && e.phase != experiment.Overall {
			p.Parts = append(p.Parts, s.perSeed(e))
		} else {
			p.Seeds = append(p.Seeds, s.perSeed(e))
		}
	}
	return p
}

// shown returns the tables that have rows.
func shown(tables ...table) []table {
	var kept []table
	for _, t := range tables {
		if len(t.Rows) > 0 {
			kept = append(kept, t)
		}
	}
	return kept
}

// banded cuts tables of estimates to the width of the page.
func banded(tables ...table) []table {
	const mostColumns = 6
	var all []table
	for _, t := range shown(tables...) {
		columns := len(t.Columns) - t.Lead
		bands := max(1, (columns+mostColumns-1)/mostColumns)
		for i, band := range t.bands(t.Lead+(columns+bands-1)/bands, func(int) int { return 1 }) {
			if i > 0 {
				band.Title, band.Note = "", ""
			}
			all = append(all, band)
		}
	}
	return all
}

// isWeb reports whether a source's address is safe to link to.
func isWeb(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}
