package main

import (
	"fmt"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/kpa/links"
	"github.com/kindred/kindred/schemas"
)

func studyLinkModel(l *lab, trials int) (table, []target) {
	t := table{
		title: "The link model",
		note: fmt.Sprintf("Directed graphs of 50,000 edges, from `kindred simulate links` with its defaults. Language has no effect, "+
			"but goes with country. %d trials.", trials),
		header: []string{"Term", "Apparent", "Coefficient", "Its worst error", "Its cover"},
	}
	process := links.ChoiceProcess{Edges: 50_000, LinksPerNode: 10, Popularity: 0.5, Mutuals: 1.5, Reciprocal: 2, SameCountry: 1.5, Labels: 5, Overlap: 0.7}
	truths := []float64{process.Popularity, process.Mutuals, 0, 0, process.Reciprocal, process.SameCountry, process.SameLanguage}
	models := repeat(l, "Link model", trials, func(seed uint64) ([]links.Term, error) {
		rows, err := process.Simulate(seed)
		if err != nil {
			return nil, err
		}
		history, err := links.NewHistory(rows)
		if err != nil {
			return nil, err
		}
		return history.FitModel(links.Options{}).Terms, nil
	})
	if l.err != nil {
		return t, nil
	}
	var errors, mutualErrors, covers, idle findings
	for i, truth := range truths {
		name, apparent := models[0][i].Name, "-"
		found := mapped(models, func(terms []links.Term) reading { return read(terms[i].Coefficient) })
		if models[0][i].Apparent != nil {
			apparent = fmt.Sprintf("%.3f", sampleOf(models, func(terms []links.Term) float64 { return orNaN(terms[i].Apparent.Value) }).mean())
		}
		worst := values(found).worstError(truth)
		switch name {
		case links.Mutuals, links.Reciprocal:
			mutualErrors.add(name, worst)
		default:
			errors.add(name, worst)
		}
		if covers.add(name, cover(found, truth)); i == len(truths)-1 {
			idle.add(name, 1-cover(found, 0))
		}
		t.add("`"+name+"`", apparent, spread(values(found), truth), fmt.Sprintf("%.3f", worst), percent(cover(found, truth)))
	}
	return t, []target{
		errors.judge("Each coefficient of the link model is within 0.1 in every trial", trials, 0, 0.1, plain),
		mutualErrors.judge("Those of mutual friends and reciprocity are within 0.25", trials, 0, 0.25, plain),
		covers.judge("Their intervals cover at least 90%", trials, 0.9, 1, percent),
		idle.judge("A grouping without effect is significant in at most 10% of runs", trials, 0, 0.1, percent),
	}
}

// appealing is a [links.FitnessProcess] as a graph of one group.
type appealing struct{ links.FitnessProcess }

func (m appealing) Simulate(seed uint64) (*kpa.Graph, error) {
	rows, err := m.FitnessProcess.Simulate(seed)
	return &kpa.Graph{Directed: m.Directed, Groups: []string{"A"}, GroupOf: make([]uint16, rows.Nodes), Edges: rows.Edges, Times: rows.Times}, err
}

func studyFitness(l *lab, trials int) (table, []target) {
	t := table{
		title:  "Fitness",
		note:   fmt.Sprintf("Each of 10,000 nodes arrives with 5 edges, and draws their targets by appeal × k^α. %d trials a row.", trials),
		header: []string{"Edges", "α alone", "α with fitness", "Its cover", "Spread"},
	}
	var alphaErrors, covers, spreadErrors findings
	for _, directed := range []bool{false, true} {
		for _, truth := range []links.FitnessProcess{{Spread: 0.7}, {Alpha: 0.5, Spread: 0.7}, {Alpha: 0.5}, {Alpha: 1}} {
			truth.Edges, truth.LinksPerNode, truth.Directed = 50_000, 5, directed
			name := fmt.Sprintf("%s, α = %v, spread = %v", kind(directed), truth.Alpha, truth.Spread)
			results := runTrials(l, "Fitness, "+name, trials, appealing{truth}, "fitness")
			alone := sampleOf(results, func(r *schemas.Result) float64 { return orNaN(r.Attachment.HistoricalAlpha.Value) })
			alphas := mapped(results, func(r *schemas.Result) reading { return read(r.Attachment.Fitness.Alpha) })
			spreads := sampleOf(results, func(r *schemas.Result) float64 { return orNaN(r.Attachment.Fitness.Spread.Value) })
			alphaErrors.add(name, values(alphas).worstError(truth.Alpha))
			covers.add(name, cover(alphas, truth.Alpha))
			spreadErrors.add(name, spreads.worstError(truth.Spread))
			t.add(kind(directed), fmt.Sprintf("%.3f", alone.mean()), spread(values(alphas), truth.Alpha), percent(cover(alphas, truth.Alpha)), spread(spreads, truth.Spread))
		}
	}
	return t, []target{
		alphaErrors.judge("With fitness, α is within 0.05 in every trial", trials, 0, 0.05, plain),
		covers.judge("Its intervals cover at least 90%", trials, 0.9, 1, percent),
		spreadErrors.judge("The spread of appeal is within 0.1", trials, 0, 0.1, plain),
	}
}
