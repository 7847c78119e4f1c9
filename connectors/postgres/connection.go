package postgres

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/config/secrets"
)

const (
	connectTimeout = 15 * time.Second
	// cancelTimeout is how long a server has to act on a cancel request.
	cancelTimeout = 3 * time.Second
)

// ConnConfig turns a postgres:// URL, the PG* variables and the password file
// into connection settings. They name no prepared statement, so they are safe
// behind PgBouncer, and a context that ends cancels the query on the server,
// which then fails with SQLSTATE 57014.
//
// No error from ConnConfig, or from connecting with its result, has a password
// in it.
func ConnConfig(url string) (*pgx.ConnConfig, error) {
	if !config.IsPostgres(url) {
		return nil, errors.New("a Postgres URL must start with postgres:// or postgresql://")
	}
	if secrets.Ambiguous(url) {
		return nil, invalidURL("its parts cannot be told apart")
	}
	secrets.AddFrom(url)
	settings, err := pgx.ParseConfig(url)
	if err != nil {
		return nil, invalidURL(parseFailure(err))
	}
	given, err := takeParameters(&settings.Config)
	if err != nil {
		return nil, err
	}
	if addresses := given["hostaddr"]; addresses != "" && (filepath.IsAbs(settings.Host) || settings.Host == "localhost" && strings.Contains(addresses, ",")) {
		// No host was named, so pgx chose this machine. The addresses stand in for names.
		separator := "?"
		if strings.Contains(url, "?") {
			separator = "&"
		}
		return ConnConfig(url + separator + "hostaddr=&host=" + addresses)
	}
	settings.DefaultQueryExecMode = pgx.QueryExecModeExec
	settings.ConnectTimeout = cmp.Or(settings.ConnectTimeout, connectTimeout)
	settings.RuntimeParams["client_encoding"] = "UTF8"
	settings.BuildContextWatcherHandler = func(conn *pgconn.PgConn) ctxwatch.Handler { return canceller{conn} }
	return settings, given.apply(&settings.Config)
}

// canceller cancels a query on the server when its context ends. Unlike pgx's
// own, it waits for the request to be answered: hanging up on one can crash
// PgBouncer 1.18.
type canceller struct{ conn *pgconn.PgConn }

func (c canceller) HandleCancel(ended context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ended), cancelTimeout)
	defer cancel()
	// If the request fails, the deadline breaks the connection instead.
	_ = c.conn.Conn().SetDeadline(time.Now().Add(cancelTimeout))
	_ = c.conn.CancelRequest(ctx)
}

func (c canceller) HandleUnwatchAfterCancel() { _ = c.conn.Conn().SetDeadline(time.Time{}) }

func invalidURL(cause string) error {
	return errors.New("invalid Postgres URL: " + cause + "; write postgres://user:password@host:port/database?name=value, " +
		"and percent-encode any @ / ? & = % or space within a part (@ is %40), or give the password in PGPASSWORD")
}

// parseFailure keeps pgx's reason, without the URL or any piece quoted from it.
func parseFailure(err error) string {
	if failure, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		failure.ConnString = ""
	}
	reason := strings.TrimPrefix(err.Error(), "cannot parse ``: ")
	if strings.Contains(reason, `"`) {
		reason, _, _ = strings.Cut(reason, " (")
	}
	return reason
}
