// Loop measures what the tuning tables do once a ranker applies them, and how far
// contrasts can be trusted. It runs Kindred's own job, and prints Markdown tables.
//
//	go run ./bench/loop [settling] [steady] [contrasts]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"slices"
)

func main() {
	nights := flag.Int("nights", 180, "how long each closed loop runs")
	trials := flag.Int("trials", 200, "graphs a row of the A/A tests")
	flag.Parse()
	slog.SetDefault(slog.New(slog.DiscardHandler))
	ctx := context.Background()
	for _, study := range []struct {
		name  string
		print func() error
	}{
		{"settling", func() error { return printSettling(ctx, os.Stdout, *nights) }},
		{"steady", func() error { return printSteadiness(ctx, os.Stdout) }},
		{"contrasts", func() error { return printContrasts(ctx, os.Stdout, *trials) }},
	} {
		if flag.NArg() > 0 && !slices.Contains(flag.Args(), study.name) {
			continue
		}
		if err := study.print(); err != nil {
			fmt.Fprintln(os.Stderr, "loop:", err)
			os.Exit(1)
		}
	}
}

// inFolder runs an experiment in a folder of its own.
func inFolder[Outcome any](experiment func(folder string) (Outcome, error)) (outcome Outcome, err error) {
	folder, err := os.MkdirTemp("", "kindred-loop")
	if err != nil {
		return outcome, err
	}
	outcome, err = experiment(folder)
	return outcome, errors.Join(err, os.RemoveAll(folder))
}
