package main

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/kindred/kindred/config/secrets"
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
	command.Flags().BoolVar(&flags.json, "json", false, "print the results as JSON, one line a run")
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
		if err := export.Check(command.Context(), f.out, format); err != nil {
			return usageError{fmt.Errorf("--out: %w", err)}
		}
	}
	slog.SetDefault(newLogger(command.ErrOrStderr()))

	// A reader that leaves early must not end the job between publishing and its metrics.
	signal.Ignore(syscall.SIGPIPE)
	return asUsage(f.runJob(command, job))
}

func (f *runFlags) runJob(command *cobra.Command, job *jobs.Job) (err error) {
	ctx := command.Context()
	var rejections []error
	printer := runPrinter{w: command.OutOrStdout(), json: f.json, isBackfill: strings.Contains(f.asOf, "..")}
	files := export.NewWriter(f.out, export.Format(f.outFormat))
	defer func() { err = errors.Join(err, files.Cleanup()) }()
	err = job.Run(ctx, func(set schemas.Set) {
		printer.add(set)
		if set[0].Run.Status == schemas.Rejected {
			rejections = append(rejections, f.rejection(set))
		} else if f.out != "" {
			files.Add(ctx, set...)
		}
	})
	if err != nil {
		return err
	}
	printErr := printer.finish()
	wrote, err := files.Commit(ctx)
	if wrote && !f.json {
		fmt.Fprintf(printer.w, "Wrote the tables to %s.\n", f.out)
	}
	if err = errors.Join(printErr, err); err == nil && len(rejections) > 0 {
		return rejectedError{errors.Join(rejections...)}
	}
	return err
}

// rejection says why, and gives the command that overrules it.
func (f *runFlags) rejection(set schemas.Set) error {
	run := &set[0].Run
	if !f.publish || slices.ContainsFunc(set, func(record *schemas.Record) bool { return record.Result.Input.ScoredEdges == 0 }) {
		return fmt.Errorf("run %s was rejected: %s", run.ID, reasonsOf(set))
	}
	words := []string{"kindred", "publish", run.ID, "--accept"}
	if f.File != "" {
		words = append(words, "-c", f.File)
	}
	for _, set := range f.Sets {
		if strings.HasPrefix(set, "results") {
			key, value, _ := strings.Cut(set, "=")
			words = append(words, "--set", key+"="+secrets.Address(value))
		}
	}
	return fmt.Errorf("run %s was rejected, and the published run stays: %s\nIf the data is right, publish it with: %s", run.ID, reasonsOf(set), shellescape.QuoteCommand(words))
}

// reasonsOf gives the first run's reason, and those of the others that it does not repeat.
func reasonsOf(set schemas.Set) string {
	reasons := set[0].Run.Reason
	for _, run := range set[1:].Runs() {
		if !strings.Contains(reasons, run.Reason) && !strings.Contains(run.Reason, set[0].Run.Reason) {
			reasons += fmt.Sprintf("; and in %s: %s", run.Graph, run.Reason)
		}
	}
	return strings.TrimSpace(reasons + "\n" + set[0].Mismatch)
}

// newLogger logs JSON for cron, and nothing to a terminal, where the summary says the same.
func newLogger(w io.Writer) *slog.Logger {
	if isTerminal(w) {
		return slog.New(slog.DiscardHandler)
	}
	return slog.New(jobs.RunLogger{Handler: slog.NewJSONHandler(w, nil)})
}
