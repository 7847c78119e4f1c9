package report

import (
	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/jobs/report/chart"
	"github.com/kindred/kindred/kpa"
)

// A point of a chart pools periods until it has fewestEdges, and its part of all
// the edges if there are more than mostPoints periods.
const fewestEdges, mostPoints = 30, 120

func (r *reporter) history() section {
	return section{Topic: findings.OfHistory, Title: "Over time", Blocks: r.byGrouping(func(g findings.Grouping) []block {
		shown, theta := block{Text: g.History(), Table: newTable(g.Segments())}, block{Title: "θ over time, with its interval", Folded: true}
		if historical := g.Result.Historical; historical != nil && historical.Theta.Value != nil && len(historical.Periods) > 1 {
			var segments []kpa.Segment
			if g.Result.ChangePoint != nil {
				segments = g.Result.ChangePoint.Segments
			}
			shown.Figure, theta.Figure = historyCharts(historical, segments)
			if shown.Figure == nil {
				shown.Figure, theta.Figure = theta.Figure, nil
			}
		}
		return []block{shown, theta, publishedNights(&g.Run, r.nights[g.Run.Graph])}
	})}
}

// historyCharts has no chart of shares for a run that stored no counts of them.
func historyCharts(historical *kpa.Historical, segments []kpa.Segment) (shares, theta *figure) {
	axis := newTimeAxis(historical.Periods)
	stretches, pooling := pool(historical.Periods), ""
	if len(stretches) < len(historical.Periods) {
		pooling = " Short periods are pooled with their neighbours."
	}
	draw := func(y chart.Axis, name string, measure func(kpa.Span) kpa.Estimate) chart.XY {
		each := chart.Series{Name: name, Color: chart.Blue, Style: chart.Band, Points: meanPoints(axis, stretches, measure)}
		return chart.XY{X: axis.Axis, Y: y, Series: append([]chart.Series{each}, changeSeries(axis, segments, measure)...)}
	}
	theta = wideFigure("The lower the line, the more members keep to their own group: at θ = 1 groups make no difference, and at 0 no link crosses them. A wide band means thin evidence."+pooling,
		draw(thetaAxis(*historical.Theta.Value, 0.1), "θ in each period, with its 95% interval", func(span kpa.Span) kpa.Estimate { return span.Theta }))
	if historical.Periods[0].CrossEdges != nil {
		drawing := draw(chart.Axis{Title: "Links that cross groups", Scale: chart.Percent, Cover: []float64{0}}, "Each period",
			func(span kpa.Span) kpa.Estimate {
				return kpa.Estimate{Value: new(findings.Share(*span.CrossEdges, span.Edges))}
			})
		drawing.Series[0].Style = chart.Line
		shares = wideFigure("The lower the line, the more divided the graph."+pooling, drawing)
	}
	return shares, theta
}

// thetaAxis keeps some range around θ in view, so that noise looks like noise.
func thetaAxis(theta, reach float64) chart.Axis {
	return chart.Axis{Title: "θ (lower is more homophily)", Cover: []float64{max(0, theta-reach), min(1, theta+reach)}}
}

// pool joins neighbours. Too few edges at the end join the stretch before them.
func pool(periods []kpa.Span) (stretches [][]kpa.Span) {
	last := periods[len(periods)-1]
	total, least := last.EdgesBefore+last.Edges, int64(fewestEdges)
	if len(periods) > mostPoints {
		least = max(least, total/mostPoints)
	}
	var first int
	for i, period := range periods {
		end := period.EdgesBefore + period.Edges
		if end-periods[first].EdgesBefore >= least && total-end >= least || i == len(periods)-1 {
			stretches, first = append(stretches, periods[first:i+1]), i+1
		}
	}
	return stretches
}

// meanPoints puts at the middle of each stretch the mean over its periods, weighted by their edges.
func meanPoints(axis timeAxis, stretches [][]kpa.Span, measure func(kpa.Span) kpa.Estimate) (points []chart.Point) {
	for _, periods := range stretches {
		first, last := periods[0], periods[len(periods)-1]
		from, _ := axis.ends(first)
		_, to := axis.ends(last)
		mean := chart.Point{X: from/2 + to/2}
		for _, period := range periods {
			estimate, weight := measure(period), findings.Share(period.Edges, last.EdgesBefore+last.Edges-first.EdgesBefore)
			for _, point := range appendPoint(nil, 0, estimate.Value, estimate.Low, estimate.High) {
				mean.Y, mean.Low, mean.High = mean.Y+weight*point.Y, mean.Low+weight*point.Low, mean.High+weight*point.High
			}
		}
		points = append(points, mean)
	}
	return points
}

// changeSeries draws the segments as steps, with a rule at each change.
func changeSeries(axis timeAxis, segments []kpa.Segment, measure func(kpa.Span) kpa.Estimate) []chart.Series {
	steps := chart.Series{Name: "Between changes", Color: chart.Orange, Style: chart.Line}
	if len(segments) == 1 {
		steps.Name = "All periods"
	}
	rules := chart.Series{Name: "Change point", Color: chart.Grey, Style: chart.Rule}
	for i, segment := range segments {
		from, to := axis.ends(segment.Span)
		if i+1 < len(segments) {
			to, _ = axis.ends(segments[i+1].Span)
			rules.Points = append(rules.Points, chart.Point{X: to})
		}
		for _, x := range []float64{from, to} {
			steps.Points = appendPoint(steps.Points, x, measure(segment.Span).Value, nil, nil)
		}
	}
	return []chart.Series{rules, steps}
}
