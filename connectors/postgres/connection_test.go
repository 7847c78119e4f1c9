package postgres_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/kindred/kindred/connectors/postgres"
	"github.com/kindred/kindred/connectors/postgres/pgtest"
)

func connect(ctx context.Context, url string) (*pgx.Conn, error) {
	settings, err := postgres.ConnConfig(url)
	if err != nil {
		return nil, err
	}
	return pgx.ConnectConfig(ctx, settings)
}

// await polls until a query yields true.
func await(t *testing.T, url, query string) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); pgtest.Value(t, url, query) != "t"; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never true: %s", query)
		}
	}
}

func TestMalformedURLsKeepThePassword(t *testing.T) {
	for _, url := range []string{
		"postgres://ann:hush@hush@db/social",
		"postgres://ann:hush/hush@db/social",
		"postgres://ann:123/hush@db/social",
		"postgres://ann:/hush@db/social",
		"postgres://ann:123/hush?hush=hush@db/social",
		"postgres://ann:hush@hush/hush@db/social",
		"postgres://ann:hush%zzhush@db/social",
		"postgres://ann:hush hush@db/social",
		"postgres://ann:hush@[hush@db/social",
		"postgres://ann:hush/social",
		"postgres://ann:hush@db:port/social",
		"postgres://ann:hush@db/social?sslmode=perhaps",
		"postgres://db?password=hush@hush",
		"postgres://db:5432?password=hush@hush",
		"postgres://db/social&password=hush",
		"postgres://db/social?password=hush&hush",
		"postgres://db/social?password=hush&hush=hush",
		"postgres://db/social?password=hush&hu%73h=hush",
		"postgres://db/social?password=hush=hush",
		"postgres://db/social?password:hush",
		"postgres://db/social?sslmode=disable?password=hush",
		"postgres:/ann:hush@db/social",
		"host=db password=hush",
	} {
		if _, err := postgres.ConnConfig(url); err == nil || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got %v, want an error without the password", url, err)
		}
	}
}

func TestWellFormedURLs(t *testing.T) {
	for url, password := range map[string]string{
		"postgres://ann:p%40ss%2F@db/social":                                  "p@ss/",
		"postgresql://ann:a:b#c?d$e&f=g@db:6432/social?sslmode=require":       "a:b#c?d$e&f=g",
		"postgres://db/social?user=ann@example.com&password=p@ss":             "p@ss",
		"postgres://db/social?password=p&sslmode=disable&application_name=me": "p",
		"postgres://ann:p@[::1]:5432,db/social?work_mem=1GB":                  "p",
	} {
		settings, err := postgres.ConnConfig(url)
		if err != nil || settings.Password != password || settings.Database != "social" || settings.ConnectTimeout == 0 {
			t.Errorf("%s: got %+v, %v", url, settings, err)
		}
	}
	_, err := postgres.ConnConfig("postgres://db/social?sslmode=verify-full&sslrootcert=/no/such.pem")
	if err == nil || !strings.Contains(err.Error(), "/no/such.pem") {
		t.Errorf("got %v, want the missing certificate named", err)
	}
}

func TestConnecting(t *testing.T) {
	server := pgtest.Start(t)
	url := server.NewDatabase(t)
	pgtest.Exec(t, url, "create role "+pgtest.PasswordRole+" login password 'hu@sh'")
	guarded := strings.Replace(url, "postgres@", pgtest.PasswordRole+"@", 1)

	wantName := func(t *testing.T, want string) {
		t.Helper()
		conn, err := connect(t.Context(), guarded)
		if err != nil {
			t.Fatal(err)
		}
		if got := conn.PgConn().ParameterStatus("application_name"); got != want {
			t.Errorf("application_name is %q, want %q", got, want)
		}
		if err := conn.Close(t.Context()); err != nil {
			t.Error(err)
		}
	}
	t.Run("variables", func(t *testing.T) {
		t.Setenv("PGPASSWORD", "hu@sh")
		t.Setenv("PGAPPNAME", "nightly")
		wantName(t, "nightly")
	})
	t.Run("password file", func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "pgpass")
		if err := os.WriteFile(file, []byte("*:*:*:*:hu@sh\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		t.Setenv("PGPASSFILE", file)
		wantName(t, "kindred")
	})
	t.Run("wrong password", func(t *testing.T) {
		_, err := connect(t.Context(), guarded+"&password=hush")
		if err == nil || !strings.Contains(err.Error(), "28P01") || strings.Contains(err.Error(), "hush") {
			t.Errorf("got %v, want a refusal without the password", err)
		}
	})
	for name, route := range map[string]string{"cancel": url, "cancel through PgBouncer": server.Bouncer(t, url)} {
		t.Run(name, func(t *testing.T) {
			conn, err := connect(t.Context(), route)
			if err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithCancel(t.Context())
			failed := make(chan error)
			go func() {
				_, err := conn.Exec(ctx, "select pg_sleep(600)")
				_ = conn.Close(t.Context())
				failed <- err
			}()
			await(t, url, "select count(*) = 1 from pg_stat_activity where wait_event = 'PgSleep'")
			cancel()
			if <-failed == nil {
				t.Error("the query succeeded")
			}
			await(t, url, "select count(*) = 0 from pg_stat_activity where wait_event = 'PgSleep'")
		})
	}
}
