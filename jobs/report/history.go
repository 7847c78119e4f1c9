package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindred/kindred/connectors/store"
	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/jobs/report/chart"
	"github.com/kindred/kindred/kpa"
)

// mostPoints is how many periods are drawn one by one.
const mostPoints = 400

func (r *reporter) history() section {
	s := section{ID: "history", Short: "Over time", Title: "Homophily over time"}
	historical := r.result.Historical
	switch {
	case historical == nil:
		s.Gaps = []string{r.notRun("historical")}
		return s
	case historical.Theta.Value == nil || len(historical.Periods) == 0:
		s.Gaps = []string{fmt.Sprintf("θ cannot be followed over time: %s.", historical.Theta.Reason)}
		return s
	}
	guide := "The lower the line, the more members keep to their own group: at θ = 1 groups make no difference, and at 0 no link crosses them. A wide band means thin evidence."
	axis := newTimeAxis(historical.Periods)
	points, pooled := periodPoints(axis, historical.Periods)
	if pooled > 1 {
		guide += fmt.Sprintf(" Each point averages %d periods and their intervals.", pooled)
	}
	drawing := chart.XY{
		X: axis.Axis, Y: thetaAxis(*historical.Theta.Value, 0.1),
		Series: []chart.Series{{Name: "θ in each period, with its 95% interval", Color: chart.Blue, Style: chart.Band, Points: points}},
	}
	switch changes := r.result.ChangePoint; {
	case r.noChangePoints() != "":
		s.Gaps = []string{r.noChangePoints()}
	case len(changes.Changes) == 0:
		s.Text = []string{fmt.Sprintf("No change stands out. The likeliest would be %s, from θ = %s to %s (%s), which is too small or too uncertain to accept.",
			findings.When(changes.Time), decimal(changes.ThetaBefore), decimal(changes.ThetaAfter), pValue(*changes.PValue))}
		drawing.Series = append(drawing.Series, changeSeries(axis, changes.Segments, "θ over all these periods")...)
	default:
		s.Text = []string{findings.Change(r.result) + " A shift in which groups are active can also move θ, so compare the groups in the table."}
		if latest := findings.LatestChange(r.result); latest.Status == kpa.AtBound {
			s.Gaps = []string{fmt.Sprintf("The time of the latest change is unsure: %s.", latest.Reason)}
		}
		drawing.Series = append(drawing.Series, changeSeries(axis, changes.Segments, "θ between changes")...)
		s.Tables = []table{segmentTable(axis, changes.Segments)}
	}
	s.Figures = []figure{wideFigure("", guide, drawing)}
	return s
}

// thetaAxis keeps some range around θ in view, so that noise looks like noise.
func thetaAxis(theta, reach float64) chart.Axis {
	return chart.Axis{Title: "θ (lower is more homophily)", Cover: []float64{max(0, theta-reach), min(1, theta+reach)}}
}

// periodPoints puts each period's θ at its middle. Where there are too many to
// see, it averages so many neighbours, weighted by their edges.
func periodPoints(axis timeAxis, periods []kpa.Span) (points []chart.Point, pooled int) {
	periods = slices.DeleteFunc(slices.Clone(periods), func(period kpa.Span) bool { return period.Theta.Value == nil })
	pooled = max(1, (len(periods)+mostPoints-1)/mostPoints)
	for part := range slices.Chunk(periods, pooled) {
		var edges int64
		var each []chart.Point
		for _, period := range part {
			edges += period.Edges
			each = appendPoint(each, 0, period.Theta.Value, period.Theta.Low, period.Theta.High)
		}
		from, _ := axis.ends(part[0])
		_, to := axis.ends(part[len(part)-1])
		mean := chart.Point{X: from/2 + to/2}
		for i, point := range each {
			weight := share(part[i].Edges, edges)
			mean.Y, mean.Low, mean.High = mean.Y+weight*point.Y, mean.Low+weight*point.Low, mean.High+weight*point.High
		}
		points = append(points, mean)
	}
	return points, pooled
}

