package jobs

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/jobs/memory"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/jobs/schedule"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// input is the sources of one or more dates, read once.
type input struct {
	engine reduce.Engine
	readAt *time.Time
}

// analysis is what the steps of one run hand each other. Each field is written
// by one step and read only by those that need it.
type analysis struct {
	settings *config.Config
	input    *input
	// cut and grouping are as the engine numbers them.
	cut, grouping int

	reduction *reduce.Reduction
	history   *kpa.History
	links     linkInput
	result    schemas.Result

	mutex    sync.Mutex
	warnings map[string][]string
}

// warn adds to the run's warnings, which are listed in the order of the steps.
func (a *analysis) warn(step string, warnings ...string) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.warnings[step] = append(a.warnings[step], warnings...)
}

// fill runs the steps, and puts what they found in a record.
func (a *analysis) fill(ctx context.Context, record *schemas.Record, steps []step) error {
	var timings []schemas.StepTiming
	var err error
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		timings, err = a.run(ctx, steps)
	}()
	select {
	case <-finished:
	case <-ctx.Done():
		// A fit cannot be interrupted, and would go on taking memory.
		if memory.Reached(ctx) {
			return context.Cause(ctx)
		}
		<-finished
	}
	record.Run.Timings, record.Run.ReadAt = timings, a.input.readAt
	record.Result = new(a.result) // A copy, so that the reduction can go.
	if a.reduction != nil {
		record.Mismatch = a.reduction.Mismatch()
	}
	return err
}

// run runs the steps, side by side where they are independent.
func (a *analysis) run(ctx context.Context, steps []step) ([]schemas.StepTiming, error) {
	a.warnings = map[string][]string{}
	read := &schedule.Step{Name: "read", Run: a.read}
	var scheduled []*schedule.Step
	for _, step := range steps {
		needs := slices.DeleteFunc(slices.Clone(scheduled), func(earlier *schedule.Step) bool {
			return earlier.Name != "totals" && !slices.Contains(step.needs, earlier.Name)
		})
		scheduled = append(scheduled, &schedule.Step{
			Name: step.name, Needs: append(needs, read), Run: func(ctx context.Context) error { return a.runStep(ctx, &step) },
		})
	}
	timings, err := schedule.Run(ctx, scheduled...)
	a.result.Warnings = []string{}
	for _, step := range steps {
		a.result.Warnings = append(a.result.Warnings, a.warnings[step.name]...)
	}
	return timings, err
}

func (a *analysis) runStep(ctx context.Context, step *step) error {
	switch {
	case step.needsTimes && a.reduction.Summary.Timeline == nil:
		return schedule.ErrSkipped
	case !step.runsOn(a.settings.Engine):
		a.warn(step.name, fmt.Sprintf("the step %s was skipped: it needs the local engine", step.name))
		return schedule.ErrSkipped
	}
	return step.run(a, ctx)
}

func (a *analysis) read(ctx context.Context) error {
	if a.input.readAt != nil {
		return schedule.ErrSkipped
	}
	a.input.readAt = new(time.Now().UTC())
	return a.input.engine.Read(ctx)
}
