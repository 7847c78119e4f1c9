package kpa_test

import (
	"math"
	"regexp"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"github.com/kindred/kindred/internal/count"
	"github.com/kindred/kindred/kpa"
)

func TestSnapshotByHand(t *testing.T) {
	// Both shares are ½, so ℓ = log θ + 2·log(1 − θ/2), with its peak at 2/3.
	fit := kpa.FitSnapshot(summarized(t, spelledGraph("a1-a2 b1-b2 a1-b1")))
	wantClose(t, "θ", fit.Theta.Value, 2.0/3, 1e-15)
	wantClose(t, "std error", fit.Theta.StdError, math.Sqrt(8.0/27), 1e-15)
	wantClose(t, "assortativity", fit.Assortativity, 1.0/3, 1e-15)
	wantClose(t, "p-value", fit.HomophilyPValue, math.Erfc(math.Sqrt(math.Log(32.0/27)))/2, 1e-15)
	wantClose(t, "q", fit.Q.Value, 4.0/3, 0)
	wantClose(t, "θ of a", fit.Groups[0].Theta.Value, 2.0/3, 1e-15)
	// With two groups, each one's own θ is as precise as the whole graph's.
	wantClose(t, "its std error", fit.Groups[0].Theta.StdError, math.Sqrt(8.0/27), 1e-15)
	wantClose(t, "p of a", fit.Groups[0].P.Value, 0.5, 0)
	wantClose(t, "its std error", fit.Groups[0].P.StdError, 0.25, 0)
	wantClose(t, "its Wilson limit", fit.Groups[0].P.Low, 0.15004, 1e-5)
	if fit.Q.Status != kpa.OutsideModel || fit.ModelCheck.Status != kpa.OutsideModel || fit.ModelCheck.Exponent.Predicted != nil {
		t.Errorf("q > 1 gives %+v and %+v", fit.Q, fit.ModelCheck)
	}
}

func TestSnapshotMatchesALiteralFit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		graph := drawHistory(t, 4, 30, 500)
		fit := kpa.FitSnapshot(summarized(t, graph))
		active := map[uint16]bool{}
		for _, edge := range graph.Edges {
			source, target := groupsOf(graph, edge)
			active[source], active[target] = true, true
		}
		if (len(active) < 2) != (fit.Theta.Status == kpa.Undefined) {
			t.Fatalf("%d groups give %+v", len(active), fit.Theta)
		} else if len(active) < 2 {
			return
		}
		edges, spread := literalSnapshot(graph)
		wantClose(t, "δ", &fit.Dispersion, spread.factor, 1e-8*spread.factor)
		wantLiteralEstimate(t, fit.Theta, edges, spread)
	})
}

type literalDispersion struct{ factor, freedom float64 }

func (d literalDispersion) student() distuv.StudentsT {
	return distuv.StudentsT{Sigma: 1, Nu: min(d.freedom, 1e7)}
}

// literalSnapshot scores each edge at the final shares, and each node by itself.
func literalSnapshot(graph *kpa.Graph) (edges literalEdges, spread literalDispersion) {
	popularity, total := map[uint16]float64{}, 0.0
	for _, edge := range graph.Edges {
		source, target := groupsOf(graph, edge)
		popularity[target], total = popularity[target]+1, total+1
		if !graph.Directed {
			popularity[source], total = popularity[source]+1, total+1
		}
	}
	for _, edge := range graph.Edges {
		source, target := groupsOf(graph, edge)
		edges = append(edges, literalEdge{source != target, 1 - popularity[source]/total})
	}
	spread = literalDispersion{1, math.Inf(1)}
	theta, _ := edges.maximum()
	if theta == 0 {
		return edges, spread
	}
	meanReceived := map[uint16]float64{}
	for i, edge := range graph.Edges {
		if score, _ := edges[i : i+1].slope(theta); graph.Directed {
			meanReceived[graph.GroupOf[edge.Target]] += score / popularity[graph.GroupOf[edge.Target]]
		}
	}
	scores, informations := make([]float64, len(graph.GroupOf)), make([]float64, len(graph.GroupOf))
	for i, edge := range graph.Edges {
		score, _ := edges[i : i+1].slope(theta)
		scores[edge.Source] += score
		scores[edge.Target] += score - meanReceived[graph.GroupOf[edge.Target]]
		for _, node := range []uint32{edge.Source, edge.Target} {
			a := 1 - max(popularity[graph.GroupOf[node]], 0.5)/total
			informations[node] += a / (theta * (1 - theta*a))
		}
	}
	var squares, second, fourth float64
	for node, information := range informations {
		squares += math.Pow(scores[node]/(1-min(0.5, information/floats.Sum(informations))), 2)
		second, fourth = second+information*information, fourth+math.Pow(information, 4)
	}
	_, information := edges.slope(theta)
	if factor := squares/information - 1 - 2*second/math.Pow(floats.Sum(informations), 2); factor > 1+1e-9 {
		ratio := factor / (factor - 1) * second
		freedom := max(1, ratio*ratio/fourth)
		spread = literalDispersion{factor, freedom}
	}
	return edges, spread
}

