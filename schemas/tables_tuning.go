package schemas

import "github.com/kindred/kindred/kpa"

type tuningRow struct {
	From  kpa.Moment `column:"time_from"`
	Edges int64      `column:"edges"`
	estimateCells
	Concentration  *float64   `column:"concentration"`
	Alpha          *float64   `column:"alpha"`
	AlphaReason    optional   `column:"alpha_reason"`
	BacktestStatus kpa.Status `column:"backtest_status"`
	BacktestReason optional   `column:"backtest_reason"`
	TrainEdges     int64      `column:"train_edges"`
	TestEdges      int64      `column:"test_edges"`
	Popularity     *float64   `column:"popularity_loss"`
	Model          *float64   `column:"model_loss"`
	Table          *float64   `column:"table_loss"`
}

func tuningRows(t *Tuning) []tuningRow {
	test := &t.Backtest
	return []tuningRow{{
		t.From, t.Edges, cellsOf(t.Theta), t.Concentration, t.Alpha, optional(t.AlphaReason),
		test.Status, optional(test.Reason), test.TrainEdges, test.TestEdges, test.Popularity, test.Model, test.Table,
	}}
}

type tuningGroupRow struct {
	Label string `column:"label"`
	Group string `column:"group_name"`
}

func tuningGroupRows(t *Tuning) (rows []tuningGroupRow) {
	for _, entry := range t.Groups {
		rows = append(rows, tuningGroupRow(entry))
	}
	return rows
}

type tuningPairRow struct {
	Source     string  `column:"source_group"`
	Target     string  `column:"target_group"`
	Share      float64 `column:"share"`
	Multiplier float64 `column:"multiplier"`
}

func tuningPairRows(t *Tuning) []tuningPairRow {
	rows := make([]tuningPairRow, len(t.Pairs))
	for i, pair := range t.Pairs {
		rows[i] = tuningPairRow{pair.SourceGroup, pair.TargetGroup, pair.Share, pair.Multiplier}
	}
	return rows
}

type tuningDegreeRow struct {
	From       int64   `column:"degree_from"`
	To         *int64  `column:"degree_to"`
	Preference float64 `column:"preference"`
	Weight     float64 `column:"weight"`
}

func tuningDegreeRows(t *Tuning) (rows []tuningDegreeRow) {
	for _, bin := range t.Degrees {
		rows = append(rows, tuningDegreeRow{bin.DegreeFrom, bin.DegreeTo, bin.Preference, bin.Weight})
	}
	return rows
}
