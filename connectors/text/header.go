package text

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kindred/kindred/connectors"
)

// takeHeader names the columns. It returns the header, if it is a record, and the
// rows of data. first is the source's first table, or nil if this is it.
func (t *table) takeHeader(request *connectors.Request, h *head, rows []record, first *table) (*record, []record, error) {
	at, kind := 0, dataRow
	if t.countLine == nil && (request.Header == nil || *request.Header) {
		var ruled bool
		if rows, ruled = joinRule(rows); !ruled {
			at = countTitles(request, rows)
		}
		t.rowNames = nameRowNames(request, h, rows[at:])
		if kind = headerRow; request.Header == nil && !ruled && !t.rowNames && at == 0 {
			kind = classifyAfter(first, request, rows)
		}
	}
	t.measure(request, rows[at:])
	comments := h.comments
	if names := commentedHeader(request, comments, t); names != nil && (kind != headerRow || !hasKnownNames(request, rows[at].fields)) {
		t.columns.Names, comments, at, kind = names, comments[:len(comments)-1], 0, dataRow
	} else if kind != headerRow && first != nil && first.width == t.width {
		t.columns = first.columns // The later pieces of a file that was split have no header.
	}
	for _, comment := range comments {
		if request.Comment == "" && mayBeRow(comment.text, t, func(column int) bool { return holds(rows[at:], column, isNumber) }) {
			return nil, nil, t.errorAt(comment.line, t.commentOrRow(comment.text))
		}
	}
	if other := findSecondHeader(rows[at:], kind); other > 0 && request.Header == nil {
		err := fmt.Errorf("this looks like a second header or a row of units; keep one table in the file, or set %s.header if it is a row", t.of)
		return nil, nil, t.errorAt(rows[at+other].line, showRows(err, rows[at+other-1:]))
	}
	switch kind {
	case doubtfulRow:
		return nil, nil, t.errorAt(rows[0].line, showRows(fmt.Errorf("cannot tell whether this is a header or a row; set %s.header to true or false", t.of), rows))
	case likelyDataRow:
		t.note("Line %d was read as a row; if it is a header, set %s.header.", rows[0].line, t.of)
	case dataRow, headerRow:
	}
	if kind != headerRow {
		return nil, rows, nil
	}
	if at > 0 {
		t.note("The lines above the header, on line %d, were skipped as a title.", rows[at].line)
	}
	header, rows := rows[at], rows[at+1:]
	t.columns.Names = header.fields[:t.columns.Count]
	// Numbers and lone letters may be ids or labels too.
	if names := t.columns.Names; len(names) > 1 && !isDigits(names[0]) && (holds(rows, 0, isNumber) || count(names, isLetter) < len(names)) {
		t.repeatedHeader = names
	}
	return &header, rows, nil
}

// classifyAfter is classify, with the help of the source's first file if this is a later one.
func classifyAfter(first *table, request *connectors.Request, rows []record) rowKind {
	switch kind := classify(request, rows[0], rows[1:]); {
	case first != nil && count(first.columns.Names, func(name string) bool { return slices.Contains(rows[0].fields, name) }) == first.columns.Count:
		return headerRow
	case first != nil && first.columns.Names == nil && kind == headerRow && !hasKnownNames(request, rows[0].fields):
		return doubtfulRow
	case first != nil && first.columns.Names == nil && kind == doubtfulRow:
		return dataRow
	default:
		return kind
	}
}

// countTitles returns the number of records above a header further down, or 0. A
// title has another shape than the rows, or a word where they have numbers.
func countTitles(request *connectors.Request, rows []record) int {
	const mostTitles = 20
	last := rows[len(rows)-1]
	standsApart := func(at int) bool {
		row := rows[at]
		return len(row.fields) != len(last.fields) || count(row.fields[:min(2, len(row.fields))], isFilled) < 2 ||
			at+1 < len(rows) && rows[at+1].line > row.endLine || strings.HasSuffix(row.fields[0], ":")
	}
	if hasKnownNames(request, rows[0].fields[:rows[0].filled()]) {
		return 0
	}
	for at := 1; at < min(len(rows), mostTitles); at++ {
		if title := rows[at-1].fields[0]; isNumber(title) || !standsApart(at-1) && !isNumber(last.fields[0]) {
			break
		}
		row := rows[at]
		isFirm := hasKnownNames(request, row.fields) || standsApart(at-1) && !standsApart(at)
		if isFirm && row.filled() > 1 && len(row.fields) >= last.filled() && classify(request, row, rows[at+1:]) == headerRow {
			return at
		}
	}
	return 0
}

// nameRowNames gives an empty name to the column of row names that R's write.table
// leaves out of its header, and reports whether there is one.
func nameRowNames(request *connectors.Request, h *head, rows []record) bool {
	header, width := &rows[0], len(rows[0].fields)+1
	for i, row := range rows[1:] {
		isQuoted := h.text[header.at] == '"' && h.text[row.at] == '"'
		isCounted := row.fields[0] == strconv.Itoa(i+1) && (width > 2 || hasKnownNames(request, header.fields))
		if len(row.fields) != width || row.fields[width-1] == "" || !isQuoted && !isCounted {
			return false
		}
	}
	if len(rows) == 1 || slices.ContainsFunc(header.fields, isNumber) || len(distinct(rows[1:], 0)) < len(rows)-1 {
		return false
	}
	header.fields = append([]string{""}, header.fields...)
	return true
}

// findSecondHeader returns the place of a later record that has other usual names
// than the first, or is words between a header and its numbers; 0 if there is none.
func findSecondHeader(rows []record, first rowKind) int {
	isName := func(field string) bool { return connectors.IsUsualName(field) && !isLetter(field) && !isCode(field) }
	for at, row := range rows {
		fields := row.fields
		isRepeat := slices.ContainsFunc(rows[0].fields, func(name string) bool { return name != "" && strings.EqualFold(name, fields[0]) })
		if len(fields) < 2 || isRepeat || slices.ContainsFunc(fields, isNumber) {
			continue
		}
		isUnits := at == 1 && first == headerRow && !isLetter(fields[0]) && contrastWith(fields, rows[2:]).aboveNumbers == count(fields, isFilled)
		if isUnits || count(fields[:2], isName) == 2 && fields[0] != fields[1] {
			return at
		}
	}
	return 0
}
