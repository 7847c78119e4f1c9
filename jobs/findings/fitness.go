package findings

import (
	"fmt"

	"github.com/kindred/kindred/kpa"
)

// leftAfterFitness goes on from the finding that the popular got more popular, at the power alpha.
func leftAfterFitness(alpha float64, fitness *kpa.Fitness) string {
	const nearlyAll = 0.95
	if fitness == nil || fitness.Alpha.Value == nil {
		return ""
	}
	left := fmt.Sprintf("%.0f%% of that is", 100**fitness.Alpha.Value/alpha)
	switch {
	case fitness.Alpha.Status == kpa.OutsideModel:
		return " Too few members joined late to tell that from differences in their appeal."
	case sign(fitness.Alpha) <= 0:
		return fmt.Sprintf(" With differing appeal allowed for, none of that is clearly left (α = %s).", Decimal(fitness.Alpha.Value))
	case *fitness.Alpha.Value >= nearlyAll*alpha:
		left = "about all of that is"
	case sign(fitness.Spread) == 0:
		return " Members do not clearly differ in appeal."
	}
	return fmt.Sprintf(" With differing appeal allowed for, %s left (α = %s).", left, Decimal(fitness.Alpha.Value))
}

// isOnlyAppeal is true if members differ in appeal, and no clear pull of popularity is left beside that.
func isOnlyAppeal(fit *kpa.Attachment) bool {
	return fit != nil && fit.Fitness != nil && sign(fit.Fitness.Spread) > 0 && sign(fit.Fitness.Alpha) <= 0
}

// mayBeAppeal is true if the history cannot tell popularity from appeal.
func mayBeAppeal(fit *kpa.Attachment) bool {
	return fit != nil && fit.Fitness != nil && fit.Fitness.Alpha.Status == kpa.OutsideModel
}
