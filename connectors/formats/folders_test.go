package formats_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/kindred/kindred/connectors/formats"
	"github.com/kindred/kindred/schemas"
)

func TestFilesOfATableAreNotReadPastItsLog(t *testing.T) {
	lake := unpack(t)
	for from, phrase := range map[string]string{
		"/delta/origin=search": "delta is a Delta Lake table", "/delta/*/*.parquet": "set edges.from to that folder",
		"/iceberg/data": "iceberg is an Iceberg table", "": "is a Delta Lake table",
	} {
		wantError(t, edges(lake+from), phrase)
	}
	file := edges(lake+"/imported/old.parquet", "origin")
	file.Fields[schemas.Source].Column = "who"
	wantRows(t, file, firstEdges(100)...)
	file.Version = new(int64(0))
	wantError(t, file, "edges.version is for Delta and Iceberg tables")

	remove(t, lake+"/imported/metadata/*")
	save(t, lake+"/imported/.hoodie/hoodie.properties", "")
	wantError(t, edges(lake+"/imported"), "Hudi is not supported")
}

func TestSparkStreamIsReadByItsLog(t *testing.T) {
	folder := t.TempDir()
	for i := range 5 {
		save(t, fmt.Sprintf("%s/day=1/part %d.csv", folder, i), fmt.Sprintf("src,dst\n%d,9\n", i))
	}
	batch := func(name string, parts ...int) {
		lines := []string{"v1"}
		for _, part := range parts {
			lines = append(lines, fmt.Sprintf(`{"path":"file:///elsewhere/day=1/part%%20%d.csv","size":12,"isDir":false,"action":"add"}`, part))
		}
		save(t, folder+"/_spark_metadata/"+name, strings.Join(lines, "\n"))
	}
	batch("8", 0)
	batch("9.compact", 0, 1)
	batch("10")
	batch("11", 3)
	batch(".12.tmp", 4)
	wantRows(t, edges(folder), "0|9", "1|9", "3|9")
	wantError(t, edges(folder+"/*/*.csv"), "the output of a Spark stream")
	remove(t, folder+"/day=1/part 1.csv")
	wantError(t, edges(folder), "has committed 3 files, and the folder holds 2")
	remove(t, folder+"/_spark_metadata/10")
	wantError(t, edges(folder), "lacks batch 10")
}

func TestCopiesInAFolder(t *testing.T) {
	const rows = "src,dst\n1,2\n3,4\n5,6\n"
	for _, test := range []struct{ name, content, phrase string }{
		{"b.csv.tmp", "src,dst\n7,", "still being written"},
		{"a.csv.bak", "src,dst\n1,2\n", "named as copies"},
		{"a.csv~", "src,dst\n1,2\n", "named as copies"},
		{"a (1).csv", "src,dst\n1,2\n", "named as copies"},
		{"a - Copy.csv", "src,dst\n1,2\n", "named as copies"},
		{"old/b.csv", rows, "the same bytes"},
		{"a.csv.1", "src,dst\n1,2\n3,4\n7,8\n", ""},
		{"day=2/a.csv", rows, ""},
	} {
		folder := t.TempDir()
		save(t, folder+"/a.csv", rows)
		save(t, folder+"/empty-1.csv", "src,dst\n")
		save(t, folder+"/empty-2.csv", "src,dst\n")
		save(t, folder+"/"+test.name, test.content)
		if test.phrase != "" {
			wantError(t, edges(folder), test.phrase)
		} else if got, _, err := read(t, edges(folder)); len(got) != 6 {
			t.Errorf("%s: got %v, %v", test.name, got, err)
		}
	}
	folder, part := t.TempDir(), string(must(os.ReadFile("../parquet/testdata/duckdb.parquet")))
	save(t, folder+"/1.parquet", part)
	save(t, folder+"/2.parquet", part)
	wantError(t, edges(folder), "2.parquet has the same bytes as")
}

func TestTextThatIsCutDuringTheRead(t *testing.T) {
	path := save(t, t.TempDir()+"/edges.csv", "src,dst\n"+strings.Repeat("1234,5678\n", 1<<19))
	source := must(formats.Open(t.Context(), edges(path), nil))
	defer source.Close() //nolint:errcheck // only read
	err := source.Read(t.Context(), func(int, *schemas.Batch) error { return os.Truncate(path, 8+10<<18) })
	if err == nil || !strings.Contains(err.Error(), "edges.csv") || !strings.Contains(err.Error(), "changed while it was being read") {
		t.Errorf("got %v", err)
	}
}
