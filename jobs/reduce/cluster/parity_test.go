package cluster_test

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/kindred/kindred/connectors/spark/sparktest"
	"github.com/kindred/kindred/schemas"
)

func TestDirectedCSVWithEveryReasonToDrop(t *testing.T) {
	url := sparktest.Shared(t).URL
	folder := filepath.Join(t.TempDir(), `it's a\b {x} 100%41`)
	// Nodes 7 and 8 are 007 and 7.
	id := func(node int) string {
		if node%2 == 1 {
			return fmt.Sprintf("00%d", node)
		}
		return fmt.Sprint(node - 1)
	}
	oslo, err := time.LoadLocation("Europe/Oslo")
	if err != nil {
		t.Fatal(err)
	}
	spellings := []string{time.RFC3339, time.DateTime, "2006-01-02T15:04", "2006-01-02 15:04:05.000000007-0700", time.DateOnly}
	rows := lines("From `${x}`;To's;created_at;weight", randomEdges(1, 4000, 24*20), func(i int, e edge) string {
		when := e.time().In(oslo).Format(spellings[i%len(spellings)])
		if i%53 == 0 {
			when = []string{"", "NA", `\N`, "0000-00-00 00:00:00", "0001-01-01T00:00:00Z", "1970-01-01"}[i%6]
		}
		return fmt.Sprintf(`%s; %s;%s;"a;""b"""`, id(e.source+100*(i%2)), id(e.target), when)
	})
	writeText(t, filepath.Join(folder, "edges", "a.csv"), rows[:1500]...)
	writeText(t, filepath.Join(folder, "edges", "deeper", "b.csv"), slices.Concat(rows[:1], rows[1500:])...)
	nodes := writeText(t, filepath.Join(folder, "nodes.csv"), nodeLines(800, id)...)

	got := requireParity(t, newPlan(t, options(url, filepath.Join(folder, "edges"), nodes,
		"edges.source=1", "edges.target=to's", "edges.directed=true", "edges.self_loops=drop", "edges.repeats=collapse", "edges.missing_time=drop",
		"groups.missing=[-1]", "groups.merge=[{name: west, labels: [US, EU]}]", `groups.keep=[west, 'back\slash', Ærø]`,
		"timezone=Europe/Oslo", "history.resolution=1d", "window.last=6d"),
		time.Date(2025, 10, 27, 0, 0, 0, 0, oslo), time.Date(2025, 11, 2, 0, 0, 0, 0, oslo)))
	if reasons := got.Input.Dropped.Counts(); len(reasons) != 7 || len(got.All.Steps) < 3 {
		t.Errorf("the graph is too plain: %d steps, and dropped %v", len(got.All.Steps), reasons)
	}
}

func TestMirroredParquetWithIDsOfThreeTypes(t *testing.T) {
	url, folder := sparktest.Shared(t).URL, t.TempDir()
	type row struct {
		Src int32   `parquet:"src"`
		Dst float64 `parquet:"dst"`
		At  int64   `parquet:"ts,optional,timestamp(millisecond:local)"`
	}
	var rows []row
	listed := map[[2]int]bool{}
	for i, e := range randomEdges(2, 3000, 24*15) {
		// Pairs that came again would make it a log of messages.
		pair := [2]int{min(e.source, e.target), max(e.source, e.target)}
		if listed[pair] {
			continue
		}
		listed[pair] = true
		at := e.time().UnixMilli()
		if i%40 == 0 {
			at = 0 // It is written as NULL.
		}
		rows = append(rows, row{int32(e.source), float64(e.target), at}, row{int32(e.target), float64(e.source), e.time().Add(5 * time.Hour).UnixMilli()})
	}
	writeParquet(t, filepath.Join(folder, "edges", "part-0.parquet"), rows[:2000]...)
	writeParquet(t, filepath.Join(folder, "edges", "part-1.parquet"), rows[2000:]...)
	writeText(t, filepath.Join(folder, "edges", "_SUCCESS"))
	nodes := writeText(t, filepath.Join(folder, "nodes.csv"), nodeLines(600, plainID)...)

	got := requireParity(t, newPlan(t, options(url, filepath.Join(folder, "edges"), nodes,
		"edges.missing_time=first", "groups.min_nodes=20", "timezone=Europe/Oslo", "history.resolution=30m", "window.from=2025-10-20")))
	if got.Input.Repeats != "collapse" || !slices.Contains(got.Names, "other") {
		t.Errorf("got repeats: %s and the groups %q", got.Input.Repeats, got.Names)
	}
}

