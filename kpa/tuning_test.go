package kpa_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/kindred/kindred/kpa"
)

// literalTable is the pair table of the edges [from, to) of a graph cut at to.
type literalTable struct {
	links   [][]float64
	popular []float64
	theta   float64
}

func newLiteralTable(graph *kpa.Graph, from, to int) literalTable {
	table := literalTable{links: literalLinks(graph, from, to), popular: make([]float64, len(graph.Groups))}
	for _, row := range literalLinks(graph, 0, to) {
		for l, count := range row {
			table.popular[l] += count
		}
	}
	total := floatSum(table.popular)
	for l := range table.popular {
		table.popular[l] /= total
	}
	edges := literalHistory(graph)[from:to]
	table.theta, _ = edges.maximum()
	return table
}

func floatSum(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum
}

func literalLinks(graph *kpa.Graph, from, to int) (links [][]float64) {
	for range graph.Groups {
		links = append(links, make([]float64, len(graph.Groups)))
	}
	for _, edge := range graph.Edges[from:to] {
		source, target := groupsOf(graph, edge)
		links[source][target]++
		if !graph.Directed {
			links[target][source]++
		}
	}
	return links
}

func (t literalTable) model(k, l int) float64 {
	if k == l {
		return t.theta*t.popular[l] + 1 - t.theta
	}
	return t.theta * t.popular[l]
}

// evidence draws the links one by one from a Pólya urn of concentration m.
func (t literalTable) evidence(m float64) (sum float64) {
	for k, row := range t.links {
		drawn := 0.0
		for l, count := range row {
			for i := range int(count) {
				sum += math.Log((m*t.model(k, l) + float64(i)) / (m + drawn))
				drawn++
			}
		}
	}
	return sum
}

func (t literalTable) pair(k, l int, m float64) (share, multiplier float64) {
	share = (t.links[k][l] + m*t.model(k, l)) / (floatSum(t.links[k]) + m)
	if t.popular[l] == 0 {
		return share, 1
	}
	return share, min(max(share/t.popular[l], 0.1), 10)
}

func TestPairsMatchALiteralTable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		graph := drawHistory(t, 6, 60, 600)
		got := fitAll(summarized(t, graph)).Tuning
		if got.Theta.Status == kpa.Undefined {
			return
		}
		want, m := newLiteralTable(graph, len(graph.Edges)-int(got.Edges), len(graph.Edges)), *got.Concentration
		wantClose(t, "θ", got.Theta.Value, want.theta, 1e-9)
		for _, other := range []float64{1, 10, 100, 1e3, 1e4, 1e6, max(1, m*0.99), min(1e6, m*1.01)} {
			if want.evidence(other) > want.evidence(m)+1e-6 {
				t.Errorf("a concentration of %v beats %v", other, m)
			}
		}
		groups := len(graph.Groups)
		if len(got.Pairs) != groups*groups {
			t.Fatalf("%d pairs of %d groups", len(got.Pairs), groups)
		}
		for i, pair := range got.Pairs {
			share, multiplier := want.pair(i/groups, i%groups, m)
			wantClose(t, "share", &pair.Share, share, 1e-9)
			wantClose(t, "multiplier", &pair.Multiplier, multiplier, 1e-7)
			if pair.SourceGroup != graph.Groups[i/groups] || pair.TargetGroup != graph.Groups[i%groups] {
				t.Fatalf("pair %d is %+v", i, pair)
			}
		}
	})
}

func TestBacktestMatchesALiteralOne(t *testing.T) {
	for _, directed := range []bool{false, true} {
		graph := randomHistory(1, 1000, 4, 2, 1, []float64{0.3})
		graph.Directed = directed
		// The boundaries around 80% are 790 and 830.
		for i := 790; i < 830; i++ {
			graph.Times[i] = graph.Times[790]
		}
		summary := summarized(t, graph)
		got := kpa.Tune(summary, kpa.TuningOptions{History: kpa.NewHistory(summary)}).Backtest
		if got.Status != kpa.OK || got.TrainEdges != 790 || got.TestEdges != 210 {
			t.Fatalf("backtest %+v", got)
		}
		table, m := newLiteralTable(graph, 0, 790), 1e6
		for other := 1.0; other < 1e6; other *= 1.02 {
			if table.evidence(other) > table.evidence(m) {
				m = other
			}
		}
		var links, popularity, model, tuned float64
		for k, row := range literalLinks(graph, 790, 1000) {
			scores := slices.Clone(table.popular)
			for l := range scores {
				_, multiplier := table.pair(k, l, m)
				scores[l] *= multiplier
			}
			for l, count := range row {
				links += count
				popularity -= count * math.Log(table.popular[l])
				model -= count * math.Log(table.model(k, l))
				tuned -= count * math.Log(scores[l]/floatSum(scores))
			}
		}
		wantClose(t, "popularity", got.Popularity, popularity/links, 1e-12)
		wantClose(t, "model", got.Model, model/links, 1e-9)
		wantClose(t, "table", got.Table, tuned/links, 1e-4)
	}
}

