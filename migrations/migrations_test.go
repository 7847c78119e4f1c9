package migrations

import (
	"regexp"
	"slices"
	"testing"

	"github.com/kindred/kindred/schemas"
)

func TestEveryTableIsFullyDefined(t *testing.T) {
	for _, table := range tables() {
		if table.Doc == "" || table.Since < 1 || table.Since > schemas.Version || table.HistorySince > schemas.Version {
			t.Errorf("%s needs a Doc, and a Since of at most %d", table.Name, schemas.Version)
		}
		for _, field := range table.Fields {
			if field.Name == "" || field.Doc == "" || field.Since > schemas.Version {
				t.Errorf("%s: %+v needs the tags column and doc, and no since above %d", table.Name, field, schemas.Version)
			}
		}
		if !slices.IsSortedFunc(table.Fields, func(a, b schemas.Field) int { return a.Since - b.Since }) {
			t.Errorf("%s: a column that is added later must come last", table.Name)
		}
	}
}

// Dropping or renaming would take users' grants and views along.
func TestPostgresMigrationsOnlyAdd(t *testing.T) {
	destructive := regexp.MustCompile(`(?i)\b(drop (table|view|column)|rename)\b`)
	for _, script := range postgres.series() {
		if found := destructive.FindString(script); found != "" {
			t.Errorf("a migration says %q", found)
		}
	}
}
