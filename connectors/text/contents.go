package text

import (
	"slices"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// contents is what the first rows hold, by which later values are checked.
type contents struct {
	// numeric marks the roles whose values are numbers, and codes those whose values
	// have two capital letters, missing values aside.
	numeric, codes []bool
	// dates names the columns of dates.
	dates []string
}

func (t *table) noteContents(request *connectors.Request, rows []record) {
	const mostRows = 64
	top := rows[:min(max(len(rows)-1, 1), len(rows), mostRows)] // The last row may be a footer.
	for _, column := range t.layout {
		t.numeric = append(t.numeric, column != connectors.Absent && holds(top, column, isNumber))
		t.codes = append(t.codes, column != connectors.Absent && holds(rows, column, connectors.IsTwoLetterCode))
	}
	for column := range t.columns.Count {
		if holds(top, column, dateStart.MatchString) || t.columns.Names == nil && holds(top, column, sinceEpoch.MatchString) {
			t.dates = append(t.dates, t.columns.Name(column))
		}
		if every(rows, column, isPositive) {
			t.report.PossibleTies = slices.DeleteFunc(t.report.PossibleTies, func(name string) bool { return name == t.columns.Name(column) })
		}
	}
	// Without a name, only a column of 0 and 1 can be told for ties.
	if t.columns.Names == nil && request.WatchesWeights && !slices.Contains(t.layout, 2) && slices.Equal(distinct(rows, 2), []string{"0", "1"}) {
		t.layout[schemas.UnusedWeight] = 2
	}
}

// holdsNumbers reports whether a column is read, and starts with numbers.
func (t *table) holdsNumbers(column int) bool {
	role := slices.Index(t.layout, column)
	return role >= 0 && t.numeric[role]
}
