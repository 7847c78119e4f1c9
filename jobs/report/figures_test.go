package report

import (
	"math"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/jobs/report/chart"
	"github.com/kindred/kindred/kpa"
)

func same[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-12, 0)); diff != "" {
		t.Error(diff)
	}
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
		same(t, want, meanPoints(newTimeAxis(periods), [][]kpa.Span{periods[3:]}, theta)[0].X)
	}
	same(t, chart.Mark{Value: 10, Label: "2001"}, newTimeAxis(spans(0, 2001, 2002, 2003)).Marks[1])
	same(t, position("2024-03-01T00:00:00Z"), position("2024-03-01T00:00:00+09:00"))
}

func theta(span kpa.Span) kpa.Estimate { return span.Theta }

func TestThinPeriodsArePooledByTheirEdges(t *testing.T) {
	periods := spans(0, 1, 2, 3, 8)
	periods[4].Edges, periods[4].Theta = 40, kpa.Estimate{Value: new(0.2), Low: new(0.0), High: new(0.3)}
	same(t, []chart.Point{{X: 1, Y: 0.5, Low: 0.5, High: 0.5}, {X: 5.5, Y: 0.26, Low: 0.1, High: 0.34}}, meanPoints(timeAxis{}, pool(periods), theta))
	same(t, 1, len(pool(spans(0, 1, 2, 3, 4))))
	same(t, mostPoints, len(pool(spans(make([]int, 10*mostPoints)...))))
}

func TestIntervalsShareAScale(t *testing.T) {
	var source findings.Table
	source.Add("a", findings.Cell{Effect: &kpa.Estimate{Value: new(2.0), Low: new(1.0), High: new(3.0)}})
	source.Add("b", findings.Cell{Effect: &kpa.Estimate{Value: new(-1.0)}})
	same(t, "--none:27.0%;--from:50.0%;--at:73.0%;--to:96.0%", newTable(source).Rows[0][1].Whisker)
}

func TestWithoutFolders(t *testing.T) {
	for text, want := range map[string]string{
		"/home/ann/edges.csv:3: no target":       "…/edges.csv:3: no target",
		"from: /Users/Ann Lee/My Data/e.csv":     "from: …/e.csv",
		"{from: '/a/b/*.csv', to: /c/d/k.db}":    "{from: '…/*.csv', to: …/k.db}",
		"/a/e.csv and /b/n.csv differ":           "…/e.csv and …/n.csv differ",
		"postgres://h/db?sslrootcert=/etc/c.pem": "postgres://h/db?sslrootcert=…/c.pem",
		"s3://bucket/edges/part.parquet":         "s3://bucket/edges/part.parquet",
		"where: a / b / c > 1 and p = '/x/y/'":   "where: a / b / c > 1 and p = '/x/y/'",
	} {
		same(t, want, withoutFolders(text))
	}
}
