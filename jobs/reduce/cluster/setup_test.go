package cluster_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/jobs/reduce"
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
	labels := []string{"US", `"it's, ${spark.master}"`, `back\slash`, "Ærø", "EU"}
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
