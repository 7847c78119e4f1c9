package kpa_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/kindred/kindred/internal/count"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/kpa"
)

func TestHistoryByHand(t *testing.T) {
	// Only the last two edges are scored. The same-group one has P = (1 + 1)/(2 + 4),
	// so ℓ = log θ + log(1 − 2θ/3), with its peak at 3/4.
	graph := spelledGraph("a1-b1@1 b1-b2@2 a1-a2@3 a2-b1@4")
	fit := kpa.NewHistory(count.NewCounter(graph, false).Summary(4, 2)).Fit(kpa.Period{})
	wantClose(t, "θ", fit.Theta.Value, 0.75, 1e-11)
	wantClose(t, "q", fit.Q.Value, 0.5, 0)
	wantClose(t, "its std error", fit.Q.StdError, math.Sqrt(0.125), 0)
	wantClose(t, "p of a", fit.Groups[0].P.Value, 1, 0)
	if len(fit.Periods) != 1 || fit.Periods[0].From != "3" || fit.Periods[0].To != "4" || fit.Periods[0].Edges != 2 {
		t.Errorf("periods %+v", fit.Periods)
	}
}

func TestHistoryMatchesALiteralFit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		graph := drawHistory(t, 3, 20, 100, 300, 1500, 9000)
		unscored, _ := slices.BinarySearch(graph.Times, graph.Times[len(graph.Times)*rapid.IntRange(0, 2).Draw(t, "unscored")/4])
		summary := count.NewCounter(graph, false).Summary(len(graph.Edges), unscored)
		snapshot := kpa.FitSnapshot(summary)
		least := int64(len(graph.Edges)/rapid.IntRange(1, 5).Draw(t, "periods") + 1)
		fit := kpa.NewHistory(summary).Fit(kpa.Period{Edges: least})
		if snapshot.Theta.Status == kpa.Undefined {
			return
		}
		edges := literalHistory(graph)[unscored:]
		_, spread := literalSnapshot(graph)
		wantLiteralEstimate(t, fit.Theta, edges, spread)
		if theta, peak := edges.maximum(); theta < 1-1e-9 {
			wantClose(t, "p-value", fit.HomophilyPValue, spread.student().Survival(math.Sqrt(2*(peak-edges.logLikelihood(1))/spread.factor)), 1e-6)
		}
		var reached int64
		for _, period := range fit.Periods {
			if period.EdgesBefore != reached || period.Edges < min(least, int64(len(edges))) {
				t.Fatalf("after %d edges comes %+v", reached, period)
			}
			wantLiteralEstimate(t, period.Theta, edges[reached:reached+period.Edges], spread)
			reached += period.Edges
		}
		if reached != int64(len(edges)) {
			t.Errorf("the periods hold %d of %d edges", reached, len(edges))
		}
	})
}

func TestLongHistoriesStayExact(t *testing.T) {
	for name, graph := range map[string]*kpa.Graph{
		"many blocks":              randomHistory(1, 70_000, 3, 1, 1, []float64{0.5}),
		"tiny groups and θ near 1": randomHistory(2, 70_000, 1000, 3, 1, []float64{0.999}),
		"short ties":               randomHistory(3, 70_000, 1000, 2, 300, []float64{0.3}),
		"ties longer than a block": randomHistory(4, 70_000, 3, 2, 9000, []float64{0.3, 0.9}),
		"one group holds all":      randomHistory(5, 70_000, 2, 3000, 1, []float64{0.6}),
	} {
		t.Run(name, func(t *testing.T) {
			summary := summarized(t, graph)
			fit := kpa.NewHistory(summary).Fit(kpa.Period{})
			_, spread := literalSnapshot(graph)
			wantLiteralEstimate(t, fit.Theta, literalHistory(graph), spread)
		})
	}
}

