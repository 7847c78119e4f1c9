package report

import (
	"fmt"
	"strconv"

	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/jobs/report/chart"
	"github.com/kindred/kindred/kpa"
)

func (r *reporter) groups() section {
	s := section{ID: "groups", Short: "Groups", Title: "Each group's share of members and links"}
	order, names, note := r.charted()
	if len(order) == 0 {
		s.Gaps = []string{noEdges}
		return s
	}
	nodes := chart.BarSet{Name: "Share of nodes", Color: chart.Grey}
	degree := chart.BarSet{Name: "Share of degree (edge ends)", Color: chart.Blue}
	for _, k := range order {
		nodes.Values = append(nodes.Values, share(r.result.Groups[k].Nodes, r.result.Input.Nodes))
		degree.Values = append(degree.Values, share(r.result.Groups[k].Degree, 2*r.result.Input.Edges))
	}
	s.Figures = []figure{wideFigure("",
		"A group whose second bar is the longer has more links per member than average. In the model the two bars draw level as the graph grows."+note,
		chart.Bars{Names: names, Sets: []chart.BarSet{nodes, degree}, Format: findings.Percent})}
	s.Tables = []table{r.groupTable()}
	return s
}

func (r *reporter) groupTable() table {
	t := table{Title: "Every group in figures", Folded: true, Head: []heading{
		numbers("Rank"), words("Group"), numbers("Nodes"), numbers("Isolated"), numbers("Degree"), numbers("Edges inside"), numbers("Own θ"), numbers("95% interval"),
	}}
	t.Note = "Isolated members have no edge. A group's own θ is how often its members link outside it, against popularity alone; it passes 1 if they prefer other groups."
	for rank, k := range r.byDegree() {
		var theta kpa.Estimate
		if snapshot := r.result.Snapshot; snapshot != nil && k < len(snapshot.Groups) {
			theta = snapshot.Groups[k].Theta
		}
		group := &r.result.Groups[k]
		t.add(strconv.Itoa(rank+1), visible(group.Name), count(group.Nodes), count(group.IsolatedNodes), count(group.Degree),
			count(group.SameEdges), decimal(theta.Value), interval(theta))
	}
	return t
}

func (r *reporter) degrees() section {
	s := section{ID: "degrees", Short: "Degrees", Title: "How links are spread within each group"}
	order, names, note := r.charted()
	if len(order) == 0 {
		s.Gaps = []string{noEdges}
		return s
	}
	var model kpa.ModelCheck
	if r.result.Snapshot == nil {
		s.Gaps = []string{"The model's curve is missing. " + r.notRun("snapshot")}
	} else if model = r.result.Snapshot.ModelCheck; model.Status != kpa.OK {
		s.Gaps = []string{fmt.Sprintf("The model has no curve for this graph: %s.", model.Reason)}
	}
	if same := model.SameGroupShare; same.Observed != nil && same.Predicted != nil && len(order) > 1 {
		s.Text = []string{fmt.Sprintf("Of all edges, %s stay inside a group; the model predicts %s.", percent(same.Observed), percent(same.Predicted))}
		if exponent := model.Exponent; exponent.Observed != nil && exponent.Predicted != nil {
			s.Text[0] += fmt.Sprintf(" The highest degrees thin out with exponent %.2f; the model predicts %.2f.", *exponent.Observed, *exponent.Predicted)
		}
	}

	charts := make([]chart.XY, len(order))
	var topDegree, mostNodes int64
	for i, k := range order {
		group := &r.result.Groups[k]
		var predicted []kpa.DegreeCheck
		if k < len(model.Groups) {
			predicted = model.Groups[k].Degrees
		}
		charts[i] = tailChart(group.Degrees, predicted, "The model")
		topDegree, mostNodes = max(topDegree, group.Degrees[len(group.Degrees)-1].Degree), max(mostNodes, group.Nodes)
	}
	f := figure{Guide: tailGuide + note, Columns: panelColumns(len(order))}
	for i, drawing := range charts {
		drawing.X.Cover, drawing.Y.Cover = []float64{1, float64(topDegree)}, []float64{share(1, mostNodes), 1}
		if f.Columns > 2 {
			drawing.Y.Title = ""
		}
		f.add(names[i], fmt.Sprintf("%s · rank %d", counted(r.result.Groups[order[i]].Nodes, "node"), i+1), drawing)
	}
	s.Figures = []figure{f}
	return s
}

func panelColumns(panels int) int {
	switch panels {
	case 1, 2:
		return panels
	case 3, 5, 6:
		return 3
	}
	return 4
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
			observed.Points, next = append(observed.Points, chart.Point{X: degree, Y: share(left, nodes)}), degree*spacing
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
