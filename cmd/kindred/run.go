package main

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors/export"
	"github.com/kindred/kindred/jobs"
	"github.com/kindred/kindred/schemas"
)

type runFlags struct {
	jobFlags
	json           bool
	out, outFormat string
}

func newRunCommand() *cobra.Command {
	var flags runFlags
	command := &cobra.Command{
		Use:   "run",
		Short: "Read a graph, estimate, and store the run",
		Long: `Run reads edges and labels, estimates homophily and preferential attachment,
and stores the run. Only --publish changes what the recommender reads.`,
		Example: `  kindred run --edges follows.csv --nodes users.csv
  kindred run --edges follows.parquet --nodes users.csv --time followed_at --json
  kindred run -c prod.yaml --select snapshot --set 'groups.keep=[NO, SE]'
  kindred run -c prod.yaml --as-of 2026-03-01..2026-03-31
  kindred run -c prod.yaml --as-of yesterday --publish`,
		Args: noFileArguments,
		RunE: func(command *cobra.Command, _ []string) error { return flags.run(command) },
	}
	flags.register(command)
	command.Flags().BoolVar(&flags.json, "json", false, "print the results as JSON, one line a date")
	command.Flags().StringVar(&flags.out, "out", "", "also write the result tables to `DIR`")
	command.Flags().StringVar(&flags.outFormat, "out-format", "parquet", "the `FORMAT` for --out: parquet (exact) or csv (for spreadsheets)")
	cobra.CheckErr(command.MarkFlagDirname("out"))
	cobra.CheckErr(command.RegisterFlagCompletionFunc("out-format", cobra.FixedCompletions([]string{"parquet", "csv"}, cobra.ShellCompDirectiveNoFileComp)))
	return command
}

func (f *runFlags) run(command *cobra.Command) error {
	format := export.Format(f.outFormat)
	if format != export.Parquet && format != export.CSV {
		return usageError{fmt.Errorf("--out-format is %q: want parquet or csv", f.outFormat)}
	}
	if f.out == "" && (command.Flags().Changed("out") || command.Flags().Changed("out-format")) {
		return usageError{errors.New("--out needs a folder to write the tables to")}
	}
	job, err := f.job(command)
	if err != nil {
		return err
	}
	if f.out != "" {
		if err := export.Check(f.out, format); err != nil {
			return usageError{fmt.Errorf("--out: %w", err)}
		}
	}
	slog.SetDefault(newLogger(command.ErrOrStderr()))

	var complete []*schemas.Record
	var rejections []error
	printer := runPrinter{w: command.OutOrStdout(), json: f.json, isBackfill: strings.Contains(f.asOf, "..")}
	err = job.Run(command.Context(), func(record *schemas.Record) error {
		if record.Run.Status == schemas.Rejected {
			rejections = append(rejections, f.rejection(record))
		} else if f.out != "" {
			complete = append(complete, record)
		}
		return printer.add(record)
	})
	if err == nil {
		err = printer.finish()
	}
	if err == nil && len(complete) > 0 {
		if err = export.Write(f.out, format, complete...); err == nil && !f.json {
			fmt.Fprintf(printer.w, "Wrote the tables to %s.\n", f.out)
		}
	}
	if err == nil && len(rejections) > 0 {
		return rejectedError{errors.Join(rejections...)}
	}
	return asUsage(err)
}

// rejection says why, and gives the command that overrules it.
func (f *runFlags) rejection(record *schemas.Record) error {
	run := &record.Run
	if !f.publish || record.Result.Input.ScoredEdges == 0 {
		return fmt.Errorf("run %s was rejected: %s", run.ID, run.Reason)
	}
	words := []string{"kindred", "publish", run.ID, "--accept"}
	if f.File != "" {
		words = append(words, "-c", f.File)
	}
	for _, set := range f.Sets {
		if strings.HasPrefix(set, "results") {
			words = append(words, "--set", config.Redact(set))
		}
	}
	return fmt.Errorf("run %s was rejected, and the published run stays: %s\nIf the data is right, publish it with: %s", run.ID, run.Reason, shellescape.QuoteCommand(words))
}

// newLogger logs JSON for cron, and nothing to a terminal, where the summary says the same.
func newLogger(w io.Writer) *slog.Logger {
	if isTerminal(w) {
		return slog.New(slog.DiscardHandler)
	}
	return slog.New(jobs.RunLogger{Handler: slog.NewJSONHandler(w, nil)})
}
