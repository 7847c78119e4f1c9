package findings

import (
	"fmt"
	"math"
	"slices"

	"github.com/kindred/kindred/kpa/links"
)

// fewestHeldOut is the evidence that a backtest needs for a verdict.
const fewestHeldOut = 100

const (
	better   = "Better than popularity alone"
	worse    = "Worse than popularity alone"
	noBetter = "Not clearly better than popularity alone"
)

// backtest prefers the test of ranking members to that of guessing their groups.
func (s *Subject) backtest() Answer {
	a := Answer{Topic: OfBacktest, Question: "How well did that rank?"}
	popularity, tables, model := s.ranking(links.ByPopularity), s.ranking(links.ByTables), s.ranking(links.ByModel)
	if tables == nil || len(s.Groupings) > 0 && s.Whole.Run.SetID != "" && !slices.ContainsFunc(s.Groupings, func(g Grouping) bool { return g.Name == s.ranked }) {
		if len(s.Groupings) > 0 {
			verdict, evidence := s.Groupings[0].GroupBacktest()
			a.Verdict, a.Evidence = verdict, []string{evidence}
		}
		return a
	}
	a.Verdict = s.compareHits(tables, popularity)
	a.Evidence = []string{fmt.Sprintf("In %s, %s put the chosen member in the first ten %s of the time; popularity alone, %s.",
		Counted(s.Whole.Result.Links.BacktestChoices, "later choice"), s.tablesName(), Percent(tables.HitsAt10), Percent(popularity.HitsAt10))}
	if s.compareHits(model, tables) == better {
		a.Evidence = append(a.Evidence, fmt.Sprintf("The link model did better than the tables, with %s.", Percent(model.HitsAt10)))
	}
	return a
}

func (s *Subject) ranking(ranker links.Ranker) *links.Ranking {
	if model := s.Whole.Result.Links; model != nil {
		if i := slices.IndexFunc(model.Backtest, func(r links.Ranking) bool { return r.Ranker == ranker }); i >= 0 {
			return &model.Backtest[i]
		}
	}
	return nil
}

func (s *Subject) tablesName() string {
	if s.Whole.Run.SetID == "" {
		return "the tables"
	}
	return "the tables for " + s.ranked
}

// compareHits takes the two shares as independent, which errs on the side of doubt.
func (s *Subject) compareHits(one, other *links.Ranking) string {
	pairs := float64(s.Whole.Result.Links.BacktestChoices)
	if !s.Whole.Result.Input.Directed {
		pairs /= 2
	}
	p, q := one.HitsAt10, other.HitsAt10
	if pairs < fewestHeldOut {
		return tooFew
	}
	return compareGain(p-q, normal975*math.Sqrt((p*(1-p)+q*(1-q))/pairs))
}

func compareGain(gain, margin float64) string {
	switch {
	case gain > margin:
		return better
	case gain < -margin:
		return worse
	}
	return noBetter
}

// GroupBacktest turns each log-loss into exp(−loss), the geometric mean of the chances
// given to the right group. The test stores no spread, so a gain must pass 1.96 times
// what a log-ratio of that size typically has, √(2·gain/n).
func (g Grouping) GroupBacktest() (verdict, evidence string) {
	if !g.isTuned() || g.Result.Tuning.Backtest.Table == nil {
		return "", ""
	}
	test := &g.Result.Tuning.Backtest
	if g.isTunedOnRows() {
		return unknown, g.sentence("the backtest counted %s and not distinct pairs, so it may have tested the pairs that it learnt from.", Counted(test.TestEdges, "row"))
	}
	gain := *test.Popularity - *test.Table
	if verdict = compareGain(gain, max(0.005, normal975*math.Sqrt(2*math.Abs(gain)/float64(test.TestEdges)))); test.TestEdges < fewestHeldOut {
		verdict = tooFew
	}
	return verdict, g.sentence("on %s the multipliers typically gave the right group a chance of %s; popularity alone gave %s.",
		Counted(test.TestEdges, "later link"), Percent(math.Exp(-*test.Table)), Percent(math.Exp(-*test.Popularity)))
}

// Rankings has a row for each ranker in the link model's backtest.
func (s *Subject) Rankings() Table {
	model := s.Whole.Result.Links
	if model == nil {
		return Table{}
	}
	t := Table{
		Head: []string{"Ranker", "In the first ten", "Mean reciprocal rank", "Places to the top 1%"},
		Note: fmt.Sprintf("Each ranker learnt from the first four fifths of the history, and then ranked all candidates for %s. "+
			"The last column is the part of the first ten places that went to the most popular members. "+
			"This shows what predicts links, not what is good for the graph.", Counted(model.BacktestChoices, "later choice")),
	}
	names := map[links.Ranker]string{
		links.ByPopularity: "Popularity alone", links.ByTables: "Popularity with " + s.tablesName(),
		links.ByAdamicAdar: "Mutual friends (Adamic–Adar)", links.ByModel: "The link model",
	}
	for _, r := range model.Backtest {
		t.Add(names[r.Ranker], Cell{Text: Percent(r.HitsAt10), Share: &r.HitsAt10}, Cell{Text: Decimal(&r.MRR)}, Cell{Text: Percent(r.TopShare)})
	}
	return t
}
