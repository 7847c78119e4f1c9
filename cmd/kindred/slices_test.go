package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// runOn runs the job in a new folder on two tables and some settings.
func runOn(t *testing.T, edges, nodes, settings string) schemas.Result {
	t.Helper()
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("edges.csv", []byte(edges), 0o600))
	must(t, os.WriteFile("nodes.csv", []byte(nodes), 0o600))
	must(t, os.WriteFile("job.yaml", []byte(settings), 0o600))
	return figuresIn(t, mustRun(t, "run", "-c", "job.yaml", "--edges", "edges.csv", "--nodes", "nodes.csv", "--json"))[0]
}

func wantNear(t *testing.T, name string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %v, want %v ± %v", name, got, want, tolerance)
	}
}

// follow is an edge between members whose group is their number modulo 3.
type follow struct {
	source, target int
	origin         string
}

// literalSlice fits one value edge by edge, and returns θ and
// each source's influence on it.
func literalSlice(follows []follow, origin string) (theta float64, influence map[int]float64) {
	var popular [3]float64
	for _, f := range follows {
		popular[f.target%3] += 1 / float64(len(follows))
	}
	follows = slices.DeleteFunc(slices.Clone(follows), func(f follow) bool { return f.origin != origin })
	score := func(f follow) float64 {
		if away := 1 - popular[f.source%3]; f.source%3 == f.target%3 {
			return -away / (1 - theta*away)
		}
		return 1 / theta
	}
	for low, high := 0.0, 1.0; high-low > 1e-13; {
		var total float64
		theta = (low + high) / 2
		for _, f := range follows {
			total += score(f)
		}
		if total > 0 {
			low = theta
		} else {
			high = theta
		}
	}
	influence, expected, information, all := map[int]float64{}, map[int]float64{}, 0.0, 0.0
	for _, f := range follows {
		away := 1 - popular[f.source%3]
		information, influence[f.source] = information+score(f)*score(f), influence[f.source]+score(f)
		expected[f.source], all = expected[f.source]+away/(theta*(1-theta*away)), all+away/(theta*(1-theta*away))
	}
	for source := range influence {
		influence[source] /= information * (1 - min(0.5, expected[source]/all))
	}
	return theta, influence
}

func TestContrastsMatchALiteralSumBySource(t *testing.T) {
	random, edges, nodes := rand.New(rand.NewPCG(1, 2)), "src,dst,via\n", "id,group\n"
	for member := range 60 {
		nodes += fmt.Sprintf("%d,g%d\n", member, member%3)
	}
	var follows []follow
	for range 3000 {
		f := follow{random.IntN(1 + random.IntN(60)), random.IntN(60), []string{"search", "search", "feed", ""}[random.IntN(4)]}
		// Even members stay closer to home in the feed, and odd ones in search.
		if (f.source%2 == 0) == (f.origin == "feed") && random.IntN(4) > 0 {
			f.target += f.source%3 - f.target%3
		}
		follows, edges = append(follows, f), edges+fmt.Sprintf("%d,%d,%s\n", f.source, f.target, f.origin)
	}
	got := runOn(t, edges, nodes, "edges: {directed: true}\nslices: [{name: origin, edge: via}]")
	if len(got.Slices) != 2 || len(got.Contrasts) != 1 || got.Contrasts[0].Value != "feed" || got.Contrasts[0].Baseline != "search" {
		t.Fatalf("got %+v and %+v", got.Slices, got.Contrasts)
	}
	feed, byFeed := literalSlice(follows, "feed")
	search, bySearch := literalSlice(follows, "search")
	var variance float64
	for source := range 60 {
		influence := byFeed[source] - bySearch[source]
		variance += influence * influence
	}
	wantNear(t, "the feed's θ", *got.Slices[0].Theta.Value, feed, 1e-9)
	wantNear(t, "the difference", *got.Contrasts[0].Difference.Value, feed-search, 1e-9)
	wantNear(t, "its error", *got.Contrasts[0].Difference.RobustStdError, math.Sqrt(variance), 1e-9)
}

func TestSlicesOfTheWindowTakePopularityFromTheWholeGraph(t *testing.T) {
	random, edges, nodes := rand.New(rand.NewPCG(3, 4)), "src,dst,ts,half,messages\n", "id,group\n"
	for member := range 200 {
		nodes += fmt.Sprintf("%d,g%d\n", member, member%7/4)
	}
	for row := range 2000 {
		source := random.IntN(200)
		edges += fmt.Sprintf("%d,%d,%d,%s,%d\n", source, (source+7*random.IntN(9)+random.IntN(2)*random.IntN(7))%200, row/3, []string{"early", "late"}[row/1200], 1+random.IntN(3))
	}
	const shared = "edges: {weight: messages, repeats: keep}\n"
	sliced := runOn(t, edges, nodes, shared+"window: {from: 100}\nslices: [{name: half, edge: half, baseline: middle}]")
	for i, window := range []string{"window: {from: 100, to: 400}", "window: {from: 400}"} {
		alone := runOn(t, edges, nodes, shared+window)
		wantNear(t, window, *sliced.Slices[i].Theta.Value, *alone.Historical.Theta.Value, 1e-9)
		wantNear(t, window+", edges", float64(sliced.Slices[i].Edges), float64(alone.Input.ScoredEdges), 0)
	}
	if !strings.Contains(strings.Join(sliced.Warnings, "\n"), `the baseline "middle"`) {
		t.Errorf("the warnings are %q", sliced.Warnings)
	}
}

func TestExposureByHand(t *testing.T) {
	// Nodes 1 and 4 tie for the one top place, and the first two edges are before the window.
	got := runOn(t, "src,dst,ts\n2,1,1\n5,4,2\n3,1,3\n1,4,4\n1,2,5\n4,5,6\n4,3,7\n",
		"id,group\n1,a\n2,a\n3,a\n4,b\n5,b\n6,b\n7,b\n8,b\n", "edges: {directed: true}\nwindow: {from: 3}").Exposure
	for k, want := range []kpa.Exposure{
		{MemberShare: 3.0 / 8, LinkShare: 3.0 / 5, TopShare: 0.5, OutwardTheta: kpa.Estimate{Value: new(1.0 / 3 / 0.4)}},
		{MemberShare: 5.0 / 8, LinkShare: 2.0 / 5, TopShare: 0.5, OutwardTheta: kpa.Estimate{Value: new(1.0 / 2 / 0.6)}},
	} {
		wantNear(t, "members", got[k].MemberShare, want.MemberShare, 1e-12)
		wantNear(t, "links", got[k].LinkShare, want.LinkShare, 1e-12)
		wantNear(t, "top", got[k].TopShare, want.TopShare, 1e-12)
		wantNear(t, "θ", *got[k].OutwardTheta.Value, *want.OutwardTheta.Value, 1e-12)
	}
}
