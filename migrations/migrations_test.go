package migrations

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"testing"
)

func TestBothSeriesAreNumberedAlike(t *testing.T) {
	sqlite, _ := fs.Glob(files, "sqlite/*")
	postgres, _ := fs.Glob(files, "postgres/*")
	if len(sqlite) == 0 || len(sqlite) != len(postgres) {
		t.Fatalf("the series are %v and %v", sqlite, postgres)
	}
	for i, name := range sqlite {
		if name = path.Base(name); name != path.Base(postgres[i]) || !strings.HasPrefix(name, fmt.Sprintf("%04d_", i+1)) {
			t.Errorf("migration %d is %s and %s", i+1, sqlite[i], postgres[i])
		}
	}
}

// Dropping or renaming would take users' grants and views along.
func TestMigrationsOnlyAdd(t *testing.T) {
	destructive := regexp.MustCompile(`(?i)\b(drop (table|view|column)|rename)\b`)
	for _, script := range append(SQLite(), Postgres()...) {
		if found := destructive.FindString(script); found != "" {
			t.Errorf("a migration says %q", found)
		}
	}
}
