package main

import (
	"errors"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// newRootCommand sets *started once cobra has accepted the command line.
func newRootCommand(started *bool) *cobra.Command {
	root := &cobra.Command{
		Use:   "kindred",
		Short: "Measure homophily and preferential attachment in a social graph",
		Long: `Kindred reads labelled edges and measures two forces: homophily (people link
within their own group) and preferential attachment (the popular get more
popular). It stores the estimates, and tuning tables for a recommender.

Exit status: 0 done, 1 failed, 2 bad usage or config, 3 a data check failed.`,
		Example: `  kindred run --edges follows.csv --nodes users.csv
  kindred report -o report.html
  kindred run -c prod.yaml --as-of yesterday --publish`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			err := errors.Join(command.ValidateRequiredFlags(), command.ValidateFlagGroups())
			*started = err == nil
			return err
		},
	}
	root.AddCommand(
		newRunCommand(), newCheckCommand(),
		newRunsCommand(), newShowCommand(), newCompareCommand(), newPublishCommand(), newPruneCommand(), newMigrateCommand(),
		newReportCommand(), newForecastCommand(), newSimulateCommand(),
	)
	return root
}

// linkedVersion is set with -ldflags=-X by builds that have no Git history to go by.
var linkedVersion string

// version is that, or else the one that go build or go install stamped.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && linkedVersion == "" {
		return info.Main.Version
	}
	return linkedVersion
}
