package render

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"sbox/domain/experiment"
)

// A chart is drawn in a box of 360 by 220, of which this is the plot.
const (
	plotLeft, plotRight = 40.0, 348.0
	plotTop, plotBottom = 18.0, 180.0
)

// A chart has everything placed, so the page only has to draw it.
type chart struct {
	Title, XLabel string
	// Dividers stand where a phase's training starts.
	XTicks, YTicks, Dividers []tick
	// Slanted is true if the X ticks would not fit side by side.
	Slanted bool
	// Crowded is true if intervals would hide the curves, and so show only for the
	// curve that is pointed at.
	Crowded bool
	Curves  []curve
}

type tick struct {
	At    float64
	Label string
}

type curve struct {
	Name string
	// Style picks the colour and dashes, which an arm keeps in every chart.
	Style  string
	Path   string
	Points []point
}

// A point has its interval from Top to Bottom.
type point struct {
	X, Y, Top, Bottom float64
	Label             string
	Key               experiment.Key
}

// style gives the classes that the style sheet has for the nth arm.
func style(n int) string {
	const colours, dashes = 6, 3
	return fmt.Sprintf("c%d d%d", n%colours, n/colours%dashes)
}

// across and up place a share of the plot's width and height.
func across(share float64) float64 { return place(plotLeft, plotRight, share) }
func up(share float64) float64     { return place(plotBottom, plotTop, share) }

func place(from, to, share float64) float64 {
	if math.IsNaN(share) {
		share = 0
	}
	return math.Round(10*(from+(to-from)*min(1, max(0, share)))) / 10
}

// axis returns round ticks from zero to at least most, and the last one's value.
func axis(most float64, at func(float64) float64) (ticks []tick, top float64) {
	const intervals = 5
	step := math.Pow(10, math.Floor(math.Log10(most/intervals)))
	for _, multiple := range []float64{1, 2, 5, 10} {
		if step*multiple*intervals >= most {
			step *= multiple
			break
		}
	}
	n := math.Ceil(most / step)
	for i := 0.0; i <= n; i++ {
		ticks = append(ticks, tick{at(i / n), fmt.Sprintf("%.4g", i*step)})
	}
	return ticks, n * step
}

// shortened cuts a phase's name to fit. Of a repeated block's it keeps the key,
// which is what tells it from the others.
func shortened(phase string, most int) string {
	if _, key := experiment.SplitName(phase); key != "" && len(phase) > most {
		phase = key
	}
	return ruler.Truncate(oneLine(phase), most, "…")
}

// retention has a chart for each exam that is sat in more than one phase.
func (s *study) retention() []chart {
	var phases grouped[string, string]
	for _, e := range s.exams.all {
		if s.has(e, experiment.Accuracy) {
			phases.add(e.name, e.phase)
		}
	}
	var charts []chart
	for _, name := range phases.keys.all {
		sat := phases.of(name)
		if len(sat) < 2 {
			continue
		}
		c := chart{Title: name, Crowded: len(sat)*len(s.arms.all) > 48}
		c.YTicks, _ = axis(1, up)
		slot := 1 / float64(len(sat))
		for i, phase := range sat {
			c.XTicks = append(c.XTicks, tick{across((float64(i) + 0.5) * slot), shortened(phase, 12)})
			c.Slanted = c.Slanted || min(len(phase), 12)*len(sat) > 48
		}
		for n, arm := range s.arms.all {
			// Arms stand a little apart, so that equal results stay visible.
			apart := (float64(n) - float64(len(s.arms.all)-1)/2) * min(0.018, 0.5*slot/float64(len(s.arms.all)))
			line := curve{Name: arm, Style: style(n)}
			for i, phase := range sat {
				r, ok := s.results[exam{phase, name}.key(arm, experiment.Accuracy)]
				if !ok {
					continue
				}
				p := point{X: across((float64(i)+0.5)*slot + apart), Y: up(r.Mean), Top: up(r.High), Bottom: up(r.Low), Key: r.Key,
					Label: fmt.Sprintf("%s, %s: %s %s", arm, phase, figure(r.Mean, 3), interval(r.Summary, 2))}
				line.Points = append(line.Points, p)
				line.Path += fmt.Sprintf("L%g %g", p.X, p.Y)
			}
			if line.Path != "" {
				line.Path = "M" + line.Path[1:]
				c.Curves = append(c.Curves, line)
			}
		}
		charts = append(charts, c)
	}
	return charts
}

// losses has a chart for each arm that trained, with a curve for each seed and the
// trainings end to end. All share their axes.
func (s *study) losses() []chart {
	mostSteps, mostLoss := 0, 0.01
	for _, trial := range s.Trials {
		steps := 0
		for _, training := range trial.Trainings {
			steps += len(training.Losses)
			for _, loss := range training.Losses {
				if finite(loss) {
					mostLoss = max(mostLoss, min(loss, math.MaxFloat32))
				}
			}
		}
		mostSteps = max(mostSteps, steps)
	}
	xTicks, width := axis(float64(max(5, mostSteps)), across)
	yTicks, height := axis(mostLoss, up)
	var charts []chart
	for n, arm := range s.arms.all {
		c := chart{Title: arm, XLabel: "step", XTicks: xTicks, YTicks: yTicks}
		for _, trial := range s.Trials {
			if trial.Arm != arm {
				continue
			}
			var path strings.Builder
			var dividers []tick
			start := 0
			for _, training := range trial.Trainings {
				room := int(float64(len(training.Losses)) / width * (plotRight - plotLeft) / 7)
				dividers = append(dividers, tick{across(float64(start) / width), when(room > 1, shortened(training.Phase, room))})
				trace(&path, training.Losses, start, width, height)
				start += len(training.Losses)
			}
			if path.Len() > 0 {
				c.Curves = append(c.Curves, curve{Name: fmt.Sprint("seed ", trial.Seed), Style: style(n), Path: path.String()})
			}
			if len(dividers) > len(c.Dividers) {
				c.Dividers = dividers
			}
		}
		if len(c.Curves) > 0 {
			charts = append(charts, c)
		}
	}
	return charts
}

// trace draws losses from the step start on. Steps too close to tell apart are
// averaged, and a loss that is not finite leaves a gap.
func trace(path *strings.Builder, losses []float64, start int, width, height float64) {
	const mostPoints = 600
	drawing := false
	for chunk := range slices.Chunk(losses, int(math.Ceil(width/mostPoints))) {
		var mean float64
		for _, loss := range chunk {
			mean += loss / float64(len(chunk))
		}
		x, y := across((float64(start)+float64(len(chunk))/2)/width), up(mean/height)
		start += len(chunk)
		switch {
		case !finite(mean):
		case drawing:
			fmt.Fprintf(path, "L%g %g", x, y)
		default:
			fmt.Fprintf(path, "M%g %gh0", x, y) // a lone step shows as a dot
		}
		drawing = finite(mean)
	}
}
