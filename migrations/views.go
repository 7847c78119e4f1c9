package migrations

import (
	"fmt"
	"slices"

	"github.com/kindred/kindred/schemas"
)

// view has the name, doc, version and columns of its Table.
type view struct {
	schemas.Table
	query string
}

// publishedDays picks each day's last publication.
const publishedDays = `(select graph, as_of, run_id from publications where (graph, publication) in (
	select graph, max(publication) from publications where as_of is not null group by graph, as_of))`

func (d dialect) views() []view {
	over := func(table schemas.Table, prefix string, since int, whose, query string) view {
		table.Doc = fmt.Sprintf("The rows of %s for %s.", table.Name, whose)
		query = fmt.Sprintf(query, d.join, table.Name)
		table.Name, table.Since = prefix+table.Name, since
		return view{table, query}
	}
	const current = "the published run of each graph"
	all := []view{over(schemas.RunsTable, "current_", 1, current,
		"select t.* from published p %s %s t on t.run_id = p.run_id and t.graph = p.graph")}
	for _, table := range schemas.ResultTables {
		from := func(runs string) string {
			return "select p.graph, p.as_of, t.* from " + runs + " p %s %s t on t.run_id = p.run_id"
		}
		all = append(all, over(table.Labelled(), "current_", table.Since, current, from("published")))
		if table.HistorySince > 0 {
			all = append(all, over(table.Labelled(), "history_", table.HistorySince,
				"the run that was last published for each graph and day", from(publishedDays)))
		}
	}
	return all
}

func (d dialect) changeView(v view, version int) []string {
	gainsColumn := slices.ContainsFunc(v.Fields, func(field schemas.Field) bool { return field.Since == version })
	switch {
	case v.Since == version:
		return []string{fmt.Sprintf("create view %s as %s", v.Name, v.query)}
	case v.Since < version && gainsColumn && d.freezesViews:
		return []string{fmt.Sprintf("create or replace view %s as %s", v.Name, v.query)}
	}
	return nil
}
