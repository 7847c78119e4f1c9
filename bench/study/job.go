package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors/graphfile"
	"github.com/kindred/kindred/connectors/store"
	"github.com/kindred/kindred/jobs"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// emptyStore is a results file with its tables made, which takes longer than a trial.
var emptyStore = sync.OnceValues(func() (_ []byte, err error) {
	folder, err := os.MkdirTemp("", "kindred-study")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	path := filepath.Join(folder, "results.db")
	results, err := store.Open(context.Background(), config.Results{To: path}, store.Write)
	if err != nil {
		return nil, err
	}
	if err := results.Close(); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
})

// runJob writes a graph to files, and runs on them the job that `kindred run`
// would, with the settings that the graph calls for. It returns each date's result.
func runJob(graph *kpa.Graph, options jobs.Options) (results []*schemas.Result, err error) {
	ctx := context.Background()
	folder, err := os.MkdirTemp("", "kindred-study")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	paths, err := graphfile.Write(ctx, graph, folder, config.CSV)
	if err != nil {
		return nil, err
	}
	storePath := filepath.Join(folder, "results.db")
	if empty, err := emptyStore(); err != nil {
		return nil, err
	} else if err := os.WriteFile(storePath, empty, 0o600); err != nil {
		return nil, err
	}
	set := func(key, value string) {
		options.Settings.Flags = append(options.Settings.Flags, config.Flag{Name: key, Key: key, Value: value})
	}
	set("edges.from", paths.Edges)
	set("nodes.from", paths.Nodes)
	set("results.to", storePath)
	set("edges.directed", strconv.FormatBool(graph.Directed))
	set("edges.repeats", "keep")
	if graph.Ended != nil {
		set("edges.ended", "ended")
	}
	if graph.Weights != nil {
		set("edges.weight", "weight")
	}
	job, err := jobs.New(options)
	if err != nil {
		return nil, err
	}
	err = job.Run(ctx, func(runs schemas.Set) { results = append(results, runs[0].Result) })
	return results, err
}

// simulator is a model of how a graph grows.
type simulator interface {
	Simulate(seed uint64) (*kpa.Graph, error)
}

// runTrials grows a graph for each trial, and runs some steps of the job on it.
func runTrials(l *lab, name string, trials int, model simulator, steps ...string) []*schemas.Result {
	results := repeat(l, name, trials, func(seed uint64) (*schemas.Result, error) {
		graph, err := model.Simulate(seed)
		if err != nil {
			return nil, err
		}
		results, err := runJob(graph, jobs.Options{Select: steps})
		if err != nil {
			return nil, err
		}
		return results[0], nil
	})
	if l.err != nil {
		return nil
	}
	return results
}
