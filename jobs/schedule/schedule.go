// Package schedule runs named steps in the order of their dependencies.
package schedule

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/kindred/kindred/schemas"
)

// Step is one piece of a job. It can name only steps that exist already, so
// there are no cycles.
type Step struct {
	Name  string
	Needs []*Step
	// Run may read whatever the steps that it needs have written.
	Run func(ctx context.Context) error
}

// ErrSkipped from a step means that it had nothing to do. It gets no timing,
// and the steps that need it still run.
var ErrSkipped = errors.New("skipped")

// Plan lists the goals and all that they need, each once and after its needs.
func Plan(goals ...*Step) (plan []*Step) {
	var visit func(step *Step)
	visit = func(step *Step) {
		if slices.Contains(plan, step) {
			return
		}
		for _, need := range step.Needs {
			visit(need)
		}
		plan = append(plan, step)
	}
	for _, goal := range goals {
		visit(goal)
	}
	return plan
}

// Run runs the [Plan] of the goals, each step as soon as its needs are done. The
// first error cancels the rest. It returns the timings of the steps that
// finished, in the plan's order.
func Run(ctx context.Context, goals ...*Step) ([]schemas.StepTiming, error) {
	plan := Plan(goals...)
	timings := make([]schemas.StepTiming, len(plan))
	results := make(map[*Step]func() error, len(plan))
	group, ctx := errgroup.WithContext(ctx)
	for i, step := range plan {
		results[step] = sync.OnceValue(func() error {
			for _, need := range step.Needs {
				if err := results[need](); err != nil {
					return err
				}
			}
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			start := time.Now()
			err := step.Run(ctx)
			if errors.Is(err, ErrSkipped) {
				return nil
			}
			if err == nil {
				timings[i] = schemas.StepTiming{Step: step.Name, Seconds: time.Since(start).Seconds()}
			}
			return err
		})
	}
	for _, step := range plan {
		group.Go(results[step])
	}
	err := group.Wait()
	return slices.DeleteFunc(timings, func(timing schemas.StepTiming) bool { return timing.Step == "" }), err
}
