package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/kindred/kindred/connectors/store"
)

func newPublishCommand() *cobra.Command {
	var (
		settings       settingsFlags
		accept, asJSON bool
	)
	command := &cobra.Command{
		Use:   "publish RUN",
		Short: "Make the current_ views show a stored run",
		Long: `Make the current_ views of a run's graph show that run, in one transaction. Any
complete run that has tuning tables will do, so this is also the way to roll
back. No data check is made again. The other runs of its set are published with
it, and the graph of any grouping that the set lacks is withdrawn.` + runHelp,
		Example: `  kindred publish a1b2c3 -c prod.yaml
  kindred publish a1b2c3 -c prod.yaml --accept    # rejected, but the change is real`,
		Args: needsRuns(1),
		RunE: func(command *cobra.Command, args []string) error {
			if args[0] == "" {
				// Most likely a script's unset variable, which must not publish the latest run.
				return usageError{errors.New("the RUN to publish is empty")}
			}
			return withStore(command, &settings, store.Amend, func(s *store.Store) error {
				change, err := s.Publish(command.Context(), args[0], accept)
				switch {
				case err != nil:
					return err
				case asJSON:
					return printJSON(command.OutOrStdout(), change)
				}
				printSwitch(command.OutOrStdout(), &change)
				return nil
			})
		},
	}
	settings.register(command)
	command.Flags().BoolVar(&accept, "accept", false, "take a run that a data check rejected, and record that")
	command.Flags().BoolVar(&asJSON, "json", false, "print the run and the one that it replaced as JSON")
	return command
}

func printSwitch(w io.Writer, change *store.Switch) {
	run, previous := &change.Run, change.Previous
	if !change.Changed {
		fmt.Fprintf(w, "Run %s is already published for graph %s.\n", run.ID, printable(run.Graph))
		return
	}
	fmt.Fprintf(w, "Published run %s for graph %s.\n", datedID(run), printable(run.Graph))
	for _, other := range change.Others {
		fmt.Fprintf(w, "Published run %s for graph %s, as part of the same set.\n", other.ID, printable(other.Graph))
	}
	for _, withdrawn := range change.Withdrawn {
		fmt.Fprintf(w, "Withdrew run %s: the graph %s has no tables now.\n", withdrawn.ID, printable(withdrawn.Graph))
	}
	if change.Accepted {
		fmt.Fprintf(w, "It is recorded as %s\n", printable(run.Reason))
	}
	if previous != nil && previous.ID != run.ID {
		fmt.Fprintf(w, "It replaces run %s; publish that to go back.\n", datedID(previous))
	}
}
