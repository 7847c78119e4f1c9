package text

import (
	"regexp"
	"strings"
)

// Tables that psql, sqlcmd and Markdown print have a rule under the header, and
// may end in a count of their rows.
var (
	rule     = regexp.MustCompile(`^[-+: ]*--[-+: ]*$`)
	dashes   = regexp.MustCompile(`--+`)
	rowCount = regexp.MustCompile(`^\(\d+ rows?( affected)?\)$`)
)

// joinRule makes a rule under the first record part of that record, and leaves
// out a count at the end.
func joinRule(rows []record) (joined []record, ruled bool) {
	if last := len(rows) - 1; last > 0 && rowCount.MatchString(rows[last].fields[0]) {
		rows = rows[:last]
	}
	if len(rows) < 2 || !underlinesColumns(rows[1], rows[0]) {
		return rows, false
	}
	header := rows[0]
	header.end, header.endLine = rows[1].end, rows[1].endLine
	return append([]record{header}, rows[2:]...), true
}

// underlinesColumns tells a rule with a stretch for each name from a title's underline.
func underlinesColumns(row, header record) bool {
	line := strings.Join(row.fields, " ")
	return rule.MatchString(line) && len(dashes.FindAllString(line, -1)) >= max(2, count(header.fields, isFilled))
}
