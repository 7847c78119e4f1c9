package schedule_test

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/kindred/kindred/jobs/schedule"
)

func TestStepsRunOnceAfterTheirNeedsAndSideBySide(t *testing.T) {
	ran := make(chan string, 10)
	var both sync.WaitGroup
	both.Add(2)
	step := func(name string, meet bool, err error, needs ...*schedule.Step) *schedule.Step {
		return &schedule.Step{Name: name, Needs: needs, Run: func(context.Context) error {
			if meet {
				// Neither returns unless the other is running.
				both.Done()
				both.Wait()
			}
			ran <- name
			return err
		}}
	}
	root := step("root", false, nil)
	left, right := step("left", true, nil, root), step("right", true, schedule.ErrSkipped, root)
	step("unwanted", false, nil, root)

	timings, err := schedule.Run(t.Context(), step("top", false, nil, left, right), left)
	close(ran)
	var order, timed []string
	for name := range ran {
		order = append(order, name)
	}
	for _, timing := range timings {
		timed = append(timed, timing.Step)
	}
	if err != nil || len(order) != 4 || order[0] != "root" || order[3] != "top" || !slices.Equal(timed, []string{"root", "left", "top"}) {
		t.Errorf("ran %v, timed %v, error %v", order, timed, err)
	}
}

func TestAFailureCancelsTheRest(t *testing.T) {
	broken, waiting := errors.New("broken"), make(chan struct{})
	patient := &schedule.Step{Name: "patient", Run: func(ctx context.Context) error {
		close(waiting)
		<-ctx.Done()
		return ctx.Err()
	}}
	failing := &schedule.Step{Name: "failing", Run: func(context.Context) error {
		<-waiting
		return broken
	}}
	after := &schedule.Step{Name: "after", Needs: []*schedule.Step{failing}, Run: func(context.Context) error {
		t.Error("a step ran after its need failed")
		return nil
	}}
	if timings, err := schedule.Run(t.Context(), patient, after); !errors.Is(err, broken) || len(timings) != 0 {
		t.Errorf("got %v, %v", timings, err)
	}
}
