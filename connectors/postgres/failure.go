package postgres

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/kindred/kindred/schemas"
)

// The SQLSTATEs that matter here.
const (
	connectionClass       = "08"
	dataClass             = "22"
	transactionTimeout    = "25P04"
	serializationFailure  = "40001"
	deadlockDetected      = "40P01"
	insufficientPrivilege = "42501"
	tooManyConnections    = "53300"
	lockNotAvailable      = "55P03"
	queryCanceled         = "57014"
	adminShutdown         = "57P01"
	crashShutdown         = "57P02"
	cannotConnectNow      = "57P03"
)

var conflictStates = []string{serializationFailure, deadlockDetected, lockNotAvailable}

const conflictCure = "turn on hot_standby_feedback on the replica, or raise its max_standby_streaming_delay and max_standby_archive_delay"

// explain adds the cure to an error from pgx, and marks it if it is transient.
func (s *snapshot) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	refusal, refused := errors.AsType[*pgconn.PgError](err)
	switch {
	case refused:
		// A failed cast ends by quoting the value.
		if _, value, quoted := strings.Cut(refusal.Message, `"`); quoted && strings.HasPrefix(refusal.Code, dataClass) {
			err = schemas.Quoting(strings.TrimSuffix(value, `"`), err)
		}
		if cure := s.cure(refusal); cure != "" {
			err = fmt.Errorf("%w; %s", err, cure)
		}
		if !serverAway(refusal) && !slices.Contains(conflictStates, refusal.Code) {
			return err
		}
	case s.conn == nil && !unreachable(err), s.conn != nil && !s.conn.IsClosed():
		return err
	case s.replica:
		// A replica may hang up on a conflicting reader without a word.
		err = fmt.Errorf("the connection was lost: %w; if the server's log shows a conflict with recovery, %s", err, conflictCure)
	case s.conn != nil:
		err = fmt.Errorf("the connection was lost: %w", err)
	}
	return transientError{err}
}

func (s *snapshot) cure(refusal *pgconn.PgError) string {
	switch {
	case s.replica && (refusal.Code == serializationFailure || refusal.Code == deadlockDetected):
		return conflictCure
	case refusal.Code == queryCanceled:
		return "if statement_timeout is too short for the read, raise it for this role with ALTER ROLE"
	case refusal.Code == transactionTimeout:
		return "transaction_timeout must cover the read of edges and nodes together; raise it for this role with ALTER ROLE"
	case refusal.Code == insufficientPrivilege && s.conn != nil:
		return "the role needs USAGE on the schema and SELECT on the columns that are read"
	}
	return refusal.Hint
}

// unreachable reports whether a connection failed for want of a server that
// answers. A host name that does not exist is a mistake, and will not pass.
func unreachable(err error) bool {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return !lookup.IsNotFound
	}
	_, network := errors.AsType[net.Error](err)
	return network || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}
