package schemas

import (
	"math"
	"strconv"
)

// Cell is one id or label. Both are text, but most are plain numbers, so a cell
// up to [MaxNumber] stands for its own decimal spelling. Any other is [Null], or
// locates its text in the column's buffer.
//
// Each text has one form only: a text for which [ParseNumber] succeeds must be
// held as that number.
type Cell uint64

const (
	// MaxNumber is the largest cell that is a number.
	MaxNumber Cell = math.MaxInt64
	// Null is an empty or NULL value.
	Null = MaxNumber + 1
	// MaxText is the longest text in a cell, and the longest line, in bytes.
	MaxText = 16 << 20

	lengthBits = 25
)

// TextCell locates a text, which must not be a number, in a column's buffer.
// An empty text is Null only at offset 0.
func TextCell(offset, length int) Cell {
	return Null | Cell(offset)<<lengthBits | Cell(length)
}

// AllNumbers spares most batches of numeric ids every other check.
func AllNumbers(cells []Cell) bool {
	var union Cell
	for ; len(cells) >= 4; cells = cells[4:] {
		union |= cells[0] | cells[1] | cells[2] | cells[3]
	}
	for _, cell := range cells {
		union |= cell
	}
	return union <= MaxNumber
}

// ParseNumber returns the cell for text that spells a number the plain way: no
// sign, no leading zero, at most [MaxNumber].
func ParseNumber(text []byte) (Cell, bool) {
	if len(text) == 0 || len(text) > 19 || text[0] == '0' && len(text) > 1 {
		return 0, false
	}
	var number Cell
	for _, c := range text {
		if c-'0' > 9 {
			return 0, false
		}
		number = number*10 + Cell(c-'0')
	}
	return number, number <= MaxNumber
}

// CellAt returns the cell for buffer[from:to], whatever that text is.
func CellAt(buffer []byte, from, to int) Cell {
	if from == to {
		return Null
	}
	if number, ok := ParseNumber(buffer[from:to]); ok {
		return number
	}
	return TextCell(from, to-from)
}

// Column is a batch's ids or labels.
type Column struct {
	Cells []Cell
	// Buffer holds the cells' texts. It may hold other bytes too, so a source
	// can lend its page or chunk as it is.
	Buffer []byte
}

// Text returns the text of a cell above [MaxNumber], without copying.
func (c *Column) Text(cell Cell) []byte {
	offset := int(cell &^ Null >> lengthBits)
	return c.Buffer[offset : offset+int(cell&(1<<lengthBits-1))]
}

// String returns the text of a row; empty for Null.
func (c *Column) String(row int) string {
	if cell := c.Cells[row]; cell > MaxNumber {
		return string(c.Text(cell))
	}
	return strconv.FormatUint(uint64(c.Cells[row]), 10)
}

// Reset empties a column that owns its buffer.
func (c *Column) Reset() {
	c.Cells, c.Buffer = c.Cells[:0], c.Buffer[:0]
}

// AppendText adds a copy of a text of at most [MaxText] bytes.
func (c *Column) AppendText(text []byte) {
	from := len(c.Buffer)
	c.Buffer = append(c.Buffer, text...)
	c.Cells = append(c.Cells, CellAt(c.Buffer, from, len(c.Buffer)))
}

// AppendInt adds an integer as its decimal text.
func (c *Column) AppendInt(value int64) {
	if value >= 0 {
		c.Cells = append(c.Cells, Cell(value))
		return
	}
	from := len(c.Buffer)
	c.Buffer = strconv.AppendInt(c.Buffer, value, 10)
	c.Cells = append(c.Cells, TextCell(from, len(c.Buffer)-from))
}
