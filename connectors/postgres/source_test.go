package postgres_test

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/postgres"
	"github.com/kindred/kindred/connectors/postgres/pgtest"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

func edgeTable(url, table string) connectors.Request {
	return connectors.NewRequest(connectors.OfEdges, config.Source{From: url, Table: table})
}

func edgeQuery(url, query string) connectors.Request {
	return connectors.NewRequest(connectors.OfEdges, config.Source{From: url, Query: query})
}

func nodeTable(url, table string) connectors.Request {
	return connectors.NodeRequest(config.Nodes{Source: config.Source{From: url, Table: table}})
}

func asRole(url, role string) string { return strings.Replace(url, "postgres@", role+"@", 1) }

func newSnapshots(t testing.TB) *postgres.Snapshots {
	snapshots := new(postgres.Snapshots)
	t.Cleanup(func() {
		if err := snapshots.Close(); err != nil {
			t.Error(err)
		}
	})
	return snapshots
}

func open(t testing.TB, snapshots *postgres.Snapshots, request connectors.Request) connectors.Source {
	t.Helper()
	source, err := snapshots.Open(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return source
}

// rowsOf spells each row as its values, joined by commas.
func rowsOf(ctx context.Context, source connectors.Source) (rows []string, err error) {
	err = source.Read(ctx, func(_ int, batch *schemas.Batch) error {
		if batch.Offset != int64(len(rows)) || batch.Origin.First != batch.Offset+1 {
			return fmt.Errorf("after %d rows the offset is %d and the first row %d", len(rows), batch.Offset, batch.Origin.First)
		}
		for row := range batch.Rows {
			var values []string
			for _, column := range batch.Columns {
				if len(column.Cells) > 0 {
					values = append(values, column.String(row))
				}
			}
			if len(batch.Times[schemas.Time].Ticks) > 0 {
				values = append(values, spellTime(batch.Times[schemas.Time].Ticks[row], batch.Times[schemas.Time].Scale))
			}
			rows = append(rows, strings.Join(values, ","))
		}
		return nil
	})
	return rows, errors.Join(err, source.Close())
}

func spellTime(tick kpa.Tick, scale kpa.Scale) string {
	switch {
	case tick == schemas.NoTime:
		return "none"
	case scale == kpa.Instants:
		return time.Unix(0, int64(tick)).UTC().Format(time.RFC3339Nano)
	case scale == kpa.Fractions && tick == kpa.FractionTick(2.5):
		return "2.5"
	}
	return strconv.FormatInt(int64(tick), 10)
}

// load reads one source in a snapshot of its own.
func load(ctx context.Context, request connectors.Request) (rows []string, err error) {
	var snapshots postgres.Snapshots
	source, err := snapshots.Open(ctx, request)
	if err == nil {
		rows, err = rowsOf(ctx, source)
	}
	return rows, errors.Join(err, snapshots.Close())
}

func wantRows(t *testing.T, request connectors.Request, want ...string) {
	t.Helper()
	got, err := load(t.Context(), request)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%s%s: error %v, rows (-want +got):\n%s", request.Table, request.Query, err, diff)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an error with %q", err, part)
		}
	}
}

func wantRefused(t *testing.T, request connectors.Request, parts ...string) {
	t.Helper()
	_, err := load(t.Context(), request)
	wantError(t, err, parts...)
}

func TestTableNames(t *testing.T) {
	t.Parallel()
	url := pgtest.Start(t).NewDatabase(t)
	pgtest.Exec(t, url, `create schema "Sales"; create schema "a.b"`)
	for _, name := range []string{
		`follows`, `likes`, `"Likes"`, `"Friend"`, `"Sales"."Orders"`, `"user"`, `"my edges"`, `"v1.2"`, `"a.b"."c.d"`,
		`"say ""hi"""`, `"x; drop table follows"`, `"ärger"`,
	} {
		pgtest.Exec(t, url, fmt.Sprintf("create table %s as select '%[1]s' as src, 1 as dst", name))
	}
	for typed, meant := range map[string]string{
		`follows`: `follows`, `public.follows`: `follows`, `PUBLIC.Follows`: `follows`, `"public"."follows"`: `follows`,
		`likes`: `likes`, `Likes`: `"Likes"`, `"Likes"`: `"Likes"`, `Friend`: `"Friend"`,
		`Sales.Orders`: `"Sales"."Orders"`, `"Sales".Orders`: `"Sales"."Orders"`,
		`user`: `"user"`, `my edges`: `"my edges"`, `v1.2`: `"v1.2"`, `public."v1.2"`: `"v1.2"`, `"a.b"."c.d"`: `"a.b"."c.d"`,
		`say "hi"`: `"say ""hi"""`, `"say ""hi"""`: `"say ""hi"""`,
		`x; drop table follows`: `"x; drop table follows"`, `ärger`: `"ärger"`,
	} {
		wantRows(t, edgeTable(url, typed), meant+",1")
	}
	wantRefused(t, edgeTable(url, "folows"), "edges.table folows in database test1 at ", "no such table")
	wantRefused(t, edgeTable(url, "a.b.c"), "no such table")
	wantRefused(t, edgeTable(url, `"Follows"`), "did you mean public.follows?")
	wantRefused(t, edgeTable(url, "sales.orders"), `did you mean "Sales"."Orders"?`)
	wantRefused(t, edgeTable(url, ""), "set edges.table or edges.query")
}

