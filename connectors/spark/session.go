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
	"strings"
	"time"
	"unicode/utf8"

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
	// InputFiles lists the URIs of the files that a query would read.
	InputFiles(ctx context.Context, sql string) ([]string, error)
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
	if !utf8.ValidString(sql) {
		return errors.New("a setting is not UTF-8 text, which is all that Spark takes")
	}
	err := s.execute(ctx, sql, func(batch []byte) error { return eachRow(batch, each) })
	if err == nil {
		return nil
	}
	parting, cancel := context.WithTimeout(context.WithoutCancel(ctx), partingTime)
	defer cancel()
	// Hanging up leaves the job running. If this fails too, the server is gone.
	_ = s.interrupt(parting)
	return s.explain(ctx, err)
}

func (s *session) RunWithSecret(ctx context.Context, sql, secret string) error {
	// Spark would put stars in place of a value with a word like "secret" in it.
	var coded strings.Builder
	for _, r := range secret {
		fmt.Fprintf(&coded, `\U%08X`, r)
	}
	s.secrets = append(s.secrets, coded.String(), secret)
	if err := s.configure(ctx, secretKey, coded.String()); err != nil {
		return err
	}
	// Left in place, it would be sent along with every job.
	return cmp.Or(s.Run(ctx, sql, nil), s.configure(ctx, secretKey, ""))
}

func (s *session) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), partingTime)
	defer cancel()
	// A server that misses this ends the session itself once it has been idle.
	_ = s.release(ctx)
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