// wantLiteralEstimate checks the value, the status, both errors and the interval.
func wantLiteralEstimate(t rapid.TB, got kpa.Estimate, edges literalEdges, spread literalDispersion) {
	t.Helper()
	theta, peak := edges.maximum()
	wantClose(t, "θ", got.Value, theta, 1e-10)
	if theta == 0 || theta > 1-1e-12 {
		if got.Status != kpa.AtBound || got.StdError != nil || got.RobustStdError != nil || got.Reason == "" {
			t.Errorf("θ = %v gives %+v", theta, got)
		}
	} else {
		_, information := edges.slope(theta)
		wantClose(t, "std error", got.StdError, 1/math.Sqrt(information), 1e-9)
		wantClose(t, "robust std error", got.RobustStdError, math.Sqrt(spread.factor/information), 1e-7)
	}
	if theta == 0 {
		spread = literalDispersion{1, math.Inf(1)}
	}
	if *got.Low < 0 || *got.Low > *got.Value || *got.High < *got.Value || *got.High > 1 {
		t.Errorf("[%v, %v] is no interval for %v", *got.Low, *got.High, theta)
	}
	quantile := math.Pow(spread.student().Quantile(0.975), 2)
	for _, limit := range []float64{*got.Low, *got.High} {
		ratio := 2 * (peak - edges.logLikelihood(limit)) / spread.factor
		if ratio > quantile+1e-5 || ratio < quantile-1e-5 && limit > 1e-12 && limit != 1 {
			t.Errorf("the likelihood ratio at the limit %v is %v", limit, ratio)
		}
	}
}

