package text

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// A verdict says what a record is.
type verdict int

const (
	isData verdict = iota
	// likelyData is text that shows no sign either way.
	likelyData
	unclear
	isHeader
)

// A judge tells headers from data.
type judge struct {
	request *connectors.Request
	// wanted holds the columns that the settings give by name.
	wanted []string
}

func newJudge(request *connectors.Request) judge {
	j := judge{request: request}
	for role, field := range request.Fields {
		if _, err := strconv.Atoi(field.Column); err != nil && request.Names(schemas.Role(role)) {
			j.wanted = append(j.wanted, field.Column)
		}
	}
	return j
}

func (j judge) isWanted(field string) bool {
	return slices.ContainsFunc(j.wanted, func(name string) bool { return strings.EqualFold(name, field) })
}

// knows reports whether fields hold the names that the settings ask for, or
// enough of the usual ones.
func (j judge) knows(fields []string) bool {
	usual := count(fields, connectors.IsUsualName)
	return slices.ContainsFunc(fields, j.isWanted) || usual >= min(2, len(fields)) && usual > 0
}

// weigh compares a record with those below it.
func (j judge) weigh(first record, below []record) verdict {
	fields := first.fields[:first.filled()]
	// Files that were joined repeat their header, so a repeat alone proves little.
	others := slices.DeleteFunc(slices.Clone(below), func(row record) bool { return slices.Equal(row.fields, first.fields) })
	repeats := len(others) < len(below)
	signs := compare(fields, others)
	switch {
	case slices.ContainsFunc(fields, j.isWanted) || j.isIndexed(fields, others):
		return isHeader
	case len(first.fields) == 1 && repeats:
		return isData
	case j.knows(fields) && (signs.aboveValues > 0 || !signs.alike):
		if signs.aboveValues == 0 && signs.recurs && count(fields, isLetter) > 0 {
			return unclear
		}
		return isHeader
	case signs.aboveValues > 0 && (connectors.IsUsualName(fields[0]) || !signs.alike) && !signs.recurs:
		return isHeader
	case count(fields, isValue) > 0:
		return isData
	case signs.aboveValues > 0 && !compare(fields[:1], others).alike:
		return unclear
	case signs.alike || signs.recurs:
		return isData
	}
	return j.weighWords(fields, others, signs.aboveCodes, repeats)
}

// weighWords judges a record of words that neither recur nor stand above numbers.
func (j judge) weighWords(fields []string, below []record, aboveCodes int, repeats bool) verdict {
	named, ofNodes := count(fields, isNameLike), j.request.Of == connectors.OfNodes
	echoed := 0
	for column, field := range fields {
		if isNameLike(field) && len(below) > 0 && every(below[:1], column, func(other string) bool { return startAlike(field, other) }) {
			echoed++
		}
	}
	switch {
	case aboveCodes > 1 || aboveCodes > 0 && (named > 0 || ofNodes && len(fields) > 1):
		return isHeader
	case len(fields) > 1 && echoed == 0 && (named == len(fields) || ofNodes && isNameLike(fields[0])):
		return isHeader
	case repeats:
		return isData
	case named > echoed || aboveCodes > 0 || j.standsOut(fields, below):
		return unclear
	}
	return likelyData
}

// isIndexed reports whether a record is a header whose first column is the
// unnamed index of pandas or R. The other names are words, or count from 0.
func (j judge) isIndexed(fields []string, below []record) bool {
	isIndex := isDigits
	if j.request.Of == connectors.OfNodes {
		isIndex = isFilled
	}
	return len(fields) > 1 && fields[0] == "" && (fields[1] == "0" || !isValue(fields[1])) && len(below) > 0 && every(below, 0, isIndex)
}

// standsOut reports whether a record of words, none of which comes again, is
// unlike the data below it.
func (j judge) standsOut(fields []string, below []record) bool {
	if j.request.Of == connectors.OfNodes {
		return mostlyRecur(below, len(fields)-1)
	}
	if len(fields) < 2 {
		return false
	}
	pairs := func(row record) bool { return len(row.fields) > 1 && areTwins(row.fields[0], row.fields[1]) }
	return mostlyRecur(below, 0, 1) || areTwins(fields[0], fields[1]) && len(below) > 0 && count(below, pairs)*2 < len(below)
}

// mostTitles is how far down a header is looked for.
const mostTitles = 20

