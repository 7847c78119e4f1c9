// Package checks decides whether a run's data can be trusted.
package checks

import (
	"fmt"
	"time"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/schemas"
)

// Candidate is a run with results.
type Candidate struct {
	*schemas.Record
	// Cut is the end of its --as-of day; zero if it has none.
	Cut        time.Time
	Publishing bool
}

// Verdict is the outcome of all checks.
type Verdict struct {
	Checks []schemas.Check
	// Faults reject the run, and Warnings are worth a look: most would reject it if it were being published.
	Faults, Warnings []string
}

// NoLabels stands for the check of labels in a run that reads none.
var NoLabels = named("max_unlabelled", skipped("the run reads no labels"))

// Judge checks a run by itself and against the graph's published run, which may be nil.
func Judge(run Candidate, published *schemas.Record, limits *config.Checks) (verdict Verdict) {
	input := &run.Result.Input
	labels := unlabelled(input, limits.MaxUnlabelled)
	if run.LacksLabels() {
		labels = NoLabels
	}
	verdict.add(labels, true)
	if labels.Outcome == schemas.Passed && input.Dropped.NoNodeRow > 0 {
		// Unlike an empty label, a missing row may well be an id spelled two ways.
		verdict.Warnings = append(verdict.Warnings, labels.Detail)
	}
	verdict.add(hasEdges(input), run.Publishing)
	verdict.add(age(input, run.Cut, time.Duration(limits.MaxAge)), run.Publishing)
	for _, comparison := range comparisons(limits) {
		check := skipped("nothing is published yet")
		if published != nil {
			check = comparison.compare(run, published)
		}
		check.Name = comparison.name
		verdict.add(check, run.Publishing)
	}
	return verdict
}

func (v *Verdict) add(check schemas.Check, binding bool) {
	if check.Outcome == schemas.CheckFailed {
		if binding {
			v.Faults = append(v.Faults, check.Detail)
		} else {
			check.Outcome, v.Warnings = schemas.Warned, append(v.Warnings, check.Detail)
		}
	}
	v.Checks = append(v.Checks, check)
}

func skipped(why string) schemas.Check { return schemas.Check{Outcome: schemas.Skipped, Detail: why} }

func holds(passed bool, detail string) schemas.Check {
	if passed {
		return schemas.Check{Outcome: schemas.Passed, Detail: detail}
	}
	return schemas.Check{Outcome: schemas.CheckFailed, Detail: detail}
}

// within passes a value that is at its limit, whatever rounding did to either.
func within(value, limit float64, detail string) schemas.Check {
	check := holds(value <= limit*(1+1e-12), detail)
	check.Value, check.Limit = &value, &limit
	return check
}

func named(name string, check schemas.Check) schemas.Check {
	check.Name = name
	return check
}

func unlabelled(input *schemas.Input, limit float64) schemas.Check {
	share, dropped := input.UnlabelledShare(), &input.Dropped
	detail := fmt.Sprintf("%.1f%% of the edges lack a label (%d have an end with no node row, %d an end with no label), and checks.max_unlabelled is %v",
		100*share, dropped.NoNodeRow, dropped.NoLabel, limit)
	if dropped.NoNodeRow > 0 {
		detail += "; ids match only if they are the same text, so 007 is not 7 and Ann is not ann"
	}
	return named("max_unlabelled", within(share, limit, detail))
}

func hasEdges(input *schemas.Input) schemas.Check {
	return named("edges", holds(input.ScoredEdges > 0, fmt.Sprintf("%d of %d rows are left to score after cleaning and the window", input.ScoredEdges, input.Rows)))
}

func age(input *schemas.Input, cut time.Time, limit time.Duration) schemas.Check {
	newest, dated := input.NewestEdge.Time()
	if !dated || cut.IsZero() {
		return named("max_age", skipped("it needs dated edges and --as-of"))
	}
	gap := cut.Sub(newest)
	return named("max_age", within(gap.Seconds(), limit.Seconds(), fmt.Sprintf(
		"the newest edge (%s) is %s before the end of the as-of day, and checks.max_age is %s",
		input.NewestEdge, config.Duration(gap.Round(time.Second)), config.Duration(limit))))
}
