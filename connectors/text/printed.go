package text

import (
	"regexp"
	"slices"
	"strings"
)

// Tables that SQL consoles and Markdown print have a rule under the header, maybe
// a frame, and often a count of their rows at the end.
var (
	rule     = regexp.MustCompile(`^[-+:| ]*--[-+:| ]*$`)
	dashes   = regexp.MustCompile(`--+`)
	rowCount = regexp.MustCompile(`^(\(\d+ rows?( affected)?\)|\d+ rows? (selected|in set)\b.*)$`)
)

// isPrintedFrame matches a line of a printed table that is no row.
func isPrintedFrame(line string) bool {
	return rowCount.MatchString(line) || strings.HasPrefix(line, "+--") && rule.MatchString(line)
}

// joinRule makes a rule under the first record part of that record, and leaves out
// any frame and count. A rule needs a stretch for each name, unlike a title's underline.
func joinRule(rows []record) (joined []record, ruled bool) {
	line := func(row record) string { return strings.Join(row.fields, " ") }
	isFrame := func(row record) bool { return isPrintedFrame(line(row)) }
	if len(rows) > 1 && isFrame(rows[0]) {
		rows = rows[1:]
	}
	header, rest := rows[0], rows[1:]
	if len(rest) > 0 && rule.MatchString(line(rest[0])) && len(dashes.FindAllString(line(rest[0]), -1)) >= max(2, count(header.fields, isFilled)) {
		header.end, header.endLine, rest, ruled = rest[0].end, rest[0].endLine, rest[1:], true
	}
	return append([]record{header}, slices.DeleteFunc(rest, isFrame)...), ruled
}
