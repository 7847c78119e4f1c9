package count_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/kpa"
)

func TestAHubsEndsOutgrowItsCounters(t *testing.T) {
	const last = kpa.MaxGroups - 1
	graph := kpa.Graph{GroupOf: []uint16{last, last, 0}}
	for k := range kpa.MaxGroups {
		graph.Groups = append(graph.Groups, strconv.Itoa(1000+k))
	}
	for _, edges := range []int{1022, 1023, 1024, 2046, 200_000} {
		// Node 0 has as many loops, edges inside its group, and edges out of it.
		graph.Edges = slices.Repeat([]kpa.Edge{{Source: 0, Target: 0}, {Source: 1, Target: 0}, {Source: 0, Target: 2}}, edges)
		summary, err := kpa.Summarize(&graph)
		if err != nil {
			t.Fatal(err)
		}
		n, square, got := int64(edges), float64(edges*edges), summary.Groups[last]
		if !slices.Equal(got.Degrees, []kpa.DegreeCount{{Degree: n, Nodes: 1}, {Degree: 4 * n, Nodes: 1}}) ||
			!slices.Equal(got.Products, []network.EndProducts{{SameSquares: square}, {CrossSquares: square, CrossSame: 3 * square, SameSquares: 9 * square}}) {
			t.Errorf("with %d edges of each kind, got %+v", edges, got)
		}
	}
}
