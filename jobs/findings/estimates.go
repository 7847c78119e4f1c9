package findings

import (
	"fmt"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// Estimates lists the model's parameters for one run. A figure outside the model has
// its reason in the notes, which come second.
func Estimates(record *schemas.Record) (t Table, notes []string) {
	result := record.Result
	t.Head = []string{"Estimate", "Value", "95% interval", "Status"}
	add := func(name string, estimate kpa.Estimate) {
		t.Add(name, Plain(Decimal(estimate.Value), Interval(estimate), string(estimate.Status))...)
		if estimate.Reason != "" {
			notes = append(notes, fmt.Sprintf("%s: %s.", name, Visible(estimate.Reason)))
		}
	}
	snapshot, historical, hasLabels := result.Snapshot, result.Historical, !record.LacksLabels()
	if snapshot != nil && hasLabels {
		add("θ (homophily), snapshot", snapshot.Theta)
		if snapshot.Assortativity != nil {
			add("Assortativity", kpa.Estimate{Value: snapshot.Assortativity, Status: kpa.OK})
		}
	}
	if historical != nil && hasLabels {
		add("θ (homophily), historical", historical.Theta)
		if first := historical.FirstLinks; first != nil {
			add("θ (homophily), first links", first.Theta)
		}
	}
	if endings := result.Endings; endings != nil && hasLabels {
		add("Rate of ending, cross over same", endings.Ratio)
	}
	if historical != nil {
		add("q (new nodes an edge), historical", historical.Q)
	} else if snapshot != nil {
		add("q (new nodes an edge), snapshot", snapshot.Q)
	}
	if attachment := result.Attachment; attachment != nil && record.Run.Grouping == "" {
		if result.Input.NewestEdge != "" {
			add("α (attachment), historical", attachment.HistoricalAlpha)
		}
		if Alpha(result) != &attachment.HistoricalAlpha {
			add("α (attachment), snapshot", attachment.Alpha)
		}
		if fitness := attachment.Fitness; fitness != nil {
			add("α (attachment), with fitness", fitness.Alpha)
			add("Spread of appeal", fitness.Spread)
		}
	}
	return t, notes
}
