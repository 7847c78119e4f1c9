package text

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A screen picks out, by the first byte and the length of their first field,
// the few records that may be a header.
type screen [256]uint32

const byteOrderMark = "\ufeff"

func newScreen(names []string) *screen {
	s := &screen{}
	for _, name := range names {
		for _, spelling := range []string{name, strings.ToLower(name), strings.ToUpper(name)} {
			if spelling != "" {
				s[spelling[0]] |= 1 << (len(spelling) % 32)
			}
		}
	}
	s[byteOrderMark[0]] = ^uint32(0)
	return s
}

func (s *screen) suspects(first byte, length int) bool { return s[first]>>(uint(length)%32)&1 != 0 }

// vet decides on a record that is not plain. Empty records, a count of the rows
// and repeats of the header are no rows.
func (p *parser) vet(record []span) (isRow bool, err error) {
	filled := len(record)
	for filled > 0 && record[filled-1].from == record[filled-1].to {
		filled--
	}
	table := p.table
	switch {
	case filled == 0:
		return false, nil
	case len(record) == 1 && table.width > 1 && rowCount.Match(p.bytes(record[0])):
		return false, nil
	case len(record) < table.columns.Count || filled > table.width:
		return false, table.widthError(len(record))
	case table.repeatedHeader == nil || record[0].from < record[0].to && !p.screen.suspects(p.text[record[0].from], len(p.bytes(record[0]))):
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

func (t *table) widthError(fields int) error {
	found := fmt.Sprintf("%d fields", fields)
	if fields == 1 {
		found = "1 field"
	}
	return fmt.Errorf("the row has %s where line %d has %d, read as %s; mend it, or check %s.delimiter and %[5]s.comment",
		found, t.widthLine, t.width, describeDelimiter(t.dialect.delimiter), t.of)
}
