package schemas

import "github.com/kindred/kindred/kpa"

func changesOf(r *Result) *kpa.ChangePoints { return r.ChangePoint }

type spanCells struct {
	From          kpa.Moment `column:"time_from" doc:"When it starts: RFC 3339, or a plain number if times are not dates."`
	To            kpa.Moment `column:"time_to" doc:"The time of its last edge."`
	EdgesBefore   int64      `column:"edges_before" doc:"Scored edges before it."`
	Edges         int64      `column:"edges" doc:"Scored edges in it."`
	estimateCells `doc:"Theta; NULL if undefined."`
	CrossEdges    *int64 `column:"cross_edges" since:"3" doc:"Those of its edges that join two groups; NULL if theta is undefined."`
}

func spanCellsOf(span kpa.Span) spanCells {
	return spanCells{span.From, span.To, span.EdgesBefore, span.Edges, cellsOf(span.Theta), span.CrossEdges}
}

var periodsTable = listTable(Table{
	Name: "periods", Since: 2, Key: "period",
	Doc: "Theta in each period that has an edge.",
}, periodsOf, func(i int, period *kpa.Span) periodRow { return periodRow{int64(i + 1), spanCellsOf(*period)} })

type periodRow struct {
	Number int64 `column:"period" doc:"Its place in time, from 1."`
	spanCells
}

func periodsOf(record *Record) []kpa.Span {
	if record.Result == nil || record.Result.Historical == nil {
		return nil
	}
	return record.Result.Historical.Periods
}

var recentTable = stepTable(Table{
	Name: "recent", Since: 3, HistorySince: 3,
	Doc: "Theta over the last quarter of the scored edges; no row under 400 of them.",
}, recentOf, func(recent *kpa.Span) []spanCells { return []spanCells{spanCellsOf(*recent)} })

func recentOf(r *Result) *kpa.Span {
	if r.Historical == nil {
		return nil
	}
	return r.Historical.Recent
}

var changePointsTable = stepTable(Table{
	Name: "change_points", Since: 2, Index: "kind",
	Doc: "Times at which theta may have changed.",
}, changesOf, changePointRows)

type changePointRow struct {
	Kind            string     `column:"kind" doc:"best for the best single split, accepted or not; change for each accepted change."`
	EdgesBefore     *int64     `column:"edges_before" doc:"Scored edges before it."`
	Time            kpa.Moment `column:"time" doc:"The time of the first edge after it: RFC 3339, or a plain number if times are not dates."`
	ThetaBefore     *float64   `column:"theta_before" doc:"Theta before it."`
	ThetaAfter      *float64   `column:"theta_after" doc:"Theta after it."`
	LikelihoodRatio *float64   `column:"likelihood_ratio" doc:"The test statistic."`
	PValue          *float64   `column:"p_value" doc:"The chance of so large a statistic without a change."`
	Accepted        bool       `column:"accepted" doc:"Whether it counts as a change."`
	Status          kpa.Status `column:"status" doc:"ok, at_bound, outside_model or undefined."`
	Reason          optional   `column:"reason" doc:"Why the status is not ok."`
}

func changePointRows(changes *kpa.ChangePoints) (rows []changePointRow) {
	add := func(kind string, s kpa.Split) {
		rows = append(rows, changePointRow{
			kind, s.EdgesBefore, s.Time, s.ThetaBefore, s.ThetaAfter, s.LikelihoodRatio, s.PValue, s.Accepted, s.Status, optional(s.Reason),
		})
	}
	add("best", changes.Split)
	for _, change := range changes.Changes {
		add("change", change)
	}
	return rows
}

var segmentsTable = stepTable(Table{
	Name: "segments", Since: 2, Key: "segment",
	Doc: "Theta in each stretch between accepted changes.",
}, changesOf, segmentRows)

type segmentRow struct {
	Number int64 `column:"segment" doc:"Its place in time, from 1."`
	spanCells
}

func segmentRows(changes *kpa.ChangePoints) (rows []segmentRow) {
	for i, segment := range changes.Segments {
		rows = append(rows, segmentRow{int64(i + 1), spanCellsOf(segment.Span)})
	}
	return rows
}

var segmentSharesTable = stepTable(Table{
	Name: "segment_shares", Since: 2, Key: "segment, group_name",
	Doc: "The make-up of each segment.",
}, changesOf, segmentShareRows)

type segmentShareRow struct {
	Segment int64   `column:"segment" doc:"The segment."`
	Group   string  `column:"group_name" doc:"The group."`
	Share   float64 `column:"share" doc:"Its share of the edge ends of the segment."`
}

func segmentShareRows(changes *kpa.ChangePoints) (rows []segmentShareRow) {
	for i, segment := range changes.Segments {
		for _, share := range segment.Shares {
			rows = append(rows, segmentShareRow{int64(i + 1), share.Name, share.Share})
		}
	}
	return rows
}
