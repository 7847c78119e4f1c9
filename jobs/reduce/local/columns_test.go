package local

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/schemas"
)

func TestABadCellIsNamedByItsPlace(t *testing.T) {
	const edges, nodes = "src,dst,ts,x\n1,2,50,7\n2,3,60,%s\n", "id,group,x\n1,a,1\n2,b,0\n3,a,%s\n"
	manyValues := "src,dst,x\n"
	for value := range 251 {
		manyValues += fmt.Sprintf("1,2,v%d\n", value)
	}
	for _, test := range []struct{ edges, nodes, set, want string }{
		{fmt.Sprintf(edges, "-1"), "", "edges.weight=x", `edges.csv:3: the weight "-1" is not a whole number`},
		{fmt.Sprintf(edges, "2.5"), "", "edges.weight=x", `edges.csv:3: the weight "2.5" is not a whole number`},
		{fmt.Sprintf(edges, "NULL"), "", "edges.weight=x", "edges.csv:3: the weight is missing"},
		{fmt.Sprintf(edges, "999999999999999"), "", "edges.weight=x", "edges.csv:3: the weights add up to more than"},
		{fmt.Sprintf(edges, "9223372036854775807"), "", "edges.weight=x", "edges.csv:3: the weights add up to more than"},
		{fmt.Sprintf(edges, ""), "", "edges.ended=x", "edges.csv:2: the link ends (7) before it begins (50)"},
		{"src,dst,ts,x\n1,2,5,5\n1,2,6,5.5\n", "", "edges.ended=x", "edges.csv:3: the link ends (5.5) before it begins (6)"},
		{"src,dst,ts,x\n1,2,5,2024-01-01\n", "", "edges.ended=x", "edges.time and edges.ended: the times mix dates with plain numbers"},
		{"src,dst\n1,2\n", fmt.Sprintf(nodes, "maybe"), "nodes.exclude=x", `nodes.csv:4: nodes.exclude needs true or false`},
		{"src,dst\n1,2\n", fmt.Sprintf(nodes, "old"), "groupings=[{name: x, bands: [1]}]", `nodes.csv:4: the grouping x: bands need numbers, and "old"`},
		{manyValues, "", "slices=[{name: s, edge: x}]", "edges.csv:252: the slice s has more than 250 values"},
	} {
		if _, err := read(t, t.TempDir(), test.edges, test.nodes, nil, test.set); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %s", err, test.want)
		}
	}
}

func TestADeletionEndsTheOldestLinkOfItsPair(t *testing.T) {
	// The first deletion finds no link, and the pair 1, 2 is linked again after its first link ends.
	const edges = "% sym dynamic\n3 4 -1 1\n1 2 +1 2\n3 4 +1 3\n2 1 -1 6\n1 2 +1 86500\n2 3 +1 86600\n2 3 -1 86600\n"
	engine, err := read(t, t.TempDir(), edges, "", []int{1, 2}, "edges.time=4", "edges.time_unit=s", "edges.repeats=keep")
	if err != nil {
		t.Fatal(err)
	}
	type figures struct {
		Made, Live, Ended int64
		Dropped           schemas.Dropped
	}
	for cut, want := range []figures{{2, 1, 1, schemas.Dropped{Deletion: 2, AfterWindow: 3}}, {4, 2, 2, schemas.Dropped{Deletion: 3}}} {
		r, err := engine.Reduce(context.Background(), cut, 0)
		if err != nil {
			t.Fatal(err)
		}
		got := figures{Made: r.Summary.Edges(), Live: r.Live.Edges(), Dropped: r.Input.Dropped}
		for _, band := range r.Summary.Lifetimes.Same {
			got.Ended += band.Ended
		}
		if got != want {
			t.Errorf("cut %d: got %+v, want %+v", cut, got, want)
		}
	}
}

func TestACollapsedPairLastsUntilItsLastRowEnds(t *testing.T) {
	const edges = "src,dst,ts,gone\n1,2,0,1\n2,1,2,6\n3,4,1,2\n4,3,1,\n"
	engine, err := read(t, t.TempDir(), edges, "", nil, "edges.ended=gone", "edges.repeats=collapse")
	if err != nil {
		t.Fatal(err)
	}
	r, err := engine.Reduce(context.Background(), 0, 0)
	if err != nil {
		t.Fatal(err)
	}
	// One pair lasts from 0 to 6, and the other is still there at 6.
	want := &network.Lifetimes{Same: []network.AgeBand{{Limit: 8, Edges: 2, Ended: 1, TotalAge: 6 + 5}}}
	if diff := cmp.Diff(want, r.Summary.Lifetimes); diff != "" || r.Live.Edges() != 1 {
		t.Errorf("%d links are live, and the lifetimes differ by:\n%s", r.Live.Edges(), diff)
	}
}
