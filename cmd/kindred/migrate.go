package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kindred/kindred/connectors/store"
)

func newMigrateCommand() *cobra.Command {
	var settings settingsFlags
	command := &cobra.Command{
		Use:   "migrate",
		Short: "Create the results schema, or bring it up to this version",
		Long: `Create the results schema, or bring it up to this version, in one transaction.
Runs, grants and your own views are kept. Older versions of kindred refuse the
schema afterwards, so first upgrade every job that uses it.`,
		Example: `  kindred migrate -c prod.yaml
  kindred migrate --set results.to=postgres://kindred@db/analytics`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return withStore(command, &settings, store.Upgrade, func(s *store.Store) error {
				switch found, now := s.Versions(); found {
				case 0:
					fmt.Fprintf(command.OutOrStdout(), "Created %s, at schema version %d.\n", s.Name(), now)
				case now:
					fmt.Fprintf(command.OutOrStdout(), "%s is already at schema version %d.\n", s.Name(), now)
				default:
					fmt.Fprintf(command.OutOrStdout(), "Upgraded %s from schema version %d to %d.\n", s.Name(), found, now)
				}
				return nil
			})
		},
	}
	settings.register(command)
	return command
}
