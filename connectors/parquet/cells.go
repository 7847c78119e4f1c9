package parquet

import (
	"slices"
	"strconv"
	"time"

	"github.com/kindred/kindred/schemas"
)

// cellConverter turns values into ids or labels.
type cellConverter struct {
	asked schemas.Kind
	// buffer is the page itself for text, and otherwise spelled.Buffer.
	buffer  []byte
	spelled schemas.Column
}

func (c *cellConverter) lend(cells []schemas.Cell, batch *schemas.Batch, role schemas.Role) {
	batch.Columns[role] = schemas.Column{Cells: cells, Buffer: slices.Clip(c.buffer)}
}

func (c *cellConverter) convert(cells []schemas.Cell, field *field, values *values) (int, error) {
	if field.kind == text {
		c.buffer = values.data
		return locateTexts(cells, values)
	}
	c.spelled.Cells, c.spelled.Buffer = cells[:0], c.spelled.Buffer[:0]
	if field.kind == signed || field.kind == unsigned {
		// Integers without their top bit are cells as they stand.
		if readIntegers(cells, values); schemas.AllNumbers(cells) {
			c.buffer = nil
			return 0, nil
		}
	}
	for i := range cells {
		if err := c.spell(field, values.at(i)); err != nil {
			return i, err
		}
	}
	c.buffer = c.spelled.Buffer
	return 0, nil
}

// locateTexts makes cells that point into the page.
func locateTexts(cells []schemas.Cell, values *values) (int, error) {
	for i := range cells {
		from, to := values.bounds(i)
		if to-from > schemas.MaxText {
			return i, errLongText
		}
		cells[i] = schemas.CellAt(values.data, from, to)
	}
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
		// What cannot be an id, such as 7.5, is a label as it is written.
		if err := c.spelled.AppendFloat(floatOf(value), 8*len(value)); err == nil || c.asked == schemas.IDs {
			return err
		}
		var room [32]byte
		c.spelled.AppendText(strconv.AppendFloat(room[:0], floatOf(value), 'f', -1, 8*len(value)))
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
		if err := c.spelled.AppendDecimal(number, field.scale); err == nil || c.asked == schemas.IDs {
			return err
		}
		c.spelled.AppendText(decimalText(number, field.scale))
	}
	return nil
}
