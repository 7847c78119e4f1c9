package store

import (
	"fmt"
	"slices"

	"github.com/kindred/kindred/schemas"
)

// published holds, in outline, the runs that publishing a set would replace or withdraw.
type published []*schemas.Record

func (t *transaction) publishedBeside(set schemas.Set) (published, error) {
	runs, err := t.runs(`where p.run_id is not null order by r.graph`)
	if err != nil {
		return nil, err
	}
	return t.withResults(outlineColumn, slices.DeleteFunc(runs, func(run schemas.Run) bool {
		return run.ConfigGraph() != set[0].Run.Graph && !hasGraph(set, run.Graph)
	}))
}

func hasGraph(set schemas.Set, graph string) bool { return published(set).of(graph) != nil }

// of returns nil if the graph has no run here.
func (p published) of(graph string) *schemas.Record {
	if i := slices.IndexFunc(p, func(record *schemas.Record) bool { return record.Run.Graph == graph }); i >= 0 {
		return p[i]
	}
	return nil
}

// withdrawnBy lists the runs of the groupings that a set no longer has.
func (p published) withdrawnBy(set schemas.Set) (runs []schemas.Run) {
	for _, record := range p {
		if !hasGraph(set, record.Run.Graph) {
			runs = append(runs, record.Run)
		}
	}
	return runs
}

// clash says that a run's graph is published as part of another config's set, or
// is empty. A graph that stands alone may be taken over, which is how a config for
// each grouping becomes one with groupings; the data checks guard that.
func (p published) clash(run *schemas.Run) string {
	holder := p.of(run.Graph)
	if holder == nil || holder.Run.SetID == "" || holder.Run.ConfigGraph() == run.ConfigGraph() {
		return ""
	}
	return fmt.Sprintf("the graph %s is published by another config, with the groupings of the graph %s", run.Graph, holder.Run.ConfigGraph())
}

// objection says why a run of the set cannot be published unasked, or is empty.
func (p published) objection(set schemas.Set, record *schemas.Record) string {
	if lack := lackOfTables(record); lack != "" {
		return "it cannot be published: " + lack
	}
	if withdrawn := p.withdrawnBy(set); len(withdrawn) > 0 && record == set[0] {
		return fmt.Sprintf("the grouping %s is gone, so the graph %s would lose its tables", withdrawn[0].Grouping, withdrawn[0].Graph)
	}
	return p.clash(&record.Run)
}
