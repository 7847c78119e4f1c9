package local

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/kpa"
)

// settings writes the graph's files to a folder.
func (g *testGraph) settings(t rapid.TB, folder string) *config.Config {
	var edges, nodes strings.Builder
	edges.WriteString("src,dst,ts,a,b\n")
	for _, row := range g.rows {
		fmt.Fprintf(&edges, "%s,%s,%d,%s,%s\n", row.source, row.target, 3600*row.hour, g.labels[row.source], g.labels[row.target])
	}
	nodes.WriteString("id,group\n")
	for node, label := range g.labels {
		// A repeated row is harmless.
		nodes.WriteString(strings.Repeat(node+","+label+"\n", 1+len(node)%2))
	}
	file := func(name, content string) string {
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	sets := []string{
		"edges.from=" + file("e.csv", edges.String()), "edges.time_unit=s", "edges.repeats=" + g.repeats,
		fmt.Sprint("edges.directed=", g.directed), fmt.Sprint("groups.min_nodes=", g.minNodes),
	}
	when := func(wanted bool, set string) {
		if wanted {
			sets = append(sets, set)
		}
	}
	when(g.onEdges, "edges={source_group: a, target_group: b}")
	when(!g.onEdges && !g.unlabelled, "nodes.from="+file("n.csv", nodes.String()))
	when(g.dropLoops, "edges.self_loops=drop")
	when(g.keep != nil, "groups.keep=["+strings.Join(g.keep, ",")+"]")
	when(g.lastDays > 0, fmt.Sprintf("window.last=%dd", g.lastDays))
	document, err := config.Read(config.Options{Sets: sets})
	if err != nil {
		t.Fatal(err)
	}
	settings, err := document.Resolve("")
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

func observed(reduction *reduce.Reduction) figures {
	summary, timeline := reduction.Summary, reduction.Summary.Timeline
	got := figures{
		Dropped: reduction.Input.Dropped, Repeats: reduction.Input.Repeats, Scored: reduction.Input.ScoredEdges,
		Groups: summary.Groups, Mixing: summary.Mixing, Arrivals: timeline.Arrivals,
	}
	for row, tick := range timeline.Times {
		k, l := timeline.Source[row], timeline.Target[row]
		if !summary.Directed {
			k, l = min(k, l), max(k, l)
		}
		got.Timeline = append(got.Timeline, fmt.Sprint(int64(tick/kpa.Tick(time.Hour)), k, l))
	}
	slices.Sort(got.Timeline)
	return got
}

// check reduces the graph at the end of each day, from one read.
func (g *testGraph) check(t rapid.TB, folder string, days ...int) {
	plan := &reduce.Plan{Settings: g.settings(t, folder), History: true, Growth: true}
	var wants []figures
	for _, day := range days {
		plan.Cuts, wants = append(plan.Cuts, time.Unix(int64(day+1)*86400, 0)), append(wants, g.literally(day))
	}
	engine := New(plan, nil)
	defer func() {
		if err := engine.Close(); err != nil {
			t.Error(err)
		}
	}()
	if err := engine.Read(context.Background()); err != nil {
		t.Fatal(err)
	}
	for cut, want := range wants {
		reduction, err := engine.Reduce(context.Background(), cut, 0)
		if err != nil || want.Err {
			if err == nil || !want.Err || !strings.Contains(err.Error(), "edges.repeats") {
				t.Fatalf("day %d: got the error %v; want one: %v", days[cut], err, want.Err)
			}
			return
		}
		if reduction.Input.Rows != int64(len(g.rows)) || !slices.IsSorted(reduction.Summary.Timeline.Times) {
			t.Fatalf("day %d: %d of %d rows are accounted for, or they are out of order", days[cut], reduction.Input.Rows, len(g.rows))
		}
		got := observed(reduction)
		if slices.Equal(want.Timeline, got.Timeline) {
			want.Timeline, got.Timeline = nil, nil
		}
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Fatalf("day %d: %.2000s", days[cut], diff)
		}
	}
}

var idStyles = []func(node int) string{
	strconv.Itoa,
	func(node int) string { return strconv.Itoa(node * 1_000_000_007) },
	func(node int) string { return "user_" + strconv.Itoa(node) },
	func(node int) string {
		return fmt.Sprintf([]string{"%d", "0%d", "-%d0", "99999999999999999999%d", "%d000000"}[node%5], node/5+1)
	},
}

func TestAgreesWithALiteralReading(t *testing.T) {
	folder := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		id, nodes := rapid.SampledFrom(idStyles).Draw(t, "ids"), rapid.IntRange(1, 30).Draw(t, "nodes")
		labelling := rapid.IntRange(0, 2).Draw(t, "labelling")
		g := testGraph{
			labels: map[string]string{id(nodes): "A"}, onEdges: labelling == 1, unlabelled: labelling == 2,
			directed: rapid.Bool().Draw(t, "directed"), dropLoops: rapid.Bool().Draw(t, "dropLoops"),
			repeats:  rapid.SampledFrom([]string{"auto", "keep", "collapse"}).Draw(t, "repeats"),
			minNodes: rapid.IntRange(0, 4).Draw(t, "minNodes"), lastDays: rapid.IntRange(0, 3).Draw(t, "lastDays"),
		}
		if !g.unlabelled && rapid.Bool().Draw(t, "keep") {
			g.keep = []string{"A", "7", "NX"}
		}
		for node := range nodes {
			if label := rapid.SampledFrom([]string{"A", "A", "B", "7", "NX", "", "no row"}).Draw(t, "label"); label != "no row" {
				g.labels[id(node)] = label
			}
		}
		mirroredUntil := rapid.SampledFrom([]int{0, 48, 1000}).Draw(t, "mirroredUntil")
		for range rapid.IntRange(1, 80).Draw(t, "rows") {
			node := rapid.IntRange(0, nodes-1)
			row := testRow{id(node.Draw(t, "source")), id(node.Draw(t, "target")), 12 * rapid.IntRange(0, 11).Draw(t, "time")}
			if g.rows = append(g.rows, row); row.hour < mirroredUntil {
				g.rows = append(g.rows, testRow{row.target, row.source, row.hour + 1})
			}
		}
		g.check(t, folder, 0, 1, 2, 4)
	})
}

