package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/jobs/report/chart"
	"github.com/kindred/kindred/kpa"
)

func (r *reporter) mixing() section {
	s := section{ID: "mixing", Short: "Mixing", Title: "Who links to whom"}
	tuning := r.result.Tuning
	order, names, note := r.charted()
	switch {
	case tuning == nil:
		s.Gaps = []string{r.notRun("tuning")}
		return s
	case len(tuning.Pairs) == 0 || len(order) == 0:
		s.Gaps = []string{fmt.Sprintf("There are no multipliers: %s.", tuning.Theta.Reason)}
		return s
	}
	place := map[string]int{}
	values := make([][]float64, len(order))
	for i, k := range order {
		place[r.result.Groups[k].Name], values[i] = i, make([]float64, len(order))
	}
	for _, pair := range tuning.Pairs {
		row, hasRow := place[pair.SourceGroup]
		if column, hasColumn := place[pair.TargetGroup]; hasRow && hasColumn {
			values[row][column] = pair.Multiplier
		}
	}
	span := fmt.Sprintf("all %s", counted(tuning.Edges, "edge"))
	if tuning.Edges < r.result.Input.Edges {
		span = fmt.Sprintf("the latest %s, which start %s", counted(tuning.Edges, "edge"), findings.When(tuning.From))
	}
	s.Text = []string{fmt.Sprintf("These are the multipliers that a recommender reads, fitted to %s.%s", span, strongestPull(names, values))}
	s.Figures = []figure{wideFigure("",
		"Read along a row: ×2 means that the row's group links to the column's twice as often as popularity alone would lead it to, and ×0.5 half as often. A red diagonal is homophily. Multipliers stop at the limits in tuning.bounds."+note,
		chart.HeatMap{Names: names, Values: values, RowTitle: "From", ColumnTitle: "To"})}
	return s
}

// strongestPull names the pair of different groups with the highest multiplier,
// if that is clearly above 1.
func strongestPull(names []string, values [][]float64) (sentence string) {
	highest := 1.1
	for row := range values {
		for column, value := range values[row] {
			if row != column && value > highest {
				highest = value
				sentence = fmt.Sprintf(" Between the groups drawn, the strongest pull is from %s to %s (×%.1f).", inline(names[row]), inline(names[column]), value)
			}
		}
	}
	return sentence
}

func (r *reporter) backtest() section {
	s := section{ID: "backtest", Short: "Backtest", Title: "Would the multipliers have helped?"}
	if r.result.Tuning == nil {
		s.Gaps = []string{r.notRun("tuning")}
		return s
	}
	test := &r.result.Tuning.Backtest
	if slices.Contains([]*float64{test.Popularity, test.Model, test.Table}, nil) {
		s.Gaps = []string{fmt.Sprintf("There is no backtest: %s.", test.Reason)}
		return s
	}
	s.Text = []string{backtestVerdict(test)}
	s.Figures = []figure{wideFigure("",
		fmt.Sprintf("Each method was fitted to %s, then had to predict which group each of the next %s would lead to. The bars are its log-loss, so shorter is better.",
			counted(test.TrainEdges, "edge"), count(test.TestEdges)),
		chart.Bars{
			Names:  []string{"Popularity alone", "One θ for all groups", "The multipliers"},
			Sets:   []chart.BarSet{{Color: chart.Blue, Values: []float64{*test.Popularity, *test.Model, *test.Table}}},
			Format: func(loss float64) string { return decimal(&loss) },
		})}
	return s
}

// backtestVerdict turns each log-loss into exp(−loss), the geometric mean of the
// chances given to the right answer.
func backtestVerdict(test *kpa.Backtest) string {
	const negligible = 0.005
	verdict := "Hardly"
	if gain := *test.Popularity - *test.Table; gain > negligible {
		verdict = "Yes"
	} else if gain < -negligible {
		verdict = "No"
	}
	verdict += fmt.Sprintf(": on edges that they had not seen, they typically gave the right group a chance of %s, against %s from popularity alone.",
		findings.Percent(math.Exp(-*test.Table)), findings.Percent(math.Exp(-*test.Popularity)))
	if *test.Table-*test.Model > negligible {
		verdict += fmt.Sprintf(" One θ for all groups did better than the multipliers, with %s.", findings.Percent(math.Exp(-*test.Model)))
	}
	return verdict
}

func weightTable(degrees []kpa.TuningDegree) table {
	t := table{Title: "The weights by degree that a recommender reads", Folded: true, Head: []heading{{"Degree", "stamp"}, numbers("Preference"), numbers("Weight")}}
	for _, bin := range degrees {
		name := count(bin.DegreeFrom)
		if bin.DegreeTo == nil {
			name += " or more"
		} else if last := *bin.DegreeTo - 1; last > bin.DegreeFrom {
			name += " to " + count(last)
		}
		t.add(name, decimal(&bin.Preference), decimal(&bin.Weight))
	}
	return t
}
