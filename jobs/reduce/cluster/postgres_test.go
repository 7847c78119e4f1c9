package cluster_test

import (
	"fmt"
	"io"
	"net"
	"net/url"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/kindred/kindred/connectors/postgres/pgtest"
	"github.com/kindred/kindred/connectors/spark/sparktest"
	"github.com/kindred/kindred/jobs/reduce/cluster"
	"github.com/kindred/kindred/schemas"
)

const password = `hunter2 secret '\${x}@`

// relay puts a database's socket on a loopback port, since JDBC needs one, and
// returns the URL for the role that has a password. It calls accepted for each
// connection, before passing it on.
func relay(t *testing.T, database string, accepted func()) string {
	t.Helper()
	target, err := pgconn.ParseConfig(database)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	network, socket := pgconn.NetworkAddress(target.Host, target.Port)
	pipe := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			accepted()
			if server, err := net.Dial(network, socket); err == nil {
				go pipe(client, server)
				go pipe(server, client)
			}
		}
	}()
	return fmt.Sprintf("postgres://%s@%s/%s?sslmode=disable", url.UserPassword(pgtest.PasswordRole, password), listener.Addr(), target.Database)
}

func newSocialDatabase(t *testing.T) string {
	t.Helper()
	sparktest.RequirePostgresDriver(t)
	database := pgtest.Start(t).NewDatabase(t)
	values := lines("(0, 0, '-infinity')", randomEdges(6, 3000, 240), func(_ int, e edge) string {
		return fmt.Sprintf("(%d, %d, '%s')", e.source, e.target, e.time().Format("2006-01-02 15:04"))
	})
	pgtest.Exec(t, database, `
		create table "it's ${x}" (follower_id bigint, followee_id numeric(30, 2), created_at timestamp) partition by hash (follower_id);
		create table even partition of "it's ${x}" for values with (modulus 2, remainder 0);
		create table odd partition of "it's ${x}" for values with (modulus 2, remainder 1);
		insert into "it's ${x}" values `+strings.Join(values, ", ")+`;
		create view follows as table "it's ${x}";
		create table users as select id, (array['NA', 'a\b', 'Ærø', 'EU', null])[id % 5 + 1] as country from generate_series(0, 480) as id;
		create role `+pgtest.PasswordRole+` login password $$`+password+`$$;
		create role analyst role `+pgtest.PasswordRole+`;
		grant select on all tables in schema public to analyst, `+pgtest.PasswordRole)
	return database
}

func TestPostgresTableAndQuery(t *testing.T) {
	spark := sparktest.Shared(t)
	from := relay(t, newSocialDatabase(t), func() {})
	plan := newPlan(t, options(spark.URL, from, from, "edges.table=replaced", "edges.where=follower_id <> 3 or followee_id = 1 -- a comment",
		`nodes.query=select id, country from users where country is distinct from 'it''s \';`, "nodes.group=country",
		"edges.missing_time=first", "timezone=America/New_York", "history.resolution=2d"))
	plan.Settings.Edges.Table = `it's ${x}`
	requireParity(t, plan)

	engine := cluster.New(plan)
	description, err := engine.Describe(t.Context())
	if err != nil || engine.Close() != nil {
		t.Fatal(err)
	}
	for what, text := range map[string]string{"the description": fmt.Sprint(description), "the cluster's log": spark.Logs(t)} {
		if strings.Contains(text, "hunter2") {
			t.Errorf("the password is in %s", what)
		}
	}
}

func TestPostgresUUIDsAndZonedTimes(t *testing.T) {
	spark := sparktest.Shared(t)
	from := strings.Replace(relay(t, newSocialDatabase(t), func() {}), "?", "?role=analyst&", 1)
	requireParity(t, askForAll(newPlan(t, options(spark.URL, from, "", "edges.missing_time=drop", "edges.repeats=keep", "timezone=Asia/Kolkata", "history.resolution=1d",
		"edges.ended=deleted_at", "edges.weight=followee_id",
		`edges.query=select md5(follower_id::text)::uuid as src, md5(followee_id::int::text)::uuid as dst, created_at::timestamptz, followee_id,
			(array[null, 'infinity', '9999-12-31', created_at::timestamptz + interval '30 hours'])[follower_id % 4 + 1] as deleted_at,
			follower_id % 2 = 0 as src_label, followee_id % 2 = 0 as dst_label from follows where current_user = 'analyst'`))))
}

func TestPartsShareOneSnapshot(t *testing.T) {
	spark, database := sparktest.Shared(t), newSocialDatabase(t)
	// From the second connection on, which is Spark's first, each finds more rows.
	connections := 0
	from := relay(t, database, func() {
		if connections++; connections > 1 {
			pgtest.Exec(t, database, `insert into "it's ${x}" select n, n, now() from generate_series(1, 50) as n; delete from users`)
		}
	})
	plan := newPlan(t, options(spark.URL, from, from, "edges.table=follows", "edges.time=none", "edges.repeats=keep", "nodes.table=users", "nodes.group=country"))
	got, err := onSpark(t, plan)
	if err != nil {
		t.Fatal(err)
	}
	if now := pgtest.Value(t, database, "select count(*) > 3400 from follows"); got[0].Input.Rows != 3001 || got[0].Input.Edges == 0 || now != "t" {
		t.Errorf("got %+v; the table grew: %s", got[0].Input, now)
	}
}

func TestPostgresFailures(t *testing.T) {
	spark, database := sparktest.Shared(t), newSocialDatabase(t)
	from := relay(t, database, func() {})
	for _, c := range []struct{ from, query, want string }{
		{database, "select 1, 2", "cannot use the socket"},
		{from, "select id as src, 1 / (id - 400) as dst from users", "division by zero"},
		{from, "select 1 as src, 2.5 as dst", `"2.5"`},
		{strings.Replace(from, "hunter2", "hunter2x", 1), "select 1, 2", "password authentication failed"},
	} {
		err := readError(t, newPlan(t, options(spark.URL, c.from, "", "edges.query="+c.query)))
		if requireError(t, err, c.want); strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("the password is in %v", err)
		} else if err != nil && strings.Contains(schemas.WithoutQuote(err), `"2.5"`) {
			t.Errorf("an id would be stored with %v", err)
		}
	}
}
