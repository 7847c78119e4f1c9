package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/jobs/report/chart"
	"github.com/kindred/kindred/kpa"
)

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
