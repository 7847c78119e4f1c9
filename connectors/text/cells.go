package text

import (
	"bytes"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// mendCells applies [mendCell] where it is needed. It returns the number of
// cells before the first that is beyond mending.
func mendCells(column *schemas.Column, isID bool) (good int, err error) {
	for row, cell := range column.Cells {
		if cell > schemas.Null && !isOrdinary(column.Text(cell)) {
			if column.Cells[row], err = mendCell(column.Buffer, column.Text(cell), isID); err != nil {
				return row, err
			}
		}
	}
	return len(column.Cells), nil
}

// refuseMissing returns the number of ids before the first that is a word such as
// NA, which would become one node with all their edges. Among words, quotes make it
// an id, as do other two-letter codes.
func refuseMissing(ids *schemas.Column, amongNumbers, amongCodes bool) (good int, err error) {
	for row, cell := range ids.Cells {
		if cell <= schemas.Null {
			continue
		}
		id := ids.Text(cell)
		// A long id would be copied to the heap.
		if len(id) > connectors.LongestMissing || !connectors.IsMissing(string(id)) {
			continue
		}
		at := cap(ids.Buffer) - cap(id)
		switch isQuoted := at > 0 && ids.Buffer[at-1] == '"'; {
		case amongNumbers:
			return row, fmt.Errorf("the id is missing: %s stands among numbers; remove such rows", id)
		case !isQuoted && (!amongCodes || string(id) != "NA"):
			return row, fmt.Errorf("the id is missing: %s means no value; remove such rows or, if it is a node's name, put it in quotes", id)
		}
	}
	return len(ids.Cells), nil
}

// isOrdinary reports whether a text that is no plain number can be taken as it
// stands. It is a quick screen for all that [mendCell] looks for.
func isOrdinary(value []byte) bool {
	n := len(value)
	if (value[0]|value[n-1]) >= utf8.RuneSelf || value[0] == '#' || value[0] == '\\' {
		return false
	}
	return n < 3 || value[n-2] != '.' && value[n-2] != '+' && value[n-3] != '+'
}

// nullMark is how the text exports of Postgres, MySQL and Hive spell NULL.
// Snowflake doubles the backslash.
const nullMark = `\N`

// mendCell undoes what other programs do to an id or a label, or refuses an id
// that they have spoilt. The value is a slice of text.
func mendCell(text, value []byte, isID bool) (schemas.Cell, error) {
	if (value[0] | value[len(value)-1]) >= utf8.RuneSelf {
		value = bytes.TrimFunc(value, isInvisible)
	}
	switch {
	case len(value) == 0 || string(value) == nullMark || string(value) == `\`+nullMark:
		return schemas.Null, nil
	case !isID:
	case value[0] == '#' && slices.Contains(connectors.SpreadsheetErrors, string(value)):
		return 0, fmt.Errorf("%s is a spreadsheet's error, not an id", value)
	case value[0]-'0' <= 9:
		if number, isFloat, exact := connectors.WholeFloat(value); exact {
			return number, nil
		} else if isFloat {
			return 0, schemas.Quoting(string(value),
				fmt.Errorf("the id %s was saved as a floating-point number and may have lost digits; export the ids as text or integers", value))
		}
	}
	from := cap(text) - cap(value)
	return schemas.CellAt(text, from, from+len(value)), nil
}

// isInvisible matches padding beyond ASCII, and the byte-order mark that a
// joined file keeps.
func isInvisible(r rune) bool {
	return r >= utf8.RuneSelf && (unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b')
}
