package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/kindred/kindred/bench/closedloop"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// countries is a steady network of 150 long-tailed countries, and no recommender.
type countries struct {
	taste                     float64
	minNodes                  int
	members, dayLinks, nights int
}

// steadiness says how the multipliers moved from night to night.
type steadiness struct {
	// calm is the share of the moves under 1.2 times on the worst night, and largest the greatest of all.
	calm, largest float64
	clipped       int64
	// wave is the run of a night on which bots followed people in other countries.
	wave schemas.Run
}

func (c countries) run(ctx context.Context, folder string) (outcome steadiness, err error) {
	var sizes []float64
	for rank := range 150 {
		sizes = append(sizes, math.Pow(float64(rank+1), -1.2))
	}
	network := closedloop.NewNetwork(2, true, closedloop.Grouping{Name: "group", Labels: closedloop.Labels(c.members, sizes...), Taste: c.taste})
	nightly, err := closedloop.NewNightly(network, folder, fmt.Sprint("groups.min_nodes=", c.minNodes))
	if err != nil {
		return outcome, err
	}
	defer func() { err = errors.Join(err, nightly.Store.Close()) }()
	for range 90 {
		network.Live(c.dayLinks, 0, nil)
	}
	var yesterday *closedloop.Tables
	outcome.calm = 1
	for range c.nights {
		network.Live(c.dayLinks, 0, nil)
		set, err := nightly.Publish(ctx)
		if err != nil || !set[0].Run.Published {
			return outcome, errors.Join(err, errors.New("a steady night was not published"))
		}
		today, err := closedloop.ReadTables(ctx, nightly.Store, closedloop.Graph)
		if err != nil {
			return outcome, err
		}
		if yesterday != nil {
			var moves []float64
			for labels, multiplier := range today.Multipliers {
				moves = append(moves, max(multiplier/yesterday.Multipliers[labels], yesterday.Multipliers[labels]/multiplier))
			}
			slices.Sort(moves)
			calm, _ := slices.BinarySearch(moves, 1.2)
			outcome.calm, outcome.largest = min(outcome.calm, float64(calm)/float64(len(moves))), max(outcome.largest, moves[len(moves)-1])
		}
		yesterday, outcome.clipped = today, max(outcome.clipped, set[0].Result.Tuning.Clipped)
	}
	// Two hundred bots make twice a day's links, with no regard to country.
	for i := range 2 * c.dayLinks {
		bot := uint32(i % 200 * c.members / 200)
		network.Add(closedloop.Link{Edge: kpa.Edge{Source: bot, Target: network.Popular(bot)}, Time: network.Today})
	}
	network.Live(c.dayLinks, 0, nil)
	set, err := nightly.Publish(ctx)
	if err == nil {
		outcome.wave = set[0].Run
	}
	return outcome, err
}

func printSteadiness(ctx context.Context, w io.Writer) error {
	fmt.Fprintln(w, "| Taste | `min_nodes` | Moves under 1.2×, worst night | Largest move | Clipped | A bot wave is |")
	fmt.Fprintln(w, "|--:|--:|--:|--:|--:|---|")
	for _, c := range []countries{{taste: 10}, {taste: 10, minNodes: 100}, {taste: 30}, {taste: 30, minNodes: 100}} {
		c.members, c.dayLinks, c.nights = 20_000, 1000, 15
		got, err := inFolder(func(folder string) (steadiness, error) { return c.run(ctx, folder) })
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "| %v | %d | %.2f%% | %.2f× | %d | %s |\n", c.taste, c.minNodes, 100*got.calm, got.largest, got.clipped, got.wave.Status)
	}
	fmt.Fprintln(w)
	return nil
}
