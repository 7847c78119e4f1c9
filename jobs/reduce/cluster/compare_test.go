package cluster_test

import (
	"context"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/jobs/reduce/cluster"
	"github.com/kindred/kindred/jobs/reduce/local"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// counts is all of a reduction but the order of rows, in which engines may differ.
type counts struct {
	All, Live, First summaryCounts
	Input            schemas.Input
	Labels           map[string]reduce.Label
	Names, Warnings  []string
	Slices           []sliceCounts
	Split            network.SplitPairs
	Weighed          *network.WeighedLinks
}

type summaryCounts struct {
	kpa.Summary
	Rows     map[timelineKey]int64
	Scale    kpa.Scale
	Arrivals []int64
}

type timelineKey struct {
	Time           kpa.Tick
	Source, Target uint16
	Value          string
	Scored         bool
}

type sliceCounts struct {
	Baseline string
	Sources  map[string]map[network.SourceKey]network.SourceSums
	Rows     map[timelineKey]int64
}

func rowCounts(t *testing.T, tl *network.Timeline, directed bool, value func(row int) string) map[timelineKey]int64 {
	if tl == nil {
		return nil
	}
	if !slices.IsSorted(tl.Times) {
		t.Error("the timeline is out of order")
	}
	rows := map[timelineKey]int64{}
	for row, tick := range tl.Times {
		source, target := tl.Source[row], tl.Target[row]
		if !directed {
			source, target = min(source, target), max(source, target)
		}
		rows[timelineKey{tick, source, target, value(row), row >= tl.FirstScored}] += tl.EdgesOf(row)
	}
	return rows
}

func summaryCountsOf(t *testing.T, s *kpa.Summary) summaryCounts {
	found := summaryCounts{Summary: *s, Rows: rowCounts(t, s.Timeline, s.Directed, func(int) string { return "" })}
	if found.Timeline = nil; s.Timeline != nil {
		found.Scale, found.Arrivals = s.Timeline.Clock.Scale, s.Timeline.Arrivals
	}
	return found
}

func sliceCountsOf(t *testing.T, s *network.Slice, directed bool) sliceCounts {
	found := sliceCounts{Baseline: s.Values[s.Baseline], Sources: map[string]map[network.SourceKey]network.SourceSums{}}
	found.Rows = rowCounts(t, s.Timeline, directed, func(row int) string { return append([]string{""}, s.Values...)[s.Codes[row]] })
	for _, sums := range s.Sources {
		value := s.Values[sums.Value]
		if sums.Value = 0; found.Sources[value] == nil {
			found.Sources[value] = map[network.SourceKey]network.SourceSums{}
		}
		found.Sources[value][sums.SourceKey] = sums
	}
	return found
}

// quarters returns the times that cut a timeline's distinct times in four.
func quarters(tl *network.Timeline) (cuts [3]kpa.Tick) {
	if tl == nil || len(tl.Times) == 0 {
		return cuts
	}
	times := slices.Compact(slices.Clone(tl.Times))
	return [3]kpa.Tick{times[len(times)/4], times[len(times)/2], times[3*len(times)/4]}
}

// countsOf also calls a reduction's hooks, for the sums that steps ask for later.
func countsOf(ctx context.Context, t *testing.T, r *reduce.Reduction) (found counts, err error) {
	found = counts{
		All: summaryCountsOf(t, r.Summary), Live: summaryCountsOf(t, r.Live), First: summaryCountsOf(t, r.First),
		Input: r.Input, Labels: r.Grouping.Spellings, Names: r.Grouping.Names, Warnings: r.Grouping.Warnings,
	}
	for _, slice := range r.Slices {
		found.Slices = append(found.Slices, sliceCountsOf(t, slice, r.Summary.Directed))
	}
	if tl, at := r.Summary.Timeline, quarters(r.Summary.Timeline); r.First != r.Summary && tl != nil {
		if found.Split, err = tl.CountPairs(ctx, tl.Search(at[0]), tl.Search(at[1]), tl.Search(at[2])); err != nil {
			return found, err
		}
	}
	if r.WeighLinks == nil {
		return found, nil
	}
	steps := []network.WeightStep{{From: schemas.NoTime, Weight: 5}}
	if at := quarters(r.First.Timeline); r.First.Timeline != nil {
		steps = []network.WeightStep{{From: at[0], Weight: 3}, {From: at[1], Weight: 1 << 26}, {From: at[2]}}
	}
	if found.Weighed, err = r.WeighLinks(ctx, steps); err == nil && !r.Summary.Directed {
		for k, row := range found.Weighed.Mixing {
			for l := range k {
				row[l], found.Weighed.Mixing[l][k] = 0, row[l]+found.Weighed.Mixing[l][k]
			}
		}
	}
	return found, err
}

// reduceAll counts each cut and grouping, and leaves the engine open until the test ends.
func reduceAll(t *testing.T, engine reduce.Engine, plan *reduce.Plan) (all []counts, err error) {
	t.Cleanup(func() {
		if err := engine.Close(); err != nil {
			t.Error(err)
		}
	})
	if err := engine.Read(t.Context()); err != nil {
		return nil, err
	}
	first := 0
	if plan.HasWholeGraph() {
		first = reduce.WholeGraph
	}
	for cut := range plan.Cuts {
		for grouping := first; grouping < len(plan.Groupings()); grouping++ {
			reduction, err := engine.Reduce(t.Context(), cut, grouping)
			if err != nil {
				return nil, err
			}
			found, err := countsOf(t.Context(), t, reduction)
			if err != nil {
				return nil, err
			}
			all = append(all, found)
		}
	}
	return all, nil
}

func onSpark(t *testing.T, plan *reduce.Plan) ([]counts, error) {
	return reduceAll(t, cluster.New(plan), plan)
}

var ignoreFormat = cmpopts.IgnoreFields(schemas.SourceReport{}, "Format", "Notes")

// lastPlace allows for sums of squares past 2^63, which the engines round in different steps.
var lastPlace = cmpopts.EquateApprox(1e-15, 0)

var longLine = regexp.MustCompile(`(.{160}).+`)

// requireParity reduces a plan with both engines, and returns Spark's last cut and grouping.
func requireParity(t *testing.T, plan *reduce.Plan) counts {
	t.Helper()
	localPlan := *plan
	want, err := reduceAll(t, local.New(&localPlan, nil), &localPlan)
	if err != nil {
		t.Fatal("local: ", err)
	}
	got, err := onSpark(t, plan)
	if err != nil {
		t.Fatal(err)
	}
	for i := range want {
		if diff := cmp.Diff(want[i], got[i], cmpopts.EquateEmpty(), lastPlace, ignoreFormat); diff != "" {
			t.Errorf("reduction %d (-local +Spark):\n%.4000s", i, longLine.ReplaceAllString(diff, "$1"))
		}
	}
	return got[len(got)-1]
}
