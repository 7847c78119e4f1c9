package store

import (
	"strings"
	"testing"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors/postgres/pgtest"
	"github.com/kindred/kindred/schemas"
)

func testPostgresOnly(t *testing.T, server *pgtest.Server) {
	place := func(t *testing.T) config.Results { return config.Results{To: server.NewDatabase(t), Schema: "kindred"} }
	t.Run("comments", func(t *testing.T) { testComments(t, place(t)) })
	t.Run("rights", func(t *testing.T) { testRights(t, place(t)) })
	t.Run("schema names", func(t *testing.T) { testSchemaNames(t, place(t)) })
	t.Run("lost connection", func(t *testing.T) { testLostConnection(t, place(t)) })
	t.Run("narrow encoding", func(t *testing.T) { testNarrowEncoding(t, server) })
	t.Run("read-only", func(t *testing.T) { testReadOnlyServer(t, place(t)) })
	t.Run("odd server settings", func(t *testing.T) {
		results := place(t)
		alterDatabase(t, results, `set datestyle = 'SQL, DMY'`, `set timezone = 'Pacific/Auckland'`,
			`set extra_float_digits = -5`, `set default_transaction_isolation = serializable`)
		testSimultaneousRuns(t, results)
		nights, err := mustOpen(t, results, Read).Nights(t.Context(), "follows")
		must(t, err)
		if last := nights[len(nights)-1]; last.AsOf != "2027-01-06" || *last.Tuning.Value != *night("", 6).Result.Tuning.Theta.Value {
			t.Errorf("got %s with θ %v", last.AsOf, *last.Tuning.Value)
		}
	})
	t.Run("PgBouncer", func(t *testing.T) {
		direct := place(t)
		pooled := config.Results{To: server.Bouncer(t, direct.To), Schema: direct.Schema}
		testSimultaneousRuns(t, pooled)
		newConsumer(t, direct).want(`select count(*) from pg_locks where locktype = 'advisory'`, "0")
		if path := pgtest.Value(t, pooled.To, `show search_path`); strings.Contains(path, "kindred") {
			t.Errorf("the next client of the pool got the search path %s", path)
		}
	})
}

func alterDatabase(t *testing.T, results config.Results, changes ...string) {
	name := pgtest.Value(t, results.To, `select quote_ident(current_database())`)
	for _, change := range changes {
		pgtest.Exec(t, results.To, "alter database "+name+" "+change)
	}
}

func testComments(t *testing.T, results config.Results) {
	mustOpen(t, results, Write)
	newConsumer(t, results).want(`select relname::text, attname::text from pg_class c join pg_attribute on attrelid = c.oid and attnum > 0
		where relnamespace = 'kindred'::regnamespace and relkind in ('r', 'v')
		and (obj_description(c.oid, 'pg_class') is null or col_description(c.oid, attnum) is null)`, "")
}

func testRights(t *testing.T, admin config.Results) {
	as := func(role string) config.Results {
		return config.Results{To: strings.Replace(admin.To, "postgres@", role+":hush@", 1), Schema: admin.Schema}
	}
	job, ranker := as("job"), as("ranker")
	pgtest.Exec(t, admin.To, `create role job login; create role ranker login; revoke all on schema public from public`)
	_, err := Probe(t.Context(), job)
	wantError(t, err, `create schema "kindred" authorization "job"`)
	_, err = Open(t.Context(), job, Write)
	wantError(t, err, `create schema "kindred" authorization "job"`)

	pgtest.Exec(t, admin.To, `create schema kindred; grant usage, create on schema kindred to job`)
	description, err := Probe(t.Context(), job)
	if err != nil || strings.Contains(description, "hush") {
		t.Errorf("Probe = %q, %v", description, err)
	}
	save(t, mustOpen(t, job, Write), night("a", 1), always)
	_, err = Open(t.Context(), ranker, Read)
	wantError(t, err, "permission denied")

	pgtest.Exec(t, admin.To, `grant usage on schema kindred to ranker; grant select on all tables in schema kindred to ranker`)
	wantStates(t, mustOpen(t, ranker, Read), "a complete*")
	_, err = Probe(t.Context(), ranker)
	wantError(t, err, "permission denied")

	must(t, openNextVersion(t, job, Upgrade, addColumn(job)))
	newConsumer(t, ranker).want(`select distinct run_id, lift from current_tuning_degrees`, "a <nil>")
}

func testSchemaNames(t *testing.T, results config.Results) {
	for _, results.Schema = range []string{`Odd "one", é; drop`, "select", "public", strings.Repeat("long", 20)} {
		save(t, mustOpen(t, results, Write), night("a", 1), always)
		wantStates(t, mustOpen(t, results, Read), "a complete*")
	}
	pgtest.Exec(t, results.To, `create schema app; create table app.groups as select 7 as id`)
	results.Schema = "app"
	_, err := Open(t.Context(), results, Write)
	wantError(t, err, "set results.schema")
	newConsumer(t, results).want(`select tablename::text, id from pg_tables, groups where schemaname = 'app'`, "groups 7")
}

func testLostConnection(t *testing.T, results config.Results) {
	s := mustOpen(t, results, Write)
	cut := func(*transaction) {
		pgtest.Exec(t, results.To, `select pg_terminate_backend(pid, 5000) from pg_stat_activity
			where datname = current_database() and pid <> pg_backend_pid() and backend_type = 'client backend'`)
	}
	first := save(t, s, night("a", 1), always)
	cut(nil) // An idle connection is replaced.
	record := night("b", 2)
	must(t, s.Begin(t.Context(), &night("b", 2).Run))

	attempts := 0
	s.dialect = interrupter{s.dialect, func(*transaction) {
		if attempts++; attempts == 1 {
			cut(nil)
		}
		wantViewsToShow(t, newConsumer(t, results), first)
	}}
	must(t, s.Finish(t.Context(), schemas.Set{record}, always))
	wantViewsToShow(t, newConsumer(t, results), record)
	wantStates(t, s, "b complete*, a complete")
	if attempts != 2 {
		t.Errorf("the write took %d attempts, want 2", attempts)
	}
}

func testNarrowEncoding(t *testing.T, server *pgtest.Server) {
	pgtest.Exec(t, server.URL("postgres"), `create database narrow encoding 'LATIN1' template template0`)
	results := config.Results{To: server.URL("narrow"), Schema: "kindred"}
	_, err := Probe(t.Context(), results)
	wantError(t, err, "its encoding is LATIN1")
	_, err = Open(t.Context(), results, Write)
	wantError(t, err, "its encoding is LATIN1")
}

func testReadOnlyServer(t *testing.T, results config.Results) {
	save(t, mustOpen(t, results, Write), night("a", 1), always)
	alterDatabase(t, results, `set default_transaction_read_only = on`)
	_, err := Open(t.Context(), results, Write)
	wantError(t, err, "read-only")
	_, err = Probe(t.Context(), results)
	wantError(t, err, "read-only")
	wantStates(t, mustOpen(t, results, Read), "a complete*")
}
