package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors/store"
)

// defaultRetention leaves runs to roll back to even after a long pause.
var defaultRetention = store.Retention{Newest: 30, Age: 90 * config.Day}

func newPruneCommand() *cobra.Command {
	var (
		settings       settingsFlags
		keep           store.Retention
		dryRun, asJSON bool
	)
	command := &cobra.Command{
		Use:   "prune",
		Short: "Remove old runs from the store",
		Long: `Remove old runs with all their rows, and list them. A published or running run
always stays. Given both --keep and --older-than, a run stays if either keeps
it. Given neither, prune acts as with --keep 30 --older-than 90d.

If the config names a graph, only that one is pruned; otherwise all are. The
runs that groupings make of one date count as one run of that graph, and stay or
go together.`,
		Example: `  kindred prune -c prod.yaml --dry-run
  kindred prune -c prod.yaml --older-than 52w
  kindred prune --graph trial --keep 3`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if keep.Newest < 0 {
				return usageError{errors.New("--keep must not be negative")}
			}
			if flags := command.Flags(); !flags.Changed("keep") && !flags.Changed("older-than") {
				keep.Newest, keep.Age = defaultRetention.Newest, defaultRetention.Age
			}
			access, act, verb := store.Amend, (*store.Store).Prune, "Removed"
			if dryRun {
				access, act, verb = store.Read, (*store.Store).Expired, "Would remove"
			}
			return withStore(command, &settings, access, func(s *store.Store) error {
				runs, err := act(s, command.Context(), keep)
				if err != nil {
					return err
				}
				if !asJSON {
					fmt.Fprintf(command.OutOrStdout(), "%s %s.\n", verb, english.Plural(len(runs), "run", ""))
				}
				return printRuns(command.OutOrStdout(), runs, asJSON)
			})
		},
	}
	settings.register(command)
	command.Flags().IntVar(&keep.Newest, "keep", 0, "keep the newest `N` runs of each graph")
	command.Flags().Func("older-than", "keep the runs that started within this `AGE`, such as 90d", func(text string) error {
		var age config.Duration
		err := age.UnmarshalText([]byte(text))
		keep.Age = time.Duration(age)
		return err
	})
	command.Flags().StringVar(&keep.Graph, "graph", "", "prune only the graph with this `NAME`")
	command.Flags().BoolVar(&dryRun, "dry-run", false, "list the runs but remove nothing")
	command.Flags().BoolVar(&asJSON, "json", false, "print the runs as a JSON array")
	return command
}
