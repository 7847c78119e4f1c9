package schemas

import "github.com/kindred/kindred/kpa"

func attachmentOf(r *Result) *kpa.Attachment { return r.Attachment }

type ratioCells struct {
	Nodes      int64    `column:"nodes" doc:"Nodes with that degree, or in that bin."`
	NodesAbove int64    `column:"nodes_above" doc:"Nodes with a higher degree; for a bin, the sum of that over its degrees."`
	Ratio      float64  `column:"ratio" doc:"nodes_above / nodes, which estimates the attachment function up to scale."`
	Relative   *float64 `column:"relative" doc:"The ratio over that of the lowest degree present."`
	Low        *float64 `column:"low" doc:"The lower end of the 95% interval of relative."`
	High       *float64 `column:"high" doc:"The upper end of the 95% interval of relative."`
}

func ratioCellsOf(r kpa.Ratio) ratioCells {
	return ratioCells{r.Nodes, r.NodesAbove, r.Ratio, r.Relative, r.Low, r.High}
}

var attachmentRatiosTable = stepTable(Table{
	Name: "attachment_ratios", Since: 2, Index: "group_name, degree",
	Doc: "The snapshot estimate of the attachment function. Degree is in-degree if directed.",
}, attachmentOf, ratioRows)

type ratioRow struct {
	Group  optional `column:"group_name" doc:"The group; NULL for the whole graph."`
	Degree int64    `column:"degree" doc:"A degree that some node has."`
	ratioCells
}

func ratioRows(attachment *kpa.Attachment) (rows []ratioRow) {
	wholeGraph := []kpa.GroupAttachment{{Ratios: attachment.Ratios}}
	for _, group := range append(wholeGraph, attachment.Groups...) {
		for _, ratio := range group.Ratios {
			rows = append(rows, ratioRow{optional(group.Name), ratio.Degree, ratioCellsOf(ratio)})
		}
	}
	return rows
}

type binCells struct {
	From int64   `column:"degree_from" doc:"The least degree in the bin."`
	To   int64   `column:"degree_to" doc:"The first degree past the bin."`
	Mean float64 `column:"mean_degree" doc:"The mean degree in the bin."`
}

var attachmentBinsTable = stepTable(Table{
	Name: "attachment_bins", Since: 2, Key: "degree_from",
	Doc: "The attachment ratios pooled over bins of degree.",
}, attachmentOf, ratioBinRows)

type ratioBinRow struct {
	binCells
	ratioCells
}

func ratioBinRows(attachment *kpa.Attachment) (rows []ratioBinRow) {
	for _, bin := range attachment.Bins {
		rows = append(rows, ratioBinRow{binCells{bin.Degree, bin.DegreeTo, bin.MeanDegree}, ratioCellsOf(bin.Ratio)})
	}
	return rows
}

var attachmentHistoryTable = stepTable(Table{
	Name: "attachment_history", Since: 2, Key: "degree_from",
	Doc: "The attachment function fitted to the order of the edges.",
}, attachmentOf, preferenceRows)

type preferenceRow struct {
	binCells
	Gained        int64 `column:"gained" doc:"Edge ends that nodes gained while in the bin."`
	estimateCells `doc:"The preference, relative to the lowest bin that gained an edge; NULL if undefined."`
}

func preferenceRows(attachment *kpa.Attachment) (rows []preferenceRow) {
	for _, bin := range attachment.HistoricalBins {
		rows = append(rows, preferenceRow{binCells{bin.DegreeFrom, bin.DegreeTo, bin.MeanDegree}, bin.Gained, cellsOf(bin.Preference)})
	}
	return rows
}