func TestLabelsOnEdgeRowsChangeWithTheCut(t *testing.T) {
	url := sparktest.Shared(t).URL
	label := func(i, node int) string {
		switch {
		case (i+node)%29 == 0:
			return ""
		case node > 300 && node%5 == 0:
			return "late"
		}
		return [2][5]string{{"a", "b", "c", "d", "e"}, {"A", "b", "C", "d", "e"}}[i%2][node%5]
	}
	edges := writeText(t, filepath.Join(t.TempDir(), "edges.tsv"), lines("src\tdst\tsrc_label\tdst_label\tts", randomEdges(3, 3000, 240), func(i int, e edge) string {
		return fmt.Sprintf("%d.0\t%d\t%s\t%s\t%d.%d", e.source, e.target, label(i, e.source), label(i, e.target), e.time().Unix(), i%4*25)
	})...)
	got := requireParity(t, newPlan(t, options(url, edges, "", "edges.time_unit=s", "groups.case=fold", "history.resolution=6h"),
		start.Add(-time.Hour), start.AddDate(0, 0, 4), start.AddDate(0, 0, 9)))
	if got.Input.Repeats != "keep" || !slices.Contains(got.Names, "late") {
		t.Errorf("got repeats: %s and the groups %q", got.Input.Repeats, got.Names)
	}
}

func TestFractionalTimesWithoutLabels(t *testing.T) {
	type row struct {
		Src int64   `parquet:"src"`
		Dst uint32  `parquet:"dst"`
		At  float64 `parquet:"time"`
	}
	var rows []row
	for i, e := range randomEdges(4, 2000, 300) {
		rows = append(rows, row{int64(e.source), uint32(e.target), float64(e.hour-100) / 10})
		if i%50 == 0 {
			rows[i].At = math.NaN()
		}
	}
	edges := writeParquet(t, filepath.Join(t.TempDir(), "edges.parquet"), rows...)
	requireParity(t, newPlan(t, options(sparktest.Shared(t).URL, edges, "",
		"edges.directed=true", "edges.missing_time=first", "history.resolution=0.3", "window.to=17.5", "window.last=20")))
}

func TestFilesAsUsersSaveThem(t *testing.T) {
	url, folder := sparktest.Shared(t).URL, t.TempDir()
	// pandas' index, a byte-order mark, CRLF, empty lines, and a second header.
	edges := writeText(t, filepath.Join(folder, "edges.csv"),
		"\ufeff,src,dst\r", "0,007,7\r", "\r", "1,12345678901234567890,12345678901234567891\r", ",,\r", ",src,dst\r", "2,c#,#tag\r", "3,7.0,c#\u00a0\r")
	type node struct {
		ID string `parquet:"id"`
	}
	writeParquet(t, filepath.Join(folder, "nodes", "group=01", "part.parquet"), node{"007"}, node{"7"}, node{"c#"}, node{"lonely"})
	writeParquet(t, filepath.Join(folder, "nodes", "group=1", "part.parquet"), node{"12345678901234567890"}, node{"12345678901234567891"}, node{"#tag"})

	got := requireParity(t, newPlan(t, options(url, edges, filepath.Join(folder, "nodes"))))
	if in := got.Input; in.Edges != 4 || in.Nodes != 6 || in.Dropped != (schemas.Dropped{}) || !slices.Equal(got.Names, []string{"01", "1"}) {
		t.Errorf("got %+v and the groups %q", in, got.Names)
	}
}

func TestNanosecondTimestamps(t *testing.T) {
	type row struct {
		Src string `parquet:"src"`
		Dst string `parquet:"dst"`
		At  int64  `parquet:"ts,timestamp(nanosecond)"`
	}
	url := sparktest.Shared(t).URL
	edges := writeParquet(t, filepath.Join(t.TempDir(), "edges.parquet"), row{"a", "b", start.UnixNano() - 1}, row{"b", "c", start.UnixNano() + 1})
	requireError(t, readError(t, newPlan(t, options(url, edges, "", "history.resolution=1h"))), "edges.time_unit: ns")
	requireParity(t, newPlan(t, options(url, edges, "", "history.resolution=1h", "edges.time_unit=ns")))
}
