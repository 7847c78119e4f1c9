package report

import (
	"fmt"
	"math"

	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/jobs/report/chart"
	"github.com/kindred/kindred/kpa"
)

func (r *reporter) attachment() section {
	s := section{ID: "attachment", Short: "Popularity", Title: "The pull of popularity"}
	fit := r.result.Attachment
	if fit == nil {
		s.Gaps = []string{r.notRun("attachment")}
		return s
	}
	s.Text = []string{findings.Attachment(r.result)}
	const guide = "A dot shows how fast nodes of that degree gain links, relative to the lowest degree; its whisker is the 95% interval. Flat dots would mean that popularity does not matter, and dots as steep as the dotted line that twice the links attract twice as many."
	directed := r.result.Input.Directed

	if pull := historicalPull(fit, directed); len(pull.points) > 0 {
		s.Figures = append(s.Figures, wideFigure("Measured from the order of the edges", guide, pull.chart()))
	} else {
		s.Gaps = append(s.Gaps, fmt.Sprintf("The pull cannot be measured from the order of the edges: %s.", fit.HistoricalAlpha.Reason))
	}
	if pull := snapshotPull(fit, directed); len(pull.points) > 1 {
		reading := guide
		if len(s.Figures) > 0 {
			reading = "Read it like the chart above."
		}
		if fit.Alpha.Status != kpa.OK {
			reading += fmt.Sprintf(" Take it only as a description of the degrees: %s.", fit.Alpha.Reason)
		}
		s.Figures = append(s.Figures, wideFigure("Inferred from the final degrees", reading, pull.chart()))
	} else {
		s.Gaps = append(s.Gaps, "The pull cannot be inferred from the final degrees: too few of them differ.")
	}

	if fit.Limit != nil {
		histogram := make([]kpa.DegreeCount, len(fit.Ratios))
		for i, ratio := range fit.Ratios {
			histogram[i] = kpa.DegreeCount{Degree: ratio.Degree, Nodes: ratio.Nodes}
		}
		drawing := tailChart(histogram, fit.Limit.Degrees, "A tree grown under the better fit")
		if directed {
			drawing.X.Title = "In-degree"
		}
		s.Figures = append(s.Figures, wideFigure("The degrees that this pull would give", tailGuide, drawing))
	}
	if tuning := r.result.Tuning; tuning != nil && tuning.Alpha != nil {
		s.Tables = []table{weightTable(tuning.Degrees)}
	} else if tuning != nil {
		s.Gaps = append(s.Gaps, fmt.Sprintf("The recommender's weights by degree are all 1: %s.", tuning.AlphaReason))
	}
	return s
}

// pull is one estimate of the attachment function, and the curves fitted to it.
type pull struct {
	// shift is added to a degree to place it, as in-degree starts at 0.
	shift  float64
	points []chart.Point
	// weights say how much evidence each point holds.
	weights []float64
	curves  []chart.Series
}

func newPull(directed bool) *pull {
	if directed {
		return &pull{shift: 1}
	}
	return &pull{}
}

func (p *pull) add(degree float64, evidence int64, value, low, high *float64) {
	if value != nil && *value > 0 && evidence > 0 {
		p.points, p.weights = appendPoint(p.points, degree+p.shift, value, low, high), append(p.weights, float64(evidence))
	}
}

// curve draws f, which is only known up to a factor, through the weighted
// middle of the points.
func (p *pull) curve(name string, color chart.Color, style chart.Style, f func(x float64) float64) chart.Series {
	series := chart.Series{Name: name, Color: color, Style: style, Backdrop: true}
	if len(p.points) == 0 {
		return series
	}
	var logFactor, total float64
	for i, point := range p.points {
		logFactor, total = logFactor+p.weights[i]*math.Log(point.Y/f(point.X)), total+p.weights[i]
	}
	const steps = 24
	first, last := p.points[0].X, p.points[len(p.points)-1].X
	for step := range steps + 1 {
		x := first * math.Pow(last/first, float64(step)/steps)
		series.Points = append(series.Points, chart.Point{X: x, Y: math.Exp(logFactor/total) * f(x)})
	}
	return series
}

func (p *pull) fitPower(alpha *float64, remark string) {
	if alpha != nil {
		p.curves = append(p.curves, p.curve(fmt.Sprintf("Power fit, α = %.2f%s", *alpha, remark), chart.Orange, chart.Line,
			func(x float64) float64 { return math.Pow(x, *alpha) }))
	}
}

func (p *pull) chart() chart.XY {
	drawing := chart.XY{X: chart.Axis{Title: "Degree", Scale: chart.Log}, Y: chart.Axis{Title: "Relative pull", Scale: chart.Log}}
	if p.shift > 0 {
		drawing.X.Title = "In-degree + 1"
	}
	drawing.Series = append(drawing.Series, p.curve("In proportion to degree", chart.Grey, chart.Dotted, func(x float64) float64 { return x }))
	drawing.Series = append(drawing.Series, p.curves...)
	drawing.Series = append(drawing.Series, chart.Series{Name: "Estimate", Color: chart.Blue, Style: chart.Dots, Points: p.points})
	return drawing
}

func historicalPull(fit *kpa.Attachment, directed bool) *pull {
	p := newPull(directed)
	for _, bin := range fit.HistoricalBins {
		p.add(bin.MeanDegree, bin.Gained, bin.Preference.Value, bin.Preference.Low, bin.Preference.High)
	}
	p.fitPower(fit.HistoricalAlpha.Value, "")
	return p
}

func snapshotPull(fit *kpa.Attachment, directed bool) *pull {
	p := newPull(directed)
	for _, bin := range fit.Bins {
		p.add(bin.MeanDegree, bin.Nodes, bin.Relative, bin.Low, bin.High)
	}
	remarks := map[kpa.AttachmentForm]string{fit.BetterFit: " (the better fit)"}
	p.fitPower(fit.Alpha.Value, remarks[kpa.Power])
	if offset := fit.Offset.Value; offset != nil && fit.Offset.Status != kpa.AtBound {
		p.curves = append(p.curves, p.curve(fmt.Sprintf("Linear fit, δ₀ = %.2f%s", *offset, remarks[kpa.Affine]), chart.Green, chart.Dashed,
			func(x float64) float64 { return x - p.shift + *offset }))
	}
	return p
}
