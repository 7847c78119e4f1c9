package report

import (
	"fmt"
	"strings"

	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/jobs/forecast"
	"github.com/kindred/kindred/jobs/report/chart"
)

func (r *reporter) recommender() section {
	tuning := r.Whole.Result.Tuning
	blocks := r.byGrouping(func(g findings.Grouping) []block {
		_, advice := g.Advice()
		return []block{{Text: advice, Table: tableOfClass("matrix", g.Multipliers())}}
	})
	blocks = append(blocks, folded(findings.DegreeWeights(tuning)), folded(r.TermWeights()))
	if (block{Blocks: blocks}).HasContent() {
		blocks = append([]block{{Text: []string{findings.HowToApply}}}, blocks...)
		if tuning != nil && tuning.Alpha == nil {
			blocks = append(blocks, block{Notes: []string{fmt.Sprintf("The weights by number of links are all 1: %s.", tuning.AlphaReason)}})
		}
	}
	return section{Topic: findings.OfRecommender, Title: "What the recommender is told", Kind: "recommended", Blocks: blocks}
}

func (r *reporter) backtest() section {
	b := block{Table: newTable(r.Rankings())}
	if model := r.Whole.Result.Links; model != nil && model.BacktestReason != "" {
		b.Notes = []string{fmt.Sprintf("There is no test of ranking members: %s.", model.BacktestReason)}
	}
	for _, g := range r.Groupings {
		_, evidence := g.GroupBacktest()
		b.Notes = append(b.Notes, evidence)
	}
	return section{Topic: findings.OfBacktest, Title: "How well it ranked", Blocks: []block{b}}
}

func (r *reporter) forecast() section {
	return section{Topic: findings.OfForecast, Title: "Where it leads", Kind: "projected", Blocks: r.byGrouping(func(g findings.Grouping) []block {
		var forecasts []*forecast.Forecast
		for _, share := range []float64{0.2, findings.AssumedShare, 0.8} {
			projected, err := g.Project(share)
			if err != nil {
				return nil
			}
			forecasts = append(forecasts, projected)
		}
		middle, outlooks := forecasts[1], findings.Outlooks(forecasts)
		return []block{
			{Figure: wideFigure("Affinity is how much of the members' own pull the tables apply: 0 none of it, and below 0 the reverse. "+
				"A run does not know what share of links the recommender causes. The chart assumes half, and the table tries two more; "+
				"kindred forecast --recommender-share takes yours.", pathChart(middle))},
			{Title: outlooks.Title, Table: newTable(outlooks), Notes: []string{"This projects a model. It assumes that " + strings.Join(middle.Assumptions, "; ") + "."}},
		}
	})}
}

// pathChart is dashed, as nothing in it was observed.
func pathChart(projected *forecast.Forecast) chart.XY {
	drawing := chart.XY{X: chart.Axis{Title: "Days ahead"}, Y: chart.Axis{Title: "New links that cross groups", Scale: chart.Percent, Cover: []float64{0}}}
	others := []chart.Color{chart.Green, chart.Purple, chart.Sky}
	for _, policy := range projected.Policies {
		series := chart.Series{Name: "Affinity " + findings.PolicyName(policy.Affinity, projected.Affinity), Style: chart.Dotted}
		switch policy.Affinity {
		case projected.Affinity:
			series.Color, series.Style = chart.Orange, chart.Dashed
		case 0:
			series.Color = chart.Grey
		default:
			series.Color, others = others[0], others[1:]
		}
		series.Points = []chart.Point{{Y: projected.Now.CrossShare}}
		for day, share := range policy.Path {
			series.Points = append(series.Points, chart.Point{X: float64(day + 1), Y: share})
		}
		drawing.Series = append(drawing.Series, series)
	}
	return drawing
}
