package spark

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// ErrUnreachable is the cause of an error about a server that does not answer.
var ErrUnreachable = errors.New("cannot be reached, or has stopped")

// Error is a statement's failure on the cluster.
type Error struct {
	// Causes holds Spark's messages, outermost first, without stack traces.
	Causes []string
}

func (e *Error) Error() string {
	first, last := e.Causes[0], e.Causes[len(e.Causes)-1]
	if strings.Contains(first, last) {
		return "Spark: " + first
	}
	return "Spark: " + first + ": " + last
}

// Condition returns the message of a cause that has one of Spark's error
// conditions, such as PATH_NOT_FOUND, or a subclass of it.
func (e *Error) Condition(name string) (message string, found bool) {
	for _, cause := range slices.Backward(e.Causes) {
		if _, rest, found := strings.Cut(cause, "["+name); found {
			_, message, _ = strings.Cut(rest, "] ")
			return message, true
		}
	}
	return "", false
}

// explain words a gRPC failure for the user, and passes on any other error.
func (s *session) explain(ctx context.Context, err error) error {
	failure, remote := status.FromError(err)
	switch {
	case err == nil || !remote:
		return err
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case failure.Code() == codes.Unavailable:
		return fmt.Errorf("the Spark Connect server at %s %w: %s", s.address.server, ErrUnreachable, s.mask(failure.Message()))
	}
	// A status has only the first of the exceptions.
	var causes []string
	for _, detail := range failure.Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok {
			causes = s.exceptions(ctx, info.GetMetadata()["errorId"])
		}
	}
	if causes == nil {
		causes = []string{failure.Message()}
	}
	for i, cause := range causes {
		causes[i] = strings.TrimSpace(trace.ReplaceAllString(s.mask(cause), ""))
	}
	return &Error{Causes: causes}
}

// trace matches what follows the sentence in one of Spark's messages.
var trace = regexp.MustCompile(`(?s)(\s*SQLSTATE: |\n\s+at |\n== SQL|\n\nDriver stacktrace).*`)