// changeSeries draws the segments as steps, with a rule at each change.
func changeSeries(axis timeAxis, segments []kpa.Segment, name string) []chart.Series {
	steps := chart.Series{Name: name, Color: chart.Orange, Style: chart.Line}
	rules := chart.Series{Name: "Change point", Color: chart.Grey, Style: chart.Rule}
	for i, segment := range segments {
		from, to := axis.ends(segment.Span)
		if i+1 < len(segments) {
			to, _ = axis.ends(segments[i+1].Span)
			rules.Points = append(rules.Points, chart.Point{X: to})
		}
		for _, x := range []float64{from, to} {
			steps.Points = appendPoint(steps.Points, x, segment.Theta.Value, nil, nil)
		}
	}
	return []chart.Series{rules, steps}
}

func segmentTable(axis timeAxis, segments []kpa.Segment) table {
	t := table{Title: "Between the changes", Head: []heading{
		{"From", "stamp"}, numbers("Edges"), numbers("θ"), numbers("95% interval"), remarks("Most active groups, by edge ends"),
	}}
	for _, segment := range segments {
		shares := slices.SortedStableFunc(slices.Values(segment.Shares), func(a, b kpa.GroupShare) int { return cmp.Compare(b.Share, a.Share) })
		var active []string
		for _, group := range shares[:min(3, len(shares))] {
			active = append(active, fmt.Sprintf("%s\u00a0(%.0f%%)", inline(group.Name), 100*group.Share))
		}
		t.add(axis.name(segment.From), count(segment.Edges), decimal(segment.Theta.Value), interval(segment.Theta), strings.Join(active, ", "))
	}
	return t
}

func (r *reporter) published() section {
	s := section{ID: "nights", Short: "Nights", Title: "Homophily across published nights"}
	if len(r.nights) == 0 {
		s.Gaps = []string{"No night of this graph has been published. Each kindred run --as-of DAY --publish adds a point here."}
		return s
	}
	recent := chart.Series{Name: "θ behind the tuning tables, with its 95% interval", Color: chart.Blue, Style: chart.Band}
	whole := chart.Series{Name: "θ of the whole graph (snapshot)", Color: chart.Orange, Style: chart.Dashed}
	thisRun := chart.Series{Name: "This run's day", Color: chart.Grey, Style: chart.Rule}
	for _, night := range r.nights {
		x := position(kpa.Moment(night.AsOf + "T00:00:00Z"))
		recent.Points = appendPoint(recent.Points, x, night.Tuning.Value, night.Tuning.Low, night.Tuning.High)
		whole.Points = appendPoint(whole.Points, x, night.Snapshot.Value, nil, nil)
		if r.run.AsOf != nil && night.AsOf == *r.run.AsOf {
			thisRun.Points = []chart.Point{{X: x}}
		}
	}
	s.Text = []string{fmt.Sprintf("The store holds %s of this graph, up to %s.", counted(len(r.nights), "published night"), r.nights[len(r.nights)-1].AsOf)}
	s.Tables = []table{nightTable(r.nights)}
	all := slices.Concat(whole.Points, recent.Points)
	if len(all) == 0 {
		s.Gaps = []string{"θ was undefined on every one."}
		return s
	}
	s.Figures = []figure{wideFigure("",
		"Blue is the θ that the recommender was given each night, fitted to the edges since the latest change known then, within any window. It follows a change soon after finding it, while the whole graph's θ only drifts.",
		chart.XY{X: chart.Axis{Scale: chart.Days}, Y: thetaAxis(all[len(all)-1].Y, 0.05), Series: []chart.Series{thisRun, whole, recent}})}
	return s
}

func nightTable(nights []store.Night) table {
	const most = 31
	t := table{Title: "The latest nights", Folded: true, Head: []heading{
		{"As of", "stamp"}, numbers("Tuning θ"), numbers("Historical θ"), numbers("Snapshot θ"), {"Run", "stamp"},
	}}
	for _, night := range slices.Backward(nights[max(0, len(nights)-most):]) {
		t.add(night.AsOf, decimal(night.Tuning.Value), decimal(night.Historical.Value), decimal(night.Snapshot.Value), night.RunID)
	}
	return t
}
