package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/jobs"
)

func newCheckCommand() *cobra.Command {
	var flags jobFlags
	var showSQL bool
	command := &cobra.Command{
		Use:   "check",
		Short: "Test the config, sources and store, and print the plan",
		Long: `Check takes the flags of run. It validates the config, opens the sources, chooses
their columns and tries the store. It reads only the first rows, and writes nothing.`,
		Example: `  kindred check -c prod.yaml
  kindred check --edges follows.csv --nodes users.csv
  kindred check -c spark.yaml --sql`,
		Args: noFileArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			// A config with dated paths is checked as tonight's run would read it.
			if document, err := config.Read(flags.Options); err == nil && document.UsesAsOf() && !command.Flags().Changed("as-of") {
				flags.asOf = "yesterday"
			}
			job, err := flags.job(command)
			if err != nil {
				return err
			}
			preview, err := job.Preview(command.Context())
			if err != nil {
				return asUsage(err)
			}
			printPreview(command.OutOrStdout(), &preview, showSQL)
			return nil
		},
	}
	flags.register(command)
	command.Flags().BoolVar(&showSQL, "sql", false, "also print the SQL that the Spark engine would run")
	return command
}

func printPreview(w io.Writer, preview *jobs.Preview, showSQL bool) {
	fmt.Fprintf(w, "graph: %s\n", printable(preview.Runs[0].Graph))
	switch {
	case preview.FirstDate != preview.LastDate:
		fmt.Fprintf(w, "as of: each day from %s to %s\n", preview.FirstDate, preview.LastDate)
	case preview.LastDate != "":
		fmt.Fprintf(w, "as of: %s\n", preview.LastDate)
	}
	printSources(w, preview.Sources)
	fmt.Fprintf(w, "engine: %s\nsteps: read, %s\n", preview.Engine, strings.Join(preview.Runs[0].Steps, ", "))
	for _, run := range preview.Runs[1:] {
		fmt.Fprintf(w, "graph %s, from the same read: %s\n", printable(run.Graph), strings.Join(run.Steps, ", "))
	}
	fmt.Fprintf(w, "results: %s\n", preview.Store)
	if showSQL {
		for _, statement := range preview.SQL {
			fmt.Fprintf(w, "\n%s;\n", config.Redact(statement))
		}
	}
}
