package store

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/schemas"
	"github.com/kindred/kindred/schemas/schemastest"
)

// views lists the layouts that the current_ views must have.
func views() []schemas.Table {
	tables := []schemas.Table{schemas.RunsTable}
	for _, table := range schemas.ResultTables {
		tables = append(tables, table.Labelled())
	}
	return tables
}

// spellRows evens out how the drivers hand back dates, booleans and JSON.
func spellRows(fields []schemas.Field, rows []schemas.Row) (lines []string) {
	for _, row := range rows {
		var line []string
		for i, cell := range row {
			switch value := cell.(type) {
			case time.Time:
				if cell = schemas.Timestamp(value); fields[i].Type == schemas.DateField {
					cell = value.Format(time.DateOnly)
				}
			case []byte:
				cell = strings.ReplaceAll(string(value), " ", "")
			case int64:
				if fields[i].Type == schemas.BooleanField {
					cell = value == 1
				}
			}
			line = append(line, fmt.Sprintf("%[1]T %[1]v", cell))
		}
		lines = append(lines, strings.Join(line, " | "))
	}
	slices.Sort(lines)
	return lines
}

func wantViewsToShow(t *testing.T, reader consumer, record *Record) {
	t.Helper()
	for _, table := range views() {
		columns, got := reader.table("select * from current_"+table.Name+" where graph = $1", record.Run.Graph)
		if diff := cmp.Diff(table.FieldNames(), columns); diff != "" {
			t.Fatalf("the columns of current_%s:\n%s", table.Name, diff)
		}
		var want []schemas.Row
		for row := range table.Rows(record) {
			want = append(want, slices.Clone(row))
		}
		if diff := cmp.Diff(spellRows(table.Fields, want), spellRows(table.Fields, got)); diff != "" {
			t.Errorf("the rows of current_%s:\n%s", table.Name, diff)
		}
	}
}

func testRoundTrip(t *testing.T, results config.Results) {
	s := mustOpen(t, results, Write)
	record := night("b", 2)
	record.Result.Tuning.Pairs = schemastest.Pairs(12) // More than one statement holds.
	record.Result.Tuning.Groups[0].Label = `Côte d'Ivoire"); drop table runs; -- \N 東京`
	save(t, s, night("a", 1), always)
	save(t, s, record, always)
	save(t, s, night("c", 3), nil)
	save(t, s, schemastest.Record("d", "other", "2026-01-01"), always)

	loaded, err := mustOpen(t, results, Read).Load(t.Context(), "b")
	must(t, err)
	if diff := cmp.Diff(record, loaded); diff != "" {
		t.Error(diff)
	}
	wantViewsToShow(t, newConsumer(t, results), record)
	wantStates(t, s, "c complete, b complete*, a complete, d complete*")
}
