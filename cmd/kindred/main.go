// Kindred measures homophily and preferential attachment in a social graph.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/kindred/kindred/config"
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
	fmt.Fprintln(stderr, "kindred:", config.Redact(err.Error()))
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
