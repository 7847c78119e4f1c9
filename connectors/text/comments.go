package text

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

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
			quoted := fmt.Sprintf("%.80q", comment.text)
			return comment.line, schemas.Quoting(quoted, fmt.Errorf("%s could be a comment or a row; set %s.comment to %q if it is a comment, or else to none",
				quoted, j.request.Of, comment.text[:1]))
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
