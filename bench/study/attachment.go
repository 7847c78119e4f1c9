package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/kindred/kindred/internal/count"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// testFunctions are those of Gao, van der Vaart, Castro and van der Hofstad,
// "Consistent Estimation in General Sublinear Preferential Attachment Trees",
// as (k + offset)^alpha scaled to f(1) = 1.
var testFunctions = []struct {
	name          string
	alpha, offset float64
}{
	{"(k + ½)/(3/2)", 1, 0.5},
	{"k^(2/3)", 2.0 / 3, 0},
	{"((k + 2)/3)^(1/4)", 0.25, 2},
}

var shownDegrees = [...]int64{2, 4, 8}

type treeSize struct{ nodes, trials int }

// treeFit is what one tree's degrees say of f.
type treeFit struct {
	lambda, alpha float64
	relative      [len(shownDegrees)]float64
}

func fitTree(model kpa.Tree, seed uint64) (tree treeFit, err error) {
	graph, err := model.Simulate(seed)
	if err != nil {
		return tree, err
	}
	graph.Times = nil
	fit := kpa.FitAttachment(count.NewCounter(graph, false).Summary(len(graph.Edges), 0))
	tree.lambda, tree.alpha = 1/fit.Ratios[0].Ratio, orNaN(fit.Alpha.Value)
	for i, degree := range shownDegrees {
		at := slices.IndexFunc(fit.Ratios, func(r kpa.Ratio) bool { return r.Degree == degree })
		if at < 0 {
			return tree, fmt.Errorf("no node has degree %d", degree)
		}
		tree.relative[i] = orNaN(fit.Ratios[at].Relative)
	}
	return tree, nil
}

// studyTrees judges α on the last of the sizes.
func studyTrees(l *lab, sizes []treeSize) (table, target) {
	t := table{
		title:  "Attachment functions of trees",
		note:   "The mean and standard deviation of each estimate, with the truth in brackets. 1/r₁ estimates λ*, and r_k/r₁ estimates f(k).",
		header: []string{"f(k)", "Nodes", "Trials", "1/r₁"},
	}
	for _, degree := range shownDegrees {
		t.header = append(t.header, fmt.Sprintf("k = %d", degree))
	}
	var alphaTarget target
	for _, function := range testFunctions {
		unscaled := kpa.PowerPreference(function.alpha, function.offset)
		f := func(degree int64) float64 { return unscaled(degree) / unscaled(1) }
		law, err := kpa.NewDegreeLaw(f)
		l.err = errors.Join(l.err, err)
		for _, size := range sizes {
			nodes := humanize.Comma(int64(size.nodes))
			fits := repeat(l, function.name+", "+nodes+" nodes", size.trials, func(seed uint64) (treeFit, error) {
				return fitTree(kpa.Tree{Nodes: size.nodes, F: f}, seed)
			})
			cells := []string{function.name, nodes, fmt.Sprint(size.trials), spread(sampleOf(fits, func(fit treeFit) float64 { return fit.lambda }), law.Lambda)}
			for i, degree := range shownDegrees {
				cells = append(cells, spread(sampleOf(fits, func(fit treeFit) float64 { return fit.relative[i] }), f(degree)))
			}
			t.add(cells...)
			if function.offset == 0 {
				worst := sampleOf(fits, func(fit treeFit) float64 { return fit.alpha }).worstError(function.alpha)
				alphaTarget = target{
					fmt.Sprintf("Trees of %s nodes with f = %s give α within 0.01", nodes, function.name),
					fmt.Sprintf("worst error %.4f in %d trials", worst, size.trials), worst <= 0.01,
				}
			}
		}
	}
	return t, alphaTarget
}

func spread(s sample, truth float64) string {
	return fmt.Sprintf("%.3f ± %.3f (%.3f)", s.mean(), s.stdDev(), truth)
}

func studySeveralLinks(l *lab, trials int) (table, []target) {
	t := table{
		title:  "Graphs that are no trees",
		note:   fmt.Sprintf("Each of 10,000 nodes arrives with a random 1 to 10 edges, and f = k^α, or (k + 1)^α of the in-degree. %d trials a row.", trials),
		header: []string{"Edges", "α", "Snapshot α", "History-based α", "Its worst error", "Its cover"},
	}
	var worstErrors, covers findings
	for _, directed := range []bool{false, true} {
		for _, alpha := range []float64{0.3, 0.5, 1} {
			where := kind(directed) + ", α = " + plain(alpha)
			model := kpa.Tree{Nodes: 10_000, F: kpa.PowerPreference(alpha, 0), MaxLinks: 10, Directed: directed}
			results := runTrials(l, "Several links, "+where, trials, model, "attachment")
			snapshot := sampleOf(results, func(r *schemas.Result) float64 { return orNaN(r.Attachment.Alpha.Value) })
			fits := mapped(results, func(r *schemas.Result) reading { return read(r.Attachment.HistoricalAlpha) })
			historical := values(fits)
			worstErrors.add(where, historical.worstError(alpha))
			covers.add(where, cover(fits, alpha))
			t.add(kind(directed), plain(alpha), fmt.Sprintf("%.3f", snapshot.mean()), fmt.Sprintf("%.3f ± %.3f", historical.mean(), historical.stdDev()),
				fmt.Sprintf("%.3f", historical.worstError(alpha)), percent(cover(fits, alpha)))
		}
	}
	return t, []target{
		worstErrors.judge("With 1 to 10 edges for each of 10,000 nodes, the history-based α is always within 0.05", trials, 0, 0.05, plain),
		covers.judge("There its 95% intervals cover at least 93%", trials, 0.93, 1, percent),
	}
}
