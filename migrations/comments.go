package migrations

import (
	"fmt"
	"strings"

	"github.com/kindred/kindred/schemas"
)

// versionsTable is made by the store, before the first migration.
var versionsTable = schemas.Table{
	Name: "kindred_migrations", Doc: "The migrations that this schema has had. Internal.",
	Fields: []schemas.Field{
		{Name: "version", Doc: "The number of the migration."},
		{Name: "applied_at", Doc: "When it was applied, in RFC 3339."},
	},
}

// comments describes every table, view and column to Postgres.
func comments() string {
	var script strings.Builder
	quote := func(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
	describe := func(kind string, table schemas.Table) {
		fmt.Fprintf(&script, "comment on %s %s is %s;\n", kind, table.Name, quote(table.Doc))
		for _, field := range table.Fields {
			fmt.Fprintf(&script, "comment on column %s.%s is %s;\n", table.Name, field.Name, quote(field.Doc))
		}
	}
	describe("table", versionsTable)
	for _, table := range tables() {
		describe("table", table.Table)
	}
	for _, view := range postgres.views() {
		describe("view", view.Table)
	}
	return script.String()
}
