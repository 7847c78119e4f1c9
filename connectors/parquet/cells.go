package parquet

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/kindred/kindred/schemas"
)

// cellConverter turns values into ids or labels.
type cellConverter struct {
	// buffer is the page itself for text, and otherwise spelled.Buffer.
	buffer  []byte
	spelled schemas.Column
}

func (c *cellConverter) lend(cells []schemas.Cell, batch *schemas.Batch, role schemas.Role) {
	batch.Columns[role] = schemas.Column{Cells: cells, Buffer: slices.Clip(c.buffer)}
}

func (c *cellConverter) convert(cells []schemas.Cell, field *field, values *plain) (int, error) {
	if field.kind == text {
		c.buffer = values.data
		return locateTexts(cells, values)
	}
	c.spelled.Cells, c.spelled.Buffer = cells[:0], c.spelled.Buffer[:0]
	if field.kind == signed || field.kind == unsigned {
		// Integers without their top bit are cells as they stand.
		ahead := *values
		if readIntegers(cells, &ahead) == nil && schemas.AllNumbers(cells) {
			*values, c.buffer = ahead, nil
			return 0, nil
		}
	}
	for i := range cells {
		value, err := values.next()
		if err == nil {
			err = c.spell(field, value)
		}
		if err != nil {
			return i, err
		}
	}
	c.buffer = c.spelled.Buffer
	return 0, nil
}

// locateTexts makes cells that point into the page.
func locateTexts(cells []schemas.Cell, values *plain) (int, error) {
	data, to := values.data, values.at
	for i := range cells {
		from, length := to, values.width
		if length == 0 {
			if from += 4; from > len(data) {
				return i, errShortPage
			}
			length = int(binary.LittleEndian.Uint32(data[to:from]))
		}
		switch to = from + length; {
		case to > len(data):
			return i, errShortPage
		case length > schemas.MaxText:
			return i, errLongText
		}
		cells[i] = schemas.CellAt(data, from, to)
	}
	values.at = to
	return 0, nil
}

// spell adds a value as a text file would have it.
func (c *cellConverter) spell(field *field, value []byte) error {
	switch field.kind {
	case signed:
		c.spelled.AppendInt(signedOf(value))
	case unsigned:
		c.spelled.AppendUint(unsignedOf(value))
	case float:
		return c.spelled.AppendFloat(floatOf(value), 8*len(value))
	case uuid:
		c.spelled.AppendUUID([16]byte(value))
	case boolean:
		c.spelled.AppendBool(value[0] != 0)
	case date:
		var room [len(time.DateOnly)]byte
		c.spelled.AppendText(time.Unix(signedOf(value)*int64(day/time.Second), 0).UTC().AppendFormat(room[:0], time.DateOnly))
	default:
		if whole, ok := wholeDecimal(field, value); ok {
			c.spelled.AppendInt(whole)
			return nil
		}
		number, err := unscaled(field, value)
		if err != nil {
			return err
		}
		return c.spelled.AppendDecimal(number, field.scale)
	}
	return nil
}
