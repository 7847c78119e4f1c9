package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors/store"
	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/schemas"
)

func newShowCommand() *cobra.Command {
	var (
		settings            settingsFlags
		asJSON, printConfig bool
	)
	command := &cobra.Command{
		Use:   "show [RUN]",
		Short: "Show a stored run",
		Long: "Show what a stored run found and how it ended; by default the latest that has results.\n" +
			"Of a set of runs, an id shows that run, and latest or no RUN shows them all." + runHelp,
		Example: `  kindred show
  kindred show a1b2c3 -c prod.yaml --json
  kindred show a1b2c3 -c prod.yaml --print-config > again.yaml`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return withStore(command, &settings, store.Read, func(s *store.Store) error {
				ref := strings.Join(args, "")
				set, record, err := s.LoadSet(command.Context(), ref)
				if err != nil {
					return err
				}
				w, shown := command.OutOrStdout(), schemas.Set{record}
				if record == set[0] && (ref == "" || ref == "latest") {
					shown = set
				}
				switch {
				case printConfig:
					return printStoredConfig(w, &record.Run)
				case !asJSON:
					return printStoredRun(w, set, record)
				}
				if err := needResults(record); err != nil {
					return err
				}
				return printResults(w, shown)
			})
		},
	}
	settings.register(command)
	command.Flags().BoolVar(&asJSON, "json", false, "print the results as run --json did")
	command.Flags().BoolVar(&printConfig, "print-config", false, "print a config that repeats the run")
	command.MarkFlagsMutuallyExclusive("json", "print-config")
	return command
}

func needResults(record *schemas.Record) error {
	if record.Result == nil {
		return fmt.Errorf("run %s has no results: its status is %s", record.Run.ID, outcomeText(&record.Run))
	}
	return nil
}

func outcomeText(run *schemas.Run) string {
	if run.Reason == "" {
		return statusText(run)
	}
	return fmt.Sprintf("%s (%s)", statusText(run), printable(run.Reason))
}

// printStoredConfig puts the flags that no config key stands for in a comment.
func printStoredConfig(w io.Writer, run *schemas.Run) error {
	again := "kindred run -c FILE"
	if run.AsOf != nil {
		again += " --as-of " + *run.AsOf
	}
	if run.Selected != "" {
		again += " --select " + printable(run.Selected)
	}
	inForce := map[string]string{}
	for _, setting := range run.Settings {
		inForce[setting.Key] = setting.Value
	}
	text, err := config.Repeat(run.Config, inForce)
	if err == nil {
		_, err = fmt.Fprintf(w, "# Repeats run %s with: %s\n%s", run.ID, again, text)
	}
	return err
}

func printStoredRun(w io.Writer, set schemas.Set, record *schemas.Record) error {
	run := &record.Run
	page := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if record.Result == nil {
		fmt.Fprintf(page, "Run\t%s\nGraph\t%s\nAs of\t%s\n", run.ID, printable(run.Graph), asOfText(run))
	} else {
		if err := printSummary(w, set, record, true); err != nil {
			return err
		}
		fmt.Fprintln(page)
		for _, checked := range findings.About(set, record).Runs() {
			printStoredChecks(page, checked)
		}
	}
	fmt.Fprintf(page, "Status\t%s\nStarted\t%s UTC, by kindred %s\n", outcomeText(run), run.StartedAt.UTC().Format(time.DateTime), run.Version)
	if run.FinishedAt != nil {
		var steps []string
		for _, timing := range run.Timings {
			steps = append(steps, fmt.Sprintf("%s %.3fs", timing.Step, timing.Seconds))
		}
		fmt.Fprintf(page, "Took\t%s\n", tookText(run))
		if len(steps) > 0 {
			fmt.Fprintf(page, "Steps\t%s\n", strings.Join(steps, ", "))
		}
	}
	return errors.Join(page.Flush(), printSet(w, set))
}

func printStoredChecks(page io.Writer, record *schemas.Record) {
	checks, heading := record.Result.Checks, "Check"
	if len(checks) == 0 {
		return
	}
	if record.Run.SetID != "" {
		heading += " of " + printable(record.Run.Graph)
	}
	fmt.Fprintf(page, "%s\tOutcome\tDetail\n", heading)
	for _, check := range checks {
		fmt.Fprintf(page, "%s\t%s\t%s\n", check.Name, check.Outcome, printable(check.Detail))
	}
	fmt.Fprintln(page)
}