// findHeader returns the place among rows of the header, or else of the first
// row of data, and which of them it is. Any rows above are titles. An error is
// of the row at that place.
func (j judge) findHeader(rows []record) (int, verdict, error) {
	given := j.request.Header
	if given != nil && !*given {
		return 0, isData, nil
	}
	for at := 1; at < min(len(rows), mostTitles) && isTitle(rows[at-1], rows[at:]); at++ {
		if !isTitle(rows[at], rows[at+1:]) || j.knows(rows[at].fields) || headsNumbers(rows[at-1], rows[at], rows[at+1:]) {
			if j.isRecognisable(rows[at], rows[at+1:]) && !j.knows(rows[0].fields[:rows[0].filled()]) {
				return at, isHeader, nil
			}
		}
	}
	if given != nil {
		return 0, isHeader, nil
	}
	found := j.weigh(rows[0], rows[1:])
	switch second := min(1, len(rows)-1); {
	case found == unclear:
		return 0, found, j.unclearError(rows[0])
	case second == 1 && j.isSecondHeader(rows[0], rows[1], rows[2:]):
		return 1, found, rowError("", rows[1], " looks like a second header or a row of units; keep one header, or set "+j.request.Of+".header if this is a row")
	}
	return 0, found, nil
}

func (j judge) unclearError(row record) error {
	return rowError("cannot tell whether ", row, " is a header or a row; set "+j.request.Of+".header to true or false")
}

// rowError quotes a row between two parts of a message.
func rowError(before string, row record, after string) error {
	quoted := fmt.Sprintf("%.80q", strings.Join(row.fields, ", "))
	return schemas.Quoting(quoted, fmt.Errorf("%s%s%s", before, quoted, after))
}

// reconsider holds the verdict on a later file's first record against the first
// file, which may show what a short one cannot.
func (j judge) reconsider(row record, found verdict, first *table) (verdict, error) {
	names := first.columns.Names
	switch {
	case j.request.Header != nil:
	case names != nil && count(names, func(name string) bool { return slices.Contains(row.fields, name) }) == len(names):
		return isHeader, nil
	case names == nil && found == unclear:
		return isData, nil
	case found == unclear, names == nil && found == isHeader && !j.knows(row.fields):
		return unclear, j.unclearError(row)
	}
	return found, nil
}

// isRecognisable reports whether a record is a header, and as wide as its data.
func (j judge) isRecognisable(header record, below []record) bool {
	return j.weigh(header, below) == isHeader && (len(below) == 0 || below[0].filled() <= len(header.fields)) && header.filled() > 1
}

// isTitle reports whether a record cannot be data like the last of those below
// it: it has the shape of a title, or a word where they have numbers.
func isTitle(row record, below []record) bool {
	if len(below) == 0 || isNumber(row.fields[0]) {
		return false
	}
	return hasTitleShape(row, below) || isNumber(below[len(below)-1].fields[0])
}

// hasTitleShape reports whether a record is narrower or wider than the last of
// those below it, is set apart from them, or starts with a caption.
func hasTitleShape(row record, below []record) bool {
	return len(row.fields) != len(below[len(below)-1].fields) || count(row.fields[:min(2, len(row.fields))], isFilled) < 2 ||
		below[0].line > row.endLine || strings.HasSuffix(row.fields[0], ":")
}

// headsNumbers reports whether a record stands between a title and numeric ids,
// where it is no further title, whatever its names.
func headsNumbers(above, row record, below []record) bool {
	return len(below) > 0 && isNumber(below[0].fields[0]) && !hasTitleShape(row, below) &&
		hasTitleShape(above, []record{row, below[len(below)-1]})
}

func (j judge) isSecondHeader(first, second record, below []record) bool {
	if len(second.fields) > 1 && second.fields[0]+second.fields[1] == "" {
		return count(second.fields, isValue) == 0
	}
	if slices.EqualFunc(first.fields, second.fields, strings.EqualFold) || len(below) == 0 {
		return false
	}
	fields := second.fields[:second.filled()]
	signs := compare(fields, below)
	contrast := signs.aboveValues+signs.aboveCodes > 0
	if signs.alike || signs.recurs || count(fields, isLetter) > 0 && !contrast {
		return false
	}
	return j.knows(fields) || contrast && count(fields, isUnit) > 0
}

func count[T any](items []T, passes func(T) bool) (n int) {
	for _, item := range items {
		if passes(item) {
			n++
		}
	}
	return n
}
