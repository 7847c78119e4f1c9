package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/jobs"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

const (
	// planted is what the real experiment, and the real origin, add to θ.
	planted = -0.1
	// idleTests is how many splits of the members, and of the edges, change nothing.
	idleTests = 5
)

// experiment is a graph whose members differ in taste (θ from 0.25 to 0.85) and in activity.
type experiment struct {
	directed bool
	// activity is the standard deviation of the logarithm of a member's.
	activity       float64
	members, edges int
}

// write makes the graph's files. The slices named 0 are the real ones.
func (e experiment) write(seed uint64, folder string) error {
	random := rand.New(rand.NewPCG(seed, 1))
	coins := func(text []byte) (_ []byte, first float64) {
		for test := range idleTests + 1 {
			coin := random.IntN(2)
			if text = append(text, ',', "ab"[coin]); test == 0 {
				first = float64(coin)
			}
		}
		return append(text, '\n'), first
	}
	header := func(names, prefix string) []byte {
		for test := range idleTests + 1 {
			names += fmt.Sprint(",", prefix, test)
		}
		return []byte(names + "\n")
	}
	nodes, edges := header("id,group", "arm"), header("src,dst,ts", "origin")
	groupOf := func(member int) int { return max(0, member%6-2) }
	var thetas, reach []float64
	var tickets []int
	var total, treated float64
	for member := range e.members {
		nodes, treated = coins(fmt.Appendf(nodes, "%d,g%d", member, groupOf(member)))
		total += math.Exp(e.activity * random.NormFloat64())
		thetas, reach, tickets = append(thetas, 0.25+0.6*random.Float64()+planted*treated), append(reach, total), append(tickets, member)
	}
	for edge := range e.edges {
		source, _ := slices.BinarySearch(reach, total*random.Float64())
		origins, recommended := coins(nil)
		target := tickets[random.IntN(len(tickets))]
		if random.Float64() >= thetas[source]+planted*recommended {
			for groupOf(target) != groupOf(source) {
				target = tickets[random.IntN(len(tickets))]
			}
		}
		if tickets = append(tickets, target); !e.directed {
			tickets = append(tickets, source)
		}
		edges = fmt.Appendf(edges, "%d,%d,%d%s", source, target, edge, origins)
	}
	return errors.Join(os.WriteFile(filepath.Join(folder, "nodes.csv"), nodes, 0o600), os.WriteFile(filepath.Join(folder, "edges.csv"), edges, 0o600))
}

func (e experiment) contrasts(ctx context.Context, seed uint64, folder string) (contrasts []kpa.Contrast, err error) {
	var list []string
	for test := range idleTests + 1 {
		list = append(list, fmt.Sprintf("{name: arm%d, node: arm%[1]d, baseline: a}, {name: origin%[1]d, edge: origin%[1]d, baseline: a}", test))
	}
	job, err := jobs.New(jobs.Options{Select: []string{"slices"}, Settings: config.Options{Sets: []string{
		"edges.from=" + filepath.Join(folder, "edges.csv"), "nodes.from=" + filepath.Join(folder, "nodes.csv"), "results.to=" + filepath.Join(folder, "kindred.db"),
		fmt.Sprint("edges.directed=", e.directed), "edges.repeats=keep", "slices=[" + strings.Join(list, ", ") + "]",
	}}})
	if err = errors.Join(err, e.write(seed, folder)); err != nil {
		return nil, err
	}
	err = job.Run(ctx, func(set schemas.Set) { contrasts = set[0].Result.Contrasts })
	return contrasts, err
}

// calibration holds shares of trials, for slices of members and then of edges.
type calibration struct {
	// alarms are idle contrasts with p < 0.05, and covered real ones whose interval holds the truth.
	alarms, covered [2]float64
}

func (e experiment) calibrate(ctx context.Context, trials int) (found calibration, err error) {
	for seed := range uint64(trials) {
		contrasts, err := inFolder(func(folder string) ([]kpa.Contrast, error) { return e.contrasts(ctx, seed, folder) })
		if err != nil {
			return found, err
		}
		for i, contrast := range contrasts {
			switch gap := contrast.Difference; {
			case i >= 2 && *contrast.PValue < 0.05:
				found.alarms[i%2] += 1 / float64(idleTests*trials)
			case i < 2 && *gap.Low <= planted && planted <= *gap.High:
				found.covered[i] += 1 / float64(trials)
			}
		}
	}
	return found, nil
}

func printContrasts(ctx context.Context, w io.Writer, trials int) error {
	fmt.Fprintln(w, "| Edges | Spread of log activity | A/A of members, p < 0.05 | A/A of edges | Planted in members, covered | Planted in edges |")
	fmt.Fprintln(w, "|---|--:|--:|--:|--:|--:|")
	for _, e := range []experiment{{directed: true, activity: 1}, {directed: true, activity: 2}, {activity: 1}, {activity: 1.5}} {
		e.members, e.edges = 2000, 20_000
		found, err := e.calibrate(ctx, trials)
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "| %s | %v | %.1f%% | %.1f%% | %.1f%% | %.1f%% |\n", kind(e.directed), e.activity,
			100*found.alarms[0], 100*found.alarms[1], 100*found.covered[0], 100*found.covered[1])
	}
	fmt.Fprintln(w)
	return nil
}
