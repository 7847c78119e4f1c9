package findings

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/kindred/kindred/jobs/forecast"
	"github.com/kindred/kindred/kpa"
)

// AssumedShare stands in for the recommender's share of new links, which no run records.
const AssumedShare = 0.5

// mostForecastGroups keeps summaries and reports quick: a forecast's time grows with the square of the groups.
const mostForecastGroups = 200

// Project forecasts a grouping as far as usual, under the usual affinities if none is given.
func (g Grouping) Project(recommenderShare float64, affinities ...float64) (*forecast.Forecast, error) {
	if g.isTuned() && g.Result.Tuning.Edges < fewestLinks {
		return nil, fmt.Errorf("it would rest on only %s", Counted(g.Result.Tuning.Edges, "link"))
	}
	if groups := len(g.Result.Groups); groups > mostForecastGroups && g.isTuned() && g.Result.Tuning.Basis != nil {
		return nil, fmt.Errorf("with %s it takes too long to make here; use kindred forecast", Counted(groups, "group"))
	}
	return forecast.Of(g.Result, forecast.Scenario{RecommenderShare: recommenderShare, Days: forecast.UsualDays, Affinities: affinities})
}

// outlook compares the run's tables with none.
func (s *Subject) outlook() (Answer, error) {
	const negligible = 0.02
	a := Answer{Topic: OfForecast, Question: "Where does it lead?"}
	if len(s.Groupings) == 0 || !s.Groupings[0].isTuned() {
		return a, nil
	}
	g := s.Groupings[0]
	projected, err := g.Project(AssumedShare, g.Result.Tuning.Affinity, 0)
	if err != nil {
		return a, err
	}
	with, without := projected.Policies[0].CrossShare, projected.Policies[1].CrossShare
	switch {
	case with < without*(1-negligible):
		a.Verdict = "To less mixing than without the tables"
	case with > without*(1+negligible):
		a.Verdict = "To more mixing than without the tables"
	default:
		a.Verdict = "To about the same mixing as without the tables"
	}
	a.Evidence = []string{fmt.Sprintf("If the recommender makes half of all links, a projected %s of new ones cross groups in %d days, against %s without the tables.",
		Percent(with), projected.Days, Percent(without))}
	if start := projected.Now.CrossShare; math.Abs(start-g.now().cross) > negligible {
		a.Evidence = append(a.Evidence, fmt.Sprintf("The projection starts from %s and not from today's share, since it rests on other links: first ones, weighted by age.", Percent(start)))
	}
	if with < without*(1-negligible) {
		a.Evidence = append(a.Evidence, "A lower tuning.affinity mixes more.")
	}
	return a, nil
}

// Forecast says where the run's own affinity leads, or else the first that was
// asked for, and how far the choice of affinity reaches.
func Forecast(projected *forecast.Forecast) string {
	policies := projected.Policies
	chosen := policies[max(0, slices.IndexFunc(policies, func(p kpa.Outlook) bool { return p.Affinity == projected.Affinity }))]
	sentence := fmt.Sprintf("If the recommender makes %s of new links, the model projects that at affinity %v cross-group links go from %s of new links to %s in %s",
		Percent(projected.RecommenderShare), chosen.Affinity, Percent(projected.Now.CrossShare), Percent(chosen.CrossShare), Counted(projected.Days, "day"))
	if len(policies) == 1 {
		return sentence + "."
	}
	byCrossing := func(a, b kpa.Outlook) int { return cmp.Compare(a.CrossShare, b.CrossShare) }
	least, most := slices.MinFunc(policies, byCrossing), slices.MaxFunc(policies, byCrossing)
	return fmt.Sprintf("%s; the range is from %s at affinity %v to %s at %v.", sentence, Percent(least.CrossShare), least.Affinity, Percent(most.CrossShare), most.Affinity)
}

// Outlooks has a row for each affinity and a column for each forecast, which differ
// only in the recommender's share.
func Outlooks(forecasts []*forecast.Forecast) Table {
	first := forecasts[0]
	t := Table{Title: fmt.Sprintf("New links that cross groups in %d days, by the recommender's share of links", first.Days), Head: []string{"tuning.affinity"}}
	for _, projected := range forecasts {
		t.Head = append(t.Head, fmt.Sprintf("If it makes %.0f%%", 100*projected.RecommenderShare))
	}
	for i, policy := range first.Policies {
		var cells []Cell
		for _, projected := range forecasts {
			cells = append(cells, Cell{Text: Percent(projected.Policies[i].CrossShare)})
		}
		t.Add(PolicyName(policy.Affinity, first.Affinity), cells...)
	}
	return t
}

// PolicyName spells an affinity, and marks the run's own.
func PolicyName(affinity, own float64) string {
	name := fmt.Sprint(affinity)
	if affinity == 0 {
		name += ", no multipliers"
	}
	if affinity == own {
		name += ", as now set"
	}
	return name
}
