package reduce

import (
	"fmt"
	"strings"

	"github.com/kindred/kindred/schemas"
)

// CheckLoneID judges edges that have no table of nodes, and whose ids are whole
// numbers from 0 up but for one spelling, which rows of them have. Such a value
// marks a missing end or a footer, and would become a node. A word is suspect only
// in a text file, and not as the centre of a star.
func CheckLoneID(spelling string, rows, allRows int64, inText bool) error {
	const fewestRows = 10
	isWord := inText && !strings.ContainsAny(spelling, "0123456789") && allRows >= fewestRows && 2*rows < allRows
	if isMinusOne := strings.TrimSuffix(spelling, ".0") == "-1" && rows < allRows; !isMinusOne && !isWord {
		return nil
	}
	id := fmt.Sprintf("%.40q", spelling)
	return schemas.Quoting(id, fmt.Errorf("%s is the one id that is no number from 0 up, so it marks a missing id or a footer; "+
		"remove such rows, or list the real nodes in nodes.from", id))
}

// IsZeroWeight reports whether a value of [schemas.UnusedWeight] says that there is no tie.
func IsZeroWeight(spelling string) bool {
	number, ok := parseDecimal(strings.Replace(spelling, ",", ".", 1))
	return ok && number == 0 || strings.EqualFold(spelling, "false")
}

// ZeroWeight is the error for such a value.
func ZeroWeight(place string) error {
	return SettingsErrorf("%s: an unused column of weights is 0 here, so the row may be no edge; "+
		"set edges.weight to that column, or to none to make every row one edge", place)
}
