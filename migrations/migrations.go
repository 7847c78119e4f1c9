// Package migrations holds the SQL that builds the results schema, as one
// numbered series of files for each database.
//
// A migration that has been released never changes. A new one only adds: a
// column goes at the end of its table and, in Postgres, reaches its view
// through "create or replace view". That keeps users' grants and the views
// that they built on ours.
package migrations

import (
	"embed"
	"io/fs"
)

//go:embed sqlite/*.sql postgres/*.sql
var files embed.FS

// SQLite returns the scripts for SQLite. A schema that has had the first n of
// them is at version n.
func SQLite() []string { return scripts("sqlite") }

// Postgres is like [SQLite]. Its scripts build in the first schema of the
// search path.
func Postgres() []string { return scripts("postgres") }

func scripts(folder string) (series []string) {
	// Embedded files cannot fail to be read, and are listed in order.
	names, _ := fs.Glob(files, folder+"/*.sql")
	for _, name := range names {
		script, _ := files.ReadFile(name)
		series = append(series, string(script))
	}
	return series
}
