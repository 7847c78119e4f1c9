package checks

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// comparison is a check of a run against the published one.
type comparison struct {
	name    string
	compare func(run Candidate, published *schemas.Record) schemas.Check
}

func comparisons(limits *config.Checks) []comparison {
	limited := func(name string, limit float64, compare func(now, then *schemas.Result, limit float64) schemas.Check) comparison {
		return comparison{name, func(run Candidate, published *schemas.Record) schemas.Check {
			check := compare(run.Result, published.Result, limit)
			if check.Limit != nil {
				check.Detail += fmt.Sprintf(", and checks.%s is %v", name, limit)
			}
			return check
		}}
	}
	return []comparison{
		{"as_of", notEarlier},
		{"settings", sameSettings},
		limited("max_edge_change", limits.MaxEdgeChange, edgeChange),
		limited("max_group_shift", limits.MaxGroupShift, groupShift),
		limited("max_theta_shift", limits.MaxThetaShift, thetaShift),
	}
}

func notEarlier(run Candidate, published *schemas.Record) schemas.Check {
	if !run.Publishing || published.Run.AsOf == nil {
		return skipped("it applies only when one dated run would replace another")
	}
	now, then := *run.Run.AsOf, *published.Run.AsOf
	if now < then {
		return holds(false, fmt.Sprintf("as_of %s is earlier than the published run's, %s", now, then))
	}
	return holds(true, fmt.Sprintf("as_of %s is not before the published run's, %s", now, then))
}

func edgeChange(now, then *schemas.Result, limit float64) schemas.Check {
	change := float64(now.Input.Edges-then.Input.Edges) / float64(max(then.Input.Edges, 1))
	return within(math.Abs(change), limit,
		fmt.Sprintf("the edges went from %d in the published run to %d (%+.1f%%)", then.Input.Edges, now.Input.Edges, 100*change))
}

func groupShift(now, then *schemas.Result, limit float64) schemas.Check {
	what, before, after := "the unlabelled share", then.Input.UnlabelledShare(), now.Input.UnlabelledShare()
	for _, group := range slices.Concat(then.Groups, now.Groups) {
		if was, is := degreeShare(then, group.Name), degreeShare(now, group.Name); math.Abs(is-was) > math.Abs(after-before) {
			what, before, after = fmt.Sprintf("the degree share of the group %q", group.Name), was, is
		}
	}
	return within(math.Abs(after-before), limit, fmt.Sprintf("%s went from %.3f in the published run to %.3f", what, before, after))
}

func degreeShare(result *schemas.Result, name string) float64 {
	k, found := slices.BinarySearchFunc(result.Groups, name, func(group kpa.GroupTotals, name string) int { return strings.Compare(group.Name, name) })
	if !found {
		return 0
	}
	return float64(result.Groups[k].Degree) / float64(max(2*result.Input.Edges, 1))
}

func thetaShift(now, then *schemas.Result, limit float64) schemas.Check {
	if now.Tuning == nil || then.Tuning == nil || then.Tuning.RecentTheta == nil {
		return skipped("it needs θ since the last change point in both runs")
	}
	before, after := *then.Tuning.RecentTheta, now.Tuning.RecentTheta
	if after == nil {
		return holds(false, fmt.Sprintf("θ was %.3f in the published run and is now undefined: %s", before, now.Tuning.Theta.Reason))
	}
	stretch := "since the last change point"
	// A change that is no longer accepted leaves the two runs with different stretches.
	if now.ChangePoint != nil && len(now.ChangePoint.Changes) == 0 && then.Historical != nil {
		if whole := then.Historical.Theta.Value; whole != nil && math.Abs(*after-*whole) < math.Abs(*after-before) {
			stretch, before = "over the whole window", *whole
		}
	}
	return within(math.Abs(*after-before), limit, fmt.Sprintf("%s, θ went from %.3f in the published run to %.3f", stretch, before, *after))
}
