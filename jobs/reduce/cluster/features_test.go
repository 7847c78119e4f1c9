package cluster_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/kindred/kindred/connectors/spark/sparktest"
	"github.com/kindred/kindred/jobs/reduce"
)

// askForAll adds the sums that the default steps need.
func askForAll(plan *reduce.Plan) *reduce.Plan {
	plan.Live, plan.FirstLinks, plan.Slices = true, true, true
	return plan
}

// memberLines gives each grouping other nodes without a label. Some nodes have no row.
func memberLines(count int, id func(int) string) []string {
	all := []string{"id,country,years,is_bot,arm"}
	for node := range count {
		country := []string{"NO", "NA", "SE", "DK", fmt.Sprintf("Z%c", 'A'+node/5%4)}[node%5]
		years := []string{fmt.Sprint(10 + node%40), fmt.Sprintf("%d.5", 17+node%9), "25"}[node%3]
		isBot := []string{"false", "0", ""}[node%3]
		switch {
		case node%43 == 42:
			continue
		case node%29 == 28:
			country = ""
		case node%23 == 22:
			years = []string{"NA", "999"}[node%2]
		case node%19 == 18:
			isBot, years = "True", "unknown"
		}
		all = append(all, fmt.Sprintf("%s,%s,%s,%s,%s", id(node), country, years, isBot, []string{"control", "test", " test", ""}[node/2%4]))
	}
	return all
}

// messageLines has weights from 0, links that end at any age, and an origin.
func messageLines(edges []edge, id func(int) string) []string {
	return lines("src,dst,ts,deleted_at,messages,origin", edges, func(i int, e edge) string {
		ended := e.time().Add(time.Duration(i%7*i%200) * time.Hour).Format(time.RFC3339)
		if i/2%3 > 0 {
			ended = []string{"", "9999-12-31", "infinity", `\N`}[i%4]
		}
		return fmt.Sprintf("%s,%s,%s,%s,%s,%s", id(e.source), id(e.target), e.time().Format(time.RFC3339), ended,
			[]string{"1", "2", "1.0", "0", "1", "7", "3"}[i%7], []string{"search", "feed", "import", "feed", ""}[i%5])
	})
}

var featureSettings = []string{
	"edges.ended=deleted_at", "edges.weight=messages", "nodes.exclude=is_bot",
	"groupings=[{name: age, column: years, bands: [18, 25, 35], missing: [999]}, {name: country, min_nodes: 40}]",
	"slices=[{name: origin, edge: origin}, {name: arm, node: arm, baseline: control}]",
	"tuning.organic={slice: origin, values: [search, import]}",
}

func TestGroupingsOfAWeightedDirectedLog(t *testing.T) {
	url, folder := sparktest.Shared(t).URL, t.TempDir()
	edges := writeText(t, filepath.Join(folder, "edges.csv"), messageLines(randomEdges(8, 3000, 240), plainID)...)
	nodes := writeText(t, filepath.Join(folder, "nodes.csv"), memberLines(500, plainID)...)
	got := requireParity(t, askForAll(newPlan(t, options(url, edges, nodes, append(featureSettings,
		"edges.directed=true", "history.resolution=6h", "window.last=5d")...), start.AddDate(0, 0, 8))))
	if dropped := got.Input.Dropped; dropped.Excluded == 0 || dropped.ZeroWeight == 0 || len(got.Weighed.Pooled) != 4 || len(got.Slices) != 2 ||
		got.Live.Edges() == got.All.Edges() || got.First.Edges() == got.All.Edges() || len(got.All.Lifetimes.Cross) < 5 || got.Split.Same.BeforeAfter == 0 {
		t.Errorf("the graph is too plain: %+v", got.Input)
	}
}

func TestTiedRowsOfAMirroredTableKeepOneSource(t *testing.T) {
	url, folder := sparktest.Shared(t).URL, t.TempDir()
	id := func(node int) string { return []string{"", "u"}[node%2] + fmt.Sprint(node) }
	var both []edge
	for _, e := range randomEdges(9, 1500, 100) {
		both = append(both, e, edge{e.target, e.source, e.hour})
	}
	edges := writeText(t, filepath.Join(folder, "edges.csv"), messageLines(both, id)...)
	nodes := writeText(t, filepath.Join(folder, "nodes.csv"), memberLines(300, id)...)
	got := requireParity(t, askForAll(newPlan(t, options(url, edges, nodes, "edges.ended=deleted_at", "edges.repeats=collapse", "nodes.group=country", "groups.min_nodes=30",
		featureSettings[4], featureSettings[5], "history.resolution=1d", "window.from=2025-10-16"))))
	if got.Input.Dropped.Repeat == 0 || len(got.Weighed.Pooled) != 4 || got.Live.Edges() == got.All.Edges() {
		t.Errorf("the graph is too plain: %+v", got.Input)
	}
}

func TestEndingsAndScoresInParquetWithoutTimes(t *testing.T) {
	url, folder := sparktest.Shared(t).URL, t.TempDir()
	type link struct {
		Src     int64   `parquet:"sender"`
		Dst     int64   `parquet:"receiver"`
		Ended   int64   `parquet:"ended,optional,timestamp(millisecond)"`
		Count   float32 `parquet:"count"`
		Organic bool    `parquet:"organic"`
	}
	type member struct {
		ID    int32   `parquet:"id"`
		Score float64 `parquet:"score"`
		Bot   bool    `parquet:"bot"`
	}
	var links []link
	for i, e := range randomEdges(10, 1000, 100) {
		links = append(links, link{int64(e.source), int64(e.target), int64(i%4/3) * e.time().UnixMilli(), float32(i % 3 * 1e9), i%5 < 2})
	}
	var members []member
	for node := range 200 {
		members = append(members, member{int32(node), float64(node%50-3) / 70000, node%17 == 16})
	}
	writeParquet(t, filepath.Join(folder, "edges", "a.parquet"), links[:3]...)
	writeParquet(t, filepath.Join(folder, "edges", "b.parquet"), links[3:]...)
	got := requireParity(t, askForAll(newPlan(t, options(url, filepath.Join(folder, "edges"), writeParquet(t, filepath.Join(folder, "nodes.parquet"), members...),
		"edges.ended=ended", "edges.weight=count", "nodes.exclude=bot", "groupings=[{name: score, bands: [0, 0.0003]}]",
		"slices=[{name: organic, edge: organic}]", "tuning.organic={slice: organic, values: ['true']}"))))
	if !got.Input.Directed || len(got.Names) != 3 || got.Live.Edges() == got.All.Edges() {
		t.Errorf("got %+v and the groups %q", got.Input, got.Names)
	}
}