// The parallel paths start only at tens of thousands of rows.
func TestLargeGraphsAgreeWithALiteralReading(t *testing.T) {
	for i, test := range []struct {
		workers  int
		mirrored float64
		graph    testGraph
	}{
		{1, 0, testGraph{repeats: "auto", dropLoops: true}},
		{5, 1, testGraph{repeats: "auto", onEdges: true, lastDays: 100}},
		{3, 0.9, testGraph{repeats: "auto", unlabelled: true}},
		{4, 0.3, testGraph{repeats: "collapse", directed: true}},
	} {
		t.Run(strconv.Itoa(i), func(t *testing.T) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(test.workers))
			const nodes = 20_000
			random, g, id := rand.New(rand.NewPCG(uint64(i), 1)), test.graph, idStyles[i]
			g.labels = map[string]string{}
			for node := range nodes - 50 {
				g.labels[id(node)] = string(rune('A' + node%5))
			}
			for len(g.rows) < 150_000 {
				// Squaring makes hubs, and times that crowd into a few sort buckets.
				hour := random.IntN(100)
				row := testRow{id(random.IntN(nodes)), id(random.IntN(1 + random.IntN(nodes))), hour * hour * random.IntN(2)}
				if g.rows = append(g.rows, row); random.Float64() < test.mirrored {
					g.rows = append(g.rows, testRow{row.target, row.source, row.hour})
				}
			}
			g.check(t, t.TempDir(), 400, 500)
		})
	}
}
