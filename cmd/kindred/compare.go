package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/kindred/kindred/connectors/store"
	"github.com/kindred/kindred/schemas"
)

func newCompareCommand() *cobra.Command {
	var (
		settings settingsFlags
		asJSON   bool
	)
	command := &cobra.Command{
		Use:   "compare RUN RUN",
		Short: "Show what moved between two runs, and which settings differed",
		Long: "Show what moved from the first run to the second, and which settings differed.\n" +
			"Two runs on a whole graph are also compared grouping by grouping." + runHelp,
		Example: `  kindred compare a1b2c3 latest -c prod.yaml
  kindred compare a1b2c3 d4e5f6 --json | jq .settings`,
		Args: needsRuns(2),
		RunE: func(command *cobra.Command, args []string) error {
			return withStore(command, &settings, store.Read, func(s *store.Store) (err error) {
				var sets [2]schemas.Set
				for i, ref := range args {
					var named *schemas.Record
					if sets[i], named, err = s.LoadSet(command.Context(), ref); err != nil {
						return err
					}
					if named != sets[i][0] {
						sets[i] = schemas.Set{named}
					}
				}
				found := compareSets(sets[0], sets[1])
				if asJSON {
					return printJSON(command.OutOrStdout(), found)
				}
				return found.print(command.OutOrStdout())
			})
		},
	}
	settings.register(command)
	command.Flags().BoolVar(&asJSON, "json", false, "print every difference as JSON")
	return command
}

func (c *comparison) print(w io.Writer) error {
	page := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for i, run := range []*schemas.Run{&c.Before, &c.After} {
		fmt.Fprintf(page, "%s\t%s\tgraph %s\tkindred %s\t%s\n",
			[]string{"Before", "After"}[i], datedID(run), printable(run.Graph), run.Version, outcomeText(run))
	}
	if c.Theta != nil && *c.Theta.Difference.Value != 0 {
		fmt.Fprintf(page, "\n%s\n", c.Theta)
	}
	if len(c.Settings) == 0 {
		fmt.Fprint(page, "\nThe settings are the same.\n")
	} else {
		fmt.Fprint(page, "\nSetting\tBefore\tAfter\tDefines the figures\n")
	}
	for _, change := range c.Settings {
		fmt.Fprintf(page, "%s\t%s\t%s\t%t\n", change.Key, printable(cmp.Or(change.Before, "-")), printable(cmp.Or(change.After, "-")), change.Defining)
	}
	if !c.bothFound {
		fmt.Fprint(page, "\nNo figure can be compared, since a run has no results.\n")
	} else if len(c.Counts)+len(c.Estimates)+len(c.Groups)+len(c.Tuning) == 0 {
		fmt.Fprint(page, "\nNo figure moved.\n")
	}
	const most = 10
	printMovements(page, "Count", c.Counts, len(c.Counts), countText)
	printMovements(page, "Estimate", c.Estimates, len(c.Estimates), figureText)
	printMovements(page, "Group", c.Groups, most, figureText)
	printMovements(page, "Tuning", c.Tuning, most, figureText)
	if len(c.GroupingsLost) > 0 {
		fmt.Fprintf(page, "\nGroupings lost: %s.\n", strings.Join(c.GroupingsLost, ", "))
	}
	if len(c.GroupingsGained) > 0 {
		fmt.Fprintf(page, "\nGroupings gained: %s.\n", strings.Join(c.GroupingsGained, ", "))
	}
	err := page.Flush()
	for _, grouping := range c.Groupings {
		fmt.Fprintln(w)
		err = cmp.Or(err, grouping.print(w))
	}
	return err
}

func countText(count *float64) string {
	if count == nil {
		return "-"
	}
	return humanize.Commaf(*count)
}

// figureText keeps a p-value or a slight move from showing as zero.
func figureText(value *float64) string {
	switch {
	case value == nil:
		return "-"
	case *value != 0 && math.Abs(*value) < 0.00005:
		return fmt.Sprintf("%.1e", *value)
	}
	return fmt.Sprintf("%.4f", *value)
}

func printMovements(page io.Writer, heading string, moves []movement, most int, spell func(*float64) string) {
	if len(moves) == 0 {
		return
	}
	fmt.Fprintf(page, "\n%s\tBefore\tAfter\tChange\n", heading)
	for _, m := range moves[:min(most, len(moves))] {
		name, change := m.Figure, spell(m.Change)
		if m.Of != "" {
			name += ", " + printable(m.Of)
		}
		if m.To != "" {
			name += " to " + printable(m.To)
		}
		if m.Change != nil && *m.Change > 0 {
			change = "+" + change
		}
		fmt.Fprintf(page, "%s\t%s\t%s\t%s\n", name, spell(m.Before), spell(m.After), change)
	}
	if len(moves) > most {
		fmt.Fprintf(page, "...and %d smaller moves, which --json lists.\n", len(moves)-most)
	}
}
