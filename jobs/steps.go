package jobs

import (
	"cmp"
	"context"

	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/kpa"
)

// steps are those that --select takes, each after those that it needs. All need totals.
var steps = []step{
	{name: "totals", run: (*analysis).total},
	{name: "snapshot", run: (*analysis).fitSnapshot, scope: eachGrouping, asks: askForLive},
	{name: "historical", run: (*analysis).fitHistory, scope: eachGrouping, needsTimes: true},
	{name: "changepoints", run: (*analysis).findChanges, needs: []string{"historical"}, scope: eachGrouping, needsTimes: true},
	{name: "first_links", run: (*analysis).fitFirstLinks, needs: []string{"historical"}, scope: eachGrouping, needsTimes: true, asks: askForFirstLinks},
	{name: "endings", run: (*analysis).fitEndings, scope: eachGrouping, needsTimes: true},
	{name: "attachment", run: (*analysis).fitAttachment, asks: askForGrowth},
	{name: "slices", run: (*analysis).fitSlices, needs: []string{"historical"}, scope: eachGrouping, asks: askForSlices, wanted: hasSlices},
	{name: "exposure", run: (*analysis).fitExposure, scope: eachGrouping, asks: askForExposure},
	{name: "tuning", run: (*analysis).tune, needs: []string{"snapshot", "changepoints", "attachment", "slices"}, asks: askForFirstLinks},
	{name: "fitness", run: (*analysis).fitFitness, needs: []string{"attachment"}, scope: wholeGraphOnly, needsTimes: true, localOnly: true, asks: askForLinks},
	{name: "links", run: (*analysis).fitLinks, scope: wholeGraphOnly, needsTimes: true, localOnly: true, asks: askForLinks},
}

func askForLive(plan *reduce.Plan) { plan.Live = true }

func askForGrowth(plan *reduce.Plan) { plan.History, plan.Growth = true, true }

func (a *analysis) total(ctx context.Context) (err error) {
	if a.reduction, err = a.input.engine.Reduce(ctx, a.cut, a.grouping); err != nil {
		return err
	}
	summary := a.reduction.Summary
	a.result.Input, a.result.Groups, a.result.Mixing = a.reduction.Input, summary.Totals(), summary.MixingCells()
	if live := a.reduction.Live; live != summary {
		a.result.Input.LiveEdges = new(live.Edges())
	}
	a.warn("totals", a.reduction.Grouping.Warnings...)
	return cmp.Or(a.reduction.CheckGroupColumn(), a.reduction.CheckAllPairs())
}

func (a *analysis) fitSnapshot(context.Context) error {
	a.result.Snapshot = new(kpa.FitSnapshot(a.reduction.Live))
	return nil
}

func (a *analysis) fitHistory(context.Context) error {
	period := a.settings.History.Period
	a.history = kpa.NewHistory(a.reduction.Summary)
	a.result.Historical = new(a.history.Fit(kpa.Period{Unit: kpa.CalendarUnit(period.Unit), Edges: period.Edges}))
	return nil
}

func (a *analysis) fitFirstLinks(context.Context) error {
	if first := a.reduction.First; first != a.reduction.Summary {
		a.result.Historical.FirstLinks = kpa.FitFirstLinks(kpa.NewHistory(first))
	}
	return nil
}

func (a *analysis) findChanges(ctx context.Context) error {
	points, err := a.history.ChangePointsContext(ctx, a.settings.History.MinEdges)
	if err != nil {
		return err
	}
	a.result.ChangePoint = &points
	return nil
}

func (a *analysis) fitAttachment(context.Context) error {
	a.result.Attachment = new(kpa.FitAttachment(a.reduction.Summary))
	return nil
}