func TestRowsMayStandForBillionsOfEdges(t *testing.T) {
	for many, tolerance := range map[int64]float64{7_000_000_001: 1e-9, 200_000_000_000_001: 1e-5} {
		for _, directed := range []bool{false, true} {
			summary := summarized(t, spelledGraph("a1-a2@1 b1-b2@1 a1-b1@1"))
			summary.Directed, summary.Timeline.Edges = directed, []int64{3 * many, many, many}
			summary.Mixing = [][]int64{{3 * many, many, 0}, {0, many, 0}, {0, 0, 0}}
			// When everything ties, the history is the snapshot.
			wantClose(t, "θ", kpa.NewHistory(summary).Fit(kpa.Period{}).Theta.Value, *kpa.FitSnapshot(summary).Theta.Value, tolerance)
		}
	}
}

// reordered shuffles the rows of each timestamp, flips undirected ones at random
// and, if asked, merges equal rows.
func reordered(summary *kpa.Summary, merge bool) *kpa.Summary {
	chance := rand.New(rand.NewPCG(1, 2))
	old, timeline := summary.Timeline, &network.Timeline{Arrivals: summary.Timeline.Arrivals}
	for from, to := 0, 0; from < len(old.Times); from = to {
		to = old.Search(old.Times[from] + 1)
		rowOf := map[[2]uint16]int{}
		for _, offset := range chance.Perm(to - from) {
			ends := [2]uint16{old.Source[from+offset], old.Target[from+offset]}
			if !summary.Directed && chance.IntN(2) == 0 {
				slices.Reverse(ends[:])
			}
			if row, seen := rowOf[ends]; seen {
				timeline.Edges[row]++
				continue
			}
			if merge {
				rowOf[ends], timeline.Edges = len(timeline.Times), append(timeline.Edges, 1)
			}
			timeline.Times = append(timeline.Times, old.Times[from])
			timeline.Source, timeline.Target = append(timeline.Source, ends[0]), append(timeline.Target, ends[1])
		}
	}
	other := *summary
	other.Timeline = timeline
	return &other
}

func TestNoBitDependsOnRowsOrWorkers(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for i, shape := range []struct{ groups, tied int }{{3, 1}, {3, 4}, {4, 7000}, {150, 60}} {
		graph := randomHistory(uint64(i), 70_000, shape.groups, 2, shape.tied, []float64{0.5, 0.4, 0.4, 0.6})
		graph.Directed = i%2 == 1
		summary := summarized(t, graph)
		runtime.GOMAXPROCS(1)
		want := fitAll(summary).encoded(t)
		runtime.GOMAXPROCS(3)
		for _, merge := range []bool{false, true} {
			if fitAll(reordered(summary, merge)).encoded(t) != want {
				t.Errorf("%+v: the results differ (rows merged: %v)", shape, merge)
			}
		}
	}
}

func TestHistoryIsSafeForConcurrentUse(t *testing.T) {
	history := kpa.NewHistory(summarized(t, randomHistory(1, 20_000, 3, 1, 2, []float64{0.5, 0.3})))
	fits := make([]allFits, 3)
	var running sync.WaitGroup
	for i := range fits {
		running.Go(func() { fits[i] = allFits{Historical: history.Fit(kpa.Period{}), Changes: history.ChangePoints(0)} })
	}
	running.Wait()
	if diff := cmp.Diff(fits[1:], fits[:2]); diff != "" {
		t.Error(diff)
	}
}

