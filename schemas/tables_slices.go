package schemas

var slicesTable = resultTable(Table{
	Name: "slices", Since: 3, Key: "slice, value",
	Doc: "Theta over the scored edges that have each value of a slice.",
}, sliceRows)

type sliceRow struct {
	Slice      string   `column:"slice" doc:"The name of the slice."`
	Value      string   `column:"value" doc:"One of its values."`
	Edges      int64    `column:"edges" doc:"Scored edges with that value."`
	CrossEdges int64    `column:"cross_edges" doc:"Those that join two groups."`
	Sources    int64    `column:"sources" doc:"Members who made the edges."`
	Theta      *float64 `column:"theta" doc:"Theta over the edges; NULL if undefined."`
	uncertaintyCells
}

func sliceRows(result *Result) (rows []sliceRow) {
	for _, s := range result.Slices {
		rows = append(rows, sliceRow{s.Slice, s.Value, s.Edges, s.CrossEdges, s.Sources, s.Theta.Value, uncertaintyOf(s.Theta)})
	}
	return rows
}

var contrastsTable = resultTable(Table{
	Name: "contrasts", Since: 3, HistorySince: 3, Key: "slice, value",
	Doc: "Each value of a slice set against the baseline of the slice.",
}, contrastRows)

type contrastRow struct {
	Slice      string   `column:"slice" doc:"The name of the slice."`
	Value      string   `column:"value" doc:"One of its values."`
	Baseline   string   `column:"baseline" doc:"The value that it is compared with."`
	Difference *float64 `column:"difference" doc:"Its theta less that of the baseline; below 0 its links stay closer to home."`
	uncertaintyCells
	PValue *float64 `column:"p_value" doc:"The chance of so large a difference, either way, if there were none."`
}

func contrastRows(result *Result) (rows []contrastRow) {
	for _, c := range result.Contrasts {
		rows = append(rows, contrastRow{c.Slice, c.Value, c.Baseline, c.Difference.Value, uncertaintyOf(c.Difference), c.PValue})
	}
	return rows
}

var exposureTable = resultTable(Table{
	Name: "exposure", Since: 3, HistorySince: 3, Key: "group_name",
	Doc: "What each group gets beside its size, and how closed it is.",
}, exposureRows)

type exposureRow struct {
	Group        string   `column:"group_name" doc:"The group."`
	MemberShare  float64  `column:"member_share" doc:"Its share of the members, with or without an edge."`
	LinkShare    float64  `column:"link_share" doc:"Its share of the scored links received."`
	TopShare     float64  `column:"top_share" doc:"Its share of the top 1% of members by degree."`
	Links        int64    `column:"links" doc:"Scored links that it sent; an undirected edge is a link each way."`
	OutwardLinks int64    `column:"outward_links" doc:"Those that go to other groups."`
	OutwardTheta *float64 `column:"outward_theta" doc:"Its own theta on those links; the lowest is the most closed."`
	uncertaintyCells
}

func exposureRows(result *Result) (rows []exposureRow) {
	for _, e := range result.Exposure {
		rows = append(rows, exposureRow{e.Name, e.MemberShare, e.LinkShare, e.TopShare, e.Links, e.OutwardLinks, e.OutwardTheta.Value, uncertaintyOf(e.OutwardTheta)})
	}
	return rows
}
