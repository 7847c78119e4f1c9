package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/kindred/kindred/connectors/store"
	"github.com/kindred/kindred/jobs/report"
)

func newReportCommand() *cobra.Command {
	var settings settingsFlags
	var output string
	command := &cobra.Command{
		Use:   "report [RUN] -o FILE.html",
		Short: "Write a stored run as one HTML page, with charts",
		Long: `Report writes a run's findings, charts and checks as one HTML file, which needs
no network and reads well on a phone. RUN is a run's id, or a start or end of it
that no other run shares. The default is the latest run that has results.
The report on a whole graph compares its groupings.`,
		Example: `  kindred report -o report.html
  kindred report a1b2c3 -c prod.yaml -o monday.html`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			// The ending also keeps a slip from replacing the store or an input.
			if ending := strings.ToLower(filepath.Ext(output)); output != "-" && ending != ".html" && ending != ".htm" {
				return usageError{fmt.Errorf("the report is HTML, so -o must end in .html or be - for standard output, not %q", output)}
			}
			return withStore(command, &settings, store.Read, func(s *store.Store) error {
				return writeReport(command, s, strings.Join(args, ""), output)
			})
		},
	}
	settings.register(command)
	command.Flags().StringVarP(&output, "output", "o", "", "write the report to this `FILE`, or to standard output for -")
	cobra.CheckErr(errors.Join(command.MarkFlagRequired("output"), command.MarkFlagFilename("output", "html")))
	return command
}

func writeReport(command *cobra.Command, s *store.Store, ref, output string) error {
	set, record, err := s.LoadSet(command.Context(), ref)
	if err != nil {
		return err
	}
	nights := map[string][]store.Night{}
	for _, run := range set.Runs() {
		if nights[run.Graph], err = s.Nights(command.Context(), run.Graph); err != nil {
			return err
		}
	}
	var page bytes.Buffer
	if err := report.Write(&page, set, record, nights); err != nil {
		return err
	}
	if output == "-" {
		_, err = page.WriteTo(command.OutOrStdout())
		return err
	}
	if err := renameio.WriteFile(output, page.Bytes(), 0o666); err != nil {
		// The outer error names a temporary file.
		return fmt.Errorf("cannot write %s: %w", output, cmp.Or(errors.Unwrap(err), err))
	}
	fmt.Fprintf(command.ErrOrStderr(), "Wrote %s from run %s of graph %s.\n", output, record.Run.ID, printable(record.Run.Graph))
	return nil
}
