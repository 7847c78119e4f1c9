package kpa_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kindred/kindred/kpa"
)

// This file holds the slow, literal maths that the estimators are compared with,
// and the graphs that they are compared on.

// literalEdge is one edge's part in the likelihood: a is 1 − P of its group.
type literalEdge struct {
	cross bool
	a     float64
}

type literalEdges []literalEdge

func groupsOf(graph *kpa.Graph, edge kpa.Edge) (source, target uint16) {
	return graph.GroupOf[edge.Source], graph.GroupOf[edge.Target]
}

func literalHistory(graph *kpa.Graph) (edges literalEdges) {
	active := map[uint16]bool{}
	for _, edge := range graph.Edges {
		source, target := groupsOf(graph, edge)
		active[source], active[target] = true, true
	}
	degree := map[uint16]float64{}
	for from, to := 0, 0; from < len(graph.Edges); from = to {
		gained := map[uint16]float64{}
		for ; to < len(graph.Edges) && graph.Times[to] == graph.Times[from]; to++ {
			source, target := groupsOf(graph, graph.Edges[to])
			if !graph.Directed {
				gained[source]++
			}
			gained[target]++
		}
		for _, edge := range graph.Edges[from:to] {
			source, target := groupsOf(graph, edge)
			share := (degree[source] + gained[source]/2) / float64(len(active)+2*from+(to-from)-1)
			if graph.Directed {
				share = (degree[source] + (gained[source]+1)/2) / (float64(len(active)+from) + float64(to-from-1)/2)
			}
			edges = append(edges, literalEdge{source != target, 1 - share})
		}
		for group, ends := range gained {
			degree[group] += ends
		}
	}
	return edges
}

func (edges literalEdges) logLikelihood(theta float64) (sum float64) {
	for _, edge := range edges {
		if edge.cross {
			sum += math.Log(theta)
		} else {
			sum += math.Log1p(-theta * edge.a)
		}
	}
	return sum
}

func (edges literalEdges) slope(theta float64) (score, information float64) {
	for _, edge := range edges {
		term := 1 / theta
		if !edge.cross {
			term = -edge.a / (1 - theta*edge.a)
		}
		score, information = score+term, information+term*term
	}
	return score, information
}

func (edges literalEdges) maximum() (theta, logLikelihood float64) {
	low, high := 0.0, 1.0
	for range 50 {
		if score, _ := edges.slope((low + high) / 2); score > 0 {
			low = (low + high) / 2
		} else {
			high = (low + high) / 2
		}
	}
	if low == 0 {
		high = 0
	}
	return high, edges.logLikelihood(high)
}

// drawHistory draws a graph that follows no model: its θ jumps, groups may be
// tiny, late or absent, and times tie in runs of any length.
func drawHistory(t *rapid.T, sizes ...int) *kpa.Graph {
	edges := rapid.SampledFrom(sizes).Draw(t, "edges")
	groups := rapid.SampledFrom([]int{2, 3, 7, 60}).Draw(t, "groups")
	skew := rapid.SampledFrom([]float64{1, 3, 30}).Draw(t, "skew")
	tied := rapid.SampledFrom([]int{1, 1, 2, 10, edges/6 + 1}).Draw(t, "tied")
	thetas := rapid.SliceOfN(rapid.SampledFrom([]float64{0.5, 0.45, 0, 0.02, 0.97, 1}), 1, 3).Draw(t, "thetas")
	graph := randomHistory(rapid.Uint64().Draw(t, "seed"), edges, groups, skew, tied, thetas)
	graph.Directed = rapid.Bool().Draw(t, "directed")
	return graph
}

func randomHistory(seed uint64, edges, groups int, skew float64, tied int, thetas []float64) *kpa.Graph {
	const members = 5
	chance := rand.New(rand.NewPCG(seed, 1))
	graph := &kpa.Graph{}
	for k := range groups {
		graph.Groups = append(graph.Groups, fmt.Sprint("g", k))
		for range members {
			graph.GroupOf = append(graph.GroupOf, uint16(k))
		}
	}
	group := func() int { return int(math.Pow(chance.Float64(), skew) * float64(groups)) }
	node := func(group int) uint32 { return uint32(group*members + chance.IntN(members)) }
	var now kpa.Tick
	for i := range edges {
		source, target := group(), group()
		if chance.Float64() >= thetas[i*len(thetas)/edges] {
			target = source
		}
		if chance.IntN(tied) == 0 {
			now++
		}
		graph.Edges, graph.Times = append(graph.Edges, kpa.Edge{Source: node(source), Target: node(target)}), append(graph.Times, now)
	}
	return graph
}

// spelledGraph reads edges such as "a1-b2@3": a node's letter is its group, and
// the time after @ is on every edge or on none. Group z never has an edge.
func spelledGraph(text string) *kpa.Graph {
	graph := &kpa.Graph{Groups: []string{"a", "b", "z"}}
	numbers := map[string]uint32{}
	number := func(name string) uint32 {
		if _, known := numbers[name]; !known {
			numbers[name] = uint32(len(graph.GroupOf))
			graph.GroupOf = append(graph.GroupOf, uint16(name[0]-'a'))
		}
		return numbers[name]
	}
	for word := range strings.FieldsSeq(text) {
		ends, digit, timed := strings.Cut(word, "@")
		source, target, _ := strings.Cut(ends, "-")
		graph.Edges = append(graph.Edges, kpa.Edge{Source: number(source), Target: number(target)})
		if timed {
			graph.Times = append(graph.Times, kpa.Tick(digit[0]-'0'))
		}
	}
	return graph
}

func summarized(t rapid.TB, graph *kpa.Graph) *kpa.Summary {
	t.Helper()
	summary, err := kpa.Summarize(graph)
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

func wantClose(t rapid.TB, name string, got *float64, want, tolerance float64) {
	t.Helper()
	if got == nil {
		t.Fatalf("%s is nil, want %v", name, want)
	} else if !(math.Abs(*got-want) <= tolerance) {
		t.Errorf("%s = %v, want %v ± %v", name, *got, want, tolerance)
	}
}

// allFits holds every result that rests on θ.
type allFits struct {
	Snapshot   kpa.Snapshot
	Historical kpa.Historical
	Changes    kpa.ChangePoints
	Tuning     kpa.Tuning
}

func fitAll(summary *kpa.Summary) allFits {
	history := kpa.NewHistory(summary)
	fits := allFits{Snapshot: kpa.FitSnapshot(summary), Historical: history.Fit(kpa.Period{}), Changes: history.ChangePoints(0)}
	options := kpa.TuningOptions{Strength: 0.5}
	if summary.Timeline != nil {
		options.History, options.Changes = history, &fits.Changes
	}
	fits.Tuning = kpa.Tune(summary, options)
	return fits
}

// encoded fails on NaN and infinity, which JSON cannot hold.
func (f allFits) encoded(t rapid.TB) string {
	t.Helper()
	text, err := json.Marshal(f)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func modelSummary(t testing.TB, model kpa.KPA, seed uint64) *kpa.Summary {
	t.Helper()
	return summarized(t, simulateOrFail(t, model, seed))
}

var threeGroups = []float64{0.5, 0.3, 0.2}
