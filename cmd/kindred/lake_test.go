package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/kindred/kindred/connectors/location"
	"github.com/kindred/kindred/connectors/location/s3test"
	"github.com/kindred/kindred/schemas"
)

func TestS3AndTables(t *testing.T) {
	tables, err := zip.OpenReader("../../connectors/formats/testdata/tables.zip")
	must(t, err)
	defer tables.Close() //nolint:errcheck // only read
	server := s3test.Start(t)
	server.PutAll(t, "", tables)
	t.Chdir(t.TempDir())
	must(t, os.CopyFS("lake", tables))
	want := writeTablesGraph(t, server)

	t.Run("every form gives the same figures", func(t *testing.T) { testSameFigures(t, want) })
	t.Run("a printed config repeats the version", testVersionIsRepeated)
	t.Run("results go to a bucket", testExportToS3)
	t.Run("only the needed columns travel", func(t *testing.T) { testFewBytesTravel(t, server) })
	t.Run("a store that stops fails the run", func(t *testing.T) { testStoreStops(t, server) })
}

// writeTablesGraph writes the graph of those tables in the other formats, by the
// formulas of rows.py beside them, and returns its figures.
func writeTablesGraph(t *testing.T, server *s3test.Server) []schemas.Result {
	type row struct {
		Src int64     `parquet:"src"`
		Dst int64     `parquet:"dst"`
		TS  time.Time `parquet:"ts"`
	}
	var rows []row
	edges, nodes := []byte("src,dst,ts\n"), []byte("id,group\n")
	graphML := []byte(`<graphml><key id="g" for="node" attr.name="group"/><key id="t" for="edge" attr.name="ts"/><graph edgedefault="undirected">`)
	gml := []byte("graph [\n")
	for i := range 300 {
		r := row{int64(7 * i % 41), int64((i*i + 3) % 41), time.Date(2024, 3, 1, i, 0, 0, 0, time.UTC)}
		rows, edges = append(rows, r), fmt.Appendf(edges, "%d,%d,%s\n", r.Src, r.Dst, r.TS.Format(time.RFC3339))
		graphML = fmt.Appendf(graphML, `<edge source="%d" target="%d"><data key="t">%s</data></edge>`, r.Src, r.Dst, r.TS.Format(time.RFC3339))
		gml = fmt.Appendf(gml, "edge [ source %d target %d ts %q ]\n", r.Src, r.Dst, r.TS.Format(time.RFC3339))
	}
	for id := range 41 {
		nodes = fmt.Appendf(nodes, "%d,g%d\n", id, id%3)
		graphML = fmt.Appendf(graphML, `<node id="%d"><data key="g">g%d</data></node>`, id, id%3)
		gml = fmt.Appendf(gml, "node [ id %d group \"g%d\" ]\n", id, id%3)
	}
	server.Put(t, "graph.graphml", append(graphML, "</graph></graphml>"...))
	server.Put(t, "graph.gml", append(gml, "]\n"...))
	writeFile(t, "edges.csv", string(edges))
	writeFile(t, "nodes.csv", string(nodes))
	server.Put(t, "edges.csv", edges)
	server.Put(t, "nodes.csv", nodes)
	for i := range 3 {
		var file bytes.Buffer
		must(t, parquet.Write(&file, rows[100*i:100*i+100], parquet.MaxRowsPerRowGroup(7)))
		server.Put(t, fmt.Sprintf("parts/%d.parquet", i), file.Bytes())
	}
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	member, err := writer.Create("edges.csv")
	must(t, err)
	_, err = member.Write(edges)
	must(t, err)
	must(t, writer.Close())
	server.Put(t, "edges.zip", archive.Bytes())
	return figuresIn(t, mustRun(t, onEdges("edges.csv", "--json")...))
}

func onEdges(from string, more ...string) []string {
	return append([]string{"run", "--edges", from, "--nodes", "nodes.csv", "--set", "edges.repeats=keep"}, more...)
}

