package count_test

import (
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/kindred/kindred/internal/count"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/kpa"
)

// drawGrowingGraph has loops, repeats and runs of tied times.
func drawGrowingGraph(t *rapid.T) *kpa.Graph {
	edges := rapid.SampledFrom([]int{5, 100, 101, 700, 2000, 7000}).Draw(t, "edges")
	q := rapid.SampledFrom([]float64{0.01, 0.2, 1}).Draw(t, "q")
	tied := rapid.SampledFrom([]int{1, 3, 60, 400}).Draw(t, "tied")
	seed := rapid.Uint64().Draw(t, "seed")
	graph, err := kpa.KPA{Edges: edges, Theta: 0.5, Q: q, P: []float64{0.6, 0.4}}.Simulate(seed)
	if err != nil {
		t.Fatal(err)
	}
	graph.Directed = rapid.Bool().Draw(t, "directed")
	chance := rand.New(rand.NewPCG(seed, 0))
	for i := 1; i < edges; i++ {
		if chance.IntN(tied) > 0 {
			graph.Times[i] = graph.Times[i-1]
		}
	}
	return graph
}

// literalSteps counts each step from nothing.
func literalSteps(graph *kpa.Graph, firstScored int) (steps []network.GrowthStep) {
	degreesAt := func(row int) map[uint32]int64 {
		degrees := map[uint32]int64{}
		for _, edge := range graph.Edges[:row] {
			degrees[edge.Target]++
			if !graph.Directed {
				degrees[edge.Source]++
			} else if _, seen := degrees[edge.Source]; !seen {
				degrees[edge.Source] = 0
			}
		}
		return degrees
	}
	var established, before map[uint32]int64
	for start, end := 0, 1; end <= len(graph.Edges); end++ {
		if end < len(graph.Edges) && (end-start < 100 || 100*(end-start) < 2*start || graph.Times[end] == graph.Times[end-1]) {
			continue
		}
		after := degreesAt(end)
		var step network.GrowthStep
		for node := range established {
			b := 0
			for 1<<b <= before[node] {
				b++
			}
			for len(step.Bins) <= b {
				step.Bins = append(step.Bins, network.GrowthBin{})
			}
			step.Bins[b].Nodes++
			step.Bins[b].Degree += before[node]
			step.Bins[b].Gained += after[node] - before[node]
		}
		if end > firstScored {
			steps = append(steps, step)
		}
		established, before, start = before, after, end
	}
	return steps
}

func TestGrowthStepsMatchALiteralCountAtEveryPrefix(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		graph := drawGrowingGraph(t)
		boundary := func(row int) int {
			for row > 0 && row < len(graph.Times) && graph.Times[row] == graph.Times[row-1] {
				row++
			}
			return row
		}
		// Multiples of 100 fall on the ends of steps.
		row := rapid.OneOf(rapid.IntRange(0, len(graph.Edges)), rapid.Map(rapid.IntRange(0, len(graph.Edges)/100), func(n int) int { return 100 * n }))
		prefixes := append(rapid.SliceOfN(row, 0, 3).Draw(t, "prefixes"), len(graph.Edges))
		slices.Sort(prefixes)
		scored := rapid.SampledFrom([]int{1, 1, 2, 10_000}).Draw(t, "one in how many is scored")
		firstScored := func(edges int) int { return boundary(edges - edges/scored) }

		counter := count.NewCounter(graph, true)
		var summaries []*kpa.Summary
		for i := range prefixes {
			prefixes[i] = boundary(prefixes[i])
			summaries = append(summaries, counter.Summary(prefixes[i], firstScored(prefixes[i])))
		}
		for i, edges := range prefixes {
			prefix := *graph
			prefix.Edges, prefix.Times = graph.Edges[:edges], graph.Times[:edges]
			if diff := cmp.Diff(literalSteps(&prefix, firstScored(edges)), summaries[i].Steps, cmpopts.EquateEmpty()); diff != "" {
				t.Fatalf("the steps of %d edges differ from a literal count:\n%s", edges, diff)
			}
			if scored > 1 {
				continue
			}
			whole, err := kpa.Summarize(&prefix)
			if err != nil {
				t.Fatal(err)
			}
			whole.Timeline.CountPairs, summaries[i].Timeline.CountPairs = nil, nil
			if !reflect.DeepEqual(whole, summaries[i]) {
				t.Fatalf("the counter differs from Summarize at %d edges:\n%s", edges, cmp.Diff(whole, summaries[i]))
			}
		}
	})
}

func TestStepEndsCountTheEdgesThatARowStandsFor(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var rows, edges network.Timeline
		for i, count := range rapid.SliceOfN(rapid.IntRange(1, 300), 0, 200).Draw(t, "counts") {
			tick := kpa.Tick(i / 3)
			rows.Times, rows.Edges = append(rows.Times, tick), append(rows.Edges, int64(count))
			edges.Times = append(edges.Times, slices.Repeat([]kpa.Tick{tick}, count)...)
		}
		var got []int
		for _, end := range rows.StepEnds() {
			got = append(got, int(rows.EdgesIn(0, end)))
		}
		if want := edges.StepEnds(); !slices.Equal(got, want) {
			t.Fatalf("steps end after %v edges, want %v", got, want)
		}
	})
}

func TestGrowthStepsDoNotDependOnTheWorkers(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	random := rand.New(rand.NewPCG(3, 4))
	graph := &kpa.Graph{Directed: true, Groups: []string{"all"}, GroupOf: make([]uint16, 30_001)}
	for i := range uint32(300_000) {
		graph.Edges = append(graph.Edges, kpa.Edge{Source: random.Uint32N(1 + i/10), Target: random.Uint32N(1 + i/100)})
		graph.Times = append(graph.Times, kpa.Tick(i/3))
	}
	var alone *kpa.Summary
	for _, workers := range []int{1, 3, 8} {
		runtime.GOMAXPROCS(workers)
		summary, err := kpa.Summarize(graph)
		if err != nil {
			t.Fatal(err)
		}
		if workers == 1 {
			alone = summary
		} else if diff := cmp.Diff(alone.Steps, summary.Steps); diff != "" || len(summary.Steps) < 100 {
			t.Errorf("%d workers give %d steps, and these differences:\n%.2000s", workers, len(summary.Steps), diff)
		}
	}
}
