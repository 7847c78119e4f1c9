package reduce

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// placeholderWords stand where an id is missing, or start a footer.
var placeholderWords = strings.Fields("unknown missing deleted undefined none null nil na nan total sum count rows summe gesamt totale totaal 合計 合计 итого")

// CheckLoneID judges edges that have no table of nodes, and whose ids are whole
// numbers from 0 up but for one spelling, which rows of them have. If that is -1 or,
// in a text file, a mark such as ? or a word such as unknown, it would become a
// node with all the edges that lack an end.
func CheckLoneID(spelling string, rows, allRows int64, inText bool) error {
	words := connectors.Words(spelling)
	isWord := inText && rows < allRows && !strings.ContainsAny(spelling, "0123456789") && (len(words) == 0 || slices.Contains(placeholderWords, words[0]))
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
