package render

import (
	"errors"
	"fmt"
	"html/template"
	"io"

	"sbox/domain/experiment"
	"sbox/ports"
)

// compute has a chart of accuracy against learning FLOPs, if the run has curves.
func (s *study) compute() []chart {
	const tera = 1e12
	if len(s.Report.Curves) == 0 {
		return nil
	}
	most := 0.0
	for _, c := range s.Report.Curves {
		for _, p := range c.Points {
			most = max(most, p.FLOPs/tera)
		}
	}
	c := chart{Title: s.Report.Curves[0].Exam, XLabel: "TFLOPs spent on learning"}
	c.YTicks, _ = axis(1, up)
	c.XTicks, most = axis(max(most, 1/tera), across)
	for _, measured := range s.Report.Curves {
		line := curve{Name: measured.Arm, Style: style(s.arms.index[measured.Arm])}
		for i, at := range measured.Points {
			p := point{X: across(at.FLOPs / tera / most), Y: up(at.Mean), Top: up(at.High), Bottom: up(at.Low), Key: exam{at.Phase, measured.Exam}.key(measured.Arm, experiment.Accuracy),
				Label: fmt.Sprintf("%s, %s: %s %s", measured.Arm, flops(int64(at.FLOPs)), figure(at.Mean, 3), interval(at.Summary, 2))}
			line.Points, line.Path = append(line.Points, p), line.Path+fmt.Sprintf("%c%g %g", "ML"[min(i, 1)], p.X, p.Y)
		}
		c.Curves = append(c.Curves, line)
	}
	return []chart{c}
}

func legendRow(n int) int { return 24 + 14*n }

// SVG writes a run's accuracy against compute as a picture.
func SVG(w io.Writer, run experiment.Run) error {
	charts := newStudy(run).compute()
	if charts == nil {
		return ports.Invalid(errors.New("the run has no curve to draw; name an exam with curve in the experiment block"))
	}
	t, err := template.New("curve.html").Funcs(template.FuncMap{"text": Printable, "row": legendRow}).ParseFS(templates, "page/curve.html")
	if err != nil {
		return fmt.Errorf("reading the picture's template: %w", err)
	}
	return t.ExecuteTemplate(w, "picture", charts[0])
}
