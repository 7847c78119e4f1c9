package schemas

import (
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/kpa/links"
)

func linksOf(r *Result) *links.Model { return r.Links }

var linkModelTable = stepTable(Table{
	Name: "link_model", Since: 3,
	Doc: "What the link model and its backtest rest on; one row.",
}, linksOf, linkModelRows)

type linkModelRow struct {
	Status          kpa.Status `column:"status" doc:"ok or undefined."`
	Reason          optional   `column:"reason" doc:"Why the status is not ok."`
	Choices         int64      `column:"choices" doc:"The sampled choices that the terms were fitted to."`
	BacktestChoices int64      `column:"backtest_choices" doc:"The held-out choices that were ranked."`
	BacktestReason  optional   `column:"backtest_reason" doc:"Why there is no backtest."`
}

func linkModelRows(model *links.Model) []linkModelRow {
	return []linkModelRow{{model.Status, optional(model.Reason), model.Choices, model.BacktestChoices, optional(model.BacktestReason)}}
}

var linkTermsTable = stepTable(Table{
	Name: "link_terms", Since: 3, Key: "name",
	Doc: "The terms of the link model, with the weights for a ranker.",
}, linksOf, linkTermRows)

type linkTermRow struct {
	Name          string  `column:"name" doc:"popularity, mutuals, recency, age, reciprocal, or same_ and the name of a grouping."`
	Weight        float64 `column:"weight" doc:"What a ranker multiplies the feature by; 0 if the coefficient is undefined."`
	estimateCells `doc:"The coefficient, with all other terms allowed for; NULL if undefined."`
	Apparent      *float64 `column:"apparent" doc:"The coefficient with only popularity allowed for; NULL but for popularity and the groupings."`
}

func linkTermRows(model *links.Model) (rows []linkTermRow) {
	for _, term := range model.Terms {
		row := linkTermRow{Name: term.Name, Weight: term.Weight, estimateCells: cellsOf(term.Coefficient)}
		if term.Apparent != nil {
			row.Apparent = term.Apparent.Value
		}
		rows = append(rows, row)
	}
	return rows
}

var linkApparentTable = stepTable(Table{
	Name: "link_apparent", Since: 3, Key: "name",
	Doc: "The apparent coefficients of link_terms, with their intervals.",
}, linksOf, apparentRows)

type apparentRow struct {
	Name          string `column:"name" doc:"The term."`
	estimateCells `doc:"The coefficient with only popularity allowed for; NULL if undefined."`
}

func apparentRows(model *links.Model) (rows []apparentRow) {
	for _, term := range model.Terms {
		if term.Apparent != nil {
			rows = append(rows, apparentRow{term.Name, cellsOf(*term.Apparent)})
		}
	}
	return rows
}

var linkBacktestTable = stepTable(Table{
	Name: "link_backtest", Since: 3, Key: "ranker",
	Doc: "How well each ranker placed the targets of the last fifth of the rows.",
}, linksOf, rankingRows)

type rankingRow struct {
	Ranker   string  `column:"ranker" doc:"popularity, tables, adamic_adar or model."`
	MRR      float64 `column:"mrr" doc:"The mean of 1 over the place of the target among all candidates."`
	HitsAt10 float64 `column:"hits_at_10" doc:"The share of targets in the first ten places."`
	TopShare float64 `column:"top_share" doc:"The share of those places that went to the most popular 1% of nodes."`
}

func rankingRows(model *links.Model) (rows []rankingRow) {
	for _, ranking := range model.Backtest {
		rows = append(rows, rankingRow{string(ranking.Ranker), ranking.MRR, ranking.HitsAt10, ranking.TopShare})
	}
	return rows
}

var fitnessTable = stepTable(Table{
	Name: "fitness", Since: 3, Key: "parameter",
	Doc: "Preferential attachment with the differing appeal of nodes allowed for.",
}, attachmentOf, fitnessRows)

type fitnessRow struct {
	Parameter string `column:"parameter" doc:"alpha, or spread: the standard deviation of appeal, whose mean is 1."`
	estimateCells
}

func fitnessRows(attachment *kpa.Attachment) []fitnessRow {
	if attachment.Fitness == nil {
		return nil
	}
	return []fitnessRow{{"alpha", cellsOf(attachment.Fitness.Alpha)}, {"spread", cellsOf(attachment.Fitness.Spread)}}
}
