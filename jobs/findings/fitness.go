package findings

import (
	"fmt"

	"github.com/kindred/kindred/kpa"
)

// leftAfterFitness goes on from the finding that the popular got more popular, at the power alpha.
func leftAfterFitness(alpha float64, fitness *kpa.Fitness) string {
	const nearlyAll = 0.95
	// The fit takes appeal as unrelated to when a member first links. Among members who were
	// all there from the start it is not, and appeal alone then reads as popularity.
	const unless = ", unless the most appealing were also the first to link."
	if fitness == nil || fitness.Alpha.Value == nil {
		return ""
	}
	left := fmt.Sprintf("%.0f%% of that is", 100**fitness.Alpha.Value/alpha)
	switch {
	case sign(fitness.Alpha) <= 0:
		return fmt.Sprintf(" With differing appeal allowed for, none of that is clearly left (α = %s).", Decimal(fitness.Alpha.Value))
	case *fitness.Alpha.Value >= nearlyAll*alpha:
		left = "about all of that is"
	case sign(fitness.Spread) == 0:
		return " Members do not clearly differ in appeal" + unless
	}
	return fmt.Sprintf(" With differing appeal allowed for, %s left (α = %s)%s", left, Decimal(fitness.Alpha.Value), unless)
}

// isOnlyAppeal is true if members differ in appeal, and no clear pull of popularity is left beside that.
func isOnlyAppeal(fit *kpa.Attachment) bool {
	return fit != nil && fit.Fitness != nil && sign(fit.Fitness.Spread) > 0 && sign(fit.Fitness.Alpha) <= 0
}
