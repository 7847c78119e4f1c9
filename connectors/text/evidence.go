package text

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kindred/kindred/connectors"
)

// A rowKind says what the first record of a file is.
type rowKind int

const (
	dataRow rowKind = iota
	// likelyDataRow is words that show no sign of being names.
	likelyDataRow
	doubtfulRow
	headerRow
)

// contrast is how a record differs from the rows below it.
type contrast struct {
	// aboveNumbers counts its words above a column of numbers or dates, and
	// aboveCodes those above one of codes.
	aboveNumbers, aboveCodes int
	// alike is set if it has a number or a code, as others in that column are, and
	// recurs if one of its words comes again.
	alike, recurs bool
}

func contrastWith(fields []string, below []record) (found contrast) {
	const fewestCodes = 3
	ends := append(valuesOf(below, 0), valuesOf(below, 1)...)
	for column, field := range fields {
		values := valuesOf(below, column)
		codes := count(values, isCode)
		switch {
		case connectors.IsMissing(field):
		case isNumberOrDate(field):
			found.alike = found.alike || codes > 0 || len(values) == 0
		case slices.Contains(values, field) || column < 2 && slices.Contains(ends, field):
			found.recurs = true
		case holds(below, column, isNumberOrDate):
			found.aboveNumbers++
		case isCode(field) && codes > 0 && (!connectors.IsUsualName(field) || hasColumnWord(values[0])):
			found.alike = true
		case len(values) >= fewestCodes && codes == len(values):
			found.aboveCodes++
		}
	}
	return found
}

// classify calls a record a header only on firm evidence.
func classify(request *connectors.Request, first record, below []record) rowKind {
	fields, ofNodes := first.fields[:first.filled()], request.Of == connectors.OfNodes
	// Files that were joined repeat their header, so a repeat alone proves little.
	others := slices.DeleteFunc(slices.Clone(below), func(row record) bool { return slices.Equal(row.fields, first.fields) })
	repeats, found := len(others) < len(below), contrastWith(fields, others)
	usual, named := hasUsualNames(fields), count(fields, hasColumnWord)
	if len(others) > 0 && hasColumnWord(others[0].fields[0]) {
		named = 0 // The ids are like user_ann.
	}
	switch {
	case hasConfiguredName(request, fields) || isPandasHeader(fields, others, ofNodes):
		return headerRow
	case len(fields) == 1 && repeats:
		return dataRow
	case usual && found.recurs && found.aboveNumbers == 0 && isLetter(fields[0]):
		return doubtfulRow
	case usual && !found.alike, found.aboveNumbers > 0 && (usual || !found.recurs && (!found.alike || connectors.IsUsualName(fields[0]))):
		return headerRow
	case found.aboveNumbers > 0 && !found.alike:
		return doubtfulRow
	case found.alike || found.recurs:
		return dataRow
	case found.aboveCodes > 1, found.aboveCodes > 0 && (named > 0 || ofNodes && len(fields) > 1),
		named > 0 && len(fields) > 1 && isColumnName(fields[0]) && (ofNodes || isColumnName(fields[1])):
		return headerRow
	case repeats:
		return dataRow
	case named > 0 || found.aboveCodes > 0 || slices.ContainsFunc(fields, isNumberOrDate) || mostShareAValue(others):
		return doubtfulRow
	}
	return likelyDataRow
}

// hasConfiguredName reports whether fields hold a name that the settings give.
func hasConfiguredName(request *connectors.Request, fields []string) bool {
	return slices.ContainsFunc(fields, func(field string) bool { return !isNumber(field) && request.IsConfigured(field) })
}

func hasUsualNames(fields []string) bool {
	return count(fields, connectors.IsUsualName) >= max(1, min(2, len(fields)))
}

func hasKnownNames(request *connectors.Request, fields []string) bool {
	return hasConfiguredName(request, fields) || hasUsualNames(fields)
}

// isPandasHeader matches a record that starts with the empty name of an index, or
// that counts the columns from 0 above one that has no small whole numbers.
func isPandasHeader(fields []string, below []record, ofNodes bool) bool {
	if len(fields) > 1 && fields[0] == "" {
		return (fields[1] == "0" || !isNumberOrDate(fields[1])) && len(below) > 0 && (every(below, 0, isDigits) || ofNodes && every(below, 0, isFilled))
	}
	aboveText := false
	for column, field := range fields {
		if field != strconv.Itoa(column) {
			return false
		}
		aboveText = aboveText || holds(below, column, func(value string) bool { return len(value) > 3 || !isNumber(value) })
	}
	return aboveText && len(below) > 1
}

func hasColumnWord(field string) bool {
	return slices.ContainsFunc(connectors.Words(field), connectors.IsColumnWord)
}

// isColumnName matches "parent", "Follower Handle" and "mentor_id", but not "Mary Page".
func isColumnName(field string) bool {
	words := connectors.Words(field)
	return len(words) > 0 && count(words, connectors.IsColumnWord) == len(words) ||
		len(words) > 1 && !strings.Contains(field, " ") && slices.Contains([]string{"id", "name", "handle"}, words[len(words)-1])
}

// mostShareAValue reports whether rows mostly have an end or a label in common with
// another, so that one that has none stands out.
func mostShareAValue(rows []record) bool {
	const fewestRows = 4
	seen := map[string]int{}
	for _, value := range append(valuesOf(rows, 0), valuesOf(rows, 1)...) {
		seen[value]++
	}
	shared := count(rows, func(row record) bool {
		return seen[row.fields[0]] > 1 || len(row.fields) > 1 && seen[row.fields[1]] > 1
	})
	return len(rows) >= fewestRows && 10*shared >= 9*len(rows)
}
