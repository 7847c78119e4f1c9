package schemas

import "github.com/kindred/kindred/kpa"

func firstLinksOf(r *Result) *kpa.FirstLinks {
	if r.Historical == nil {
		return nil
	}
	return r.Historical.FirstLinks
}

var firstLinksTable = stepTable(Table{
	Name: "first_links", Since: 3,
	Doc: "Theta over the earliest edge of each pair; no row unless pairs repeat.",
}, firstLinksOf, firstLinksRows)

type firstLinksRow struct {
	Edges         int64 `column:"edges" doc:"Scored first links."`
	estimateCells `doc:"Theta; NULL if undefined."`
}

func firstLinksRows(first *kpa.FirstLinks) []firstLinksRow {
	return []firstLinksRow{{first.Edges, cellsOf(first.Theta)}}
}

func endingsOf(r *Result) *kpa.Endings { return r.Endings }

var endingsTable = stepTable(Table{
	Name: "endings", Since: 3,
	Doc: "How fast links end; no row without edges.ended.",
}, endingsOf, endingsRows)

type endingsRow struct {
	SameRate      *float64 `column:"same_rate" doc:"Endings of same-group links for each day that one lived, or each unit of times that are not dates."`
	CrossRate     *float64 `column:"cross_rate" doc:"The same for cross-group links."`
	estimateCells `doc:"How many times as fast cross-group links end as same-group links of like age; NULL if undefined."`
}

func endingsRows(endings *kpa.Endings) []endingsRow {
	return []endingsRow{{endings.SameRate, endings.CrossRate, cellsOf(endings.Ratio)}}
}
