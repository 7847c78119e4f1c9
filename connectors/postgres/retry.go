package postgres

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/kindred/kindred/config"
)

const (
	readAttempts = 4
	// writeAttempts wait half a minute in all: a write is cheap to repeat, and the run is lost without it.
	writeAttempts = 7
	firstPause    = 500 * time.Millisecond
)

// Retry calls attempt until it succeeds, at most four times, for as long as it
// fails on a Postgres source for a reason that may pass. Any other error is
// returned as it is. Each attempt must start from nothing, with new snapshots.
func Retry(ctx context.Context, attempt func() error) error {
	return retry(ctx, "reading from", readAttempts, attempt, func(err error) bool { return errors.As(err, new(transientError)) })
}

// RetryWrite repeats a transaction for as long as the server is away, as in a restart.
func RetryWrite(ctx context.Context, attempt func() error) error {
	return retry(ctx, "writing to", writeAttempts, attempt, func(err error) bool {
		if refusal, refused := errors.AsType[*pgconn.PgError](err); refused {
			return serverAway(refusal)
		}
		return unreachable(err) || errors.Is(err, driver.ErrBadConn) || errors.Is(err, pgconn.ErrConnClosed)
	})
}

func serverAway(refusal *pgconn.PgError) bool {
	switch refusal.Code {
	case tooManyConnections, adminShutdown, crashShutdown, cannotConnectNow:
		return true
	}
	return strings.HasPrefix(refusal.Code, connectionClass)
}

func retry(ctx context.Context, doing string, attempts int, attempt func() error, mayPass func(error) bool) error {
	var first error
	for count, pause := 1, firstPause; ; count, pause = count+1, 2*pause {
		err := attempt()
		if err == nil || !mayPass(err) || ctx.Err() != nil {
			return err
		}
		if first == nil {
			first = err
		} else if err.Error() != first.Error() {
			// The later attempts may say only that nobody answers.
			err = fmt.Errorf("%w; the first attempt ended with: %w", err, first)
		}
		if count == attempts {
			return fmt.Errorf("gave up after %d attempts: %w", count, err)
		}
		slog.WarnContext(ctx, doing+" Postgres failed; starting again", "attempt", count, "pause", pause.String(), "error", config.Redact(err.Error()))
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return fmt.Errorf("%w, after: %w", ctx.Err(), err)
		}
	}
}

// transientError marks a failure that a new attempt may not meet.
type transientError struct{ error }

func (e transientError) Unwrap() error { return e.error }
