package postgres_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/postgres"
	"github.com/kindred/kindred/connectors/postgres/pgtest"
	"github.com/kindred/kindred/schemas"
)

const (
	smallGraph = `
		create table follows(src int, dst int); insert into follows values (1, 2);
		create table users(id int, label text); insert into users values (1, 'A');`
	// endless streams more rows than any test reads.
	endless         = "select generate_series(1, 1e12::bigint), 1"
	ourSessions     = " from pg_stat_activity where application_name = 'kindred'"
	noneInSnapshots = "select count(*) = 0" + ourSessions + " and state <> 'idle'"
)

func wantRead(t *testing.T, source connectors.Source, want ...string) {
	t.Helper()
	if got, err := rowsOf(t.Context(), source); err != nil || !cmp.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

// isRetried reports whether Retry starts again after an error.
func isRetried(t *testing.T, err error) (retried bool) {
	synctest.Test(t, func(t *testing.T) {
		failure := err
		retried = postgres.Retry(t.Context(), func() (err error) {
			err, failure = failure, nil
			return err
		}) == nil
	})
	return retried && err != nil
}

func wantRetried(t *testing.T, err error, want bool, parts ...string) {
	t.Helper()
	wantError(t, err, parts...)
	if got := isRetried(t, err); got != want {
		t.Errorf("%v: retried is %t, want %t", err, got, want)
	}
}

func TestOneSnapshot(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	pgtest.Exec(t, server.URL("postgres"), "create role reader login in role pg_read_all_data")
	for name, routes := range map[string]func(t *testing.T, url string) (edges, nodes string){
		"one URL":   func(_ *testing.T, url string) (string, string) { return url, url },
		"two roles": func(_ *testing.T, url string) (string, string) { return url, asRole(url, "reader") },
		"PgBouncer": func(t *testing.T, url string) (string, string) {
			through := server.Bouncer(t, asRole(url, "reader"))
			// Later clients inherit this one's server connection.
			wantRows(t, edgeTable(through, "follows"), "1,2")
			return through, through
		},
	} {
		t.Run(name, func(t *testing.T) {
			url := server.NewDatabase(t)
			pgtest.Exec(t, url, smallGraph)
			edgeURL, nodeURL := routes(t, url)
			snapshots := newSnapshots(t)
			edges := open(t, snapshots, edgeTable(edgeURL, "follows"))
			pgtest.Exec(t, url, "insert into follows values (3, 4); update users set label = 'B'")
			wantRead(t, open(t, snapshots, nodeTable(nodeURL, "users")), "1,A")
			wantRead(t, edges, "1,2")

			if err := snapshots.Close(); err != nil {
				t.Fatal(err)
			}
			await(t, url, noneInSnapshots)
			if got := pgtest.Value(t, edgeURL, "show synchronize_seqscans"); got != "on" {
				t.Error("a setting outlived the snapshot")
			}
			wantRead(t, open(t, snapshots, nodeTable(nodeURL, "users")), "1,B")
		})
	}

	t.Run("two databases", func(t *testing.T) {
		first, second := server.NewDatabase(t), server.NewDatabase(t)
		pgtest.Exec(t, first, smallGraph)
		pgtest.Exec(t, second, smallGraph+"update users set label = 'B'")
		snapshots := newSnapshots(t)
		edges := open(t, snapshots, edgeTable(first, "follows"))
		wantRead(t, open(t, snapshots, nodeTable(second, "users")), "1,B")
		wantRead(t, edges, "1,2")
	})
}

func TestReloadedTableIsNotReadShort(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	for _, reload := range []string{
		"truncate more_users; insert into more_users values (2, 'B')",
		"create table fresh as table users; drop table users cascade; alter table fresh rename to users",
	} {
		url := server.NewDatabase(t)
		pgtest.Exec(t, url, smallGraph+"create table more_users() inherits (users); insert into more_users values (2, 'B')")
		snapshots := newSnapshots(t)
		open(t, snapshots, edgeTable(url, "follows"))
		pgtest.Exec(t, url, reload)
		source, err := snapshots.Open(t.Context(), nodeTable(url, "users"))
		if err == nil {
			_, err = rowsOf(t.Context(), source)
		}
		wantRetried(t, err, true, "users was truncated or replaced")
		wantRows(t, nodeTable(url, "users"), "1,A", "2,B")
	}
}

// readWhile reads a source, calling interfere at its first batch.
func readWhile(ctx context.Context, source connectors.Source, interfere func() error) error {
	return source.Read(ctx, func(_ int, batch *schemas.Batch) error {
		if batch.Offset == 0 {
			return interfere()
		}
		return nil
	})
}

func TestReadsThatAreCutOff(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	url := server.NewDatabase(t)
	pgtest.Exec(t, url, smallGraph+`
		create view faulty as select i as src, 1 / (500 - i) as dst from generate_series(1, 1000) i;
		create role hasty login in role pg_read_all_data; alter role hasty set statement_timeout = '1s';
		create role restless login in role pg_read_all_data; alter role restless set idle_in_transaction_session_timeout = '50ms'`)

	for name, route := range map[string]string{"direct": url, "PgBouncer": server.Bouncer(t, url)} {
		interrupted := func(ctx context.Context, t *testing.T, interfere func() error) error {
			snapshots := newSnapshots(t)
			err := readWhile(ctx, open(t, snapshots, edgeQuery(route, endless)), interfere)
			if err := snapshots.Close(); err != nil {
				t.Error(err)
			}
			await(t, url, noneInSnapshots)
			return err
		}
		t.Run(name+"/failing view", func(t *testing.T) {
			_, err := load(t.Context(), edgeTable(route, "faulty"))
			wantRetried(t, err, false, "public.faulty", "division by zero")
		})
		t.Run(name+"/killed connection", func(t *testing.T) {
			wantRetried(t, interrupted(t.Context(), t, func() error {
				pgtest.Exec(t, url, "select pg_terminate_backend(pid)"+ourSessions)
				return nil
			}), true, "edges.query")
		})
		t.Run(name+"/failing sink", func(t *testing.T) {
			err := interrupted(t.Context(), t, func() error { return io.ErrUnexpectedEOF })
			if !errors.Is(err, io.ErrUnexpectedEOF) || isRetried(t, err) {
				t.Errorf("got %v, want the sink's error and no retry", err)
			}
		})
		t.Run(name+"/cancelled", func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			if err := interrupted(ctx, t, func() error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
		})
		t.Run(name+"/stalled", func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
			defer cancel()
			_, err := load(ctx, edgeQuery(route, "select 1, 2 from pg_sleep(600)"))
			if !errors.Is(err, context.DeadlineExceeded) || isRetried(t, err) {
				t.Errorf("got %v", err)
			}
			await(t, url, noneInSnapshots)
		})
	}

	t.Run("statement_timeout holds", func(t *testing.T) {
		_, err := load(t.Context(), edgeQuery(asRole(url, "hasty"), "select 1, 2 from pg_sleep(600)"))
		wantRetried(t, err, false, "statement_timeout")
	})
	t.Run("transaction_timeout is explained", func(t *testing.T) {
		// Servers before 17 lack the setting, but can send its code.
		pgtest.Exec(t, url, `create function late() returns int language plpgsql as $$begin raise sqlstate '25P04'; end$$`)
		_, err := load(t.Context(), edgeQuery(url, "select 1, late()"))
		wantRetried(t, err, false, "transaction_timeout must cover")
	})
	t.Run("waiting for another source is no idleness", func(t *testing.T) {
		source := open(t, newSnapshots(t), edgeTable(asRole(url, "restless"), "follows"))
		time.Sleep(200 * time.Millisecond)
		wantRead(t, source, "1,2")
	})
	t.Run("a retry starts from nothing", func(t *testing.T) {
		attempts := 0
		err := postgres.Retry(t.Context(), func() error {
			source := open(t, newSnapshots(t), edgeTable(url, "follows"))
			if attempts++; attempts == 1 {
				pgtest.Exec(t, url, "insert into follows values (3, 4); select pg_terminate_backend(pid, 30000)"+ourSessions)
			}
			rows, err := rowsOf(t.Context(), source)
			if err == nil && len(rows) != 2 {
				t.Errorf("got %q", rows)
			}
			return err
		})
		if err != nil || attempts != 2 {
			t.Errorf("got %v after %d attempts", err, attempts)
		}
	})
	t.Run("mistakes are not retried", func(t *testing.T) {
		_, err := load(t.Context(), edgeTable(server.URL("absent"), "follows"))
		wantRetried(t, err, false, "edges.from", `"absent" does not exist`)
		_, err = load(t.Context(), edgeTable(asRole(url, pgtest.PasswordRole), "follows"))
		wantRetried(t, err, false, "password authentication failed")
	})
}

