package cluster_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/parquet-go/parquet-go"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/jobs/reduce/cluster"
	"github.com/kindred/kindred/jobs/reduce/local"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// options names the sources and the engine, and takes other settings as --set does.
func options(engine, edges, nodes string, sets ...string) config.Options {
	flags := []config.Flag{{Key: "engine", Value: engine}, {Key: "edges.from", Value: edges}}
	if nodes != "" {
		flags = append(flags, config.Flag{Key: "nodes.from", Value: nodes})
	}
	return config.Options{Flags: flags, Sets: sets}
}

func newPlan(t *testing.T, given config.Options, cuts ...time.Time) *reduce.Plan {
	t.Helper()
	document, err := config.Read(given)
	if err != nil {
		t.Fatal(err)
	}
	settings, err := document.Resolve("")
	if err != nil {
		t.Fatal(err)
	}
	if cuts == nil {
		cuts = []time.Time{{}}
	}
	return &reduce.Plan{Settings: settings, Cuts: cuts, History: true, Growth: true}
}

// reduceAll leaves the engine open until the test ends.
func reduceAll(ctx context.Context, t *testing.T, engine reduce.Engine, cuts int) (all []*reduce.Reduction, err error) {
	t.Cleanup(func() {
		if err := engine.Close(); err != nil {
			t.Error(err)
		}
	})
	err = engine.Read(ctx)
	for cut := 0; cut < cuts && err == nil; cut++ {
		var one *reduce.Reduction
		one, err = engine.Reduce(ctx, cut, 0)
		all = append(all, one)
	}
	return all, err
}

type timelineKey struct {
	Time           kpa.Tick
	Source, Target uint16
	Scored         bool
}

// counts is a reduction without what the engines are free to do differently.
type counts struct {
	Summary  kpa.Summary
	Timeline map[timelineKey]int64
	Scale    kpa.Scale
	Arrivals []int64
	Input    schemas.Input
	Labels   []schemas.LabelGroup
	Warnings []string
}

func countsOf(t *testing.T, r *reduce.Reduction) counts {
	found := counts{Summary: *r.Summary, Input: r.Input, Labels: r.Grouping.Labels, Warnings: r.Grouping.Warnings, Timeline: map[timelineKey]int64{}}
	found.Summary.Timeline = nil
	if tl := r.Summary.Timeline; tl != nil {
		if !slices.IsSorted(tl.Times) {
			t.Error("the timeline is out of order")
		}
		found.Scale, found.Arrivals = tl.Clock.Scale, tl.Arrivals
		for row, tick := range tl.Times {
			source, target := tl.Source[row], tl.Target[row]
			if !r.Summary.Directed {
				source, target = min(source, target), max(source, target)
			}
			found.Timeline[timelineKey{tick, source, target, row >= tl.FirstScored}] += tl.EdgesIn(row, row+1)
		}
	}
	return found
}

var ignoreFormat = cmpopts.IgnoreFields(schemas.SourceReport{}, "Format", "Notes")

// requireParity reduces a plan with both engines, and returns Spark's last cut.
func requireParity(t *testing.T, plan *reduce.Plan) *reduce.Reduction {
	t.Helper()
	want, err := reduceAll(t.Context(), t, local.New(plan, nil), len(plan.Cuts))
	if err != nil {
		t.Fatal("local: ", err)
	}
	got, err := reduceAll(t.Context(), t, cluster.New(plan), len(plan.Cuts))
	if err != nil {
		t.Fatal(err)
	}
	for cut := range want {
		if diff := cmp.Diff(countsOf(t, want[cut]), countsOf(t, got[cut]), cmpopts.EquateEmpty(), ignoreFormat); diff != "" {
			t.Errorf("cut %d (-local +Spark):\n%.4000s", cut, diff)
		}
	}
	return got[len(got)-1]
}

func writeText(t *testing.T, path string, lines ...string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func writeParquet[Row any](t *testing.T, path string, rows ...Row) string {
	t.Helper()
	if err := parquet.WriteFile(writeText(t, path), rows); err != nil {
		t.Fatal(err)
	}
	return path
}

// edge is a row of a random graph, whose time counts hours.
type edge struct{ source, target, hour int }

// randomEdges grows a graph with hubs, homophily, loops, repeats and tied times,
// and shuffles it. A node's group is its number modulo 5.
func randomEdges(seed uint64, count, hours int) []edge {
	random := rand.New(rand.NewPCG(seed, 0))
	edges := []edge{{0, 1, 0}}
	for i := 1; i < count; i++ {
		earlier := edges[random.IntN(i)]
		next := edge{random.IntN(5 + i/6), earlier.target, i * hours / count}
		switch random.IntN(20) {
		case 0:
			next.target = next.source
		case 1:
			next.source = earlier.source
		case 2:
			next.source, next.target = earlier.target, earlier.source
		case 3, 4, 5, 6, 7, 8:
			next.target = next.source%5 + 5*random.IntN(1+i/30)
		}
		edges = append(edges, next)
	}
	random.Shuffle(count, func(i, j int) { edges[i], edges[j] = edges[j], edges[i] })
	return edges
}

// start is shortly before Europe's clocks go back.
var start = time.Date(2025, 10, 15, 0, 0, 0, 0, time.UTC)

func (e edge) time() time.Time {
	return start.Add(time.Duration(e.hour)*time.Hour + time.Duration(e.source%4)*15*time.Minute)
}

func lines[Row any](header string, rows []Row, line func(int, Row) string) []string {
	all := []string{header}
	for i, row := range rows {
		all = append(all, line(i, row))
	}
	return all
}

// nodeLines labels most of the nodes below count, some of them twice.
func nodeLines(count int, id func(int) string) []string {
	labels := []string{"NA", `"it's, ${spark.master}"`, `back\slash`, "Ærø", "EU"}
	all := []string{"id,group"}
	for node := range count {
		switch label := labels[node%5]; {
		case node%31 == 30:
		case node%37 == 36:
			all = append(all, id(node)+",")
		case node%41 == 40:
			all = append(all, id(node)+",-1")
		case node%7 == 0 && label == "EU":
			all = append(all, id(node)+",EU", id(node)+`," EU "`)
		default:
			all = append(all, id(node)+","+label)
		}
	}
	return all
}

func plainID(node int) string { return fmt.Sprint(node) }

func requireError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}
