package cluster_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kindred/kindred/connectors/spark/sparktest"
	"github.com/kindred/kindred/jobs/reduce/cluster"
	"github.com/kindred/kindred/schemas"
)

func TestFoldersAddColumnsToParquetAlone(t *testing.T) {
	url, folder := sparktest.Shared(t).URL, t.TempDir()
	// The row u,v,3 is no header.
	writeText(t, filepath.Join(folder, "edges", "date=2026-01-01", "a.csv"), "u,v,weight", "u,v,3", "u,w,1", "U,V,Weight", "v,w,1")
	writeText(t, filepath.Join(folder, "edges", "date=2026-01-02", "a.csv"), "u,v,weight")
	writeText(t, filepath.Join(folder, "edges", "date=2026-01-02", "b.csv"), "u,v,weight")
	type node struct {
		ID   string `parquet:"id"`
		Name string `parquet:"name"`
	}
	writeParquet(t, filepath.Join(folder, "nodes", "group=EU", "0", "part.parquet"), node{"u", "Una"}, node{"v", "Val"})
	writeParquet(t, filepath.Join(folder, "nodes", "group=NA", "0", "part.parquet"), node{"w", "Wes"})
	got := requireParity(t, newPlan(t, options(url, filepath.Join(folder, "edges"), filepath.Join(folder, "nodes", "*", "*", "*.parquet"), "edges.header=true", "history.resolution=1d")))
	if got.Input.Edges != 3 || len(got.Names) != 2 {
		t.Errorf("got %d edges and the groups %q", got.Input.Edges, got.Names)
	}
}

func TestStoredColumnOutranksItsFolder(t *testing.T) {
	type row struct {
		Src int64 `parquet:"src"`
		Dst int64 `parquet:"dst"`
		At  int64 `parquet:"date,timestamp(millisecond)"`
	}
	folder := t.TempDir()
	writeParquet(t, filepath.Join(folder, "date=1970-01-01", "part.parquet"), row{1, 2, 5000}, row{2, 3, 9000})
	requireParity(t, newPlan(t, options(sparktest.Shared(t).URL, folder, "", "history.resolution=1s")))
}

func TestRowsThatLookLikeTheHeaderAreKept(t *testing.T) {
	url, folder := sparktest.Shared(t).URL, t.TempDir()
	// pandas numbers the columns that have no names.
	edges := writeText(t, filepath.Join(folder, "edges.csv"), "0,1", "0,1", "1,0", "1,u", `1,"a,"`, `1,5"`)
	nodes := writeText(t, filepath.Join(folder, "nodes.csv"), "u,g", "u,g", "0,g", "1,h")
	got := requireParity(t, newPlan(t, options(url, edges, nodes, "edges.header=true", "nodes.header=true", "edges.directed=true")))
	if got.Input.Edges != 3 {
		t.Errorf("got %+v", got.Input)
	}
}

func TestTruthsAsWeightsAndPlaceholdersAsNoTime(t *testing.T) {
	edges := writeText(t, filepath.Join(t.TempDir(), "edges.csv"),
		"src,dst,ts,tie", "1,2,2024-01-01,t", "2,3,2024-01-02,FALSE", "1,3,2024-01-03,2", "3,4,1900-01-01,yes", "4,5,1970-01-01,1")
	got := requireParity(t, newPlan(t, options(sparktest.Shared(t).URL, edges, "", "edges.weight=tie", "edges.missing_time=drop", "history.resolution=1d")))
	if got.Input.Edges != 3 || got.Input.Dropped.MissingTime != 2 {
		t.Errorf("got %+v", got.Input)
	}
}

func TestStreamsLogSaysWhichFilesCount(t *testing.T) {
	url, folder := sparktest.Shared(t).URL, filepath.Join(t.TempDir(), "stream")
	committed := writeText(t, filepath.Join(folder, "part-0.csv"), "src,dst", "1,2")
	writeText(t, filepath.Join(folder, "part-1.csv"), "src,dst", "3,4")
	log := []string{"v1", fmt.Sprintf(`{"path":"file://%s","size":12,"isDir":false,"modificationTime":1,"blockReplication":1,"blockSize":1024,"action":"add"}`, committed)}
	writeText(t, filepath.Join(folder, "_spark_metadata", "0"), log...)
	got, err := onSpark(t, newPlan(t, options(url, folder, "")))
	if err != nil || got[0].Input.Edges != 1 {
		t.Errorf("got %+v and %v", got, err)
	}
	// Spark would read a glob without the log, and a copy from where the log points.
	copied := filepath.Join(t.TempDir(), "copy")
	writeText(t, filepath.Join(copied, "_spark_metadata", "0"), log...)
	for _, from := range []string{filepath.Join(folder, "*.csv"), copied} {
		requireError(t, readError(t, newPlan(t, options(url, from, ""))), "_spark_metadata")
	}
}