func TestTheTableFollowsDataThatTheModelCannotFit(t *testing.T) {
	graph := spelledGraph("a1-b1 a1-a2 b1-b2")
	graph.Edges = append(graph.Edges, slices.Repeat(graph.Edges[:1], 97)...)
	got := kpa.Tune(summarized(t, graph), kpa.TuningOptions{Low: 0.5, High: 3})
	wantClose(t, "θ", got.Theta.Value, 1, 0)
	wantClose(t, "a to b", &got.Pairs[1].Multiplier, 1.95, 0.02)
	wantClose(t, "a to a, clipped", &got.Pairs[0].Multiplier, 0.5, 0)
	wantClose(t, "a to the empty group", &got.Pairs[2].Multiplier, 1, 0)
}

func TestTheSpanStartsAtTheLastChange(t *testing.T) {
	summary := summarized(t, randomHistory(1, 10_000, 3, 1, 1, []float64{0.5}))
	for change, want := range map[int64]int64{6000: 4000, 9900: 100, 9990: 100} {
		changes := &kpa.ChangePoints{Changes: []kpa.Split{{EdgesBefore: new(int64(10))}, {EdgesBefore: &change}}}
		got := kpa.Tune(summary, kpa.TuningOptions{History: kpa.NewHistory(summary), Changes: changes})
		if got.Edges != want || got.From != summary.Timeline.Clock.Moment(kpa.Tick(10_001-want)) || (got.Backtest.Status == kpa.OK) != (want >= 200) {
			t.Errorf("a change after %d edges gives %d from %s, and a backtest that is %s", change, got.Edges, got.From, got.Backtest.Status)
		}
	}
}

func TestDegreeWeightsByHand(t *testing.T) {
	alpha := func(value float64, status kpa.Status) kpa.Estimate {
		return kpa.Estimate{Value: &value, Status: status}
	}
	// The degrees are 1, 2, 2, 2 and 9, and the in-degrees 0, 1, 1, 2 and 4.
	const edges = "a1-a1@1 a1-a1@1 a2-a1@1 a1-a3@1 a3-a1@1 a1-b1@1 a1-b1@1 a2-b2@1"
	root2 := math.Sqrt2
	for _, test := range []struct {
		name            string
		directed, timed bool
		attachment      *kpa.Attachment
		weights         []float64
	}{
		{"history", false, true, &kpa.Attachment{HistoricalAlpha: alpha(1, kpa.OK)}, []float64{root2, root2, 1, math.Sqrt(2 / 5.5), root2 / 3}},
		{"α clamped, weights clipped", false, true, &kpa.Attachment{HistoricalAlpha: alpha(3, kpa.OK)}, []float64{1.5, 1.5, 1, math.Pow(2.75, -0.75), 0.4}},
		{"negative α", false, true, &kpa.Attachment{HistoricalAlpha: alpha(-1, kpa.OK)}, []float64{1, 1, 1, 1, 1}},
		{"directed", true, true, &kpa.Attachment{HistoricalAlpha: alpha(1, kpa.OK)}, []float64{root2, 1, math.Sqrt(2.0 / 3), math.Sqrt(0.4)}},
		{"tree", false, false, &kpa.Attachment{Alpha: alpha(1, kpa.OK)}, []float64{root2, root2, 1, math.Sqrt(2 / 5.5), root2 / 3}},
		{"no tree", false, false, &kpa.Attachment{Alpha: alpha(1, kpa.OutsideModel)}, []float64{1, 1, 1, 1, 1}},
		{"no attachment", false, true, nil, []float64{1, 1, 1, 1, 1}},
	} {
		t.Run(test.name, func(t *testing.T) {
			graph := spelledGraph(edges)
			graph.Directed = test.directed
			summary, options := summarized(t, graph), kpa.TuningOptions{Low: 0.4, High: 1.5, Strength: 0.5, Attachment: test.attachment}
			if test.timed {
				options.History = kpa.NewHistory(summary)
			}
			got := kpa.Tune(summary, options)
			if len(got.Degrees) != len(test.weights) || (got.Alpha == nil) == (got.AlphaReason == "") {
				t.Fatalf("got %+v", got)
			}
			reached := new(int64)
			for b, bin := range got.Degrees {
				wantClose(t, "weight", &bin.Weight, test.weights[b], 1e-12)
				if bin.DegreeFrom != *reached || (bin.DegreeTo == nil) != (b == len(got.Degrees)-1) {
					t.Fatalf("bin %d is %+v", b, bin)
				}
				reached = bin.DegreeTo
			}
		})
	}
}