func TestRelations(t *testing.T) {
	t.Parallel()
	url := pgtest.Start(t).NewDatabase(t)
	pgtest.Exec(t, url, `
		create table follows(id serial, gone int, "Follower ID" int, followee_id int, note text) partition by range (id);
		create table early partition of follows for values from (1) to (2);
		create table late partition of follows default;
		alter table follows drop column gone;
		insert into follows("Follower ID", followee_id, note) values (1, 2, '; -- x'), (3, 4, null);
		create view recent as select * from follows where id > 1;
		create materialized view frozen as table follows;
		create table parent(src int, dst int generated always as (src + 1) stored);
		create table child() inherits (parent);
		insert into parent values (1); insert into child values (3);
		create table nothing(src int, dst int);
		create table backwards(dst int, note text, src int); insert into backwards values (2, '', 1), (4, '', 3);
		create table padded(src char(5), dst numeric(5, 2)); insert into padded values ('1', 2);
		create table elder(src int, dst int); create table heir() inherits (elder); insert into heir values (1, 2)`)

	wantRows(t, edgeTable(url, "follows"), "1,2", "3,4")
	wantRows(t, edgeTable(url, "recent"), "3,4")
	wantRows(t, edgeTable(url, "frozen"), "1,2", "3,4")
	wantRows(t, edgeTable(url, "parent"), "1,2", "3,4")
	wantRows(t, edgeTable(url, "child"), "3,4")
	wantRows(t, edgeTable(url, "nothing"))
	wantRows(t, edgeTable(url, "elder"), "1,2")
	wantRows(t, edgeTable(url, "padded"), "1,2")
	request := edgeTable(url, "backwards")
	wantRows(t, request, "1,2", "3,4")
	request.Where = "src > 1"
	wantRows(t, request, "3,4")

	for _, where := range []string{"note is not null", "follows.id = 1 or false -- first", "note like '%x';"} {
		request := edgeTable(url, "follows")
		request.Where = where
		wantRows(t, request, "1,2")
	}
	const query = `select "Follower ID", followee_id from follows where note = `
	for _, ending := range []string{
		`'; -- x'`, `'; -- x';`, "'; -- x' ; ;\n", `'; -- x' -- it's all; really`, "'; -- x'; -- it's all\n/* really; */",
		`$$; -- x$$`, `$a$; -- x$a$;`, `'; -- x' and note <> E'\'; --'`, "/* ; */ '; -- x' -- ;\n and true",
	} {
		wantRows(t, edgeQuery(url, query+ending), "1,2")
	}
	wantRows(t, edgeQuery(url, "with a as (select 1 as id) select a.id, b.id from a, (values (2)) b(id)"), "1,2")

	wantRefused(t, edgeQuery(url, "select 1, 2; drop table follows"), "edges.query", "syntax error")
	wantRefused(t, edgeQuery(url, "select nextval('follows_id_seq'), 2"), "read-only")
	wantRefused(t, edgeQuery(url, "select id, notes from follows"), `column "notes" does not exist`, "Perhaps you meant")
	wantRefused(t, edgeQuery(url, "select 1 as a, 2 as b, 3 as c"), "the columns are a, b, c")
	wantRefused(t, edgeQuery(url, "select"), "edges.source")
}

func TestInfoAndBatches(t *testing.T) {
	t.Parallel()
	url := pgtest.Start(t).NewDatabase(t)
	pgtest.Exec(t, url, `
		create table big as select 'n' || i as src, i as dst, i * 10 as ts from generate_series(1, 10000) i; analyze big;
		create view risky as select *, 1 / (dst - dst) as weight from big`)
	request := edgeTable(url+"&password=hush", "risky")
	info := open(t, newSnapshots(t), request).Info()
	report := info.Report
	if info.Rows != 10000 || report.Format != "Postgres view" || !cmp.Equal(report.Unused, []string{"weight"}) ||
		!strings.HasPrefix(report.Name, "public.risky in database test1 at ") || strings.Contains(report.Name, "hush") {
		t.Errorf("got %+v", info)
	}

	var timed, untimed []string
	for i := 1; i <= 10000; i++ {
		timed, untimed = append(timed, fmt.Sprintf("n%d,%d,%d", i, i, i*10)), append(untimed, fmt.Sprintf("n%d,%d", i, i))
	}
	wantRows(t, request, timed...)
	request.SkipTimes = true
	wantRows(t, request, untimed...)
}

func TestPrivileges(t *testing.T) {
	t.Parallel()
	url := pgtest.Start(t).NewDatabase(t)
	pgtest.Exec(t, url, `
		create table users(id int, email text, label text); insert into users values (1, 'a@example.com', 'NO');
		create table follows(src int, dst int); insert into follows values (1, 2), (3, 4);
		create table private(src int, dst int);
		create role reader login; revoke temporary on database test1 from public;
		grant select (id, label) on users to reader; grant select on follows to reader;
		alter table follows enable row level security; create policy some_rows on follows using (src = 1)`)
	reader := asRole(url, "reader")

	wantRows(t, nodeTable(reader, "users"), "1,NO")
	_, err := newSnapshots(t).Open(t.Context(), edgeTable(reader, "private"))
	wantError(t, err, "permission denied", "SELECT")
	wantRefused(t, edgeTable(reader, "follows"), "row-level security", "edges.query: select * from public.follows")
	wantRows(t, edgeQuery(reader, "select * from public.follows"), "1,2")
	wantRows(t, edgeTable(url, "follows"), "1,2", "3,4")
}

func BenchmarkRead(b *testing.B) {
	url := pgtest.Start(b).NewDatabase(b)
	pgtest.Exec(b, url, `create table edges as
		select i as src, i / 10 as dst, to_timestamp(i) as ts from generate_series(1, 1e6::bigint) i`)
	b.ReportAllocs()
	for b.Loop() {
		var snapshots postgres.Snapshots
		err := open(b, &snapshots, edgeTable(url, "edges")).Read(b.Context(), func(int, *schemas.Batch) error { return nil })
		if err := errors.Join(err, snapshots.Close()); err != nil {
			b.Fatal(err)
		}
	}
}
