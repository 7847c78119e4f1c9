// Package forecast projects a stored run forward under several affinities.
package forecast

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// UsualDays is how far a forecast looks unless it is told, and mostDays is about ten years.
const UsualDays, mostDays = 90, 3660

// Scenario is the recommender that a forecast assumes.
type Scenario struct {
	// RecommenderShare is the part of new links that it causes.
	RecommenderShare float64 `json:"recommender_share"`
	Days             int     `json:"days"`
	// Applied says that the published tables already shaped the run's links.
	Applied bool `json:"applied"`
	// Affinities are those to compare; nil means the usual ones and the run's own.
	Affinities []float64 `json:"-"`
}

// Check names the flag of a value that is out of range.
func (s *Scenario) Check() error {
	switch {
	case !(s.RecommenderShare >= 0 && s.RecommenderShare <= 1):
		return fmt.Errorf("--recommender-share is %v: want a share from 0 to 1, such as 0.6", s.RecommenderShare)
	case s.Days < 1 || s.Days > mostDays:
		return fmt.Errorf("--days is %d: want 1 to %d", s.Days, mostDays)
	case slices.ContainsFunc(s.Affinities, func(affinity float64) bool { return !(affinity >= -1 && affinity <= 1) }):
		return fmt.Errorf("--affinity is %v: want values from -1 to 1", s.Affinities)
	}
	return nil
}

// Forecast is where each policy leads, as --json prints it.
type Forecast struct {
	RunID string `json:"run_id"`
	Graph string `json:"graph"`
	Scenario
	// Now describes a day's new links as things stand, and Affinity is the run's own.
	Now      kpa.Outlook `json:"now"`
	Affinity float64     `json:"run_affinity"`
	// Policies describe those of the last day.
	Policies    []kpa.Outlook `json:"policies"`
	Assumptions []string      `json:"assumptions"`
}

// Of projects a run, or says what it lacks.
func Of(result *schemas.Result, scenario Scenario) (*Forecast, error) {
	tuning := result.Tuning
	_, dated := result.Input.NewestEdge.Time()
	switch {
	case tuning == nil:
		return nil, errors.New("it has no tuning tables; run it without --select")
	case len(tuning.Pairs) == 0:
		return nil, errors.New(tuning.Theta.Reason)
	case !dated:
		return nil, errors.New("it needs dates; set edges.time, and edges.time_unit if the times are numbers")
	case tuning.Basis == nil:
		return nil, errors.New("it holds no daily rate of links; make a new run, on a window with links at two or more times")
	}
	if scenario.Affinities == nil {
		scenario.Affinities = slices.Compact(slices.Sorted(slices.Values([]float64{-0.5, 0, 0.5, 1, tuning.Affinity})))
	}
	options := kpa.ForecastOptions{Directed: result.Input.Directed, RecommenderShare: scenario.RecommenderShare, Applied: scenario.Applied, Days: 1}
	if scenario.Applied {
		options.Affinity = tuning.Affinity
	}
	forecast := &Forecast{
		RunID: result.RunID, Graph: result.Graph, Scenario: scenario, Now: tuning.Forecast(options), Affinity: tuning.Affinity,
		Policies: make([]kpa.Outlook, len(scenario.Affinities)), Assumptions: assumptions(tuning.Basis, scenario),
	}
	bulk.Each(len(forecast.Policies), bulk.Workers(len(tuning.Pairs)*scenario.Days), func(_, i int) {
		policy := options
		policy.Affinity, policy.Days = scenario.Affinities[i], scenario.Days
		forecast.Policies[i] = tuning.Forecast(policy)
	})
	return forecast, nil
}

func assumptions(basis *kpa.ForecastBasis, scenario Scenario) []string {
	taste, refit := "members' tastes stay those of the run's links, unshaped by any table", "all links"
	if basis.Organic {
		taste, refit = "members' tastes stay those of the run's organic links", "organic links"
	} else if scenario.Applied {
		taste = "members' tastes stay those of the run's links, less the effect of its own table"
	}
	when := ", where recent links count most"
	if basis.CrossShare > 0 {
		when = ", and as open as since the last change"
	}
	return []string{
		taste + when,
		fmt.Sprintf("%s links go on arriving each day, from the same groups as lately, and none ends", humanize.CommafWithDigits(basis.DailyLinks, 1)),
		"the recommender draws its offers in proportion to popularity times this grouping's multipliers, and nothing else",
		"its tables are refitted each night on " + refit,
	}
}
