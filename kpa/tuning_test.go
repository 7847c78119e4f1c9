package kpa_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/kindred/kindred/kpa"
)

// literalTable is the pair table of a graph cut at some row, weighed edge by edge.
type literalTable struct {
	links     [][]float64
	popular   []float64
	effective float64
	theta     float64
}

// newLiteralTable needs whole times, and a half-life of at most 16 so that each has its own weight.
func newLiteralTable(graph *kpa.Graph, to int, halfLife float64) literalTable {
	weight := func(row int) float64 { return math.Exp2(-float64(graph.Times[to-1]-graph.Times[row]) / halfLife) }
	var sum, squares float64
	for row := range to {
		sum, squares = sum+weight(row), squares+weight(row)*weight(row)
	}
	table := literalTable{effective: sum * sum / squares, popular: make([]float64, len(graph.Groups))}
	table.links = literalLinks(graph, 0, to, func(row int) float64 { return weight(row) * sum / squares })
	for _, row := range literalLinks(graph, 0, to, unweighted) {
		floats.Add(table.popular, row)
	}
	floats.Scale(1/floats.Sum(table.popular), table.popular)
	low, high := 0.0, 1.0
	for range 60 {
		table.theta = (low + high) / 2
		var score float64
		for k, row := range table.links {
			score += (floats.Sum(row)-row[k])/table.theta - row[k]*(1-table.popular[k])/(1-table.theta*(1-table.popular[k]))
		}
		if score > 0 {
			low = table.theta
		} else {
			high = table.theta
		}
	}
	return table
}

func unweighted(int) float64 { return 1 }

func literalLinks(graph *kpa.Graph, from, to int, weight func(row int) float64) (links [][]float64) {
	for range graph.Groups {
		links = append(links, make([]float64, len(graph.Groups)))
	}
	for row := from; row < to; row++ {
		source, target := groupsOf(graph, graph.Edges[row])
		links[source][target] += weight(row)
		if !graph.Directed {
			links[target][source] += weight(row)
		}
	}
	return links
}

func (t literalTable) model(k, l int, theta float64) float64 {
	if k == l {
		return theta*t.popular[l] + 1 - theta
	}
	return theta * t.popular[l]
}

func rising(x, n float64) float64 {
	if n < 1e-9 {
		return 0
	}
	after, _ := math.Lgamma(x + n)
	before, _ := math.Lgamma(x)
	return after - before
}

// evidence gives the Dirichlet-multinomial log-likelihoods of a concentration: for
// where links go that leave, and for how many stay.
func (t literalTable) evidence(m, theta float64) (outward, own float64) {
	for k, row := range t.links {
		for l, links := range row {
			if l != k {
				outward += rising(m*t.popular[l], links)
			}
		}
		sent, inside := floats.Sum(row), t.model(k, k, theta)
		outward -= rising(m*(1-t.popular[k]), sent-row[k])
		own += rising(m*inside, row[k]) + rising(m*(1-inside), sent-row[k]) - rising(m, sent)
	}
	return outward, own
}

func (t literalTable) pair(k, l int, fit *kpa.Tuning) (share, multiplier float64) {
	m, mOwn, row := *fit.Concentration, *fit.OwnConcentration, t.links[k]
	share = (row[k] + mOwn*t.model(k, k, *fit.Theta.High)) / (floats.Sum(row) + mOwn)
	if k != l {
		share = (1 - share) * (row[l] + m*t.popular[l]) / max(1e-300, floats.Sum(row)-row[k]+m*(1-t.popular[k]))
	}
	if t.popular[l] == 0 {
		return share, 1
	}
	return share, min(max(math.Pow(share/t.popular[l], fit.Affinity*t.effective/(t.effective+50)), 0.01), 100)
}

// overDays spreads a graph's edges over some whole times.
func overDays(graph *kpa.Graph, days int) *kpa.Graph {
	for row := range graph.Times {
		graph.Times[row] = kpa.Tick(row * days / len(graph.Times))
	}
	return graph
}

func TestPairsMatchALiteralTable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		graph := overDays(drawHistory(t, 6, 60, 600), 30)
		halfLife := rapid.Float64Range(4, 15).Draw(t, "half-life")
		got := kpa.Tune(summarized(t, graph), kpa.TuningOptions{HalfLife: halfLife, Affinity: new(rapid.Float64Range(-1, 1).Draw(t, "affinity"))})
		if got.Theta.Status == kpa.Undefined {
			return
		}
		want := newLiteralTable(graph, len(graph.Edges), halfLife)
		wantClose(t, "effective edges", &got.EffectiveEdges, want.effective, 1e-4)
		if !slices.Contains(want.popular, 1) {
			wantClose(t, "θ", got.Theta.Value, want.theta, 1e-5)
		}
		best, _ := want.evidence(*got.Concentration, *got.Theta.High)
		_, bestOwn := want.evidence(*got.OwnConcentration, *got.Theta.High)
		// For m′, the search may climb either of two hills that the data cannot tell apart.
		for m := 1.0; m <= 1e6; m *= 2 {
			if outward, own := want.evidence(m, *got.Theta.High); outward > best+0.05 || own > bestOwn+0.5 {
				t.Errorf("a concentration of %v beats %v by %v, or %v by %v", m, *got.Concentration, outward-best, *got.OwnConcentration, own-bestOwn)
			}
		}
		groups := len(graph.Groups)
		if len(got.Pairs) != groups*groups {
			t.Fatalf("%d pairs of %d groups", len(got.Pairs), groups)
		}
		for i, pair := range got.Pairs {
			share, multiplier := want.pair(i/groups, i%groups, &got)
			wantClose(t, "share", &pair.Share, share, 1e-5)
			wantClose(t, "multiplier", &pair.Multiplier, multiplier, 1e-4*multiplier)
			if pair.SourceGroup != graph.Groups[i/groups] || pair.TargetGroup != graph.Groups[i%groups] {
				t.Fatalf("pair %d is %+v", i, pair)
			}
		}
	})
}

