package store

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/stdlib"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors/postgres"
	"github.com/kindred/kindred/connectors/postgres/pgtest"
	"github.com/kindred/kindred/schemas"
	"github.com/kindred/kindred/schemas/schemastest"
)

// TestStore runs every behaviour on each database. One server serves them all.
func TestStore(t *testing.T) {
	behaviours := map[string]func(*testing.T, config.Results){
		"layout":              testLayout,
		"released migrations": testReleasedMigrations,
		"history views":       testHistoryViews,
		"rejected set":        testRejectedSet,
		"changing groupings":  testChangingGroupings,
		"name clash":          testNameClash,
		"pruning sets":        testPruningSets,
		"killed set":          testKilledSet,
		"round trip":          testRoundTrip,
		"indexes":             testIndexes,
		"re-ranking":          testReranking,
		"judge":               testJudge,
		"failed run":          testFailedRun,
		"references":          testReferences,
		"publish":             testPublish,
		"prune":               testPrune,
		"no store":            testNoStore,
		"versions":            testVersions,
		"simultaneous runs":   testSimultaneousRuns,
		"polling reader":      testPollingReader,
		"slow reader":         testSlowReader,
		"cancelled wait":      testCancelledWait,
		"killed":              testKilled,
		"lapsed lease":        testLapsedLease,
	}
	each := func(t *testing.T, place func(*testing.T) config.Results) {
		for name, behaviour := range behaviours {
			t.Run(name, func(t *testing.T) { behaviour(t, place(t)) })
		}
	}
	t.Run("SQLite", func(t *testing.T) { each(t, func(t *testing.T) config.Results { return newFile(t) }) })
	t.Run("Postgres", func(t *testing.T) {
		server := pgtest.Start(t)
		each(t, func(t *testing.T) config.Results { return config.Results{To: server.NewDatabase(t), Schema: "kindred"} })
		testPostgresOnly(t, server)
	})
}

func newFile(t testing.TB) config.Results {
	return config.Results{To: filepath.Join(t.TempDir(), "kindred.db")}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got error %v, want one with %q", err, part)
	}
}

func mustOpen(t testing.TB, results config.Results, access Access) *Store {
	t.Helper()
	s, err := Open(t.Context(), results, access)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func always(_, _ *schemas.Record) bool { return true }

// night is a run of the graph "follows" for a day of January 2027.
func night(id string, day int) *schemas.Record {
	return schemastest.Record(id, "follows", fmt.Sprintf("2027-01-%02d", day))
}

// save takes a record through Begin and Finish.
func save(t testing.TB, s *Store, record *schemas.Record, judge Judge) *schemas.Record {
	t.Helper()
	begun := record.Run
	must(t, s.Begin(t.Context(), &begun))
	must(t, s.Finish(t.Context(), schemas.Set{record}, judge))
	return record
}

// states lists the runs as "id status", with a star if published.
func states(t testing.TB, s *Store) string {
	t.Helper()
	runs, err := s.Runs(t.Context(), Filter{})
	must(t, err)
	return describe(runs)
}

func describe(runs []schemas.Run) string {
	var all []string
	for _, run := range runs {
		state := run.ID + " " + string(run.Status)
		if run.Published {
			state += "*"
		}
		all = append(all, state)
	}
	return strings.Join(all, ", ")
}

func wantStates(t testing.TB, s *Store, want string) {
	t.Helper()
	if got := states(t, s); got != want {
		t.Errorf("the runs are %q, want %q", got, want)
	}
}

// consumer reads a store as a recommender would, with none of our code.
type consumer struct {
	testing.TB
	*sql.DB
}

func newConsumer(t testing.TB, results config.Results) consumer {
	t.Helper()
	var db *sql.DB
	if config.IsPostgres(results.To) {
		settings, err := postgres.ConnConfig(results.To)
		must(t, err)
		settings.RuntimeParams["search_path"] = results.Schema
		db = stdlib.OpenDB(*settings)
	} else {
		var err error
		db, err = sql.Open("sqlite", results.To)
		must(t, err)
	}
	t.Cleanup(func() { must(t, db.Close()) })
	return consumer{t, db}
}

func (c consumer) do(statement string, args ...any) {
	c.Helper()
	_, err := c.Exec(statement, args...)
	must(c, err)
}

func (c consumer) table(query string, args ...any) (columns []string, all []schemas.Row) {
	c.Helper()
	rows, err := c.Query(query, args...)
	must(c, err)
	defer func() { _ = rows.Close() }()
	columns, err = rows.Columns()
	must(c, err)
	for rows.Next() {
		row, cells := make(schemas.Row, len(columns)), make([]any, len(columns))
		for i := range row {
			cells[i] = &row[i]
		}
		must(c, rows.Scan(cells...))
		all = append(all, row)
	}
	must(c, rows.Err())
	return columns, all
}

// text spells a query's rows as in "a 1, b 2".
func (c consumer) text(query string, args ...any) string {
	c.Helper()
	_, rows := c.table(query, args...)
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = strings.Trim(fmt.Sprint(row), "[]")
	}
	return strings.Join(lines, ", ")
}

func (c consumer) want(query, want string) {
	c.Helper()
	if got := c.text(query); got != want {
		c.Errorf("%s: got %q, want %q", query, got, want)
	}
}
