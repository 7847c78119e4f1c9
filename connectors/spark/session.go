// Package spark runs SQL on an Apache Spark cluster through Spark Connect.
//
// It takes only the protocol's messages from Apache's Go client, whose sessions
// cannot interrupt a job, and retry a dead server for minutes without regard to
// their context.
package spark

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/google/uuid"
	"google.golang.org/grpc"
)

// Session is one user's views and settings on a cluster. Make one call at a
// time. When a call's context ends, the cluster's job is interrupted.
type Session interface {
	// Run runs one statement and passes each row of its result, if it has one,
	// to each, which may be nil. Columns must be BIGINT, DOUBLE or STRING.
	Run(ctx context.Context, sql string, each func(Row) error) error
	// RunWithSecret runs a statement in which [Secret] stands for a text that must
	// be in no log or error.
	RunWithSecret(ctx context.Context, sql, secret string) error
	// Close ends the session. Cached tables outlive it: drop them first.
	Close() error
}

// Secret is the string literal for the secret of [Session.RunWithSecret].
const Secret = "'${" + secretKey + "}'"

// secretKey has a prefix for which Spark does not record a setting with each statement.
const secretKey = "spark.driver.kindred.hidden"

// partingTime bounds a call that is made after the caller's context has ended.
const partingTime = 5 * time.Second

type session struct {
	conn    *grpc.ClientConn
	address address
	id      string
	secrets []string
}

// Connect prepares a session at a URL such as sc://host:15002/;token=secret.
// The first statement makes the connection.
func Connect(url string) (Session, error) {
	address, err := parseAddress(url)
	if err != nil {
		return nil, err
	}
	conn, err := address.dial()
	if err != nil {
		return nil, fmt.Errorf("engine: %w", err)
	}
	return &session{conn: conn, address: address, id: uuid.NewString(), secrets: []string{address.token}}, nil
}

func (s *session) Run(ctx context.Context, sql string, each func(Row) error) error {
	err := s.execute(ctx, sql, each)
	if err == nil {
		return nil
	}
	parting, cancel := context.WithTimeout(context.WithoutCancel(ctx), partingTime)
	defer cancel()
	// Hanging up leaves the job running. If this fails too, the server is gone.
	_, _ = s.call(parting, "Interrupt", "interrupt_type: INTERRUPT_TYPE_ALL")
	return s.explain(ctx, err)
}

func (s *session) execute(ctx context.Context, sql string, each func(Row) error) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	responses, err := s.stream(ctx, "ExecutePlan", fmt.Sprintf("plan { root { sql { query: %q } } }", sql))
	if err != nil {
		return err
	}
	for {
		response := newMessage("ExecutePlanResponse")
		if err := responses.RecvMsg(response); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		batch := field(field(response.ProtoReflect(), "arrow_batch").Message(), "data").Bytes()
		if len(batch) > 0 && each != nil {
			if err := eachRow(batch, each); err != nil {
				return err
			}
		}
	}
}

func (s *session) RunWithSecret(ctx context.Context, sql, secret string) error {
	// Spark would put stars in place of a value with a word like "secret" in it.
	var coded strings.Builder
	for _, r := range secret {
		fmt.Fprintf(&coded, `\U%08X`, r)
	}
	s.secrets = append(s.secrets, coded.String(), secret)
	if _, err := s.call(ctx, "Config", fmt.Sprintf("operation { set { pairs { key: %q value: %q } } }", secretKey, coded.String())); err != nil {
		return s.explain(ctx, err)
	}
	failure := s.Run(ctx, sql, nil)
	// Left in place, it would be sent along with every job.
	_, err := s.call(ctx, "Config", fmt.Sprintf("operation { unset { keys: %q } }", secretKey))
	return cmp.Or(failure, s.explain(ctx, err))
}

func (s *session) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), partingTime)
	defer cancel()
	// A server that misses this ends the session itself once it has been idle.
	_, _ = s.call(ctx, "ReleaseSession", "")
	return s.conn.Close()
}

func (s *session) mask(text string) string {
	for _, secret := range s.secrets {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	return text
}
