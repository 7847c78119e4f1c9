package findings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kindred/kindred/kpa"
)

// contrasts speaks of the leading grouping, and of another only where it shows a clear difference.
func (s *Subject) contrasts() Answer {
	a := Answer{Topic: OfSlices, Question: "Do experiment arms or other slices differ?"}
	for i, g := range s.leading() {
		switch finding, evidence := g.clearestContrasts(); {
		case finding != "":
			if a.Evidence = append(a.Evidence, evidence...); a.Verdict == "" || a.Verdict == notClearly {
				if a.Verdict = "Yes: " + finding; i > 0 {
					a.Verdict += ", by " + g.Name
				}
			}
		case i == 0 && evidence != nil:
			a.Verdict, a.Evidence = notClearly, evidence
		}
	}
	return a
}

// clearestContrasts gives for each slice the three clearest differences from its
// baseline. The finding is empty if none is clear.
func (g Grouping) clearestContrasts() (finding string, evidence []string) {
	const most = 3
	named := map[string]int{}
	for _, contrast := range slices.SortedStableFunc(slices.Values(g.Result.Contrasts), func(a, b kpa.Contrast) int {
		return cmp.Compare(*cmp.Or(a.PValue, new(1.0)), *cmp.Or(b.PValue, new(1.0)))
	}) {
		if named[contrast.Slice]++; named[contrast.Slice] > most {
			continue
		}
		verdict, isClear := g.contrastVerdict(contrast)
		if isClear && finding == "" {
			finding = fmt.Sprintf("%s %s %s", contrast.Slice, quoted(contrast.Value), verdict)
		}
		value, baseline := g.sliceValue(contrast.Slice, contrast.Value), g.sliceValue(contrast.Slice, contrast.Baseline)
		sentence := g.sentence("%s of %s cross groups in %s %s, against %s of %s in %s",
			Percent(Share(value.CrossEdges, value.Edges)), Counted(value.Edges, g.edgeNoun()), contrast.Slice, quoted(value.Value),
			Percent(Share(baseline.CrossEdges, baseline.Edges)), Count(baseline.Edges), quoted(baseline.Value))
		if !isClear {
			sentence += ": " + verdict
		}
		evidence = append(evidence, sentence+".")
	}
	return finding, evidence
}

func (g Grouping) sliceValue(slice, value string) kpa.SliceValue {
	fits := g.Result.Slices
	return fits[slices.IndexFunc(fits, func(fit kpa.SliceValue) bool { return fit.Slice == slice && fit.Value == value })]
}

// contrastVerdict calls a difference clear only if it stands out among all of its slice's, in every grouping.
func (g Grouping) contrastVerdict(contrast kpa.Contrast) (verdict string, isClear bool) {
	var among float64
	for _, other := range g.Result.Contrasts {
		if other.Slice == contrast.Slice {
			among++
		}
	}
	switch {
	case min(g.sliceValue(contrast.Slice, contrast.Value).Sources, g.sliceValue(contrast.Slice, contrast.Baseline).Sources) < fewestLinks:
		return "too few members to compare", false
	case contrast.PValue == nil:
		return contrast.Difference.Reason, false
	case *contrast.PValue*among*float64(g.groupings) >= 0.05:
		return "no clear difference", false
	case *contrast.Difference.Value > 0:
		return "mixes more", true
	}
	return "mixes less", true
}

// Contrasts has a row for each value of each slice.
func (g Grouping) Contrasts() Table {
	t := Table{
		Head: []string{"Slice", "Links that cross", "θ less the baseline's", "Verdict"},
		Note: "A higher θ means more mixing. Intervals are 95%, and allow for members who make many links; a verdict also allows for the number " +
			"of values and groupings compared. A difference shows a cause only if members were assigned at random.",
	}
	for _, value := range g.Result.Slices {
		difference, verdict := Cell{Text: Blank}, "baseline"
		if i := slices.IndexFunc(g.Result.Contrasts, func(c kpa.Contrast) bool { return c.Slice == value.Slice && c.Value == value.Value }); i >= 0 {
			contrast := &g.Result.Contrasts[i]
			difference = estimateCell(contrast.Difference)
			difference.Effect = &contrast.Difference
			verdict, _ = g.contrastVerdict(*contrast)
		}
		t.Add(value.Slice+": "+Visible(value.Value), shareCell(value.CrossEdges, value.Edges), difference, Cell{Text: verdict, Detail: Counted(value.Sources, "member")})
	}
	return t
}
