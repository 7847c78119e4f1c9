package main

import (
	"errors"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors/store"
	"github.com/kindred/kindred/schemas"
)

// runHelp ends the help of each command that takes a run.
const runHelp = `

A RUN is an id from kindred runs, a start or end of the id that no other run
shares, or latest: the newest run of the config's graph, or of any graph if the
config names none. With groupings, that is the run on the whole graph.`

// needsRuns accepts exactly that many RUN arguments.
func needsRuns(count int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) != count {
			return fmt.Errorf("write kindred %s, where a RUN is an id from kindred runs, or latest", command.Use)
		}
		return nil
	}
}

// withStore calls use with the store that the settings name.
func withStore(command *cobra.Command, settings *settingsFlags, access store.Access, use func(*store.Store) error) error {
	results, graph, err := config.LoadResults(settings.Options)
	if err != nil {
		return usageError{err}
	}
	opened, err := store.Open(command.Context(), results, access)
	if err != nil {
		return err
	}
	opened.Focus(graph)
	return errors.Join(use(opened), opened.Close())
}

func newRunsCommand() *cobra.Command {
	var (
		settings settingsFlags
		filter   store.Filter
		asJSON   bool
	)
	command := &cobra.Command{
		Use:   "runs",
		Short: "List the stored runs, the newest first",
		Example: `  kindred runs
  kindred runs -c prod.yaml --graph follows_country --limit 7
  kindred runs -c prod.yaml --json | jq -r '.[] | select(.published).run_id'`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if filter.Limit < 0 {
				return usageError{errors.New("--limit must not be negative")}
			}
			var runs []schemas.Run
			err := withStore(command, &settings, store.Read, func(s *store.Store) (err error) {
				if runs, err = s.Runs(command.Context(), filter); err == nil && len(runs) == 0 {
					fmt.Fprintf(command.ErrOrStderr(), "No such runs in %s.\n", s.Name())
				}
				return err
			})
			if errors.Is(err, store.ErrNoStore) {
				fmt.Fprintln(command.ErrOrStderr(), err)
			} else if err != nil {
				return err
			}
			return printRuns(command.OutOrStdout(), runs, asJSON)
		},
	}
	settings.register(command)
	command.Flags().StringVar(&filter.Graph, "graph", "", "list only the runs of the graph with this `NAME`, and of its groupings")
	command.Flags().IntVar(&filter.Limit, "limit", 0, "list only the newest `N` runs")
	command.Flags().BoolVar(&asJSON, "json", false, "print the runs as a JSON array")
	return command
}

func printRuns(w io.Writer, runs []schemas.Run, asJSON bool) error {
	if asJSON {
		return printJSON(w, append([]schemas.Run{}, runs...))
	}
	if len(runs) == 0 {
		return nil
	}
	page := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(page, "Run\tGraph\tAs of\tStatus\tStarted (UTC)\tTook\tNote")
	for _, run := range runs {
		note := run.Reason
		if note == "" && run.Selected != "" {
			note = "--select " + run.Selected
		}
		if letters := []rune(note); len(letters) > 80 {
			note = string(letters[:77]) + "..."
		}
		fmt.Fprintf(page, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", run.ID, printable(run.Graph), asOfText(&run), statusText(&run),
			run.StartedAt.UTC().Format(time.DateTime), tookText(&run), printable(note))
	}
	return page.Flush()
}

func asOfText(run *schemas.Run) string {
	if run.AsOf == nil {
		return "-"
	}
	return *run.AsOf
}

func statusText(run *schemas.Run) string {
	if run.Published {
		return string(run.Status) + ", published"
	}
	return string(run.Status)
}

func tookText(run *schemas.Run) string {
	if run.FinishedAt == nil {
		return "-"
	}
	return run.FinishedAt.Sub(run.StartedAt).Round(time.Millisecond).String()
}

func datedID(run *schemas.Run) string {
	if run.AsOf == nil {
		return run.ID
	}
	return fmt.Sprintf("%s (as of %s)", run.ID, *run.AsOf)
}