func TestAFileInBlocksIsJudgedByItsFirst(t *testing.T) {
	url := sparktest.Shared(t).URL
	cluster.Tune(t, "files.maxPartitionBytes=16k")
	edges := writeText(t, filepath.Join(t.TempDir(), "edges.csv"), lines("src,dst,ts", randomEdges(11, 8000, 100), func(_ int, e edge) string {
		return fmt.Sprintf("%d,%d,%d", e.source, e.target, e.hour)
	})...)
	engine := cluster.New(newPlan(t, options(url, edges, "", "history.resolution=1")))
	description, err := engine.Describe(t.Context())
	if err = errors.Join(err, engine.Close()); err != nil || !description.HasTimes {
		t.Errorf("got %+v and %v", description.Sources, err)
	}
}

func TestBadFilesFail(t *testing.T) {
	url, folder := sparktest.Shared(t).URL, t.TempDir()
	type row struct {
		Src float64 `parquet:"src"`
		Dst float64 `parquet:"dst"`
	}
	type zoned struct {
		row
		At int64 `parquet:"ts,timestamp(microsecond)"`
	}
	type zoneless struct {
		row
		At int64 `parquet:"ts,timestamp(microsecond:local)"`
	}
	writeParquet(t, filepath.Join(folder, "fraction.parquet"), row{1, 4711.5})
	writeParquet(t, filepath.Join(folder, "zones", "a.parquet"), zoned{row{1, 2}, 1})
	writeParquet(t, filepath.Join(folder, "zones", "b.parquet"), zoneless{row{1, 3}, 1})
	writeParquet(t, filepath.Join(folder, "delta", "part.parquet"), row{1, 2})
	writeText(t, filepath.Join(folder, "delta", "_delta_log", "0.json"))
	writeParquet(t, filepath.Join(folder, "iceberg", "data", "part.parquet"), row{1, 2})
	writeText(t, filepath.Join(folder, "iceberg", "metadata", "v1.metadata.json"))
	writeText(t, filepath.Join(folder, "swapped", "a.csv"), "src,dst", "1,2", "1,3", "1,4")
	writeText(t, filepath.Join(folder, "swapped", "b.csv"), "dst,src", "3,4")
	writeText(t, filepath.Join(folder, "headless", "a.csv"), "src,dst", "1,2", "1,3", "1,4")
	writeText(t, filepath.Join(folder, "headless", "b.csv"), "4711,4")
	writeText(t, filepath.Join(folder, "days", "monday", "a.csv"), "src,dst", "1,2")
	writeText(t, filepath.Join(folder, "days", "_backup", "a.csv"), "src,dst", "1,2")
	writeText(t, filepath.Join(folder, "graph.edges"), "1 2")
	type timed struct {
		row
		At int64 `parquet:"ts"`
	}
	writeParquet(t, filepath.Join(folder, "narrow", "a.parquet"), timed{row{1, 2}, 1})
	writeParquet(t, filepath.Join(folder, "narrow", "b [1].parquet"), row{1, 3})
	writeParquet(t, filepath.Join(folder, "cut", "a.parquet"), row{1, 2})
	if err := os.WriteFile(filepath.Join(folder, "cut", "b.parquet"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	writeText(t, filepath.Join(folder, "copies", "a.csv"), "src,dst", "1,2")
	writeText(t, filepath.Join(folder, "copies", "a.csv.tmp"), "src,dst", "1,2")
	writeParquet(t, filepath.Join(folder, "twins", "a.parquet"), row{1, 2})
	writeParquet(t, filepath.Join(folder, "twins", "b.parquet"), row{1, 2})
	for name, want := range map[string]string{
		"twins":            "has the same bytes",
		"narrow":           `b [1].parquet has no column "ts"`,
		"cut":              "b.parquet is cut short",
		"copies":           "a.csv.tmp",
		"fraction.parquet": "edges.target: 4711.5 is not a whole number",
		"zones":            "different types",
		"delta":            "Delta Lake",
		"delta/*.parquet":  "Delta Lake",
		"iceberg/data":     "Iceberg",
		"swapped":          "the same header",
		"headless":         "the same header",
		"days/*":           "_backup",
		"graph.edges":      "edges.format",
		"absent.csv":       "does not exist",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(folder, name)
			err := readError(t, newPlan(t, options(url, path, "", "history.resolution=1h")))
			if requireError(t, err, path, want); err != nil && strings.Contains(strings.ReplaceAll(schemas.WithoutQuote(err), folder, ""), "4711") {
				t.Errorf("an id would be stored with %v", err)
			}
		})
	}
}
