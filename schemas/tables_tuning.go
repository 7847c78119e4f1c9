package schemas

import "github.com/kindred/kindred/kpa"

func tuningOf(r *Result) *Tuning { return r.Tuning }

var tuningTable = stepTable(Table{
	Name: "tuning", Since: 2,
	Doc: "The fit behind the tuning tables, and its backtest.",
}, tuningOf, tuningRows)

type tuningRow struct {
	From             kpa.Moment `column:"time_from" doc:"The time of the oldest link that the pairs are fitted to: RFC 3339, or a plain number if times are not dates."`
	Edges            int64      `column:"edges" doc:"First links that the pairs are fitted to."`
	estimateCells    `doc:"Theta over those links, weighted by age, with same meaning the same label; NULL if undefined."`
	Concentration    *float64   `column:"concentration" doc:"The weight of the model, in edges, in where links go that leave a group."`
	Alpha            *float64   `column:"alpha" doc:"The exponent behind tuning_degrees; NULL if every weight is 1."`
	AlphaReason      optional   `column:"alpha_reason" doc:"Why alpha is NULL."`
	BacktestStatus   kpa.Status `column:"backtest_status" doc:"ok or undefined."`
	BacktestReason   optional   `column:"backtest_reason" doc:"Why the backtest is undefined."`
	TrainEdges       int64      `column:"train_edges" doc:"Edges that the backtest fitted."`
	TestEdges        int64      `column:"test_edges" doc:"Edges that it predicted."`
	Popularity       *float64   `column:"popularity_loss" doc:"The log-loss of popularity alone; lower is better."`
	Model            *float64   `column:"model_loss" doc:"The log-loss of the model."`
	Table            *float64   `column:"table_loss" doc:"The log-loss of tuning_pairs."`
	EffectiveEdges   *float64   `column:"effective_edges" since:"3" doc:"What the links are worth, weighted by age."`
	Affinity         *float64   `column:"affinity" since:"3" doc:"How much of the pull of each group the multipliers apply."`
	RecentTheta      *float64   `column:"recent_theta" since:"3" doc:"Theta over all rows since the last accepted change."`
	Clipped          *int64     `column:"clipped" since:"3" doc:"Multipliers and weights that were held to tuning.bounds."`
	OwnConcentration *float64   `column:"own_concentration" since:"3" doc:"The weight of the model, in edges, in how many links stay inside a group."`
}

func tuningRows(t *Tuning) []tuningRow {
	test := &t.Backtest
	return []tuningRow{{
		t.From, t.Edges, cellsOf(t.Theta), t.Concentration, t.Alpha, optional(t.AlphaReason),
		test.Status, optional(test.Reason), test.TrainEdges, test.TestEdges, test.Popularity, test.Model, test.Table,
		&t.EffectiveEdges, &t.Affinity, t.RecentTheta, &t.Clipped, t.OwnConcentration,
	}}
}

var tuningGroupsTable = stepTable(Table{
	Name: "tuning_groups", Since: 2, Key: "label",
	Doc: "The group of every label seen.",
}, tuningOf, tuningGroupRows)

type tuningGroupRow struct {
	Label         string   `column:"label" doc:"The label as the source spells it."`
	Group         string   `column:"group_name" doc:"Its group."`
	OwnMultiplier *float64 `column:"own_multiplier" since:"3" doc:"The multiplier where viewer and candidate both have this label."`
}

func tuningGroupRows(t *Tuning) (rows []tuningGroupRow) {
	for _, entry := range t.Groups {
		rows = append(rows, tuningGroupRow(entry))
	}
	return rows
}

var tuningPairsTable = listTable(Table{
	Name: "tuning_pairs", Since: 2, PackedSince: 3, Key: "source_group, target_group",
	Doc: "How much each group favours each other one. Every ordered pair has a row.",
}, pairsOf, func(_ int, pair *kpa.TuningPair) tuningPairRow { return tuningPairRow(*pair) })

type tuningPairRow struct {
	SourceGroup string  `column:"source_group" doc:"The group of the user who is shown candidates."`
	TargetGroup string  `column:"target_group" doc:"The group of the candidate."`
	Share       float64 `column:"share" doc:"The part of the links of the source group that go to the target group."`
	Multiplier  float64 `column:"multiplier" doc:"share over what popularity alone would give, raised to tuning.affinity, within tuning.bounds."`
}

func pairsOf(record *Record) []kpa.TuningPair {
	if record.Result == nil || record.Result.Tuning == nil {
		return nil
	}
	return record.Result.Tuning.Pairs
}

var tuningDegreesTable = stepTable(Table{
	Name: "tuning_degrees", Since: 2, Key: "degree_from",
	Doc: "Weights that take rich-get-richer out of a score. Degree is in-degree if directed.",
}, tuningOf, tuningDegreeRows)

type tuningDegreeRow struct {
	From       int64   `column:"degree_from" doc:"The least degree in the bin; the first is 0."`
	To         *int64  `column:"degree_to" doc:"The first degree past the bin; NULL for the last, which has no end."`
	Preference float64 `column:"preference" doc:"How strongly such a node attracts edges; 1 at the median degree."`
	Weight     float64 `column:"weight" doc:"The factor for the score of such a node, within tuning.bounds."`
}

func tuningDegreeRows(t *Tuning) (rows []tuningDegreeRow) {
	for _, bin := range t.Degrees {
		rows = append(rows, tuningDegreeRow{bin.DegreeFrom, bin.DegreeTo, bin.Preference, bin.Weight})
	}
	return rows
}