func TestDegenerateGraphsGetAStatus(t *testing.T) {
	nilList := regexp.MustCompile(`"(groups|periods|changes|segments|shares|pairs|degrees)":null`)
	for _, test := range []struct {
		name, edges                string
		unscored                   int
		snapshot, history, changes kpa.Status
		pairs                      int
	}{
		{"no edges", "", 0, kpa.Undefined, kpa.Undefined, kpa.Undefined, 0},
		{"no times", "a1-a2 b1-b2 a1-b1", 0, kpa.OK, kpa.Undefined, kpa.Undefined, 9},
		{"no scored edges", "a1-a2@1 b1-b2@2 a1-b1@3", 3, kpa.OK, kpa.Undefined, kpa.Undefined, 0},
		{"one group", "a1-a2@1 a1-a1@2", 0, kpa.Undefined, kpa.Undefined, kpa.Undefined, 0},
		{"one edge", "a1-b1@1", 0, kpa.AtBound, kpa.AtBound, kpa.Undefined, 9},
		{"all cross", "a1-b1@1 a1-b2@2", 0, kpa.AtBound, kpa.AtBound, kpa.AtBound, 9},
		{"all same", "a1-a2@1 b1-b1@2", 0, kpa.AtBound, kpa.AtBound, kpa.AtBound, 9},
		{"exactly neutral", "a1-a2@1 b1-b2@1 a1-b1@1 b2-a2@1", 0, kpa.AtBound, kpa.OK, kpa.Undefined, 9},
		{"all targets in one group", "a1-b1@1 b2-b1@2", 0, kpa.AtBound, kpa.AtBound, kpa.AtBound, 9},
	} {
		t.Run(test.name, func(t *testing.T) {
			for _, directed := range []bool{false, true} {
				graph := spelledGraph(test.edges)
				graph.Directed = directed
				fits := fitAll(count.NewCounter(graph, false).Summary(len(graph.Edges), test.unscored))
				if text := fits.encoded(t); nilList.MatchString(text) {
					t.Errorf("a list is null in %s", text)
				}
				got := [3]kpa.Status{fits.Snapshot.Theta.Status, fits.Historical.Theta.Status, fits.Changes.Status}
				if want := [3]kpa.Status{test.snapshot, test.history, test.changes}; got != want {
					t.Errorf("statuses %v, want %v", got, want)
				}
				for _, theta := range []kpa.Estimate{fits.Snapshot.Theta, fits.Historical.Theta, fits.Tuning.Theta, fits.Snapshot.Groups[2].Theta} {
					if (theta.Value == nil) != (theta.Status == kpa.Undefined) || (theta.Reason == "") != (theta.Status == kpa.OK) || theta.Status == "" {
						t.Errorf("inconsistent estimate %+v", theta)
					}
				}
				if len(fits.Tuning.Pairs) != test.pairs || len(fits.Tuning.Degrees) == 0 || fits.Tuning.Backtest.Reason == "" {
					t.Errorf("tuning %+v, want %d pairs", fits.Tuning, test.pairs)
				}
			}
		})
	}
}

func TestModelCheckFollowsEquationNine(t *testing.T) {
	check := kpa.FitSnapshot(summarized(t, spelledGraph("a1-a2 a1-a2 a1-a2 a1-b1 b1-b1 a1-a1"))).ModelCheck
	// q = ½: M_1 = 2/(4 − q) = 4/7, M_2 = M_1·3/10, and M_3 = M_2·6/13.
	wantClose(t, "exponent", check.Exponent.Predicted, 7.0/3, 1e-15)
	bins := check.Groups[0].Degrees
	wantClose(t, "degree 1", bins[0].Predicted, 2*4.0/7, 1e-14)
	wantClose(t, "degrees 2 and 3", bins[1].Predicted, 2*4.0/7*0.3*19/13, 1e-14)
	if len(bins) != 3 || bins[0].Observed != 0 || bins[1].Observed != 1 || bins[2].DegreeFrom != 4 || bins[2].DegreeTo != 8 {
		t.Errorf("degrees 3 and 6 give %+v", bins)
	}
	wantClose(t, "observed same-group share", check.SameGroupShare.Observed, 5.0/6, 1e-15)
	wantClose(t, "observed degree share", check.Groups[0].DegreeShare.Observed, 0.75, 0)
	if check.Exponent.Observed != nil {
		t.Errorf("three nodes give an exponent of %v", *check.Exponent.Observed)
	}
}

func TestModelDataPassTheModelCheck(t *testing.T) {
	check := kpa.FitSnapshot(modelSummary(t, kpa.KPA{Edges: 200_000, Theta: 0.3, Q: 0.8, P: threeGroups}, 1)).ModelCheck
	if check.Status != kpa.OK || !check.SharesSettleFast {
		t.Errorf("status %s, shares settle fast: %v", check.Status, check.SharesSettleFast)
	}
	wantClose(t, "exponent", check.Exponent.Observed, *check.Exponent.Predicted, 0.05)
	wantClose(t, "same-group share", check.SameGroupShare.Observed, *check.SameGroupShare.Predicted, 0.003)
	for _, group := range check.Groups {
		wantClose(t, "degree share", group.DegreeShare.Observed, *group.DegreeShare.Predicted, 0.005)
		for _, bin := range group.Degrees[:5] {
			wantClose(t, "nodes", bin.Predicted, float64(bin.Observed), 4*math.Sqrt(*bin.Predicted))
		}
	}
}
