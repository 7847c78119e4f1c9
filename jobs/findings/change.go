package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindred/kindred/kpa"
)

func (s *Subject) change() Answer {
	a := Answer{Topic: OfHistory, Question: "Is that changing?"}
	for i, g := range s.leading() {
		verdict, evidence := g.latestChange()
		if isNews := verdict != "" && verdict != notClearly; i == 0 || isNews && !s.onlyLooksDivided(g) {
			a.Evidence = append(a.Evidence, evidence)
			if a.Verdict == "" || a.Verdict == notClearly && isNews {
				if a.Verdict = verdict; i > 0 && isNews {
					a.Verdict += ", by " + g.Name
				}
			}
		}
	}
	return a
}

func (g Grouping) latestChange() (verdict, evidence string) {
	points := g.Result.ChangePoint
	if points == nil || points.Status == kpa.Undefined {
		return "", ""
	}
	last := len(points.Changes)
	if last == 0 {
		doubt := "is too small or too uncertain to accept"
		if points.Status == kpa.OutsideModel {
			doubt = "could be the work of a few busy pairs"
		}
		return notClearly, g.sentence("the largest shift in %s, %s, %s.", Counted(g.Result.Input.ScoredEdges, g.edgeNoun()), When(points.Time), doubt)
	}
	if slices.ContainsFunc(points.Segments[last-1:], g.mayBeFewPairs) {
		return notClearly, g.sentence("the latest shift, %s, could be the work of a few busy pairs.", When(points.Changes[last-1].Time))
	}
	before, after := stretchOf(points.Segments[last-1]), stretchOf(points.Segments[last])
	since, closer := momentName(points.Changes[last-1].Time), *after.Theta.Value < *before.Theta.Value
	verdict, moved := "Less divided since "+since, "rose"
	if closer {
		verdict = "More divided since " + since
	}
	if after.cross < before.cross {
		moved = "fell"
	}
	evidence = g.sentence("cross-group %ss %s from %s (of %s) to %s (of %s) %s.",
		g.edgeNoun(), moved, before.percent(), Count(before.Edges), after.percent(), Count(after.Edges), When(points.Changes[last-1].Time))
	if closer != (after.cross < before.cross) {
		evidence += fmt.Sprintf(" Other groups became active; with that allowed for, θ went from %s to %s.", Decimal(before.Theta.Value), Decimal(after.Theta.Value))
	}
	if last > 1 {
		evidence += fmt.Sprintf(" It is the latest of %d changes.", last)
	}
	return verdict, evidence
}

// History says what changed, how sure that is, and how fast links ended.
func (g Grouping) History() []string {
	_, change := g.latestChange()
	var doubt string
	switch points := g.Result.ChangePoint; {
	case points == nil:
	case points.Status == kpa.Undefined:
		doubt = fmt.Sprintf("A change cannot be looked for: %s.", points.Reason)
	case len(points.Changes) == 0:
		change += fmt.Sprintf(" There θ went from %s to %s", Decimal(points.ThetaBefore), Decimal(points.ThetaAfter))
		if points.Status != kpa.OutsideModel {
			change += " (" + pValue(*points.PValue) + ")"
		}
		change += "."
	case points.Changes[len(points.Changes)-1].Status == kpa.AtBound:
		doubt = fmt.Sprintf("The time of the latest change is unsure: %s.", points.Changes[len(points.Changes)-1].Reason)
	}
	return sentences(change, doubt, g.endings())
}

// Segments has a row for each stretch between changes, if there are any.
func (g Grouping) Segments() Table {
	t := Table{
		Head: []string{"From", "Links that cross", "θ", "Most active groups"},
		Note: "A shift in which groups are active can also move these figures.",
	}
	if g.Result.ChangePoint == nil || len(g.Result.ChangePoint.Changes) == 0 {
		return t
	}
	for _, segment := range g.Result.ChangePoint.Segments {
		shares := slices.SortedStableFunc(slices.Values(segment.Shares), func(a, b kpa.GroupShare) int { return cmp.Compare(b.Share, a.Share) })
		var active []string
		for _, group := range shares[:min(2, len(shares))] {
			active = append(active, fmt.Sprintf("%s %.0f%%", quoted(group.Name), 100*group.Share))
		}
		t.Add(momentName(segment.From), stretchOf(segment).cell(), estimateCell(segment.Theta), Cell{Detail: strings.Join(active, ", ")})
	}
	return t
}
