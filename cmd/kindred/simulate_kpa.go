package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/kpa"
)

// kpaFlags are the flags of simulate kpa.
type kpaFlags struct {
	simulationFlags
	model             kpa.KPA
	gamma, alpha      float64
	changes           []string
	repeats, endRates []float64
}

func newSimulateKPACommand() *cobra.Command {
	var f kpaFlags
	command := &cobra.Command{
		Use:   "kpa",
		Short: "Grow a graph with homophily and preferential attachment",
		Long: `Each step adds one edge. Its source is a new node with probability q, and
otherwise is drawn by degree. Its target is drawn by degree; one from another
group is kept with probability theta, and otherwise redrawn from the source's
own group. The first few edges pair off the nodes that the graph starts from.
Without --directed, the two ends of an edge come in no particular order.

The flags from --directed to --end-rate leave the model as real graphs do. A run
needs edges.directed, edges.weight=weight and edges.ended=ended to see them.

Give any two of --edges, --span and --edges-per-day to date the edges. Growing a
graph takes about 30 bytes of memory an edge.`,
		Example: `  kindred simulate kpa --edges 1000000 --theta 0.3 --q 0.1 --p 0.6,0.4 -o sim
  kindred simulate kpa --gamma 0.2 --alpha 0.75 --format parquet -o sim
  kindred simulate kpa --theta 0.8 --change 5000=0.4 --change 90%=0.6 -o sim
  kindred simulate kpa --start 2025-01-01 --span 365d --edges-per-day 1000 --change 2025-12-01=0.4 -o sim
  kindred simulate kpa --directed --spread 0.4 --repeats 8,2 --span 365d --end-rate 0.001,0.003 -o sim`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := f.completeModel(command); err != nil {
				return usageError{err}
			}
			return f.write(command, f.simulate)
		},
	}
	flags := command.Flags()
	flags.IntVar(&f.model.Edges, "edges", 10_000, "grow `N` edges")
	flags.Float64Var(&f.model.Theta, "theta", 0.5, "openness to other groups: 0 is segregation, 1 is no homophily")
	flags.Float64Var(&f.gamma, "gamma", 0, "in place of --theta: the chance of accepting a target from another group")
	flags.Float64Var(&f.alpha, "alpha", 0, "with --gamma: the chance, after a refusal, of being offered one's own group")
	flags.StringArrayVar(&f.changes, "change", nil, "change theta, as `WHEN=THETA`: after a number or a percentage of the edges, or on a date; may be repeated")
	flags.Float64Var(&f.model.Q, "q", 0.5, "the chance that an edge comes from a new node")
	flags.BoolVar(&f.model.Directed, "directed", false, "draw targets by in-degree")
	flags.Float64Var(&f.model.Spread, "spread", 0, "give each node its own theta, uniformly within this much of --theta")
	flags.Float64SliceVar(&f.repeats, "repeats", nil, "repeat each edge `N` times on average, a few of them very often; or SAME,CROSS for edges inside and between groups")
	flags.BoolVar(&f.model.Weighted, "weighted", false, "with --repeats: count them in a column, weight, and not as later rows")
	flags.Float64SliceVar(&f.endRates, "end-rate", nil, "end edges at this `RATE` a day (an edge, without dates) in a column, ended; or SAME,CROSS")
	registerShares(command, &f.model.P, []float64{0.5, 0.3, 0.2})
	f.register(command)
	command.MarkFlagsRequiredTogether("gamma", "alpha")
	command.MarkFlagsMutuallyExclusive("theta", "gamma")
	return command
}

