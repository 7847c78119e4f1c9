package text

import (
	"github.com/kindred/kindred/schemas"
)

// A step is what to do with one column of a record. A table's steps form a ring.
type step struct {
	next *step
	// cells takes the values. isRead is false for a column that is stepped over.
	cells  *[batchRows]schemas.Cell
	isRead bool
	// end is the delimiter, or the line end for the last column.
	end     byte
	isFirst bool
}

// plainRows reads records into the cells from the given row on, for as long as
// they are plain: of the table's width and on one line, with no control
// characters, padded text or quotes to undouble. It returns the next free row, and
// leaves the splitter at the first record that needs more thought.
//
// Nearly all of a file's bytes are read here. So the loop makes no calls, keeps
// few variables, and turns digits into numbers as it looks for their end.
func (p *parser) plainRows(row int) int {
	text, at := unchecked(p.text), p.at
	for step := &p.steps[0]; ; step = step.next {
		closer := p.delimiter
		if p.is(text.byteAt(at), pads|quotes|comments) {
			if at = p.skipPadding(text, at); p.is(text.byteAt(at), comments) {
				return row
			}
			if text.byteAt(at) == '"' {
				closer, at = '"', at+1
			}
		}

		cell, length := schemas.Null, 0
		if step.isRead {
			word := text.digitsAt(at)
			if stops := nonDigits(word); stops != 0 {
				if length = digitCount(stops); endsField(text.byteAt(at+length), closer) {
					cell = leadingNumber(word, stops)
				}
			} else if second := text.digitsAt(at + 8); nonDigits(second) != 0 {
				stops = nonDigits(second)
				if length = 8 + digitCount(stops); endsField(text.byteAt(at+length), closer) {
					cell = eightDigits(word)*powersOfTen[length%8] + leadingNumber(second, stops)
				}
			} else {
				// No more than 19 digits are read, which cannot overflow.
				third := text.digitsAt(at + 16)
				stops = nonDigits(third) | 0x80<<(8*3)
				if length = 16 + digitCount(stops); endsField(text.byteAt(at+length), closer) {
					cell = (eightDigits(word)*1e8+eightDigits(second))*powersOfTen[length%8] + leadingNumber(third, stops)
				}
			}
		}
		if int64(cell) < leastOfLength[length&31] {
			if length = text.seek(at, closer) - at; length == 0 {
				if cell = schemas.Null; step.isFirst || closer == blanks {
					return row
				}
			} else if cell = schemas.TextCell(at, length); text.byteAt(at+length-1) == ' ' || step.isFirst && p.screen.suspects(text.byteAt(at), length) {
				return row
			}
		}
		step.cells[row&(batchRows-1)] = cell

		if at += length; closer == '"' {
			for !step.isRead && text.byteAt(at) == '"' && text.byteAt(at+1) == '"' {
				at = text.seek(at+2, '"')
			}
			if text.byteAt(at) != '"' {
				return row
			}
			at++
		}
		if text.byteAt(at) != step.end {
			if next := p.skipPadding(text, at); text.byteAt(next) == step.end {
				at = next
			} else if text.byteAt(at) != '\t' || step.end != blanks {
				return row
			}
		}
		if at++; step.end == '\n' {
			if p.at, row = at, row+1; row == batchRows || at == len(p.text) {
				return row
			}
		}
	}
}

// endsField matches the bytes that seek stops at.
func endsField(c, closer byte) bool { return c == closer || c <= '\r' }

var (
	powersOfTen = [8]schemas.Cell{1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7}
	// leastOfLength[n] is the least number that n digits spell without a leading
	// zero. Any cell that is no number is below it too, as an int64.
	leastOfLength = [32]int64{
		1, 0, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
	}
)
