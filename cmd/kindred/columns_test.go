package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/kindred/kindred/connectors/postgres/pgtest"
	"github.com/kindred/kindred/schemas"
)

type typedEdge struct {
	Src      int64   `parquet:"src"`
	Dst      int64   `parquet:"dst"`
	TS       int64   `parquet:"ts,timestamp(microsecond)"`
	Gone     int64   `parquet:"gone,optional,timestamp(microsecond)"`
	Messages float64 `parquet:"messages"`
}

type typedNode struct {
	ID  int64   `parquet:"id"`
	Age float64 `parquet:"age"`
	Bot bool    `parquet:"bot"`
}

func TestEverySourceGivesTheFiguresOfItsRowsWrittenOut(t *testing.T) {
	t.Chdir(t.TempDir())
	random, never := rand.New(rand.NewPCG(7, 8)), time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC).UnixMicro()
	spell := func(micros int64) string { return time.UnixMicro(micros).UTC().Format(time.RFC3339) }
	var nodes []typedNode
	var edges []typedEdge
	var nodeValues, edgeValues []string
	nodeText, edgeText := "id,age,bot\n", "src,dst,ts,gone\n"
	for id := range int64(60) {
		node := typedNode{id, 15 + float64(id)/2, id%20 == 0}
		nodes, nodeText = append(nodes, node), nodeText+fmt.Sprintf("%d,%v,%v\n", id, node.Age, node.Bot)
		nodeValues = append(nodeValues, fmt.Sprintf("(%d, %v::float8, %v)", id, node.Age, node.Bot))
	}
	for row := range int64(600) {
		edge := typedEdge{Src: random.Int64N(60), Dst: random.Int64N(60), TS: (1e9 + 3600*row) * 1e6, Messages: float64(1 + random.IntN(9))}
		edge.Gone = []int64{0, never, never, edge.TS + random.Int64N(1e6)*1e6}[row%4]
		ended := []string{"", "infinity", spell(edge.Gone), spell(edge.Gone)}[row%4]
		edges = append(edges, edge)
		edgeText += strings.Repeat(fmt.Sprintf("%d,%d,%s,%s\n", edge.Src, edge.Dst, spell(edge.TS), ended), int(edge.Messages))
		edgeValues = append(edgeValues, fmt.Sprintf("(%d, %d, '%s'::timestamptz, nullif('%s', '')::timestamptz, %.2f)", edge.Src, edge.Dst, spell(edge.TS), ended, edge.Messages))
	}
	run := func(sets ...string) []schemas.Result {
		args := []string{"run", "--json", "--select", "snapshot,changepoints,first_links,endings,attachment,tuning",
			"--set", "graph=g", "--set", "edges.ended=gone", "--set", "nodes.exclude=bot", "--set", "groupings=[{name: age, bands: [20.5, 30]}]"}
		for _, set := range sets {
			args = append(args, "--set", set)
		}
		return figuresIn(t, mustRun(t, args...))
	}
	writeFile(t, "nodes.csv", nodeText)
	writeFile(t, "edges.csv", edgeText)
	want := run("edges.from=edges.csv", "nodes.from=nodes.csv")

	must(t, parquet.WriteFile("nodes.parquet", nodes))
	must(t, parquet.WriteFile("edges.parquet", edges))
	sameFigures(t, "Parquet", want, run("edges.from=edges.parquet", "nodes.from=nodes.parquet", "edges.weight=messages"))

	url := pgtest.Start(t).NewDatabase(t)
	pgtest.Exec(t, url, "create table nodes (id, age, bot) as values "+strings.Join(nodeValues, ", "))
	pgtest.Exec(t, url, "create table edges (src, dst, ts, gone, messages) as values "+strings.Join(edgeValues, ", "))
	sameFigures(t, "Postgres", want, run("edges.from="+url, "edges.table=edges", "nodes.from="+url, "nodes.table=nodes", "edges.weight=messages"))
}
