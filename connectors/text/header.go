package text

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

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
	for role, wanted := range request.Wanted {
		if _, err := strconv.Atoi(wanted); err != nil && request.Names(schemas.Role(role)) {
			j.wanted = append(j.wanted, wanted)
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
	if slices.ContainsFunc(fields, j.isWanted) {
		return isHeader
	}
	// Files that were joined repeat their header, which is no sign of data.
	others := slices.DeleteFunc(slices.Clone(below), func(row record) bool { return slices.Equal(row.fields, first.fields) })
	signs := compare(fields, others)
	named := count(fields, isNameLike)
	switch {
	case len(first.fields) == 1 && len(others) < len(below):
		return isData
	case fields[0] == "" && len(fields) > 1 && isIndex(others):
		return isHeader
	case signs.contrast && (!signs.alike || count(fields, connectors.IsUsualName) > 0) && !signs.recurs:
		return isHeader
	case j.knows(fields) && !signs.alike:
		if signs.recurs && count(fields, isLetter) > 0 {
			return unclear
		}
		return isHeader
	case signs.alike || signs.recurs || len(others) < len(below) || count(fields, isValue) > 0:
		return isData
	case named == len(fields) || named > 0 && j.request.Of == connectors.OfNodes && isNameLike(fields[0]):
		return isHeader
	case named > 0 || j.standsOut(fields, others):
		return unclear
	}
	return likelyData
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
		if !isTitle(rows[at], rows[at+1:]) || j.knows(rows[at].fields) {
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
		return 0, found, fmt.Errorf("cannot tell whether %s is a header or a row; set %s.header to true or false", quoteRow(rows[0]), j.request.Of)
	case second == 1 && j.isSecondHeader(rows[0], rows[1], rows[2:]):
		return 1, found, fmt.Errorf("%s looks like a second header or a row of units; keep one header, or set %s.header if this is a row", quoteRow(rows[1]), j.request.Of)
	}
	return 0, found, nil
}

// isRecognisable reports whether a record is a header, and as wide as its data.
func (j judge) isRecognisable(header record, below []record) bool {
	return j.weigh(header, below) == isHeader && (len(below) == 0 || below[0].filled() <= len(header.fields)) && header.filled() > 1
}

// isTitle reports whether a record cannot be data like the last of those below
// it: it is narrower or wider, set apart, or has a word where they have numbers.
func isTitle(row record, below []record) bool {
	if len(below) == 0 || isNumber(row.fields[0]) {
		return false
	}
	last := below[len(below)-1]
	return len(row.fields) != len(last.fields) || count(row.fields, isFilled) < 2 || below[0].line > row.endLine ||
		isNumber(last.fields[0]) || strings.HasSuffix(row.fields[0], ":")
}

func (j judge) isSecondHeader(first, second record, below []record) bool {
	if slices.EqualFunc(first.fields, second.fields, strings.EqualFold) || len(below) == 0 {
		return false
	}
	fields := second.fields[:second.filled()]
	signs := compare(fields, below)
	if signs.alike || signs.recurs || count(fields, isLetter) > 0 && !signs.contrast {
		return false
	}
	return j.knows(fields) || signs.contrast && (count(fields, isUnit) > 0 || fields[0] == "")
}

// commentedHeader returns the names in the last comment, if it is a header such
// as SNAP's "# FromNodeId ToNodeId".
func (j judge) commentedHeader(comments []comment, delimiter byte, width int) []string {
	if len(comments) == 0 || j.request.Header != nil && !*j.request.Header {
		return nil
	}
	line := strings.TrimLeft(comments[len(comments)-1].text, commentMarks(j.request)+" \t")
	for _, delimiter := range []byte{delimiter, blanks} {
		names := splitLine(line, delimiter)
		if len(names) == width && j.knows(names) && (connectors.IsUsualName(names[0]) || slices.ContainsFunc(names, j.isWanted)) {
			return names
		}
	}
	return nil
}

// refuseRowLike returns the line of a comment that may be a row, such as
// "#tag,go", with an error.
func (j judge) refuseRowLike(comments []comment, delimiter byte, rows []record) (int64, error) {
	if j.request.Comment != "" {
		return 0, nil
	}
	for _, comment := range comments {
		rest := []rune(comment.text[1:])
		if len(rest) == 0 || !unicode.IsLetter(rest[0]) && !unicode.IsDigit(rest[0]) || matrixBanner.MatchString(comment.text) {
			continue
		}
		if row := (record{fields: splitLine(comment.text, delimiter)}); fitsAmong(row, rows) {
			return comment.line, errors.New(quoteRow(row) + " could be a comment or a row; set " +
				fmt.Sprintf("%s.comment to %q if it is a comment, or to none", j.request.Of, comment.text[:1]))
		}
	}
	return 0, nil
}

// fitsAmong reports whether a record has the rows' width, and their numbers
// beyond its first field.
func fitsAmong(row record, rows []record) bool {
	if len(rows) == 0 {
		return len(row.fields) > 1
	}
	if len(row.fields) != len(rows[0].fields) {
		return false
	}
	for column := 1; column < len(row.fields); column++ {
		if !isNumber(row.fields[column]) && every(rows, column, isNumber) {
			return false
		}
	}
	return true
}

func quoteRow(row record) string {
	return fmt.Sprintf("%.80q", strings.Join(row.fields, ", "))
}

func count[T any](items []T, passes func(T) bool) (n int) {
	for _, item := range items {
		if passes(item) {
			n++
		}
	}
	return n
}
