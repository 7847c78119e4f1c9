// Study reruns the simulations of the two papers behind Kindred, checks the
// estimators against their accuracy targets, and prints Markdown tables.
//
//	go run ./bench/study
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"

	"golang.org/x/term"
)

// options sets the size of the study.
type options struct {
	seed                             uint64
	trials, targetTrials             int
	treeTrials, bigTreeTrials        int
	dropTrials, hubTrials, rowTrials int
	linkTrials                       int
}

func main() {
	var o options
	flag.Uint64Var(&o.seed, "seed", 1, "each seed gives other graphs")
	flag.IntVar(&o.trials, "trials", publishedTrials, "trials a row of Tables 1 to 7")
	flag.IntVar(&o.targetTrials, "target-trials", 2000, "trials a row when Tables 1 to 7 are rerun for the targets")
	flag.IntVar(&o.treeTrials, "tree-trials", 1000, "trees of 10,000 and of 100,000 nodes, for each function")
	flag.IntVar(&o.bigTreeTrials, "big-tree-trials", 100, "trees of 1,000,000 nodes, for each function")
	flag.IntVar(&o.dropTrials, "drop-trials", 100, "three-year histories that end in a drop of theta")
	flag.IntVar(&o.hubTrials, "hub-trials", 500, "trials a row with hubs and direction")
	flag.IntVar(&o.linkTrials, "link-trials", 50, "trials a row of fitness; the link model's one graph gets four times as many")
	flag.IntVar(&o.rowTrials, "row-trials", 100, "trials a row with repeats, with endings, and of the graphs that are no trees")
	flag.Parse()
	slog.SetLogLoggerLevel(slog.LevelError)

	progress := io.Discard
	if term.IsTerminal(int(os.Stderr.Fd())) {
		progress = os.Stderr
	}
	if err := run(o, os.Stdout, progress); err != nil {
		fmt.Fprintln(os.Stderr, "study:", err)
		os.Exit(1)
	}
}

func run(o options, out, progress io.Writer) error {
	if min(o.trials, o.targetTrials, o.treeTrials, o.bigTreeTrials, o.dropTrials, o.hubTrials, o.rowTrials, o.linkTrials) < 2 {
		return errors.New("every number of trials must be at least 2")
	}
	lab := &lab{seed: o.seed, progress: progress}
	tables := rerunPaper(lab, o.trials).tables
	targets := rerunPaper(lab, o.targetTrials).targets(o.targetTrials)

	drop, dropTarget := studyDrop(lab, o.dropTrials)
	trees, treeTarget := studyTrees(lab, []treeSize{{10_000, o.treeTrials}, {100_000, o.treeTrials}, {1_000_000, o.bigTreeTrials}})
	links, linksTargets := studySeveralLinks(lab, o.rowTrials)
	hubs, hubTargets := studyHubs(lab, o.hubTrials)
	repeats, repeatTarget := studyRepeats(lab, o.rowTrials)
	endings, endingTargets := studyEndings(lab, o.rowTrials)
	linkModel, linkModelTargets := studyLinkModel(lab, 4*o.linkTrials)
	fitness, fitnessTargets := studyFitness(lab, o.linkTrials)
	weightTarget := studyWeights(lab, max(1, o.rowTrials/10))
	if lab.err != nil {
		return lab.err
	}
	summary := targetTable(slices.Concat(targets, []target{dropTarget, treeTarget}, linksTargets, hubTargets, []target{repeatTarget, weightTarget}, endingTargets,
		linkModelTargets, fitnessTargets))
	for _, table := range slices.Concat([]table{summary}, tables, []table{drop, trees, links, hubs, repeats, endings, linkModel, fitness}) {
		if _, err := fmt.Fprintln(out, table); err != nil {
			return err
		}
	}
	return nil
}
