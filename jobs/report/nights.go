package report

import (
	"fmt"
	"slices"

	"github.com/kindred/kindred/connectors/store"
	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/jobs/report/chart"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

func publishedNights(run *schemas.Run, nights []store.Night) block {
	if len(nights) == 0 {
		return block{}
	}
	b := block{Title: fmt.Sprintf("%s, up to %s", findings.Counted(len(nights), "published night"), nights[len(nights)-1].AsOf), Folded: true, Table: newTable(nightTable(nights))}
	recent := chart.Series{Name: "θ behind the tuning tables, with its 95% interval", Color: chart.Blue, Style: chart.Band}
	whole := chart.Series{Name: "θ of the whole graph (snapshot)", Color: chart.Orange, Style: chart.Dashed}
	thisRun := chart.Series{Name: "This run's day", Color: chart.Grey, Style: chart.Rule}
	for _, night := range nights {
		x := position(kpa.Moment(night.AsOf + "T00:00:00Z"))
		recent.Points = appendPoint(recent.Points, x, night.Tuning.Value, night.Tuning.Low, night.Tuning.High)
		whole.Points = appendPoint(whole.Points, x, night.Snapshot.Value, nil, nil)
		if run.AsOf != nil && night.AsOf == *run.AsOf {
			thisRun.Points = []chart.Point{{X: x}}
		}
	}
	if all := slices.Concat(whole.Points, recent.Points); len(all) > 0 {
		b.Figure = wideFigure("Blue is the θ that each night's tables were fitted to, where recent links count most. The whole graph's θ only drifts.",
			chart.XY{X: chart.Axis{Scale: chart.Days}, Y: thetaAxis(all[len(all)-1].Y, 0.05), Series: []chart.Series{thisRun, whole, recent}})
	}
	return b
}

func nightTable(nights []store.Night) findings.Table {
	const most = 31
	t := findings.Table{Head: []string{"As of", "Tuning θ", "Historical θ", "Snapshot θ"}}
	for _, night := range slices.Backward(nights[max(0, len(nights)-most):]) {
		t.Add(night.AsOf, findings.Plain(findings.Decimal(night.Tuning.Value), findings.Decimal(night.Historical.Value), findings.Decimal(night.Snapshot.Value))...)
		t.Rows[len(t.Rows)-1][0].Detail = night.RunID
	}
	return t
}
