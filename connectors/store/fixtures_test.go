package store

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"

	"github.com/kindred/kindred/config"
)

// Each fixture is a store that an earlier version wrote, and never changes. With
// each release that has a new migration, add one by running
//
//	connectors/store/testdata/add-fixture.sh
func TestStoresOfEarlierVersionsOpenWhole(t *testing.T) {
	fixtures, err := filepath.Glob("testdata/*.db.gz")
	if err != nil || len(fixtures) == 0 {
		t.Fatalf("no fixtures: %v", err)
	}
	for _, fixture := range fixtures {
		t.Run(filepath.Base(fixture), func(t *testing.T) {
			original, upgraded := newConsumer(t, unpack(t, fixture)), unpack(t, fixture)
			s := mustOpen(t, upgraded, Upgrade)
			wantSameRows(t, original, newConsumer(t, upgraded))
			wantSameRuns(t, original, s)

			graph, published, _ := strings.Cut(newConsumer(t, upgraded).text(`select graph, run_id from current_runs where set_id is null`), " ")
			next := night("next", 1)
			next.Run.Graph = graph
			wantViewsToShow(t, newConsumer(t, upgraded), save(t, s, next, always))
			_, err := s.Publish(t.Context(), published, false)
			must(t, err)
		})
	}
}

func unpack(t *testing.T, fixture string) config.Results {
	packed, err := os.ReadFile(fixture)
	must(t, err)
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	must(t, err)
	database, err := io.ReadAll(reader)
	must(t, err)
	results := newFile(t)
	must(t, os.WriteFile(results.To, database, 0o600))
	return results
}

// wantSameRows compares every table and view, in the columns that it had.
func wantSameRows(t *testing.T, original, upgraded consumer) {
	names := original.text(`select name from sqlite_schema where type in ('table', 'view') and name <> 'kindred_migrations'`)
	for name := range strings.SplitSeq(names, ", ") {
		columns, _ := original.table("select * from " + name + " limit 0")
		list := strings.Join(columns, ", ")
		query := "select " + list + " from " + name + " order by " + list
		if original.text(query) != upgraded.text(query) {
			t.Errorf("the upgrade changed %s", name)
		}
	}
	for _, table := range views() {
		upgraded.table("select " + strings.Join(table.FieldNames(), ", ") + " from current_" + table.Name)
	}
}

func wantSameRuns(t *testing.T, original consumer, s *Store) {
	decoder, err := zstd.NewReader(nil)
	must(t, err)
	defer decoder.Close()
	_, runs := original.table(`select run_id, status, config, result from runs join documents using (run_id)`)
	if len(runs) == 0 {
		t.Error("the fixture has no runs")
	}
	for _, run := range runs {
		_, record, err := s.LoadSet(t.Context(), run[0].(string))
		must(t, err)
		if string(record.Run.Status) != run[1] || record.Run.Config != run[2] || (record.Result == nil) != (run[3] == nil) {
			t.Errorf("run %s reads back as %+v", run[0], record)
		}
		if packed, found := run[3].([]byte); found {
			printedThen, err := decoder.DecodeAll(packed, nil)
			must(t, err)
			printedNow, err := json.Marshal(record.Result)
			must(t, err)
			wantNothingLost(t, printedThen, printedNow)
		}
	}
}

// wantNothingLost compares two JSON documents, of which the later may have more keys,
// and the lists that a document leaves to the tables.
func wantNothingLost(t *testing.T, then, now []byte) {
	var was, is any
	must(t, json.Unmarshal(then, &was))
	must(t, json.Unmarshal(now, &is))
	addedKeys := cmp.FilterPath(func(path cmp.Path) bool {
		earlier, _ := path.Last().Values()
		_, isKey := path.Last().(cmp.MapIndex)
		return isKey && (!earlier.IsValid() || earlier.Elem().Kind() == reflect.Slice && earlier.Elem().Len() == 0)
	}, cmp.Ignore())
	if diff := cmp.Diff(was, is, addedKeys); diff != "" {
		t.Errorf("a result reads back differently:\n%s", diff)
	}
}
