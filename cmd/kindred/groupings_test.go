package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kindred/kindred/schemas"
)

// writeRandomGraph gives the nodes three columns, each missing for other nodes, and
// some nodes no row. The edges span three days, with loops, repeats and ties.
func writeRandomGraph(t *testing.T, random *rand.Rand) {
	nodes := 30 + random.IntN(60)
	text := []byte("id,country,plan,years\n")
	for id := range nodes {
		cells := []string{string(rune('A' + random.IntN(1+random.IntN(8)))), []string{"free", "pro", "team"}[random.IntN(3)], fmt.Sprint(10 + random.IntN(40))}
		for i := range cells {
			if random.IntN(8) == 0 {
				cells[i] = ""
			}
		}
		if random.IntN(20) > 0 {
			text = fmt.Appendf(text, "%d,%s\n", id, strings.Join(cells, ","))
		}
	}
	writeFile(t, "nodes.csv", string(text))
	text = []byte("src,dst,ts\n")
	for range 300 + random.IntN(300) {
		text = fmt.Appendf(text, "%d,%d,2026-01-%02dT%02d:00:00Z\n", random.IntN(nodes), random.IntN(1+random.IntN(nodes)), 1+random.IntN(3), random.IntN(24))
	}
	writeFile(t, "edges.csv", string(text))
}

func TestEachGroupingEqualsItsOwnRun(t *testing.T) {
	const groupings = "groupings: [{name: country, min_nodes: 5}, {name: tier, column: plan, keep: [free, pro]}, {name: age, column: years, bands: [18, 30]}]"
	alone := [][]string{
		{"nodes.group=country", "groups.min_nodes=5"},
		{"nodes.group=plan", "groups.keep=[free, pro]"},
		{"groupings=[{name: age, column: years, bands: [18, 30]}]"}, // Only a grouping has bands.
	}
	for seed, edges := range []string{
		"directed: false, repeats: keep", "directed: true, repeats: keep", "directed: false, repeats: collapse, self_loops: drop", "directed: true, repeats: collapse",
	} {
		t.Chdir(t.TempDir())
		writeRandomGraph(t, rand.New(rand.NewPCG(uint64(seed), 13)))
		common := "graph: g\nedges: {from: edges.csv, " + edges + "}\nnodes: {from: nodes.csv}\nchecks: {max_unlabelled: 1}\n"
		writeFile(t, "alone.yaml", common)
		writeFile(t, "set.yaml", common+groupings)
		output := mustRun(t, "run", "-c", "set.yaml", "--json", "--as-of", "2026-01-02..2026-01-03")
		if shown := mustRun(t, "show", "--json"); strings.Count(shown, "\n") != 4 || !strings.HasSuffix(output, shown) {
			t.Errorf("%s: show does not repeat the last day's four lines", edges)
		}
		together := figuresIn(t, output)
		for day, asOf := range []string{"2026-01-02", "2026-01-03"} {
			for i, sets := range alone {
				args := []string{"run", "-c", "alone.yaml", "--json", "--as-of", asOf}
				for _, set := range sets {
					args = append(args, "--set", set)
				}
				own := figuresIn(t, mustRun(t, args...))
				want := withoutWholeGraphSteps(own[len(own)-1])
				if diff := cmp.Diff(want, together[4*day+1+i]); diff != "" {
					t.Errorf("%s, %s, %v:\n%s", edges, asOf, sets, diff)
				}
			}
			if whole := together[4*day].Input; whole.UnlabelledShare() != 0 || whole.Edges <= together[4*day+1].Input.Edges {
				t.Errorf("%s: the whole graph lost the edges of unlabelled nodes: %+v", edges, whole)
			}
		}
	}
}

func TestComparingSets(t *testing.T) {
	t.Chdir(t.TempDir())
	writeRandomGraph(t, rand.New(rand.NewPCG(1, 13)))
	writeFile(t, "set.yaml", "edges: {from: edges.csv, repeats: keep}\nnodes: {from: nodes.csv}\nchecks: {max_unlabelled: 1}\n")
	var ids []string
	for _, groupings := range []string{"[{name: country}, {name: plan}]", "[{name: years}, {name: plan, keep: [free, pro]}]"} {
		var whole schemas.Result
		output := mustRun(t, "run", "-c", "set.yaml", "--json", "--select", "totals", "--set", "groupings="+groupings)
		must(t, json.NewDecoder(strings.NewReader(output)).Decode(&whole))
		ids = append(ids, whole.RunID)
	}
	var found comparison
	must(t, json.Unmarshal([]byte(mustRun(t, "compare", ids[0], ids[1], "--json")), &found))
	if got := fmt.Sprint(found.GroupingsLost, found.GroupingsGained, len(found.Counts), len(found.Groupings)); got != "[country] [years] 0 1" {
		t.Fatalf("the groupings lost and gained, the counts that moved and the groupings compared are %s", got)
	}
	if plan := found.Groupings[0]; plan.After.Graph != "set_plan" || len(plan.Counts) == 0 {
		t.Errorf("got %+v, want the edges that set_plan no longer keeps", plan)
	}
	if shown := mustRun(t, "show", ids[0], "--json"); strings.Count(shown, "\n") != 1 {
		t.Errorf("an id shows more than its run:\n%s", shown)
	}
}

func withoutWholeGraphSteps(result schemas.Result) schemas.Result {
	if result.Links = nil; result.Attachment != nil {
		result.Attachment.Fitness = nil
	}
	return result
}
