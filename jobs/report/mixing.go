package report

import (
	"fmt"

	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/jobs/report/chart"
	"github.com/kindred/kindred/schemas"
)

// pair is a source group and a target group, by name.
type pair struct{ source, target string }

// mixing draws the tuned multipliers and, if they do not cover every edge, the
// whole graph's.
func (r *reporter) mixing() section {
	s := section{ID: "mixing", Short: "Mixing", Title: "Who links to whom"}
	order, names, note := r.charted()
	switch len(order) {
	case 0:
		s.Gaps = []string{noEdges}
		return s
	case 1:
		s.Gaps = []string{"Only one group has edges, so there is no mixing to show."}
		return s
	}
	heatMap := func(multipliers map[pair]float64) chart.HeatMap {
		return chart.HeatMap{Names: names, RowTitle: "From", ColumnTitle: "To", Value: func(row, column int) (float64, bool) {
			value, known := multipliers[pair{r.result.Groups[order[row]].Name, r.result.Groups[order[column]].Name}]
			return value, known
		}}
	}
	f := figure{Columns: 1, Guide: "Read along a row: ×2 means that the row's group links to the column's twice as often as it would if only popularity mattered, " +
		"and ×0.5 half as often. A red diagonal is homophily." + note}
	tuning, edges := r.result.Tuning, r.result.Input.Edges
	tuned := tuning != nil && len(tuning.Pairs) > 0
	if tuned && tuning.Edges < edges && len(order) <= 6 {
		f.Columns = 2
	}
	switch {
	case tuned:
		drawing := heatMap(tunedMultipliers(tuning))
		s.Text = strongestPull(drawing)
		f.add("The multipliers for a recommender", spanCaption(tuning, edges), drawing)
	case tuning == nil:
		s.Gaps = []string{"There are no multipliers for a recommender. " + r.notRun("tuning")}
	default:
		s.Gaps = []string{fmt.Sprintf("There are no multipliers for a recommender: %s.", tuning.Theta.Reason)}
	}
	if !tuned || tuning.Edges < edges {
		f.add("The whole graph", "Counted from all "+counted(edges, "edge"), heatMap(countedMultipliers(r.result)))
	}
	s.Figures = []figure{f}
	return s
}

func spanCaption(tuning *schemas.Tuning, edges int64) string {
	span := "all " + counted(edges, "edge")
	if tuning.Edges < edges {
		span = fmt.Sprintf("the last %s, starting %s", counted(tuning.Edges, "edge"), findings.When(tuning.From))
	}
	return "Fitted to " + span + ", and clipped to tuning.bounds"
}

func tunedMultipliers(tuning *schemas.Tuning) map[pair]float64 {
	multipliers := make(map[pair]float64, len(tuning.Pairs))
	for _, tuned := range tuning.Pairs {
		multipliers[pair{tuned.SourceGroup, tuned.TargetGroup}] = tuned.Multiplier
	}
	return multipliers
}

// countedMultipliers is (n_kl / n_k) / B_l, with n_kl the links from group k to
// l, and B_l the share of all links that lead to l. An undirected edge is a link
// each way. A pair is absent where n_k or B_l is 0.
func countedMultipliers(result *schemas.Result) map[pair]float64 {
	links, from, to := map[pair]int64{}, map[string]int64{}, map[string]int64{}
	var total int64
	link := func(source, target string, edges int64) {
		links[pair{source, target}] += edges
		from[source] += edges
		to[target] += edges
		total += edges
	}
	for _, cell := range result.Mixing {
		link(cell.SourceGroup, cell.TargetGroup, cell.Edges)
		if !result.Input.Directed {
			link(cell.TargetGroup, cell.SourceGroup, cell.Edges)
		}
	}
	multipliers := map[pair]float64{}
	for source := range from {
		for target := range to {
			multipliers[pair{source, target}] = share(links[pair{source, target}], from[source]) / share(to[target], total)
		}
	}
	return multipliers
}

// strongestPull names the pair of different groups with the highest multiplier,
// if that is clearly above 1.
func strongestPull(drawing chart.HeatMap) (text []string) {
	highest := 1.1
	for row, source := range drawing.Names {
		for column, target := range drawing.Names {
			if value, _ := drawing.Value(row, column); row != column && value > highest {
				highest = value
				text = []string{fmt.Sprintf("Of the groups drawn, the strongest pull to another is from group %s to group %s (×%.1f).", inline(source), inline(target), value)}
			}
		}
	}
	return text
}
