package report

import (
	"github.com/kindred/kindred/jobs/findings"
)

func (r *reporter) overview() section {
	b := block{Table: newTable(r.Overview())}
	for _, g := range r.Groupings {
		b.Text = append(b.Text, r.Pull(g))
	}
	return section{Topic: findings.OfGroupings, Title: "How divided, and by what", Blocks: []block{b}}
}

func (r *reporter) slices() section {
	return section{Topic: findings.OfSlices, Title: "Slices and experiments", Blocks: r.byGrouping(func(g findings.Grouping) []block {
		return withRest(g.Contrasts(), "value")
	})}
}

func (r *reporter) groups() section {
	return section{Topic: findings.OfGroups, Title: "Groups, from the most closed", Blocks: r.byGrouping(func(g findings.Grouping) []block {
		blocks := append([]block{{Text: g.Standouts()}}, withRest(g.Groups(), "group")...)
		if len(g.Largest(2)) < 2 {
			return blocks
		}
		text, pairs := g.Pairs()
		return append(blocks, block{Title: "Who links to whom", Text: text, Table: tableOfClass("matrix", g.Observed())}, folded(pairs))
	})}
}

// withRest shows the start of a long table, and folds the rest.
func withRest(t findings.Table, noun string) []block {
	const shown, worthFolding = 10, 3
	if len(t.Rows) < shown+worthFolding {
		return []block{{Table: newTable(t)}}
	}
	rest := findings.Table{Title: "The other " + findings.Counted(len(t.Rows)-shown, noun), Head: t.Head, Rows: t.Rows[shown:]}
	t.Rows = t.Rows[:shown]
	return []block{{Table: newTable(t)}, folded(rest)}
}
