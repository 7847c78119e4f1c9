package main

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors/graphfile"
	"github.com/kindred/kindred/kpa"
)

func newSimulateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "simulate",
		Short: "Write a random graph whose true parameters are known",
		Long: `Simulate grows a random graph and writes it to a folder, as edges.csv
(src, dst, ts) and nodes.csv (id, group), or as Parquet. Files of those names are
replaced. The same flags give the same files.`,
		Example: `  kindred simulate kpa --edges 100000 --theta 0.3 -o sim
  kindred run --edges sim/edges.csv --nodes sim/nodes.csv`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usageError{errors.New("name a model: kindred simulate kpa, tree, links or fitness")}
		},
	}
	command.AddCommand(newSimulateKPACommand(), newSimulateTreeCommand(), newSimulateLinksCommand(), newSimulateFitnessCommand())
	return command
}

func newSimulateTreeCommand() *cobra.Command {
	var (
		shared        simulationFlags
		model         kpa.Tree
		alpha, offset float64
	)
	command := &cobra.Command{
		Use:   "tree",
		Short: "Grow a tree under a chosen attachment function",
		Long: `Each new node joins one earlier node, which it draws in proportion to
(degree + offset)^alpha. Groups have no bearing on who links to whom.`,
		Example: `  kindred simulate tree --nodes 1000000 --alpha 0.667 -o sim
  kindred simulate tree --alpha 1 --offset 0.5 -o sim
  kindred simulate tree --alpha 0.6 --max-links 10 --span 52w -o sim`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			switch {
			case math.IsNaN(alpha):
				return usageError{errors.New("--alpha must be a number")}
			case !(offset > -1):
				return usageError{fmt.Errorf("--offset must be above -1, not %v", offset)}
			case model.MaxLinks < 1:
				return usageError{fmt.Errorf("--max-links must be at least 1, not %d", model.MaxLinks)}
			}
			model.F = kpa.PowerPreference(alpha, offset)
			expectedEdges := float64(model.Nodes-1) * float64(1+model.MaxLinks) / 2
			if model.Dates, err = shared.dates(command, expectedEdges); err != nil {
				return usageError{err}
			}
			return shared.write(command, model.Simulate)
		},
	}
	flags := command.Flags()
	flags.IntVar(&model.Nodes, "nodes", 10_000, "grow `N` nodes")
	flags.Float64Var(&alpha, "alpha", 1, "the exponent: 0 ignores degree, 1 is in proportion to it")
	flags.Float64Var(&offset, "offset", 0, "added to each degree; above -1")
	flags.IntVar(&model.MaxLinks, "max-links", 1, "let each node arrive with a random 1 to `N` edges; above 1 the graph is no tree")
	flags.BoolVar(&model.Directed, "directed", false, "take a node's degree to be its in-degree plus 1; run with edges.directed")
	registerShares(command, &model.P, []float64{1})
	shared.register(command)
	command.MarkFlagsMutuallyExclusive("span", "edges-per-day")
	return command
}

// simulationFlags are the flags that every model has.
type simulationFlags struct {
	seed                     uint64
	out, format, start, span string
	edgesPerDay              float64
	// languages is set by the one model whose nodes have a second label.
	languages []uint16
}

func registerShares(command *cobra.Command, p *[]float64, defaultP []float64) {
	flags := command.Flags()
	flags.Float64SliceVar(p, "p", defaultP, "each group's share of new nodes, as `P1,P2,...` adding up to 1")
	// pflag would show six decimals of each.
	flags.Lookup("p").DefValue = strings.ReplaceAll(strings.Trim(fmt.Sprint(defaultP), "[]"), " ", ",")
}

func (f *simulationFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.SortFlags = false
	flags.Uint64Var(&f.seed, "seed", 1, "each seed `N` gives another graph")
	flags.StringVar(&f.span, "span", "", "date the edges evenly over this `LENGTH` of time, such as 90d; without dates, ts counts the edges")
	flags.Float64Var(&f.edgesPerDay, "edges-per-day", 0, "date the edges evenly, `N` a day")
	flags.StringVar(&f.start, "start", "2024-01-01", "the `DATE` of the first edge, in UTC")
	flags.StringVarP(&f.out, "out", "o", "", "write the files to this `DIR` (required)")
	flags.StringVar(&f.format, "format", string(config.CSV), "write this `FORMAT`: csv or parquet")
	cobra.CheckErr(command.MarkFlagRequired("out"))
	cobra.CheckErr(command.MarkFlagDirname("out"))
	formats := []cobra.Completion{string(config.CSV), string(config.Parquet)}
	cobra.CheckErr(command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)))
}

// dates reads --start, and --span or else --edges-per-day.
func (f *simulationFlags) dates(command *cobra.Command, edges float64) (kpa.Dates, error) {
	given := command.Flags().Changed
	var span config.Duration
	switch {
	case given("edges-per-day") && !(f.edgesPerDay > 0):
		return kpa.Dates{}, fmt.Errorf("--edges-per-day must be above 0, not %v", f.edgesPerDay)
	case given("span"):
		if err := span.UnmarshalText([]byte(f.span)); err != nil {
			return kpa.Dates{}, fmt.Errorf("--span %q: %w", f.span, err)
		}
	case given("edges-per-day"):
		length := math.Round(edges/f.edgesPerDay*config.Day.Seconds()) * float64(time.Second)
		if length >= math.MaxInt64 {
			return kpa.Dates{}, fmt.Errorf("--edges-per-day %v would spread the edges over centuries", f.edgesPerDay)
		}
		span = config.Duration(length)
	case given("start"):
		return kpa.Dates{}, errors.New("--start needs --span or --edges-per-day")
	default:
		return kpa.Dates{}, nil
	}
	start, ok := parseSimulatedDate(f.start)
	if !ok {
		return kpa.Dates{}, fmt.Errorf("--start %q: want a date such as 2024-01-31 or 2024-01-31T12:00:00Z", f.start)
	}
	return kpa.Dates{Start: start, Span: time.Duration(span)}, nil
}

func parseSimulatedDate(text string) (date time.Time, ok bool) {
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if date, err := time.Parse(layout, text); err == nil {
			return date, true
		}
	}
	return time.Time{}, false
}

// write runs a simulator, whose every error is a fault in its settings.
func (f *simulationFlags) write(command *cobra.Command, simulate func(seed uint64) (*kpa.Graph, error)) error {
	format := config.Format(f.format)
	switch {
	case format != config.CSV && format != config.Parquet:
		return usageError{fmt.Errorf("--format must be csv or parquet, not %q", f.format)}
	case f.out == "":
		return usageError{errors.New("--out must name a folder")}
	}
	graph, err := simulate(f.seed)
	if err != nil {
		return usageError{err}
	}
	paths, err := graphfile.Write(command.Context(), graph, f.out, format, f.languages...)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(command.OutOrStdout(), "Wrote %s edges to %s and %s nodes to %s.\n",
		humanize.Comma(int64(len(graph.Edges))), paths.Edges, humanize.Comma(int64(len(graph.GroupOf))), paths.Nodes)
	return err
}
