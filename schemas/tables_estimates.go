package schemas

import (
	"strconv"

	"github.com/kindred/kindred/kpa"
)

// estimateCells are the columns of a [kpa.Estimate] in any table.
type estimateCells struct {
	Value *float64 `column:"value" doc:"The estimate; NULL if undefined."`
	uncertaintyCells
}

// uncertaintyCells follow an estimate's value, whatever that column is called.
type uncertaintyCells struct {
	Low            *float64   `column:"low" doc:"The lower end of the 95% interval."`
	High           *float64   `column:"high" doc:"The upper end of the 95% interval."`
	Status         kpa.Status `column:"status" doc:"ok, at_bound, outside_model or undefined."`
	StdError       *float64   `column:"std_error" doc:"The standard error if all members of a group behave alike."`
	RobustStdError *float64   `column:"robust_std_error" doc:"The standard error without that assumption."`
	Reason         optional   `column:"reason" doc:"Why the status is not ok."`
}

func cellsOf(e kpa.Estimate) estimateCells { return estimateCells{e.Value, uncertaintyOf(e)} }

func uncertaintyOf(e kpa.Estimate) uncertaintyCells {
	return uncertaintyCells{e.Low, e.High, e.Status, e.StdError, e.RobustStdError, optional(e.Reason)}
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

var estimatesTable = resultTable(Table{
	Name: "estimates", Since: 2, Index: "method, parameter, group_name", HistorySince: 3,
	Doc: "The estimates of the model parameters.",
}, estimateRows)

type estimateRow struct {
	Method    string   `column:"method" doc:"snapshot or historical."`
	Parameter string   `column:"parameter" doc:"theta, q, p, alpha, offset, lambda, assortativity, dispersion or homophily_p_value."`
	Group     optional `column:"group_name" doc:"The group; NULL for the whole graph."`
	estimateCells
}

func estimateRows(result *Result) (rows []estimateRow) {
	for _, p := range result.Parameters() {
		rows = append(rows, estimateRow{p.Method, p.Name, optional(p.Group), cellsOf(p.Estimate)})
	}
	return rows
}

var verdictsTable = resultTable(Table{
	Name: "verdicts", Since: 2, Key: "subject",
	Doc: "Findings that are not numbers.",
}, verdictRows)

type verdictRow struct {
	Subject string   `column:"subject" doc:"model_check, shares_settle_fast or better_fit."`
	Verdict string   `column:"verdict" doc:"A status, true or false, and power or affine, in that order."`
	Reason  optional `column:"reason" doc:"Why the status is not ok."`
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

var predictionsTable = resultTable(Table{
	Name: "predictions", Since: 2, Index: "model, quantity, group_name",
	Doc: "What a fitted model predicts, beside what was observed.",
}, predictionRows)

type predictionRow struct {
	Model      string   `column:"model" doc:"kpa, or tree for the limiting degree law of a tree."`
	Quantity   string   `column:"quantity" doc:"same_group_share, exponent, degree_share or nodes."`
	Group      optional `column:"group_name" doc:"The group; NULL for the whole graph."`
	DegreeFrom *int64   `column:"degree_from" doc:"For nodes, the least degree counted."`
	DegreeTo   *int64   `column:"degree_to" doc:"For nodes, the first degree not counted."`
	Predicted  *float64 `column:"predicted" doc:"The value in the model."`
	Observed   *float64 `column:"observed" doc:"The value in the graph."`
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