func TestBacktestMatchesALiteralOne(t *testing.T) {
	for _, directed := range []bool{false, true} {
		// The boundaries around 80% are at 792 and 834.
		graph := overDays(randomHistory(1, 1000, 4, 2, 1, []float64{0.3}), 24)
		graph.Directed = directed
		options := kpa.TuningOptions{HalfLife: 10}
		got := kpa.Tune(summarized(t, graph), options).Backtest
		if got.Status != kpa.OK || got.TrainEdges != 792 || got.TestEdges != 208 {
			t.Fatalf("backtest %+v", got)
		}
		known := *graph
		known.Edges, known.Times = graph.Edges[:792], graph.Times[:792]
		table, fit := newLiteralTable(graph, 792, 10), kpa.Tune(summarized(t, &known), options)
		var links, popularity, model, tuned float64
		for k, row := range literalLinks(graph, 792, 1000, unweighted) {
			scores := slices.Clone(table.popular)
			for l := range scores {
				_, multiplier := table.pair(k, l, &fit)
				scores[l] *= multiplier
			}
			for l, count := range row {
				links += count
				popularity -= count * math.Log(table.popular[l])
				model -= count * math.Log(table.model(k, l, table.theta))
				tuned -= count * math.Log(scores[l]/floats.Sum(scores))
			}
		}
		wantClose(t, "popularity", got.Popularity, popularity/links, 1e-12)
		wantClose(t, "model", got.Model, model/links, 1e-6)
		wantClose(t, "table", got.Table, tuned/links, 1e-3)
	}
}

func TestTheDefaultHalfLifeIsAQuarterOfTheLinks(t *testing.T) {
	got := kpa.Tune(summarized(t, randomHistory(1, 10_000, 3, 1, 1, []float64{0.5})), kpa.TuningOptions{})
	// ∫2^−4x and ∫2^−8x over [0, 1].
	const weights, squares = 15.0 / 16 / 4 / math.Ln2, 255.0 / 256 / 8 / math.Ln2
	wantClose(t, "effective edges", &got.EffectiveEdges, 10_000*weights*weights/squares, 3)
}

func TestTheTableFollowsDataThatTheModelCannotFit(t *testing.T) {
	graph := spelledGraph("a1-b1 a1-a2 b1-b2")
	graph.Edges = append(graph.Edges, slices.Repeat(graph.Edges[:1], 97)...)
	got := kpa.Tune(summarized(t, graph), kpa.TuningOptions{Low: 0.5, High: 3, Affinity: new(1.0)})
	wantClose(t, "θ", got.Theta.Value, 1, 0)
	wantClose(t, "a to b", &got.Pairs[1].Multiplier, math.Pow(1.95, 100.0/150), 0.02)
	wantClose(t, "a to a, clipped", &got.Pairs[0].Multiplier, 0.5, 0)
	wantClose(t, "a to the empty group", &got.Pairs[2].Multiplier, 1, 0)
	if got.Clipped != 2 {
		t.Errorf("%d values were clipped, want the two groups' own", got.Clipped)
	}
}

func TestAWindowOfTwoEdgesGivesMildMultipliers(t *testing.T) {
	for seed := range uint64(20) {
		summary := summarized(t, randomHistory(seed, 5000, 30, 2, 1, []float64{0.05}))
		summary.Timeline.FirstScored = 4998
		got := kpa.Tune(summary, kpa.TuningOptions{Affinity: new(1.0)})
		if got.Edges != 2 || len(got.Pairs) == 0 {
			t.Fatalf("%d pairs from %d edges", len(got.Pairs), got.Edges)
		}
		for _, pair := range got.Pairs {
			if max(pair.Multiplier, 1/pair.Multiplier) > 1.5 {
				t.Fatalf("seed %d: %+v", seed, pair)
			}
		}
	}
}

func TestRecentThetaStartsAtTheLastChange(t *testing.T) {
	graph := randomHistory(1, 10_000, 3, 1, 1, []float64{0.5})
	summary := summarized(t, graph)
	for change, edges := range map[int64]int{6000: 4000, 9900: 100, 9990: 100} {
		changes := &kpa.ChangePoints{Changes: []kpa.Split{{EdgesBefore: new(int64(10))}, {EdgesBefore: &change}}}
		got := kpa.Tune(summary, kpa.TuningOptions{History: kpa.NewHistory(summary), Changes: changes})
		want, _ := literalHistory(graph)[10_000-edges:].maximum()
		wantClose(t, "recent θ", got.RecentTheta, want, 1e-9)
	}
}
