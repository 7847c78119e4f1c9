package report

import (
	"fmt"

	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/jobs/report/chart"
	"github.com/kindred/kindred/kpa"
)

// degrees sets the largest groups' degrees beside the model's.
func degrees(g findings.Grouping) block {
	const most = 4
	var b block
	order := g.Largest(most)
	if len(order) == 0 || g.Result.Snapshot == nil {
		return b
	}
	model := g.Result.Snapshot.ModelCheck
	if model.Status != kpa.OK {
		b.Text = []string{fmt.Sprintf("The model has no curve for this graph: %s.", model.Reason)}
	}
	if same := model.SameGroupShare; same.Observed != nil && same.Predicted != nil && len(order) > 1 {
		b.Text = append(b.Text, fmt.Sprintf("Of all edges, %s stay inside a group; the model predicts %s.", findings.Percent(*same.Observed), findings.Percent(*same.Predicted)))
	}
	if exponent := model.Exponent; exponent.Observed != nil && exponent.Predicted != nil {
		b.Text = append(b.Text, fmt.Sprintf("The highest degrees thin out with exponent %.2f; the model predicts %.2f.", *exponent.Observed, *exponent.Predicted))
	}
	b.Figure = &figure{Guide: tailGuide, Columns: min(2, len(order))}
	if len(g.Result.Groups) > most {
		b.Figure.Guide += fmt.Sprintf(" These are the %d largest groups.", len(order))
	}
	for _, k := range order {
		group := &g.Result.Groups[k]
		var predicted []kpa.DegreeCheck
		if k < len(model.Groups) {
			predicted = model.Groups[k].Degrees
		}
		b.Figure.add(findings.Visible(group.Name), findings.Counted(group.Nodes, "node"), tailChart(group.Degrees, predicted, "The model"))
	}
	return b
}

const tailGuide = "A dot gives the share of nodes with at least that many links, on log scales. Where dots follow the line, the fit explains the degrees; dots above it mean more well-linked nodes than it predicts."

// tailChart draws the share of nodes that have at least each degree, as counted
// and as predicted in bins that start at the lowest degree.
func tailChart(histogram []kpa.DegreeCount, bins []kpa.DegreeCheck, law string) chart.XY {
	var nodes int64
	for _, entry := range histogram {
		nodes += entry.Nodes
	}
	observed := chart.Series{Name: "Observed", Color: chart.Blue, Style: chart.Dots}
	const spacing = 1.4 // Closer dots would overlap.
	left, next := nodes, 0.0
	for i, entry := range histogram {
		if degree := float64(entry.Degree); degree >= next || i == len(histogram)-1 {
			observed.Points, next = append(observed.Points, chart.Point{X: degree, Y: findings.Share(left, nodes)}), degree*spacing
		}
		left -= entry.Nodes
	}
	predicted := chart.Series{Name: law, Color: chart.Orange, Style: chart.Line, Backdrop: true}
	tail := 1.0
	for i, bin := range bins {
		if bin.Predicted == nil {
			break
		}
		if i == 0 {
			predicted.Points = []chart.Point{{X: float64(bin.DegreeFrom), Y: 1}}
		}
		tail -= *bin.Predicted / float64(nodes)
		predicted.Points = append(predicted.Points, chart.Point{X: float64(bin.DegreeTo), Y: tail})
	}
	return chart.XY{
		X: chart.Axis{Title: "Degree", Scale: chart.Log}, Y: chart.Axis{Title: "Nodes with at least that degree", Scale: chart.LogPercent},
		Series: []chart.Series{predicted, observed},
	}
}
