// Package migrations derives the SQL that builds the results schema from the
// tables of package schemas, as one numbered series for each database.
//
// A migration only adds: a column goes at the end of its table and reaches its
// views in place. That keeps users' grants and the views that they built on
// ours. In SQLite, where views bind by name and there are no grants, a table may
// also give way to a view with its name and rows. A released migration keeps its
// effect, which the store's tests check.
package migrations

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindred/kindred/schemas"
)

// SQLite returns the scripts for SQLite. A schema that has had the first n of
// them is at version n.
func SQLite() []string { return sqlite.series() }

// Postgres is like [SQLite]. Its scripts build in the first schema of the
// search path.
func Postgres() []string {
	series := postgres.series()
	series[len(series)-1] += comments()
	return series
}

// dialect is how a database spells what differs.
type dialect struct {
	// types holds those that are not text.
	types map[schemas.FieldType]string
	// clustered ends a table of short rows that has a primary key.
	clustered string
	join      string
	// freezesViews is whether a view keeps the columns that its * stood for at first.
	freezesViews bool
	packsPairs   bool
}

var sqlite = dialect{
	types: map[schemas.FieldType]string{
		schemas.IntegerField: "integer", schemas.RealField: "real", schemas.BooleanField: "integer", schemas.BytesField: "blob",
	},
	clustered:  " without rowid",
	packsPairs: true,
	join:       "cross join", // So that SQLite always starts from the published run.
}

var postgres = dialect{
	types: map[schemas.FieldType]string{
		schemas.IntegerField: "bigint", schemas.RealField: "double precision", schemas.BooleanField: "boolean", schemas.BytesField: "bytea",
		schemas.DateField: "date", schemas.TimestampField: "timestamptz", schemas.JSONField: "jsonb",
	},
	join:         "join",
	freezesViews: true,
}

func (d dialect) series() (series []string) {
	for version := 1; version <= schemas.Version; version++ {
		var statements []string
		for _, table := range tables() {
			if d.packsPairs && table.PackedSince > 0 && table.PackedSince <= version {
				statements = append(statements, d.changePacked(table, version)...)
			} else {
				statements = append(statements, d.changeTable(table, version)...)
			}
		}
		for _, view := range d.views() {
			statements = append(statements, d.changeView(view, version)...)
		}
		series = append(series, strings.Join(statements, ";\n")+";\n")
	}
	return series
}

// table is a table as the database holds it, with its whole key.
type table struct {
	schemas.Table
	refersToRuns bool
}

func tables() []table {
	all := []table{{Table: schemas.RunsTable}}
	for _, bookkeeping := range schemas.BookkeepingTables {
		all = append(all, table{bookkeeping, true})
	}
	// These have no foreign key, which COPY would check row by row. A run is
	// written, and pruned, in one transaction.
	for _, result := range schemas.ResultTables {
		stored := result.Stored()
		if stored.Index != "" {
			stored.Index = "run_id, " + stored.Index
		} else {
			stored.Key = strings.TrimSuffix("run_id, "+stored.Key, ", ")
		}
		all = append(all, table{Table: stored})
	}
	return all
}

// otherIndexes serve the store's own queries.
var otherIndexes = []struct {
	since                int
	name, table, columns string
}{
	{1, "runs_by_start", "runs", "started_at"},
	{1, "runs_by_graph", "runs", "graph, as_of"},
	{1, "publications_by_run", "publications", "run_id"},
	{3, "runs_by_set", "runs", "set_id"},
}

func (d dialect) changeTable(t table, version int) (statements []string) {
	var columns []string
	for _, field := range t.Fields {
		if max(field.Since, t.Since) == version {
			columns = append(columns, d.column(t, field))
		}
	}
	if t.Since == version {
		statements = d.createTable(t, columns)
	} else {
		for _, column := range columns {
			statements = append(statements, fmt.Sprintf("alter table %s add column %s", t.Name, column))
		}
	}
	for _, index := range otherIndexes {
		if index.table == t.Name && index.since == version {
			statements = append(statements, fmt.Sprintf("create index %s on %s (%s)", index.name, t.Name, index.columns))
		}
	}
	return statements
}

func (d dialect) typeOf(field schemas.Field) string { return cmp.Or(d.types[field.Type], "text") }

func (d dialect) column(t table, field schemas.Field) string {
	column := field.Name + " " + d.typeOf(field)
	if !field.Nullable {
		column += " not null"
	}
	if t.refersToRuns && field.Name == "run_id" {
		column += " references runs"
	}
	return column
}

func (d dialect) createTable(t table, columns []string) []string {
	create := fmt.Sprintf("create table %s (%s", t.Name, strings.Join(columns, ", "))
	if t.Key == "" {
		return []string{create + ")", fmt.Sprintf("create index %s_by_run on %[1]s (%s)", t.Name, t.Index)}
	}
	create += ", primary key (" + t.Key + "))"
	hasLongRows := slices.ContainsFunc(t.Fields, func(field schemas.Field) bool {
		return field.Type == schemas.JSONField || field.Type == schemas.BytesField
	})
	if !hasLongRows {
		create += d.clustered
	}
	return []string{create}
}
