package report

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/kindred/kindred/jobs/report/chart"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

func same[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-12, 0)); diff != "" {
		t.Error(diff)
	}
}

func TestCountedMultipliers(t *testing.T) {
	result := &schemas.Result{Mixing: []kpa.MixingCell{{SourceGroup: "a", TargetGroup: "a", Edges: 3}, {SourceGroup: "a", TargetGroup: "b", Edges: 2}}}
	// Of 10 edge ends a holds 8, and 6 of those stay inside.
	same(t, map[pair]float64{{"a", "a"}: 0.75 / 0.8, {"a", "b"}: 0.25 / 0.2, {"b", "a"}: 1 / 0.8, {"b", "b"}: 0}, countedMultipliers(result))

	// Directed, a is the only source, so its choices define popularity.
	result.Input.Directed = true
	same(t, map[pair]float64{{"a", "a"}: 1, {"a", "b"}: 1}, countedMultipliers(result))
}

func TestStrongestPullReadsFromRowToColumn(t *testing.T) {
	values := [][]float64{{9, 1.5}, {2.5, 9}}
	drawing := chart.HeatMap{Names: []string{"a", "b"}, Value: func(row, column int) (float64, bool) { return values[row][column], true }}
	if got := strongestPull(drawing); len(got) != 1 || !strings.Contains(got[0], inline("b")+" to group "+inline("a")+" (×2.5)") {
		t.Errorf("got %q", got)
	}
	values = [][]float64{{9, 1.05}, {0.5, 9}}
	same(t, nil, strongestPull(drawing))
}

func TestTailChart(t *testing.T) {
	drawing := tailChart(
		[]kpa.DegreeCount{{Degree: 1, Nodes: 5}, {Degree: 3, Nodes: 2}, {Degree: 4, Nodes: 2}, {Degree: 7, Nodes: 1}},
		[]kpa.DegreeCheck{{DegreeFrom: 1, DegreeTo: 2, Predicted: new(6.0)}, {DegreeFrom: 2, DegreeTo: 4, Predicted: new(3.0)}}, "")
	same(t, []chart.Point{{X: 1, Y: 1}, {X: 2, Y: 0.4}, {X: 4, Y: 0.1}}, drawing.Series[0].Points)
	// Degree 4 is too near 3 for a dot of its own.
	same(t, []chart.Point{{X: 1, Y: 1}, {X: 3, Y: 0.5}, {X: 7, Y: 0.1}}, drawing.Series[1].Points)
}

func TestExactFitsPassThroughTheirDots(t *testing.T) {
	power := &kpa.Attachment{HistoricalAlpha: kpa.Estimate{Value: new(0.5)}}
	affine := &kpa.Attachment{Offset: kpa.Estimate{Value: new(4.0)}}
	for _, degree := range []float64{0, 3, 8} {
		power.HistoricalBins = append(power.HistoricalBins, kpa.PreferenceBin{MeanDegree: degree, Gained: 7, Preference: kpa.Estimate{Value: new(math.Sqrt(degree + 1))}})
		affine.Bins = append(affine.Bins, kpa.RatioBin{MeanDegree: degree, Ratio: kpa.Ratio{Nodes: 7, Relative: new((degree + 4) / 4)}})
	}
	for _, p := range []*pull{historicalPull(power, true), snapshotPull(affine, true)} {
		curve := p.curves[0].Points
		same(t, []chart.Point{{X: 1, Y: 1}, {X: 9, Y: 3}}, []chart.Point{curve[0], curve[len(curve)-1]})
	}
}

func spans(times ...int) (periods []kpa.Span) {
	for i, time := range times {
		at := kpa.Moment(strconv.Itoa(time))
		periods = append(periods, kpa.Span{From: at, To: at, EdgesBefore: 10 * int64(i), Edges: 10, Theta: kpa.Estimate{Value: new(0.5)}})
	}
	return periods
}

func TestBunchedTimesAreSpacedByEdges(t *testing.T) {
	for want, periods := range map[float64][]kpa.Span{2003: spans(2000, 2001, 2002, 2003), 35: spans(0, 2001, 2002, 2003)} {
		points, _ := periodPoints(newTimeAxis(periods), periods)
		same(t, want, points[3].X)
	}
	same(t, chart.Mark{Value: 10, Label: "2001"}, newTimeAxis(spans(0, 2001, 2002, 2003)).Marks[1])
	same(t, position("2024-03-01T00:00:00Z"), position("2024-03-01T00:00:00+09:00"))
}

func TestPooledPeriodsAreWeightedByEdges(t *testing.T) {
	periods := spans(make([]int, mostPoints+1)...)
	periods[1].To, periods[1].Edges, periods[1].Theta = "8", 30, kpa.Estimate{Value: new(0.1), Low: new(0.0), High: new(0.3)}
	points, pooled := periodPoints(timeAxis{}, periods)
	same(t, 2, pooled)
	same(t, chart.Point{X: 4, Y: 0.2, Low: 0.125, High: 0.35}, points[0])
}

func TestBacktestVerdict(t *testing.T) {
	for want, chances := range map[string][3]float64{
		`Yes: 50.0%, against 25.0% from popularity alone.`:                                                                  {0.25, 0.4, 0.5},
		`Hardly: 25.0%, against 25.0% from popularity alone.`:                                                               {0.25, 0.25, 0.25},
		`No: 20.0%, against 25.0% from popularity alone. One θ for all groups did better than the multipliers, with 30.0%.`: {0.25, 0.3, 0.2},
	} {
		got := backtestVerdict(&kpa.Backtest{Popularity: new(-math.Log(chances[0])), Model: new(-math.Log(chances[1])), Table: new(-math.Log(chances[2]))})
		if verdict, figures, _ := strings.Cut(want, ":"); !strings.HasPrefix(got, verdict+":") || !strings.HasSuffix(got, figures) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
