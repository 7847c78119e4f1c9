package findings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kindred/kindred/jobs/forecast"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// Tables says what the tuning tables rest on, and how many values were clipped.
func Tables(result *schemas.Result) string {
	tuning := result.Tuning
	if tuning == nil || len(tuning.Pairs) == 0 {
		return ""
	}
	return fmt.Sprintf("The tuning tables apply affinity %v to %d first links, worth %.0f by their age; %d values were clipped to tuning.bounds.",
		tuning.Affinity, tuning.Edges, tuning.EffectiveEdges, tuning.Clipped)
}

// Forecast says where the run's own affinity leads, or else the first that was
// asked for, and how far the choice of affinity reaches.
func Forecast(projected *forecast.Forecast) string {
	policies := projected.Policies
	chosen := policies[max(0, slices.IndexFunc(policies, func(p kpa.Outlook) bool { return p.Affinity == projected.Affinity }))]
	sentence := fmt.Sprintf("If the recommender makes %s of new links, the model projects that at affinity %v cross-group links go from %s of new links to %s in %d days",
		Percent(projected.RecommenderShare), chosen.Affinity, Percent(projected.Now.CrossShare), Percent(chosen.CrossShare), projected.Days)
	if len(policies) == 1 {
		return sentence + "."
	}
	byCrossing := func(a, b kpa.Outlook) int { return cmp.Compare(a.CrossShare, b.CrossShare) }
	least, most := slices.MinFunc(policies, byCrossing), slices.MaxFunc(policies, byCrossing)
	return fmt.Sprintf("%s; the range is from %s at affinity %v to %s at %v.", sentence, Percent(least.CrossShare), least.Affinity, Percent(most.CrossShare), most.Affinity)
}
