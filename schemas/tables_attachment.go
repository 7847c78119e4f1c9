package schemas

import "github.com/kindred/kindred/kpa"

type ratioCells struct {
	Nodes      int64    `column:"nodes"`
	NodesAbove int64    `column:"nodes_above"`
	Ratio      float64  `column:"ratio"`
	Relative   *float64 `column:"relative"`
	Low        *float64 `column:"low"`
	High       *float64 `column:"high"`
}

func ratioCellsOf(r kpa.Ratio) ratioCells {
	return ratioCells{r.Nodes, r.NodesAbove, r.Ratio, r.Relative, r.Low, r.High}
}

type ratioRow struct {
	Group  optional `column:"group_name"`
	Degree int64    `column:"degree"`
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
	From int64   `column:"degree_from"`
	To   int64   `column:"degree_to"`
	Mean float64 `column:"mean_degree"`
}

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

type preferenceRow struct {
	binCells
	Gained int64 `column:"gained"`
	estimateCells
}

func preferenceRows(attachment *kpa.Attachment) (rows []preferenceRow) {
	for _, bin := range attachment.HistoricalBins {
		rows = append(rows, preferenceRow{binCells{bin.DegreeFrom, bin.DegreeTo, bin.MeanDegree}, bin.Gained, cellsOf(bin.Preference)})
	}
	return rows
}