// simulate lists each pair of old nodes always the same way round. Hubs link to
// each other again and again, and a run would take such rows in both directions
// for a table that lists every edge twice.
func (f *kpaFlags) simulate(seed uint64) (*kpa.Graph, error) {
	graph, err := f.model.Simulate(seed)
	if err != nil || graph.Directed {
		return graph, err
	}
	var newest uint32
	for i, edge := range graph.Edges {
		older, newer := min(edge.Source, edge.Target), max(edge.Source, edge.Target)
		switch {
		case newer > newest && len(f.repeats) == 0:
			newest = newer
		// Parity picks the way, so that old nodes are not always the targets.
		case (older+newer)%2 == 0:
			graph.Edges[i] = kpa.Edge{Source: older, Target: newer}
		default:
			graph.Edges[i] = kpa.Edge{Source: newer, Target: older}
		}
	}
	return graph, nil
}

// completeModel fills in what no flag sets directly.
func (f *kpaFlags) completeModel(command *cobra.Command) (err error) {
	given, model := command.Flags().Changed, &f.model
	if given("gamma") {
		if model.Theta, err = kpa.ThetaFromGamma(f.gamma, f.alpha); err != nil {
			return err
		}
	}
	if model.Weighted && !given("repeats") {
		return errors.New("--weighted needs --repeats")
	}
	if model.Repeats, err = byKind("--repeats", f.repeats); err != nil {
		return err
	}
	if model.EndRates, err = byKind("--end-rate", f.endRates); err != nil {
		return err
	}
	if model.Dates, err = f.dates(command, float64(model.Edges)); err != nil {
		return err
	}
	if given("span") && given("edges-per-day") {
		edges := math.Round(f.edgesPerDay * model.Dates.Span.Seconds() / config.Day.Seconds())
		switch {
		case edges > kpa.MaxEdges:
			return fmt.Errorf("--span and --edges-per-day make %.0f edges, over the limit of %d", edges, kpa.MaxEdges)
		case given("edges") && int(edges) != model.Edges:
			return fmt.Errorf("--span and --edges-per-day make %.0f edges, not %d; leave one of the three out", edges, model.Edges)
		}
		model.Edges = int(edges)
	}
	for _, text := range f.changes {
		change, err := parseThetaChange(text, model.Edges, model.Dates)
		if err != nil {
			return fmt.Errorf("--change %q: %w", text, err)
		}
		model.Changes = append(model.Changes, change)
	}
	slices.SortFunc(model.Changes, func(a, b kpa.ThetaChange) int { return a.EdgesBefore - b.EdgesBefore })
	return nil
}

func byKind(flag string, numbers []float64) (kpa.ByKind, error) {
	switch len(numbers) {
	case 0:
		return kpa.ByKind{}, nil
	case 1, 2:
		return kpa.ByKind{Same: numbers[0], Cross: numbers[len(numbers)-1]}, nil
	}
	return kpa.ByKind{}, fmt.Errorf("%s takes one number, or two as SAME,CROSS, not %d", flag, len(numbers))
}

func parseThetaChange(text string, edges int, dates kpa.Dates) (change kpa.ThetaChange, err error) {
	errForm := errors.New("want WHEN=THETA, such as 5000=0.2, 75%=0.2 or 2024-06-01=0.2")
	when, theta, _ := strings.Cut(text, "=")
	if change.Theta, err = strconv.ParseFloat(theta, 64); err != nil {
		return change, errForm
	}
	if date, isDate := parseSimulatedDate(when); isDate {
		if dates.Span == 0 {
			return change, errors.New("a date needs --span or --edges-per-day")
		}
		change.EdgesBefore = dates.EdgesBefore(date, edges)
	} else if number, isShare := strings.CutSuffix(when, "%"); isShare {
		percent, err := strconv.ParseFloat(number, 64)
		if err != nil || math.IsNaN(percent) {
			return change, errForm
		}
		change.EdgesBefore = int(math.Round(min(max(percent, 0), 100) / 100 * float64(edges)))
	} else if change.EdgesBefore, err = strconv.Atoi(when); err != nil {
		return change, errForm
	}
	if change.EdgesBefore < 1 || change.EdgesBefore >= edges {
		return change, errors.New("it must fall between the first edge and the last")
	}
	return change, nil
}
