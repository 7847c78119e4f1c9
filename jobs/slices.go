package jobs

import (
	"context"
	"fmt"
	"slices"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/kpa"
)

func hasSlices(settings *config.Config) bool { return len(settings.Slices) > 0 }

func askForSlices(plan *reduce.Plan) { plan.Slices, plan.History = true, true }

func (a *analysis) fitSlices(context.Context) error {
	history := a.history
	if history == nil {
		history = kpa.NewHistory(a.reduction.Summary)
	}
	for i, counted := range a.reduction.Slices {
		slice := &a.settings.Slices[i]
		values, contrasts := history.FitSlice(slice.Name, counted)
		a.result.Slices, a.result.Contrasts = append(a.result.Slices, values...), append(a.result.Contrasts, contrasts...)
		switch {
		case len(values) == 0:
			a.warn("slices", fmt.Sprintf("no scored edge has a value for the slice %s", slice.Name))
		case slice.Baseline != "" && !slices.ContainsFunc(values, func(fit kpa.SliceValue) bool { return fit.Value == slice.Baseline }):
			a.warn("slices", fmt.Sprintf("no scored edge has the baseline %q of the slice %s, so its largest value, %q, stands in",
				slice.Baseline, slice.Name, counted.Values[counted.Baseline]))
		}
	}
	return nil
}

func askForExposure(plan *reduce.Plan) { plan.Live, plan.History, plan.FirstLinks = true, true, true }

func (a *analysis) fitExposure(context.Context) error {
	a.result.Exposure = kpa.FitExposure(a.reduction.Summary, a.reduction.Live)
	if first := a.reduction.First; first != a.reduction.Summary {
		a.result.DistinctPairs = kpa.CountDistinctPairs(first)
	}
	return nil
}