func TestRetryIsBounded(t *testing.T) {
	_, down := load(t.Context(), edgeTable("postgres:///social?host="+t.TempDir(), "follows"))
	synctest.Test(t, func(t *testing.T) {
		attempts := 0
		attempt := func() error {
			attempts++
			return fmt.Errorf("loading: %w", down)
		}
		if err := postgres.Retry(t.Context(), attempt); !errors.Is(err, down) || attempts != 4 {
			t.Errorf("got %v after %d attempts", err, attempts)
		}

		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		attempts = 0
		if err := postgres.Retry(ctx, attempt); !errors.Is(err, context.DeadlineExceeded) || attempts != 1 {
			t.Errorf("got %v after %d attempts", err, attempts)
		}
	})
}

func TestReplica(t *testing.T) {
	t.Parallel()
	primary := pgtest.Start(t)
	url := primary.URL("postgres")
	pgtest.Exec(t, url, smallGraph+"create role reader login in role pg_read_all_data")
	replica := asRole(primary.Replica(t, "-c", "max_standby_streaming_delay=0").URL("postgres"), "reader")

	snapshots := newSnapshots(t)
	edges := open(t, snapshots, edgeTable(replica, "follows"))
	wantRead(t, open(t, snapshots, nodeTable(replica+"&work_mem=1MB", "users")), "1,A")
	wantRead(t, edges, "1,2")

	idle := open(t, newSnapshots(t), edgeTable(replica, "follows"))
	err := readWhile(t.Context(), open(t, newSnapshots(t), edgeQuery(replica, endless)), func() error {
		pgtest.Exec(t, url, "delete from follows")
		pgtest.Exec(t, url, "vacuum follows")
		// A commit sends the log that vacuum wrote.
		pgtest.Exec(t, url, "delete from users")
		return nil
	})
	await(t, replica, "select count(*) = 0 from users")
	wantRetried(t, err, true, "hot_standby_feedback", "max_standby_streaming_delay")
	_, err = rowsOf(t.Context(), idle)
	wantRetried(t, err, true, "hot_standby_feedback", "max_standby_streaming_delay")
}
