package cluster

import (
	"context"
	"slices"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// Describe implements [reduce.Engine].
func (e *Engine) Describe(ctx context.Context) (reduce.Description, error) {
	if err := e.open(ctx); err != nil {
		return reduce.Description{}, err
	}
	if err := e.assumeRows(); err != nil {
		return reduce.Description{}, err
	}
	return reduce.Description{Sources: e.reports(), HasTimes: e.edges.Layout.Has(schemas.Time), SQL: e.script()}, nil
}

// exampleLabel stands in for the labels, which only a run reads.
const exampleLabel = "example"

// assumeRows stands in for what a run learns from the rows.
func (e *Engine) assumeRows() (err error) {
	e.labels, e.groupings = []reduce.Label{noNodeRow: "", noLabel: "", exampleLabel}, []*reduce.Grouping{reduce.Ungrouped()}
	if e.labelled() {
		plain, err := reduce.NewLabelRules(&config.Groups{})
		if err != nil {
			return err
		}
		if e.groupings[0], err = plain.Group([]string{exampleLabel}, map[reduce.Label]int64{exampleLabel: 1}); err != nil {
			return err
		}
	}
	if !e.timed() {
		return nil
	}
	scale, hasUnit := kpa.WholeNumbers, e.edges.request.Times.Unit != 0
	e.times.forms = e.edges.timeForms()[:1]
	if e.edges.hasTextTimes() && !hasUnit && e.plan.Settings.History.Resolution.Duration != 0 {
		e.times.forms = []form{instant, wallClock}
	}
	if first := e.times.forms[0]; hasUnit || first == instant || first == wallClock {
		scale = kpa.Instants
	}
	e.times.window, err = e.plan.Window(scale)
	return err
}

// script lists the statements of a run with one cut.
func (e *Engine) script() []string {
	const note = "-- A run puts its own labels, groups, zone offsets and growth steps in place of the examples below.\n"
	edges := []string{e.edgeRows().String(), e.surveyQuery(), e.timedEdges().String(), e.idsQuery(e.edges)}
	var labels []string
	if e.labelled() {
		example := labelsView([]spelling{{text: exampleLabel, label: len(e.labels) - 1}})
		labels = []string{e.nodeRows().String(), spellingsQuery, example.String(), e.nodesView().String(), labelCountsQuery}
	}
	script := slices.Concat(edges, labels)
	if e.nodes != nil {
		script = slices.Concat(slices.Insert(labels, 2, e.idsQuery(e.nodes)), edges)
	}
	script[0] = note + script[0]
	for _, t := range slices.Backward(e.tables()) {
		if t.text != nil {
			loader, query := t.oddLineCheck()
			script = slices.Insert(script, 0, loader, query)
		}
	}
	script = append(script, e.labelledEdges().String(), e.judgedEdges(0).String(), verdictsQuery)

	repeats := reduce.SettledRepeats(&e.plan.Settings.Edges)
	if repeats == config.AutoRepeats {
		script, repeats = append(script, mirroredQuery), config.KeepRepeats
	}
	script = append(script, e.finalEdges(repeats).String(), e.mixingQuery())
	if e.timed() {
		script = append(script, e.timelineQuery())
	}
	if !e.timed() || !e.plan.Growth {
		return slices.Concat(e.preamble, script, []string{e.activity(nil).String(), e.degreesQuery(schemas.NoTime)})
	}
	return slices.Concat(e.preamble, script, []string{e.activity([]kpa.Tick{0}).String(), e.degreesQuery(schemas.NoTime), e.growthQuery()})
}
