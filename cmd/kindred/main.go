// Kindred measures homophily and preferential attachment in a social graph.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/kindred/kindred/config/secrets"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// After the first signal, a second one kills at once.
	context.AfterFunc(ctx, stop)
	os.Exit(execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// The exit statuses.
const (
	exitDone = iota
	exitFailed
	exitUsage
	exitRejected
)

// usageError marks a fault in the command line or the config.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// rejectedError marks a run that a data check stopped.
type rejectedError struct{ error }

// execute runs one command line and returns its exit status.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	started := false
	root := newRootCommand(&started)
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitDone
	}
	// An error may quote an argument that was put in the wrong place.
	for _, arg := range args {
		_, value, _ := strings.Cut(arg, "=")
		secrets.AddFrom(arg)
		secrets.AddFrom(value)
	}
	fmt.Fprintln(stderr, "kindred:", secrets.Redact(err.Error()))
	switch {
	case !started:
		fmt.Fprintf(stderr, "See '%s --help'.\n", command.CommandPath())
		return exitUsage
	case errors.As(err, new(usageError)):
		return exitUsage
	case errors.As(err, new(rejectedError)):
		return exitRejected
	}
	return exitFailed
}
