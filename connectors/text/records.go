package text

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// A screen picks out, by the first byte and the length of their first field,
// the few records that may be a header or a footer.
type screen [256]uint32

const byteOrderMark = "\ufeff"

func newScreen(t *table) *screen {
	s := &screen{}
	for _, name := range slices.Concat(t.repeatedHeader, connectors.TotalWords) {
		for _, spelling := range []string{name, strings.ToLower(name), strings.ToUpper(name)} {
			if spelling != "" {
				s[spelling[0]] |= 1 << (len(spelling) % 32)
			}
		}
	}
	s[byteOrderMark[0]], s['('] = ^uint32(0), ^uint32(0)
	return s
}

func (s *screen) suspects(first byte, length int) bool { return s[first]>>(uint(length)%32)&1 != 0 }

// checkRecord decides on the last record, which is not plain and spans the given
// text and lines. Comments, empty records, a console's frame and repeats of the
// header are no rows.
func (p *parser) checkRecord(text []byte, lines int) (isRow bool, err error) {
	record, table := p.fields, p.table
	filled := len(record)
	for filled > 0 && record[filled-1].from == record[filled-1].to {
		filled--
	}
	switch text = bytes.TrimSpace(text); {
	case len(record) == 0 && len(text) > 0:
		return false, p.checkComment(string(text))
	case filled == 0:
		return false, nil
	case table.width > 1 && (len(record) != table.width || text[0] == '(') && isPrintedFrame(string(text[:min(len(text), 200)])):
		return false, nil
	case len(record) < table.columns.Count || filled > table.width:
		return false, table.widthError(len(record))
	case lines > 1 && p.request.Format != config.CSV && p.swallowsRows(lines):
		return false, fmt.Errorf("a quote opened here is closed on a later line, but each line is a whole row without it; "+
			"remove the stray quotes or, if they are meant, set %s.format: csv", table.of)
	case record[0].from < record[0].to && !p.screen.suspects(p.text[record[0].from], len(p.bytes(record[0]))):
		return true, nil
	case p.isTotal():
		return false, fmt.Errorf("the row starts with %s, so it is a footer; remove it", p.bytes(record[0]))
	case table.repeatedHeader == nil:
		return true, nil
	}
	inOrder := true
	for column, name := range table.repeatedHeader {
		// A joined file's byte-order mark hides the quotes of its first name.
		field := bytes.Trim(bytes.TrimPrefix(p.bytes(record[column]), []byte(byteOrderMark)), `" `)
		matches := func(name string) bool { return bytes.EqualFold(field, []byte(name)) }
		if !matches(name) {
			if inOrder = false; !slices.ContainsFunc(table.repeatedHeader, matches) {
				return true, nil
			}
		}
	}
	if inOrder {
		return false, nil
	}
	if bytes.EqualFold(p.bytes(record[0]), p.bytes(record[min(1, len(record)-1)])) {
		return true, nil
	}
	return false, errors.New("the header comes again with its columns in another order; keep the joined files apart, in one folder")
}

// checkComment stops at a comment among rows that may be a row, or that may end a
// section, as a bare # does in TGF.
func (p *parser) checkComment(comment string) error {
	t := p.table
	switch {
	case p.request.Comment != "" || t.numbered:
	case !t.holdsNumbers(0) && mayBeRow(comment, t, t.holdsNumbers):
		return t.commentOrRow(comment)
	case comment == "#" && !t.hasTopComments:
		return fmt.Errorf(`a bare # may start a second section, as in TGF, which is not read; keep one table in the file, or set %s.comment to "#"`, t.of)
	}
	return nil
}

var numberedLine = regexp.MustCompile(`\n\d+[,;|]`)

// swallowsRows reports whether the quotes of the last record hide just the
// delimiters that its lines would need to be rows. Commas, which prose has too, do
// not show that unless a number starts a line.
func (p *parser) swallowsRows(lines int) bool {
	hidden, numbered := 0, false
	for _, field := range p.fields {
		hidden += bytes.Count(p.bytes(field), []byte{p.delimiter})
		numbered = numbered || hidden > 0 && p.delimiter != '\t' && numberedLine.Match(p.bytes(field))
	}
	return hidden >= (lines-1)*(p.table.width-1) && (p.delimiter == '\t' || numbered)
}

// isTotal matches "Total,51", unless the rows are pairs of a word and a number.
func (p *parser) isTotal() bool {
	first, t := p.bytes(p.fields[0]), p.table
	return slices.ContainsFunc(connectors.TotalWords, func(word string) bool { return bytes.EqualFold(first, []byte(word)) }) &&
		t.mayHaveTotal() && (t.holdsNumbers(0) || isNumber(string(p.bytes(p.fields[1]))))
}

func (t *table) mayHaveTotal() bool {
	return !t.numbered && slices.Contains([]int{t.layout[schemas.Source], t.layout[schemas.ID]}, 0) && (t.holdsNumbers(0) || !t.holdsNumbers(1))
}

func (t *table) widthError(fields int) error {
	found := fmt.Sprintf("%d fields", fields)
	if fields == 1 {
		found = "1 field"
	}
	return fmt.Errorf("the row has %s where line %d has %d, read as %s; mend it, or check %s.delimiter and %[5]s.comment; "+
		"adjacency lists and files in sections are not read",
		found, t.widthLine, t.width, describeDelimiter(t.dialect.delimiter), t.of)
}
