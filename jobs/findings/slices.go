package findings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// Contrasts says for each slice how its values differ from its baseline: all of
// them if they are few, and else the clearest.
func Contrasts(result *schemas.Result) (findings []string) {
	const most = 3
	for rest := result.Contrasts; len(rest) > 0; {
		count := slices.IndexFunc(rest, func(c kpa.Contrast) bool { return c.Slice != rest[0].Slice })
		if count < 0 {
			count = len(rest)
		}
		clearest := slices.SortedStableFunc(slices.Values(rest[:count]), func(a, b kpa.Contrast) int {
			return cmp.Compare(*cmp.Or(a.PValue, new(1.0)), *cmp.Or(b.PValue, new(1.0)))
		})
		for _, contrast := range clearest[:min(most, count)] {
			findings = append(findings, wordContrast(result, contrast, count))
		}
		rest = rest[count:]
	}
	return findings
}

// wordContrast calls a difference clear only if it stands out among all of its slice's.
func wordContrast(result *schemas.Result, contrast kpa.Contrast, among int) string {
	crossing := func(value string) string {
		fit := result.Slices[slices.IndexFunc(result.Slices, func(fit kpa.SliceValue) bool { return fit.Slice == contrast.Slice && fit.Value == value })]
		return fmt.Sprintf("%s of %d", Percent(float64(fit.CrossEdges)/float64(fit.Edges)), fit.Edges)
	}
	gap := contrast.Difference
	if contrast.PValue == nil {
		return fmt.Sprintf("By %s, %q cannot be compared with %q: %s.", contrast.Slice, contrast.Value, contrast.Baseline, gap.Reason)
	}
	verdict := "are not clearly more or less local than"
	if *contrast.PValue*float64(among) < 0.05 {
		if verdict = "stay inside groups more than"; *gap.Value > 0 {
			verdict = "cross groups more than"
		}
	}
	return fmt.Sprintf("By %s, links of %q %s those of %q: %s cross, against %s (θ differs by %+.3f, from %+.3f to %+.3f).",
		contrast.Slice, contrast.Value, verdict, contrast.Baseline, crossing(contrast.Value), crossing(contrast.Baseline), *gap.Value, *gap.Low, *gap.High)
}
