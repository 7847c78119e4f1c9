package schemas

import (
	"strconv"

	"github.com/kindred/kindred/kpa"
)

// estimateCells are the columns of a [kpa.Estimate] in any table.
type estimateCells struct {
	Value          *float64   `column:"value"`
	Low            *float64   `column:"low"`
	High           *float64   `column:"high"`
	Status         kpa.Status `column:"status"`
	StdError       *float64   `column:"std_error"`
	RobustStdError *float64   `column:"robust_std_error"`
	Reason         optional   `column:"reason"`
}

func cellsOf(e kpa.Estimate) estimateCells {
	return estimateCells{e.Value, e.Low, e.High, e.Status, e.StdError, e.RobustStdError, optional(e.Reason)}
}

// Parameter is one row of the estimates table.
type Parameter struct {
	// Method is "snapshot" or "historical".
	Method, Name string
	// Group is empty for the whole graph.
	Group    string
	Estimate kpa.Estimate
}

// Parameters lists the result's estimates, and the statistics that go with them.
func (r *Result) Parameters() (all []Parameter) {
	snapshot := func(name, group string, e kpa.Estimate) { all = append(all, Parameter{"snapshot", name, group, e}) }
	historical := func(name, group string, e kpa.Estimate) { all = append(all, Parameter{"historical", name, group, e}) }
	if s := r.Snapshot; s != nil {
		snapshot("theta", "", s.Theta)
		snapshot("q", "", s.Q)
		snapshot("assortativity", "", statistic(s.Assortativity))
		snapshot("dispersion", "", statistic(&s.Dispersion))
		snapshot("homophily_p_value", "", statistic(s.HomophilyPValue))
		for _, group := range s.Groups {
			snapshot("p", group.Name, group.P)
			snapshot("theta", group.Name, group.Theta)
		}
	}
	if h := r.Historical; h != nil {
		historical("theta", "", h.Theta)
		historical("q", "", h.Q)
		historical("homophily_p_value", "", statistic(h.HomophilyPValue))
		for _, group := range h.Groups {
			historical("p", group.Name, group.P)
		}
	}
	if a := r.Attachment; a != nil {
		historical("alpha", "", a.HistoricalAlpha)
		snapshot("alpha", "", a.Alpha)
		snapshot("offset", "", a.Offset)
		if a.Limit != nil {
			snapshot("lambda", "", statistic(&a.Limit.Lambda))
		}
	}
	return all
}

// statistic gives a bare number the shape of an estimate.
func statistic(value *float64) kpa.Estimate {
	if value == nil {
		return kpa.Estimate{Status: kpa.Undefined}
	}
	return kpa.Estimate{Value: value, Status: kpa.OK}
}

type estimateRow struct {
	Method    string   `column:"method"`
	Parameter string   `column:"parameter"`
	Group     optional `column:"group_name"`
	estimateCells
}

func estimateRows(result *Result) (rows []estimateRow) {
	for _, p := range result.Parameters() {
		rows = append(rows, estimateRow{p.Method, p.Name, optional(p.Group), cellsOf(p.Estimate)})
	}
	return rows
}

type verdictRow struct {
	Subject string   `column:"subject"`
	Verdict string   `column:"verdict"`
	Reason  optional `column:"reason"`
}

func verdictRows(result *Result) (rows []verdictRow) {
	if result.Snapshot != nil {
		check := &result.Snapshot.ModelCheck
		rows = append(rows, verdictRow{"model_check", string(check.Status), optional(check.Reason)},
			verdictRow{"shares_settle_fast", strconv.FormatBool(check.SharesSettleFast), ""})
	}
	if result.Attachment != nil && result.Attachment.BetterFit != "" {
		rows = append(rows, verdictRow{"better_fit", string(result.Attachment.BetterFit), ""})
	}
	return rows
}

type predictionRow struct {
	Model      string   `column:"model"`
	Quantity   string   `column:"quantity"`
	Group      optional `column:"group_name"`
	DegreeFrom *int64   `column:"degree_from"`
	DegreeTo   *int64   `column:"degree_to"`
	Predicted  *float64 `column:"predicted"`
	Observed   *float64 `column:"observed"`
}

func predictionRows(result *Result) (rows []predictionRow) {
	add := func(quantity, group string, p kpa.Prediction) {
		rows = append(rows, predictionRow{"kpa", quantity, optional(group), nil, nil, p.Predicted, p.Observed})
	}
	addDegrees := func(model, group string, bins []kpa.DegreeCheck) {
		for _, bin := range bins {
			rows = append(rows, predictionRow{
				model, "nodes", optional(group), &bin.DegreeFrom, &bin.DegreeTo, bin.Predicted, new(float64(bin.Observed)),
			})
		}
	}
	if result.Snapshot != nil {
		check := &result.Snapshot.ModelCheck
		add("same_group_share", "", check.SameGroupShare)
		add("exponent", "", check.Exponent)
		for _, group := range check.Groups {
			add("degree_share", group.Name, group.DegreeShare)
			addDegrees("kpa", group.Name, group.Degrees)
		}
	}
	if result.Attachment != nil && result.Attachment.Limit != nil {
		addDegrees("tree", "", result.Attachment.Limit.Degrees)
	}
	return rows
}

type spanCells struct {
	From        kpa.Moment `column:"time_from"`
	To          kpa.Moment `column:"time_to"`
	EdgesBefore int64      `column:"edges_before"`
	Edges       int64      `column:"edges"`
	estimateCells
}

func spanCellsOf(span kpa.Span) spanCells {
	return spanCells{span.From, span.To, span.EdgesBefore, span.Edges, cellsOf(span.Theta)}
}

type periodRow struct {
	Number int64 `column:"period"`
	spanCells
}

func periodRows(historical *kpa.Historical) (rows []periodRow) {
	for i, period := range historical.Periods {
		rows = append(rows, periodRow{int64(i + 1), spanCellsOf(period)})
	}
	return rows
}

type changePointRow struct {
	Kind            string     `column:"kind"`
	EdgesBefore     *int64     `column:"edges_before"`
	Time            kpa.Moment `column:"time"`
	ThetaBefore     *float64   `column:"theta_before"`
	ThetaAfter      *float64   `column:"theta_after"`
	LikelihoodRatio *float64   `column:"likelihood_ratio"`
	PValue          *float64   `column:"p_value"`
	Accepted        bool       `column:"accepted"`
	Status          kpa.Status `column:"status"`
	Reason          optional   `column:"reason"`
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

type segmentRow struct {
	Number int64 `column:"segment"`
	spanCells
}

func segmentRows(changes *kpa.ChangePoints) (rows []segmentRow) {
	for i, segment := range changes.Segments {
		rows = append(rows, segmentRow{int64(i + 1), spanCellsOf(segment.Span)})
	}
	return rows
}

type segmentShareRow struct {
	Segment int64   `column:"segment"`
	Group   string  `column:"group_name"`
	Share   float64 `column:"share"`
}

func segmentShareRows(changes *kpa.ChangePoints) (rows []segmentShareRow) {
	for i, segment := range changes.Segments {
		for _, share := range segment.Shares {
			rows = append(rows, segmentShareRow{int64(i + 1), share.Name, share.Share})
		}
	}
	return rows
}
