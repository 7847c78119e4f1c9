package cluster

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

func (e *Engine) loadParquet(ctx context.Context, t *table, files listing) error {
	if t.request.Delimiter != "" || t.request.Header != nil {
		return reduce.SettingsErrorf("%[1]s.delimiter and %[1]s.header are for text files, but %[2]s is Parquet", t.request.Of, t.request.From)
	}
	if err := e.refuseManagedTable(ctx, t); err != nil {
		return err
	}
	// Unless it merges them, Spark reads every part by the types of one.
	load := func(folders string) error {
		return e.load(ctx, t, "parquet", pathOption(t.request.From), "mergeSchema 'true'", folders)
	}
	err := load(inDepth)
	if hasCondition(err, "PARQUET_TYPE_ILLEGAL") && strings.Contains(err.Error(), "NANOS") {
		t.nanosAsIntegers = true
		if err = e.prepare(ctx, "SET spark.sql.legacy.parquet.nanosAsLong=true", ""); err == nil {
			err = load(inDepth)
		}
	}
	switch {
	case err == nil && slices.ContainsFunc(files.keys, t.lacks):
		// Only now, since Spark lets a folder's name replace a stored column.
		return load(option("basePath", fixedPart(t.request.From)))
	case hasCondition(err, "CANNOT_MERGE_"):
		return fmt.Errorf("its files give a column different types, which only engine: local can read: %w", err)
	case hasCondition(err, "PARQUET_TYPE_ILLEGAL"):
		return fmt.Errorf("write the files with this column as text or without it, or set engine: local: %w", err)
	}
	return err
}

func (t *table) lacks(name string) bool {
	return !slices.ContainsFunc(t.columns, func(c column) bool { return strings.EqualFold(c.name, name) })
}

// managedTables have a log that says which of their files count.
var managedTables = []struct{ kind, log string }{
	{"a Delta Lake", "_delta_log"}, {"a Hudi", ".hoodie"}, {"an Iceberg", "metadata/*.metadata.json"},
}

// refuseManagedTable looks for a log in the given folder and, while that could
// be a part of a table, in those above it.
func (e *Engine) refuseManagedTable(ctx context.Context, t *table) error {
	for folder := strings.TrimRight(t.request.From, "/"); ; {
		for _, managed := range managedTables {
			if e.run(ctx, t.loader("binaryFile", pathOption(folder+"/"+managed.log))) == nil {
				return fault{fmt.Errorf("it is in %s table, whose files may hold deleted or rewritten rows; export it to plain Parquet", managed.kind)}
			}
		}
		parent, name := path.Split(folder)
		if parent == "" || name != "data" && !strings.ContainsAny(name, wildcards+"=") {
			return nil
		}
		folder = strings.TrimRight(parent, "/")
	}
}

// checkNanoseconds makes up for Spark's not saying which integers are timestamps,
// nor whether those have a zone.
func (t *table) checkNanoseconds() error {
	rules := t.request.Times
	if !t.nanosAsIntegers || !t.request.Reads(t.layout, schemas.Time) || t.column(schemas.Time).kind != "bigint" ||
		rules.Unit != 0 && rules.Zone.String() == "UTC" {
		return nil
	}
	return reduce.SettingsErrorf("%s has timestamps in nanoseconds, which Spark reads as plain numbers; "+
		"set edges.time_unit: ns and timezone: UTC, or write them in microseconds", t.report.Name)
}