func testSameFigures(t *testing.T, want []schemas.Result) {
	for _, from := range []string{
		"s3://lake/edges.csv", "s3://lake/edges.zip", "s3://lake/parts", "s3a://lake/parts/*.parquet",
		"lake/iceberg", "s3://lake/iceberg/", "lake/delta", "s3://lake/delta",
	} {
		sameFigures(t, from, want, figuresIn(t, mustRun(t, onEdges(from, "--json", "--nodes", "s3://lake/nodes.csv")...)))
	}
	for _, from := range []string{"s3://lake/graph.graphml", "s3://lake/graph.gml"} {
		sameFigures(t, from, want, figuresIn(t, mustRun(t, "run", "--edges", from, "--json", "--set", "edges.repeats=keep", "--set", "nodes.group=group")))
	}
	latest, err := filepath.Glob("lake/iceberg/metadata/00007-*")
	must(t, err)
	metadata, err := os.ReadFile(latest[0])
	must(t, err)
	catalog := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"metadata":%s}`, metadata) }))
	defer catalog.Close()
	sameFigures(t, "a catalog", want, figuresIn(t, mustRun(t, onEdges(catalog.URL, "--json", "--set", "edges.table=social.follows")...)))
}

func testVersionIsRepeated(t *testing.T) {
	for table, lastCommit := range map[string]string{"lake/delta": "_delta_log/*3.json", "lake/iceberg": "metadata/0000[67]-*"} {
		late, err := filepath.Glob(filepath.Join(table, lastCommit))
		must(t, err)
		for _, path := range late {
			must(t, os.Rename(path, path+".late"))
		}
		before := figuresIn(t, mustRun(t, onEdges(table, "--json")...))
		writeFile(t, "again.yaml", mustRun(t, "show", "--print-config"))
		for _, path := range late {
			must(t, os.Rename(path+".late", path))
		}
		if rows := before[0].Input.Rows; rows != 200 {
			t.Errorf("%s had %d rows before its last commit", table, rows)
		}
		sameFigures(t, "a commit to "+table, before, figuresIn(t, mustRun(t, "run", "-c", "again.yaml", "--json")))
	}
}

func testExportToS3(t *testing.T) {
	for _, format := range []string{"parquet", "csv"} {
		mustRun(t, onEdges("edges.csv", "--out", "s3://lake/out", "--out-format", format)...)
	}
	listing, err := location.List(t.Context(), "s3://lake/out")
	must(t, err)
	for _, file := range listing.Files {
		data, err := file.Bytes(t.Context(), 0, file.Size)
		if err != nil || !strings.HasSuffix(file.Path, ".csv") || !bytes.Contains(data, []byte("graph,as_of,run_id")) {
			t.Errorf("%s holds %.40q; %v", file.Path, data, err)
		}
	}
	if _, err := os.Stat("s3:"); !os.IsNotExist(err) {
		t.Errorf("a local folder was made: %v", err)
	}
}

func testFewBytesTravel(t *testing.T, server *s3test.Server) {
	columns := parquet.Group{"src": parquet.Int(64), "dst": parquet.Int(64)}
	for i := range 18 {
		columns[fmt.Sprint("feature", i)] = parquet.Int(64)
	}
	var file bytes.Buffer
	writer, random := parquet.NewWriter(&file, parquet.NewSchema("wide", columns), parquet.MaxRowsPerRowGroup(2000)), rand.New(rand.NewPCG(1, 1))
	for range 10_000 {
		var row parquet.Row
		for column := range len(columns) {
			row = append(row, parquet.Int64Value(random.Int64N(41)).Level(0, 0, column))
		}
		_, err := writer.WriteRows([]parquet.Row{row})
		must(t, err)
	}
	must(t, writer.Close())
	from := server.Put(t, "wide.parquet", file.Bytes())
	server.Sent.Store(0)
	mustRun(t, onEdges(from, "--select", "snapshot")...)
	if sent, size := server.Sent.Load(), int64(file.Len()); sent > size/5 || sent < size/11 {
		t.Errorf("%d of %d bytes were sent", sent, size)
	}
}

func testStoreStops(t *testing.T, server *s3test.Server) {
	t.Setenv("AWS_MAX_ATTEMPTS", "1")
	server.Sent.Store(0)
	server.Disturb(t, func(*http.Response) {
		if server.Sent.Load() > 150_000 {
			server.Stop()
		}
	})
	// Its row groups outnumber those that are opened ahead.
	var file bytes.Buffer
	must(t, parquet.Write(&file, make([]struct{ Src, Dst, TS int64 }, 20_000), parquet.MaxRowsPerRowGroup(400)))
	got := runKindred(t, onEdges(server.Put(t, "long.parquet", file.Bytes()),
		"--publish", "--as-of", "2024-03-01", "--set", "edges.time_unit=s", "--set", "graph=long", "--set", "results.to=stopped.db", "--out", "stopped")...)
	if got.status != exitFailed || !strings.Contains(got.stderr, "long.parquet, row group") || strings.Contains(got.stderr, "damaged") {
		t.Errorf("exit status %d: %s", got.status, got.stderr)
	}
	stored := mustRun(t, "runs", "--set", "graph=long", "--set", "results.to=stopped.db")
	if strings.Contains(stored, "published") || !strings.Contains(stored, "failed") {
		t.Errorf("the store has:\n%s", stored)
	}
	if exported, _ := fs.Glob(os.DirFS("."), "stopped/estimates.*"); len(exported) > 0 {
		t.Errorf("%v was written", exported)
	}
}
