package findings

import (
	"fmt"

	"github.com/kindred/kindred/schemas"
)

// Endings says how much faster cross-group links ended than same-group ones.
func Endings(result *schemas.Result) string {
	if result.Endings == nil {
		return ""
	}
	ratio := result.Endings.Ratio
	if ratio.Value == nil {
		return fmt.Sprintf("Whether links between groups end sooner cannot be told: %s.", ratio.Reason)
	}
	verdict := "Links between groups were not clearly more or less lasting"
	switch {
	case *ratio.Low > 1:
		verdict = "Links between groups ended sooner"
	case *ratio.High < 1:
		verdict = "Links between groups lasted longer"
	}
	return fmt.Sprintf("%s: they ended %.2f times as fast as links of like age inside a group.", verdict, *ratio.Value)
}
