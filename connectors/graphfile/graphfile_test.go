package graphfile_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors/graphfile"
	"github.com/kindred/kindred/kpa"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// simulate gives a graph of several chunks.
func simulate(dates kpa.Dates) *kpa.Graph {
	return must(kpa.KPA{Edges: 100_001, Theta: 0.5, Q: 0.7, P: []float64{0.6, 0.4}, Dates: dates}.Simulate(1))
}

var spring = kpa.Dates{Start: time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC), Span: 2000 * time.Hour}

func TestCSVHoldsEveryRowInOrder(t *testing.T) {
	for _, dates := range []kpa.Dates{{}, spring} {
		graph := simulate(dates)
		paths := must(graphfile.Write(t.Context(), graph, filepath.Join(t.TempDir(), "new", "folder"), config.CSV))
		edges, nodes := []byte("src,dst,ts\n"), []byte("id,group\n")
		for i, edge := range graph.Edges {
			edges = fmt.Appendf(edges, "%d,%d,%s\n", edge.Source, edge.Target, graph.Clock.Moment(graph.Times[i]))
		}
		for node, group := range graph.GroupOf {
			nodes = fmt.Appendf(nodes, "%d,%c\n", node, 'A'+group)
		}
		for path, want := range map[string][]byte{paths.Edges: edges, paths.Nodes: nodes} {
			if got := must(os.ReadFile(path)); !slices.Equal(got, want) {
				t.Errorf("%s differs from the graph; it starts %.60q", path, got)
			}
		}
	}
}

func TestParquetHoldsEveryRowInOrder(t *testing.T) {
	type edge struct {
		Source uint32 `parquet:"src"`
		Target uint32 `parquet:"dst"`
		Time   int64  `parquet:"ts"`
	}
	type node struct {
		ID    int    `parquet:"id"`
		Group string `parquet:"group"`
	}
	for _, test := range []struct {
		dates    kpa.Dates
		unit     int64
		timeType string
	}{
		{kpa.Dates{}, 1, "INT(64,true)"},
		{spring, 1000, "TIMESTAMP(isAdjustedToUTC=true,unit=MICROS)"},
	} {
		graph := simulate(test.dates)
		paths := must(graphfile.Write(t.Context(), graph, t.TempDir(), config.Parquet))
		var edges []edge
		for i, e := range graph.Edges {
			edges = append(edges, edge{e.Source, e.Target, int64(graph.Times[i]) / test.unit})
		}
		var nodes []node
		for id, group := range graph.GroupOf {
			nodes = append(nodes, node{id, graph.Groups[group]})
		}
		if !slices.Equal(must(parquet.ReadFile[edge](paths.Edges)), edges) || !slices.Equal(must(parquet.ReadFile[node](paths.Nodes)), nodes) {
			t.Errorf("the files differ from the graph with times of %s", test.timeType)
		}
		data := string(must(os.ReadFile(paths.Edges)))
		schema := must(parquet.OpenFile(strings.NewReader(data), int64(len(data)))).Schema()
		if got := schema.Fields()[2].Type().String(); got != test.timeType {
			t.Errorf("ts is %s, want %s", got, test.timeType)
		}
	}
}

func TestAnInterruptedWriteLeavesTheOldFilesAlone(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, format := range []config.Format{config.CSV, config.Parquet} {
		folder := t.TempDir()
		old := filepath.Join(folder, "edges."+string(format))
		if err := os.WriteFile(old, []byte("old"), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := graphfile.Write(ctx, simulate(spring), folder, format); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v, want a cancellation", format, err)
		}
		if entries := must(os.ReadDir(folder)); len(entries) != 1 || string(must(os.ReadFile(old))) != "old" {
			t.Errorf("%s: the folder now holds %v", format, entries)
		}
	}
}

func TestEndingsAndWeightsGetColumns(t *testing.T) {
	graph := &kpa.Graph{
		Groups: []string{"A"}, GroupOf: []uint16{0, 0}, Edges: []kpa.Edge{{Source: 1}, {Target: 1}},
		Clock: kpa.Clock{Scale: kpa.Instants}, Times: []kpa.Tick{0, 1e9}, Ended: []kpa.Tick{2e9, kpa.NotEnded}, Weights: []int64{1, 7},
	}
	const want = "src,dst,ts,ended,weight\n1,0,1970-01-01T00:00:00Z,1970-01-01T00:00:02Z,1\n0,1,1970-01-01T00:00:01Z,,7\n"
	if got := string(must(os.ReadFile(must(graphfile.Write(t.Context(), graph, t.TempDir(), config.CSV)).Edges))); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	type edge struct {
		Ended  *int64 `parquet:"ended"`
		Weight int64  `parquet:"weight"`
	}
	got := must(parquet.ReadFile[edge](must(graphfile.Write(t.Context(), graph, t.TempDir(), config.Parquet)).Edges))
	if !reflect.DeepEqual(got, []edge{{new(int64(2e6)), 1}, {nil, 7}}) {
		t.Errorf("the Parquet file holds %v", got)
	}
}
