package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
	"pgregory.net/rapid"

	"github.com/kindred/kindred/connectors/postgres/pgtest"
	"github.com/kindred/kindred/schemas"
)

func sameFigures(t rapid.TB, what string, want, got []schemas.Result) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" || len(want) == 0 {
		t.Fatalf("%s changes the figures:\n%.3000s", what, diff)
	}
}

func TestRowOrderAndWorkersChangeNoFigure(t *testing.T) {
	t.Chdir(t.TempDir())
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	mustRun(t, "simulate", "kpa", "--edges", "150000", "--q", "0.2", "--change", "70%=0.3", "--out", ".")
	run := func(workers int, resolution string) []schemas.Result {
		runtime.GOMAXPROCS(workers)
		return figuresIn(t, mustRun(t, "run", "--edges", "edges.csv", "--nodes", "nodes.csv", "--json", "--set", "history.resolution="+resolution))
	}
	exact, tied := run(1, "exact"), run(1, "500")
	random := rand.New(rand.NewPCG(1, 1))
	for _, name := range []string{"edges.csv", "nodes.csv"} {
		content, err := os.ReadFile(name)
		must(t, err)
		rows := strings.Split(strings.TrimSpace(string(content)), "\n")
		random.Shuffle(len(rows)-1, func(i, j int) { rows[i+1], rows[j+1] = rows[j+1], rows[i+1] })
		writeFile(t, name, strings.Join(rows, "\n"))
	}
	sameFigures(t, "shuffling", exact, run(4, "exact"))
	sameFigures(t, "shuffling tied rows", tied, run(3, "500"))
}

func TestABackfillEqualsItsSingleRuns(t *testing.T) {
	t.Chdir(t.TempDir())
	mustRun(t, "simulate", "kpa", "--edges", "6000", "--start", "2026-03-20", "--span", "12d", "--out", ".")
	for _, sets := range [][]string{
		{"--set", "window.last=3d", "--set", "timezone=Europe/Oslo"},
		{"--set", "edges={directed: true, repeats: collapse}", "--set", "history.resolution=5h"},
	} {
		run := func(asOf string) []schemas.Result {
			return figuresIn(t, mustRun(t, append([]string{"run", "--edges", "edges.csv", "--nodes", "nodes.csv", "--json", "--as-of", asOf}, sets...)...))
		}
		var singles []schemas.Result
		for day := 18; day <= 31; day++ {
			singles = append(singles, run(fmt.Sprint("2026-03-", day))...)
		}
		sameFigures(t, "a backfill", singles, run("2026-03-18..2026-03-31"))
	}
}

type sampleEdge[ID int64 | string] struct {
	Source ID        `parquet:"src"`
	Target ID        `parquet:"dst,dict"`
	Time   time.Time `parquet:"ts,timestamp(microsecond)"`
}

type sampleNode[ID int64 | string] struct {
	ID    ID      `parquet:"id"`
	Label *string `parquet:"label,optional"`
}

// writeEverywhere draws a graph, and saves it as CSV, as Parquet and in Postgres.
func writeEverywhere[ID int64 | string](t *testing.T, draw *rapid.T, url, idType string, id func(int) ID) {
	var edges []sampleEdge[ID]
	var nodes []sampleNode[ID]
	edgesCSV, nodesCSV := "src,dst,ts\n", "id,label\n"
	sql := fmt.Sprintf("DROP TABLE IF EXISTS e, n; CREATE TABLE e (src %[1]s, dst %[1]s, ts timestamptz); CREATE TABLE n (id %[1]s, label text);", idType)
	count := rapid.IntRange(2, 20).Draw(draw, "nodes")
	for node := range count {
		label := rapid.SampledFrom([]string{"NO", "007", "7", "a, b", "é", ""}).Draw(draw, "label")
		if nodes = append(nodes, sampleNode[ID]{ID: id(node)}); label != "" {
			nodes[node].Label = &label
		}
		nodesCSV += fmt.Sprintf("%v,\"%s\"\n", id(node), label)
		sql += fmt.Sprintf("INSERT INTO n VALUES ('%v', nullif('%s', ''));", id(node), label)
	}
	for range rapid.IntRange(1, 300).Draw(draw, "edges") {
		end := rapid.IntRange(0, count)
		edge := sampleEdge[ID]{id(end.Draw(draw, "source")), id(end.Draw(draw, "target")), time.UnixMicro(1767225600e6 + 40_000_000_001*rapid.Int64Range(0, 40).Draw(draw, "time")).UTC()}
		edges = append(edges, edge)
		edgesCSV += fmt.Sprintf("%v,%v,%s\n", edge.Source, edge.Target, edge.Time.Format(time.RFC3339Nano))
		sql += fmt.Sprintf("INSERT INTO e VALUES ('%v', '%v', '%s');", edge.Source, edge.Target, edge.Time.Format(time.RFC3339Nano))
	}
	writeFile(t, "e.csv", edgesCSV)
	writeFile(t, "n.csv", nodesCSV)
	must(t, parquet.WriteFile("e.parquet", edges, parquet.MaxRowsPerRowGroup(50)))
	must(t, parquet.WriteFile("n.parquet", nodes))
	pgtest.Exec(t, url, sql)
}

func TestEverySourceGivesTheSameFigures(t *testing.T) {
	url := pgtest.Start(t).NewDatabase(t)
	t.Chdir(t.TempDir())
	rapid.Check(t, func(draw *rapid.T) {
		if rapid.Bool().Draw(draw, "text ids") {
			writeEverywhere(t, draw, url, "text", func(node int) string { return []string{"", "0", "u"}[node%3] + strconv.Itoa(node/3) })
		} else {
			writeEverywhere(t, draw, url, "bigint", func(node int) int64 { return int64(2*node-5) << (node * 7 % 57) })
		}
		directed := fmt.Sprintf("edges={directed: %v, repeats: keep}", rapid.Bool().Draw(draw, "directed"))
		run := func(edges, nodes string) []schemas.Result {
			args := []string{"run", "--json", "--set", "checks.max_unlabelled=1", "--set", directed}
			for _, source := range [][2]string{{"edges", edges}, {"nodes", nodes}} {
				if strings.Contains(source[1], ".") {
					args = append(args, "--"+source[0], source[1])
				} else {
					args = append(args, "--"+source[0], url, "--set", source[0]+".table="+source[1])
				}
			}
			return figuresIn(t, mustRun(t, args...))
		}
		want := run("e.csv", "n.csv")
		sameFigures(draw, "Parquet", want, run("e.parquet", rapid.SampledFrom([]string{"n.parquet", "n"}).Draw(draw, "with")))
		sameFigures(draw, "Postgres", want, run("e", rapid.SampledFrom([]string{"n", "n.csv", "n.parquet"}).Draw(draw, "with")))
	})
}
