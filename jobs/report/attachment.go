package report

import (
	"fmt"
	"math"

	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/jobs/report/chart"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

func (r *reporter) reasons() section {
	terms, notes := r.Terms()
	result := r.Whole.Result
	_, attachment := findings.Attachment(result)
	return section{Topic: findings.OfReasons, Title: "Why links form", Blocks: []block{
		{Table: newTable(terms), Notes: notes},
		{Title: "Popularity", Text: []string{findings.Concentration(result), attachment}, Blocks: pullCharts(result)},
	}}
}

func pullCharts(result *schemas.Result) []block {
	fit, directed := result.Attachment, result.Input.Directed
	if fit == nil {
		return nil
	}
	historical, snapshot := historicalPull(fit, directed), snapshotPull(fit, directed)
	f := &figure{Columns: 1, Guide: "A dot shows how fast nodes of that degree gain links, relative to the lowest degree; its whisker is the 95% interval. " +
		"Flat dots would mean that popularity does not matter, and dots as steep as the dotted line that twice the links attract twice as many."}
	if historical.drawable() && snapshot.drawable() {
		f.Columns = 2
	}
	if historical.drawable() {
		f.add("From the order of the edges", alphaCaption(fit.HistoricalAlpha), historical.chart())
	}
	if snapshot.drawable() {
		f.add("From the final degrees", snapshotCaption(fit), snapshot.chart())
		if fit.Alpha.Status != kpa.OK {
			f.Guide += fmt.Sprintf(" Take the chart from the final degrees only as a description of them: %s.", fit.Alpha.Reason)
		}
	}
	if len(f.Panels) == 0 {
		return nil
	}
	b := block{Title: "The pull at each number of links", Folded: true, Figure: f}
	if fit.Limit != nil {
		histogram := make([]kpa.DegreeCount, len(fit.Ratios))
		for i, ratio := range fit.Ratios {
			histogram[i] = kpa.DegreeCount{Degree: ratio.Degree, Nodes: ratio.Nodes}
		}
		drawing := tailChart(histogram, fit.Limit.Degrees, "A tree grown under the better fit")
		if directed {
			drawing.X.Title = "In-degree"
		}
		b.Blocks = []block{{Title: "The degrees that this pull would give", Figure: wideFigure(tailGuide, drawing)}}
	}
	return []block{b}
}

func alphaCaption(alpha kpa.Estimate) string {
	switch {
	case alpha.Value == nil:
		return ""
	case alpha.Low == nil:
		return "α = " + findings.Decimal(alpha.Value)
	}
	return fmt.Sprintf("α = %s (%s)", findings.Decimal(alpha.Value), findings.Interval(alpha))
}

func snapshotCaption(fit *kpa.Attachment) string {
	switch fit.BetterFit {
	case kpa.Power:
		return alphaCaption(fit.Alpha) + "; the power fits better"
	case kpa.Affine:
		if fit.Offset.Status != kpa.AtBound {
			return fmt.Sprintf("%s; the linear form fits better, with δ₀ = %s", alphaCaption(fit.Alpha), findings.Decimal(fit.Offset.Value))
		}
	}
	return alphaCaption(fit.Alpha)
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

func (p *pull) drawable() bool { return len(p.points) > 1 }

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

func (p *pull) fitPower(alpha *float64) {
	if alpha != nil {
		p.curves = append(p.curves, p.curve("Power fit: degree to the power α", chart.Orange, chart.Line,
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
	p.fitPower(fit.HistoricalAlpha.Value)
	return p
}

func snapshotPull(fit *kpa.Attachment, directed bool) *pull {
	p := newPull(directed)
	for _, bin := range fit.Bins {
		p.add(bin.MeanDegree, bin.Nodes, bin.Relative, bin.Low, bin.High)
	}
	p.fitPower(fit.Alpha.Value)
	if offset := fit.Offset.Value; offset != nil && fit.Offset.Status != kpa.AtBound {
		p.curves = append(p.curves, p.curve("Linear fit: degree + δ₀", chart.Green, chart.Dashed,
			func(x float64) float64 { return x - p.shift + *offset }))
	}
	return p
}
