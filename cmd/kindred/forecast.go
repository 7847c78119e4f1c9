package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/kindred/kindred/connectors/store"
	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/jobs/forecast"
	"github.com/kindred/kindred/schemas"
)

func newForecastCommand() *cobra.Command {
	var (
		settings settingsFlags
		scenario forecast.Scenario
		asJSON   bool
	)
	command := &cobra.Command{
		Use:   "forecast [RUN] --recommender-share R",
		Short: "Project how divided the graph becomes under the tuning tables",
		Long: "Project a stored run forward, with a recommender that applies the tuning tables and\n" +
			"refits them each night; by default the latest run. It reads no source.\n" +
			"A run on a whole graph gives a forecast for each of its groupings." + runHelp,
		Example: `  kindred forecast --recommender-share 0.6
  kindred forecast -c prod.yaml --recommender-share 0.6 --applied --days 180 --affinity -0.5,0,0.5`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if err := scenario.Check(); err != nil {
				return usageError{err}
			}
			return withStore(command, &settings, store.Read, func(s *store.Store) error {
				set, record, err := s.LoadSet(command.Context(), strings.Join(args, ""))
				if err != nil {
					return err
				}
				if record != set[0] || len(set) == 1 {
					return printForecasts(command.OutOrStdout(), schemas.Set{record}, scenario, asJSON)
				}
				return printForecasts(command.OutOrStdout(), set[1:], scenario, asJSON)
			})
		},
	}
	settings.register(command)
	flags := command.Flags()
	flags.Float64Var(&scenario.RecommenderShare, "recommender-share", 0, "the part `R` of new links that the recommender causes, from 0 to 1")
	flags.IntVar(&scenario.Days, "days", forecast.UsualDays, "how many days, `N`, to look ahead")
	flags.Float64SliceVar(&scenario.Affinities, "affinity", nil, "the values `A,...` of tuning.affinity to compare; by default -0.5, 0, 0.5, 1 and the run's own")
	flags.Lookup("affinity").DefValue = ""
	flags.BoolVar(&scenario.Applied, "applied", false, "the published tables already shaped the run's links")
	flags.BoolVar(&asJSON, "json", false, "print the forecast as JSON, one line a grouping")
	cobra.CheckErr(command.MarkFlagRequired("recommender-share"))
	return command
}

func printForecasts(w io.Writer, records schemas.Set, scenario forecast.Scenario, asJSON bool) error {
	var faults []error
	for _, record := range records {
		if err := needResults(record); err != nil {
			return err
		}
		projected, err := forecast.Of(record.Result, scenario)
		switch {
		case err != nil:
			err = fmt.Errorf("run %s of graph %s gives no forecast: %w", record.Run.ID, printable(record.Run.Graph), err)
		case asJSON:
			err = printJSON(w, projected)
		default:
			err = printForecast(w, &record.Run, projected)
		}
		faults = append(faults, err)
	}
	return errors.Join(faults...)
}

func printForecast(w io.Writer, run *schemas.Run, projected *forecast.Forecast) error {
	page := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(page, "Forecast from run %s of graph %s: %s\n\n%s\n\n", datedID(run), printable(run.Graph), outcomeText(run), findings.Forecast(projected))
	const mostGroups = 5
	now := projected.Now.Groups
	largest := make([]int, len(now))
	for k := range largest {
		largest[k] = k
	}
	slices.SortStableFunc(largest, func(k, l int) int { return cmp.Compare(now[l].LinkShare, now[k].LinkShare) })
	largest = largest[:min(mostGroups, len(largest))]
	fmt.Fprint(page, "Affinity\tNew links that cross\tθ")
	for _, k := range largest {
		fmt.Fprintf(page, "\tTo %s", printable(now[k].Name))
	}
	for i, outlook := range slices.Insert(slices.Clone(projected.Policies), 0, projected.Now) {
		name := fmt.Sprint(outlook.Affinity)
		if i == 0 {
			name = "lately"
		}
		fmt.Fprintf(page, "\n%s\t%s\t%.3f", name, findings.Percent(outlook.CrossShare), outlook.Theta)
		for _, k := range largest {
			fmt.Fprintf(page, "\t%s", findings.Percent(outlook.Groups[k].LinkShare))
		}
	}
	fmt.Fprintf(page, "\n\nThis projects a model. It assumes that:\n- %s.\n\n", strings.Join(projected.Assumptions, ";\n- "))
	return page.Flush()
}
