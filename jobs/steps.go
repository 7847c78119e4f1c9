package jobs

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/jobs/graph"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// input is the sources of one or more dates, read once.
type input struct {
	engine reduce.Engine
	readAt *time.Time
}

// analysis is the steps of one date's run, and what they hand each other. Each
// field is written by one step and read only by those that need it.
type analysis struct {
	settings *config.Config
	input    *input
	cut      int

	reduction *reduce.Reduction
	history   *kpa.History
	result    schemas.Result

	// selectable are the steps that --select takes.
	selectable                           []*graph.Step
	historical, changepoints, attachment *graph.Step
}

func newAnalysis(settings *config.Config, from *input, cut int) *analysis {
	a := &analysis{settings: settings, input: from, cut: cut}
	step := func(name string, run func(context.Context) error, needs ...*graph.Step) *graph.Step {
		return &graph.Step{Name: name, Needs: needs, Run: run}
	}
	read := step("read", a.read)
	totals := step("totals", a.total, read)
	snapshot := step("snapshot", a.fitSnapshot, totals)
	a.historical = step("historical", a.fitHistory, totals)
	a.changepoints = step("changepoints", a.findChanges, a.historical)
	a.attachment = step("attachment", a.fitAttachment, totals)
	tuning := step("tuning", a.tune, snapshot, a.changepoints, a.attachment)
	a.selectable = []*graph.Step{totals, snapshot, a.historical, a.changepoints, a.attachment, tuning}
	return a
}

// StepNames lists the steps that can be selected.
func StepNames() []string { return names(newAnalysis(nil, nil, 0).selectable) }

func names(steps []*graph.Step) (names []string) {
	for _, step := range steps {
		names = append(names, step.Name)
	}
	return names
}

// goals returns the selected steps, or all if none is.
func (a *analysis) goals(selected []string) (goals []*graph.Step) {
	return slices.DeleteFunc(slices.Clone(a.selectable), func(step *graph.Step) bool {
		return len(selected) > 0 && !slices.Contains(selected, step.Name)
	})
}

func checkSelected(selected []string) error {
	for _, name := range selected {
		if !slices.Contains(StepNames(), name) {
			return fmt.Errorf("--select: there is no step %q; the steps are %s", name, strings.Join(StepNames(), ", "))
		}
	}
	return nil
}

// planReduction asks the engine for no more than the selected steps use.
func planReduction(settings *config.Config, dates []date, selected []string) *reduce.Plan {
	a := newAnalysis(settings, nil, 0)
	steps := graph.Plan(a.goals(selected)...)
	plan := &reduce.Plan{Settings: settings, Growth: slices.Contains(steps, a.attachment)}
	plan.History = plan.Growth || slices.Contains(steps, a.historical)
	for _, step := range []*graph.Step{a.changepoints, a.historical} {
		if slices.Contains(selected, step.Name) {
			plan.RequiredBy = step.Name
		}
	}
	for _, day := range dates {
		plan.Cuts = append(plan.Cuts, day.end)
	}
	return plan
}

func (a *analysis) read(ctx context.Context) error {
	if a.input.readAt != nil {
		return graph.ErrSkipped
	}
	a.input.readAt = new(time.Now().UTC())
	return a.input.engine.Read(ctx)
}

func (a *analysis) total(ctx context.Context) (err error) {
	if a.reduction, err = a.input.engine.Reduce(ctx, a.cut, 0); err != nil {
		return err
	}
	summary := a.reduction.Summary
	a.result.Input, a.result.Groups, a.result.Mixing = a.reduction.Input, summary.Totals(), summary.MixingCells()
	a.result.Warnings = append([]string{}, a.reduction.Grouping.Warnings...)
	return a.reduction.CheckGroupColumn()
}

func (a *analysis) fitSnapshot(context.Context) error {
	a.result.Snapshot = new(kpa.FitSnapshot(a.reduction.Summary))
	return nil
}

func (a *analysis) fitHistory(context.Context) error {
	if a.reduction.Summary.Timeline == nil {
		return graph.ErrSkipped
	}
	period := a.settings.History.Period
	a.history = kpa.NewHistory(a.reduction.Summary)
	a.result.Historical = new(a.history.Fit(kpa.Period{Unit: kpa.CalendarUnit(period.Unit), Edges: period.Edges}))
	return nil
}

func (a *analysis) findChanges(context.Context) error {
	if a.history == nil {
		return graph.ErrSkipped
	}
	a.result.ChangePoint = new(a.history.ChangePoints(a.settings.History.MinEdges))
	return nil
}

func (a *analysis) fitAttachment(context.Context) error {
	a.result.Attachment = new(kpa.FitAttachment(a.reduction.Summary))
	return nil
}

func (a *analysis) tune(context.Context) error {
	settings := &a.settings.Tuning
	tuning := kpa.Tune(a.reduction.Summary, kpa.TuningOptions{
		Low: settings.Bounds[0], High: settings.Bounds[1], Strength: settings.Strength,
		History: a.history, Changes: a.result.ChangePoint, Attachment: a.result.Attachment,
	})
	a.result.Tuning = &schemas.Tuning{Tuning: tuning, Groups: a.reduction.Grouping.Labels}
	return nil
}
