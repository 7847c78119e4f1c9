package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/kpa/links"
)

func newSimulateLinksCommand() *cobra.Command {
	var (
		shared simulationFlags
		model  links.ChoiceProcess
	)
	command := &cobra.Command{
		Use:   "links",
		Short: "Grow a directed graph by the link model",
		Long: `Each link's source is a new node or any old one. It picks its target in proportion
to exp(the sum of coefficient times feature). The nodes have two correlated labels,
in the columns country and language. Time grows with the edges times the nodes
within two steps of a source, so keep to a few million edges.`,
		Example: `  kindred simulate links --mutuals 1 --same-language 0.5 -o sim
  kindred run --edges sim/edges.csv --nodes sim/nodes.csv --set edges.directed=true \
    --set 'groupings=[{name: country}, {name: language}]'`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return shared.writeRows(command, model.Edges, model.Labels, model.Simulate)
		},
	}
	flags := command.Flags()
	flags.IntVar(&model.Edges, "edges", 50_000, "grow `N` edges")
	flags.IntVar(&model.LinksPerNode, "links-per-node", 10, "one link in `N` comes from a new node")
	flags.Float64Var(&model.Popularity, "popularity", 0.5, "the coefficient of log(1 + in-degree)")
	flags.Float64Var(&model.Mutuals, "mutuals", 1.5, "the coefficient of log(1 + mutual neighbours)")
	flags.Float64Var(&model.Reciprocal, "reciprocal", 2, "the coefficient of linking to the source")
	flags.Float64Var(&model.SameCountry, "same-country", 1.5, "the coefficient of sharing the source's country")
	flags.Float64Var(&model.SameLanguage, "same-language", 0, "the coefficient of sharing the source's language")
	flags.IntVar(&model.Labels, "labels", 5, "make `N` countries, and as many languages")
	flags.Float64Var(&model.Overlap, "overlap", 0.7, "the chance that a node's language is its country's, and not drawn afresh")
	shared.register(command)
	command.MarkFlagsMutuallyExclusive("span", "edges-per-day")
	return command
}

func newSimulateFitnessCommand() *cobra.Command {
	var (
		shared simulationFlags
		model  links.FitnessProcess
	)
	command := &cobra.Command{
		Use:   "fitness",
		Short: "Grow a graph whose nodes differ in appeal",
		Long: `Each new node links to several earlier ones, which it draws in proportion to
appeal times degree^alpha. A node's appeal is fixed, and drawn from a gamma
distribution with mean 1. All nodes are in one group.`,
		Example: `  kindred simulate fitness --alpha 0 --spread 0.7 -o sim
  kindred run --edges sim/edges.csv --select fitness`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return shared.writeRows(command, model.Edges, 1, model.Simulate)
		},
	}
	flags := command.Flags()
	flags.IntVar(&model.Edges, "edges", 50_000, "grow `N` edges")
	flags.IntVar(&model.LinksPerNode, "links-per-node", 5, "let each node arrive with `N` edges")
	flags.Float64Var(&model.Alpha, "alpha", 0.5, "the exponent: 0 ignores degree, 1 is in proportion to it")
	flags.Float64Var(&model.Spread, "spread", 0.7, "the standard deviation of appeal; 0 makes all nodes alike")
	flags.BoolVar(&model.Directed, "directed", false, "take a node's degree to be its in-degree plus 1; run with edges.directed")
	shared.register(command)
	command.MarkFlagsMutuallyExclusive("span", "edges-per-day")
	return command
}

// writeRows runs a simulator of package links, whose nodes have no grouping or two.
func (f *simulationFlags) writeRows(command *cobra.Command, edges, labels int, simulate func(seed uint64) (links.Rows, error)) error {
	dates, err := f.dates(command, float64(edges))
	if err != nil {
		return usageError{err}
	}
	return f.write(command, func(seed uint64) (*kpa.Graph, error) {
		rows, err := simulate(seed)
		if err != nil {
			return nil, err
		}
		graph := &kpa.Graph{GroupOf: make([]uint16, rows.Nodes), Edges: rows.Edges}
		for k := range labels {
			graph.Groups = append(graph.Groups, fmt.Sprint("G", k+1))
		}
		if rows.Groupings != nil {
			f.languages = make([]uint16, rows.Nodes)
			for node := range rows.Nodes {
				graph.GroupOf[node], f.languages[node] = uint16(rows.Groupings[0].Labels[node]-1), uint16(rows.Groupings[1].Labels[node]-1)
			}
		}
		return graph, dates.Stamp(graph)
	})
}
