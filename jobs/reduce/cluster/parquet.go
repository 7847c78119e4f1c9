package cluster

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

func (e *Engine) openParquet(ctx context.Context, t *table, files listing) error {
	if len(files.empty) > 0 {
		return rowFault{fmt.Errorf("%s is cut short: it has no bytes", files.empty[0])}
	}
	t.keys = files.keys(t.request.From)
	err := e.loadParquet(ctx, t)
	if err != nil {
		return err
	}
	columns := connectors.Columns{Count: len(t.columns)}
	for _, c := range t.columns {
		if columns.Names = append(columns.Names, c.name); c.isDated() {
			t.Dates = append(t.Dates, c.name)
		}
	}
	t.Layout, t.Report, err = t.request.Choose(t.request.From, columns)
	t.Report.Format = "Parquet, on Spark"
	return err
}

func (e *Engine) loadParquet(ctx context.Context, t *table) error {
	if t.request.Delimiter != "" || t.request.Header != nil {
		return reduce.SettingsErrorf("%[1]s.delimiter and %[1]s.header are for text files, but %[2]s is Parquet", t.request.Of, t.request.From)
	}
	// Unless it merges them, Spark reads every part by the types of one.
	load := func(folders string) error {
		return e.load(ctx, t, "parquet", globOption(t.request.From), "mergeSchema 'true'", folders)
	}
	err := load(inDepth)
	if hasCondition(err, "PARQUET_TYPE_ILLEGAL") && strings.Contains(err.Error(), "NANOS") {
		t.nanosAsIntegers = true
		if err = e.prepare(ctx, "SET spark.sql.legacy.parquet.nanosAsLong=true", ""); err == nil {
			err = load(inDepth)
		}
	}
	switch {
	case err == nil && slices.ContainsFunc(t.keys, func(key string) bool { return !hasColumn(t.columns, key) }):
		// Only now, since Spark lets a folder's name replace a stored column.
		return load(option("basePath", fixedPart(t.request.From)))
	case hasCondition(err, "CANNOT_MERGE_"):
		return fmt.Errorf("its files give a column different types, which only engine: local can read: %w", err)
	case hasCondition(err, "PARQUET_TYPE_ILLEGAL"):
		return fmt.Errorf("write the files with this column as text or without it, or set engine: local: %w", err)
	}
	return err
}

func hasColumn(columns []column, name string) bool {
	return slices.ContainsFunc(columns, func(c column) bool { return strings.EqualFold(c.name, name) })
}

// refuseMissingColumns finds a part that lacks a column, in which Spark would read
// NULL. Only a part whose column is all NULL needs a look at its schema.
func (e *Engine) refuseMissingColumns(ctx context.Context, t *table) error {
	var selected, counts, names, suspects []string
	for _, role := range t.request.Decoded(t.Layout) {
		if name := t.column(role).name; !slices.Contains(t.keys, name) && role != schemas.UnusedWeight {
			selected, counts, names = append(selected, t.ref(role)), append(counts, "count("+t.ref(role)+")"), append(names, name)
		}
	}
	query := fmt.Sprintf("SELECT file FROM (%s)\nGROUP BY file HAVING 0 IN (%s) ORDER BY file",
		t.scan(e.nonce, append(slices.Compact(slices.Sorted(slices.Values(selected))), "input_file_name() AS file")), strings.Join(counts, ", "))
	err := e.query(ctx, query, func(row spark.Row) error {
		suspects = append(suspects, decodedPath(row.Text(0)))
		return nil
	})
	if err != nil {
		return err
	}
	for _, file := range suspects {
		if err := e.run(ctx, viewOfSource("$part", "parquet", fileOption(file))); err != nil {
			return err
		}
		columns, err := e.columnsOf(ctx, "$part")
		if err != nil {
			return err
		}
		if lacking := slices.IndexFunc(names, func(name string) bool { return !hasColumn(columns, name) }); lacking >= 0 {
			return rowFault{fmt.Errorf("%s has no column %q, as other parts have", file, names[lacking])}
		}
	}
	return nil
}

// checkNanoseconds makes up for Spark's not saying which integers are timestamps,
// nor whether those have a zone.
func (t *table) checkNanoseconds() error {
	rules := t.request.Times
	isInteger := func(role schemas.Role) bool {
		return t.request.Fields[role].Kind == schemas.Times && t.column(role).kind == "bigint"
	}
	if !t.nanosAsIntegers || !slices.ContainsFunc(t.request.Decoded(t.Layout), isInteger) ||
		rules.Unit != 0 && rules.Zone.String() == "UTC" {
		return nil
	}
	return reduce.SettingsErrorf("%s has timestamps in nanoseconds, which Spark reads as plain numbers; "+
		"set edges.time_unit: ns and timezone: UTC, or write them in microseconds", t.Report.Name)
}
