package jobs

import (
	"context"

	"github.com/kindred/kindred/jobs/schedule"
	"github.com/kindred/kindred/kpa"
)

// fitEndings is skipped by the edges and not by the settings, since a file may
// declare endings of its own.
func (a *analysis) fitEndings(context.Context) error {
	if a.reduction.Summary.Lifetimes == nil {
		return schedule.ErrSkipped
	}
	a.result.Endings = new(kpa.FitEndings(a.reduction.Summary))
	return nil
}
