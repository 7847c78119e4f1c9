package checks

import (
	"testing"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

func TestThetaIsComparedOverLikeStretches(t *testing.T) {
	run := func(whole, recent float64, changes int) *schemas.Result {
		return &schemas.Result{
			Historical:  &kpa.Historical{Theta: kpa.Estimate{Value: &whole}},
			ChangePoint: &kpa.ChangePoints{Changes: make([]kpa.Split, changes)},
			Tuning:      &schemas.Tuning{Tuning: kpa.Tuning{RecentTheta: &recent}},
		}
	}
	for _, test := range []struct {
		name      string
		then, now *schemas.Result
		want      schemas.Outcome
	}{
		{"a new change", run(0.5, 0.5, 0), run(0.51, 0.9, 1), schemas.CheckFailed},
		{"a change that lasts", run(0.5, 0.2, 1), run(0.49, 0.21, 1), schemas.Passed},
		{"a change back", run(0.5, 0.2, 1), run(0.5, 0.5, 2), schemas.CheckFailed},
		{"a change that is withdrawn", run(0.3, 0, 1), run(0.3, 0.3, 0), schemas.Passed},
		{"another graph", run(0.3, 0, 1), run(0.8, 0.8, 0), schemas.CheckFailed},
	} {
		if got := thetaShift(test.now, test.then, 0.1); got.Outcome != test.want {
			t.Errorf("%s: %s (%s), want %s", test.name, got.Outcome, got.Detail, test.want)
		}
	}
}
