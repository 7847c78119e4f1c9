package jobs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/jobs/reduce"
)

// step is one piece of an analysis, and the conditions for running it. A step
// still runs if one that it needs was left out or skipped.
type step struct {
	name string
	// run may read whatever the steps that it needs have written.
	run   func(*analysis, context.Context) error
	needs []string
	scope scope
	// needsTimes skips it if the edges have none, which is an error if it was selected.
	needsTimes bool
	// localOnly skips it on Spark with a warning, or an error if it was selected.
	localOnly bool
	// asks, if set, tells the engine what the step uses.
	asks func(*reduce.Plan)
	// wanted, if set, says whether the settings give the step anything to do.
	wanted func(*config.Config) bool
}

// scope says which runs of a set have a step. Without groupings, the one run has them all.
type scope int

const (
	everyRun scope = iota
	eachGrouping
	wholeGraphOnly
)

// StepNames lists the steps that can be selected.
func StepNames() []string { return namesOf(steps) }

func namesOf(steps []step) (names []string) {
	for _, step := range steps {
		names = append(names, step.name)
	}
	return names
}

func checkSelected(selected []string, settings *config.Config) error {
	for _, name := range selected {
		i := slices.Index(StepNames(), name)
		if i < 0 {
			return fmt.Errorf("--select: there is no step %q; the steps are %s", name, strings.Join(StepNames(), ", "))
		}
		if !steps[i].runsOn(settings.Engine) {
			return fmt.Errorf("--select: the step %s needs the local engine", name)
		}
	}
	return nil
}

func (s *step) runsOn(engine string) bool { return !s.localOnly || engine == config.LocalEngine }

// stepsFor lists the selected steps, or all if none is, with those that they need.
func stepsFor(selected []string, settings *config.Config) (chosen []step) {
	needed := append([]string{"totals"}, selected...)
	for _, step := range slices.Backward(steps) {
		if (len(selected) == 0 || slices.Contains(needed, step.name)) && (step.wanted == nil || step.wanted(settings)) {
			chosen, needed = append(chosen, step), append(needed, step.needs...)
		}
	}
	slices.Reverse(chosen)
	return chosen
}

// planReduction asks the engine for no more than the selected steps use.
func planReduction(settings *config.Config, dates []date, selected []string) *reduce.Plan {
	plan := &reduce.Plan{Settings: settings}
	for _, step := range stepsFor(selected, settings) {
		if !step.runsOn(settings.Engine) {
			continue
		}
		plan.History = plan.History || step.needsTimes
		if step.needsTimes && plan.RequiredBy == "" && slices.Contains(selected, step.name) {
			plan.RequiredBy = step.name
		}
		if step.asks != nil {
			step.asks(plan)
		}
	}
	for _, day := range dates {
		plan.Cuts = append(plan.Cuts, day.end)
	}
	return plan
}
