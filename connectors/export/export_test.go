package export_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"

	"github.com/kindred/kindred/connectors/export"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
	"github.com/kindred/kindred/schemas/schemastest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, dir string, format export.Format, records ...*schemas.Record) error {
	if err := export.Check(t.Context(), dir, format); err != nil {
		return err
	}
	files := export.NewWriter(dir, format)
	for _, record := range records {
		files.Add(t.Context(), record)
	}
	_, err := files.Commit(t.Context())
	must(t, files.Cleanup())
	return err
}

// contents maps each file of a folder to what it holds.
func contents(t *testing.T, dir string) map[string]string {
	entries, err := os.ReadDir(dir)
	must(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		must(t, err)
		files[entry.Name()] = string(data)
	}
	return files
}

func TestCSVIsSafeInASpreadsheet(t *testing.T) {
	record := schemastest.Record("r", "g", "2027-01-01")
	tuning := record.Result.Tuning
	tuning.Groups = nil
	for _, label := range []string{"=1+1", "+47", "-1", "@home", "\tx", " =A1", "Côte, \"d\"", "a-b"} {
		tuning.Groups = append(tuning.Groups, schemas.LabelGroup{Label: label, Group: "x"})
	}
	record.Result.Historical.Periods = []kpa.Span{{From: "-5", Edges: 20_000_000, Theta: kpa.Estimate{Value: new(-0.25), Low: new(1e-30), Status: kpa.OK}}}
	dir := filepath.Join(t.TempDir(), "new", "out")
	must(t, write(t, dir, export.CSV, record))

	files := contents(t, dir)
	want := "\xef\xbb\xbfgraph,as_of,run_id,label,group_name,own_multiplier\n"
	for _, cell := range []string{"'=1+1", "'+47", "'-1", "'@home", "'\tx", "' =A1", `"Côte, ""d"""`, "a-b"} {
		want += "g,2027-01-01,r," + cell + ",x,\n"
	}
	if diff := cmp.Diff(want, files["tuning_groups.csv"]); diff != "" {
		t.Error(diff)
	}
	if want := "\ng,2027-01-01,r,1,-5,,0,20000000,-0.25,1e-30,,ok,,,,\n"; !strings.HasSuffix(files["periods.csv"], want) {
		t.Errorf("periods.csv is %q, want it to end in %q", files["periods.csv"], want)
	}
}

func TestParquetIsExact(t *testing.T) {
	first, second := schemastest.Record("a", "=g", "1970-01-03"), schemastest.Record("b", "=g", "2027-01-01")
	first.Result.Tuning.Degrees = []kpa.TuningDegree{{DegreeTo: new(int64(1<<53 + 1)), Weight: math.Pi}}
	second.Result.Tuning.Degrees = []kpa.TuningDegree{{DegreeFrom: 4, Weight: -math.SmallestNonzeroFloat64}}
	second.Run.AsOf = nil
	dir := t.TempDir()
	must(t, write(t, dir, export.Parquet, first, second))

	type bin struct {
		Graph  string  `parquet:"graph"`
		AsOf   *int32  `parquet:"as_of"`
		From   int64   `parquet:"degree_from"`
		To     *int64  `parquet:"degree_to"`
		Weight float64 `parquet:"weight"`
	}
	bins, err := parquet.ReadFile[bin](filepath.Join(dir, "tuning_degrees.parquet"))
	must(t, err)
	if diff := cmp.Diff([]bin{{"=g", new(int32(2)), 0, new(int64(1<<53 + 1)), math.Pi}, {"=g", nil, 4, nil, -math.SmallestNonzeroFloat64}}, bins); diff != "" {
		t.Error(diff)
	}
	type run struct {
		Started time.Time `parquet:"started_at,timestamp(microsecond)"`
	}
	runs, err := parquet.ReadFile[run](filepath.Join(dir, "runs.parquet"))
	must(t, err)
	if len(runs) != 2 || !runs[1].Started.Equal(second.Run.StartedAt) {
		t.Errorf("the runs started at %v", runs)
	}
	files := contents(t, dir)
	for _, table := range schemas.ResultTables {
		data := strings.NewReader(files[table.Name+".parquet"])
		file, err := parquet.OpenFile(data, data.Size())
		must(t, err)
		if got := slices.Concat(file.Schema().Columns()...); !slices.Equal(got, table.Labelled().FieldNames()) || file.NumRows() == 0 {
			t.Errorf("%s has the columns %v and %d rows", table.Name, got, file.NumRows())
		}
	}
}

func TestARerunLeavesNothingStale(t *testing.T) {
	full, partial := schemastest.Record("full", "g", "2027-01-01"), schemastest.Record("partial", "g", "2027-01-02")
	partial.Result.Tuning = nil
	formats := []export.Format{export.CSV, export.Parquet}
	for _, before := range formats {
		for _, after := range formats {
			reused, fresh := t.TempDir(), t.TempDir()
			for _, dir := range []string{reused, fresh} {
				must(t, os.WriteFile(filepath.Join(dir, "edges.csv"), []byte("1,2\n"), 0o600))
			}
			must(t, write(t, reused, before, full))
			must(t, write(t, reused, after, partial))
			must(t, write(t, fresh, after, partial))
			got := contents(t, reused)
			if !cmp.Equal(got, contents(t, fresh)) || len(got) != len(schemas.ResultTables)+2 {
				t.Errorf("%s over %s differs from a fresh export", after, before)
			}
		}
	}
}

func TestUsersFilesAreKept(t *testing.T) {
	record, dir := schemastest.Record("r", "g", "2027-01-01"), t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "groups.csv"), []byte("id,group\n1,a\n"), 0o600))
	must(t, write(t, dir, export.Parquet, record))
	must(t, parquet.WriteFile(filepath.Join(dir, "degrees.parquet"), []struct{ ID int }{{1}}))
	before := contents(t, dir)
	for format, want := range map[export.Format]string{
		export.CSV: "groups.csv is in the way", export.Parquet: "degrees.parquet is in the way", "xlsx": "want parquet or csv",
	} {
		if err := write(t, dir, format, record); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", format, err, want)
		}
	}
	if !cmp.Equal(before, contents(t, dir)) || before["groups.csv"] == "" {
		t.Error("the folder changed")
	}
}

func TestAFailedExportChangesNothing(t *testing.T) {
	dir := t.TempDir()
	must(t, write(t, dir, export.CSV, schemastest.Record("a", "g", "2027-01-01")))
	before := contents(t, dir)

	// The disk fills up at one of the last tables.
	large := schemastest.Record("b", "g", "2027-01-02")
	large.Result.Tuning.Pairs = schemastest.Pairs(200)
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	err := write(t, dir, export.CSV, large)
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))

	if err == nil || !strings.Contains(err.Error(), "tuning_pairs.csv") {
		t.Errorf("got %v, want an error that names the file", err)
	}
	if !cmp.Equal(before, contents(t, dir)) {
		t.Error("the folder changed")
	}
}