func TestCalendarPeriods(t *testing.T) {
	// In São Paulo, 4 November 2018 began at one in the morning.
	zone, err := time.LoadLocation("America/Sao_Paulo")
	if err != nil {
		t.Fatal(err)
	}
	graph := spelledGraph("a1-b1 a1-a2 b1-b2 a1-b2 a2-b1")
	graph.Clock = kpa.Clock{Scale: kpa.Instants, Zone: zone}
	for _, text := range []string{"10-31T23:59:59-03:00", "11-03T23:30:00-03:00", "11-04T01:00:00-02:00", "11-04T23:59:59-02:00", "11-05T00:00:00-02:00"} {
		instant, err := time.Parse(time.RFC3339, "2018-"+text)
		if err != nil {
			t.Fatal(err)
		}
		graph.Times = append(graph.Times, kpa.Tick(instant.UnixNano()))
	}
	days := []string{"10-31T00:00:00-03:00 1", "11-03T00:00:00-03:00 1", "11-04T01:00:00-02:00 2", "11-05T00:00:00-02:00 1"}
	for unit, want := range map[kpa.CalendarUnit][]string{
		"":        days,
		kpa.Day:   days,
		kpa.Week:  {"10-29T00:00:00-03:00 4", "11-05T00:00:00-02:00 1"},
		kpa.Month: {"10-01T00:00:00-03:00 1", "11-01T00:00:00-03:00 4"},
	} {
		var got []string
		for _, period := range kpa.NewHistory(summarized(t, graph)).Fit(kpa.Period{Unit: unit}).Periods {
			got = append(got, fmt.Sprint(period.From[len("2018-"):], " ", period.Edges))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("by %q: %s", unit, diff)
		}
	}
}

func TestPeriodsSuitTheHistory(t *testing.T) {
	monday := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, test := range []struct {
		dates   kpa.Dates
		unit    kpa.CalendarUnit
		periods int
	}{
		{kpa.Dates{Start: monday, Span: 30 * 24 * time.Hour}, "", 30},
		{kpa.Dates{Start: monday, Span: 364 * 24 * time.Hour}, "", 52},
		{kpa.Dates{Start: monday, Span: 1096 * 24 * time.Hour}, "", 36},
		{kpa.Dates{}, "", 40},
		{kpa.Dates{}, kpa.Week, 40},
	} {
		summary := modelSummary(t, kpa.KPA{Edges: 4000, Theta: 0.5, Q: 0.5, P: threeGroups, Dates: test.dates}, 1)
		if got := len(kpa.NewHistory(summary).Fit(kpa.Period{Unit: test.unit}).Periods); got != test.periods {
			t.Errorf("%+v gives %d periods", test, got)
		}
	}
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	const trials = 400
	model := kpa.KPA{Edges: 3000, Theta: 0.6, Q: 0.5, P: threeGroups}
	covered := map[string]float64{}
	count := func(name string, estimate kpa.Estimate, truth float64) {
		if *estimate.Low <= truth && truth <= *estimate.High {
			covered[name] += 1.0 / trials
		}
	}
	for seed := range uint64(trials) {
		summary := modelSummary(t, model, seed)
		snapshot, history := kpa.FitSnapshot(summary), kpa.NewHistory(summary).Fit(kpa.Period{Edges: 3000})
		count("snapshot θ", snapshot.Theta, model.Theta)
		count("a group's θ", snapshot.Groups[1].Theta, model.Theta)
		count("historical θ", history.Theta, model.Theta)
		count("q", history.Q, model.Q)
		count("p", history.Groups[2].P, model.P[2])
	}
	for _, name := range []string{"snapshot θ", "a group's θ", "historical θ", "q", "p"} {
		wantClose(t, "cover of "+name, new(covered[name]), 0.95, 0.035)
	}
}

func BenchmarkHistory(b *testing.B) {
	for _, shape := range []struct{ groups, tied int }{{3, 1}, {3, 3}, {3, 20_000}, {1000, 1}, {1000, 3}} {
		summary := summarized(b, randomHistory(1, 2_000_000, shape.groups, 2, shape.tied, []float64{0.5}))
		history := kpa.NewHistory(summary)
		run := func(name string, work func()) {
			b.Run(fmt.Sprintf("%s/groups=%d/tied=%d", name, shape.groups, shape.tied), func(b *testing.B) {
				for b.Loop() {
					work()
				}
			})
		}
		run("Fit", func() { kpa.NewHistory(summary).Fit(kpa.Period{}) })
		run("ChangePoints", func() { history.ChangePoints(0) })
		run("Tune", func() { kpa.Tune(summary, kpa.TuningOptions{History: history}) })
	}
}
