package parquet

import (
	"fmt"
	"io"
	"slices"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// columnReader fills one role of a worker's batches. Its errors name the place.
type columnReader interface {
	// start begins a span, given the bytes of its chunk if the file stores the column.
	start(span *span, stream io.Reader)
	// ready returns how many rows are left in the page, turning it if none are.
	ready() (int, error)
	// fill takes the next rows, which must be ready, and adds to the batch those
	// that its origin names.
	fill(batch *schemas.Batch, rows int) error
}

// item is what a value becomes in a batch.
type item interface{ schemas.Cell | kpa.Tick }

// converter turns a field's values into items.
type converter[T item] interface {
	// convert fills items from the first values. On an error it returns the
	// index of the value at fault.
	convert(items []T, field *field, values *values) (int, error)
	// lend puts items, which the last convert made, in a batch.
	lend(items []T, batch *schemas.Batch, role schemas.Role)
}

// column converts a dictionary once, and other values batch by batch.
type column[T item] struct {
	role schemas.Role
	null T
	// The dictionary has a converter of its own, since its text must last.
	ofValues, ofDictionary converter[T]

	span  *span
	field *field
	pages pageReader
	page  page
	// row is the next row of the row group.
	row int64
	// dictionary is empty if it has a bad entry. Rows are then converted one by
	// one: none may use that entry, and if one does, the error should name it.
	dictionary []T

	items    [batchRows]T
	levels   [batchRows]byte
	indexes  [batchRows]int32
	gathered values
}

func newColumn[T item](role schemas.Role, null T, ofValues, ofDictionary converter[T]) *column[T] {
	return &column[T]{role: role, null: null, ofValues: ofValues, ofDictionary: ofDictionary}
}

func (c *column[T]) start(span *span, stream io.Reader) {
	c.span, c.field, c.page, c.row = span, span.part.chosen[c.role], page{}, span.from
	if c.field.isStored() {
		c.pages.start(stream, c.field, span.chunk(c.field))
	}
}

func (c *column[T]) ready() (rows int, err error) {
	if c.page.rows > 0 {
		return c.page.rows, nil
	}
	defer blame(c.span.place(c.field), &err)
	if c.field.isStored() {
		c.page, err = c.pages.read(c.row)
	} else {
		c.page, c.pages.dictionary = c.field.unstoredPage(c.span.inPart+c.row, int(min(c.span.to-c.row, minSpanRows)))
	}
	if entries := &c.pages.dictionary; err == nil && c.row == c.span.from {
		c.dictionary = slices.Grow(c.dictionary[:0], entries.count())[:entries.count()]
		if _, bad := c.ofDictionary.convert(c.dictionary, c.field, entries); bad != nil {
			c.dictionary = c.dictionary[:0]
		}
	}
	return c.page.rows, err
}

func (c *column[T]) fill(batch *schemas.Batch, rows int) (err error) {
	kept := c.page
	c.page.skip(rows)
	c.row += int64(rows)
	if batch.Rows < rows {
		// Deleted rows go before they are converted, since they may be what was wrong.
		err = c.keepRows(&kept, batch.Origin.Steps)
	}
	items, present := c.items[:batch.Rows], kept.present(batch.Rows)
	isConverted := kept.indexed && len(c.dictionary) > 0
	if err == nil && kept.indexed {
		err = c.lookUp(items[:present], &kept)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", c.span.place(c.field), err)
	}
	converter := c.ofDictionary
	if !isConverted {
		converter = c.ofValues
		if value, err := converter.convert(items[:present], c.field, &kept.values); err != nil {
			return fmt.Errorf("%s, column %q: %w", batch.Origin.Place(rowOf(value, kept.levels)), c.field.name, err)
		}
	}
	spread(items, present, kept.levels, c.null)
	converter.lend(items, batch, c.role)
	return nil
}

// keepRows narrows a page to the rows at some steps from its first.
func (c *column[T]) keepRows(p *page, steps []uint32) error {
	indexes, levels := c.indexes[:0], c.levels[:0]
	var row, value int32
	for _, step := range steps {
		level := byte(1)
		if p.levels == nil {
			value = int32(step)
		} else {
			for level = p.levels[step]; row < int32(step); row++ {
				value += int32(p.levels[row])
			}
		}
		if levels = append(levels, level); level == 1 && p.indexed {
			indexes = append(indexes, p.indexes[value])
		} else if level == 1 {
			indexes = append(indexes, value)
		}
	}
	if p.levels, p.indexes = levels, indexes; p.indexed {
		return nil
	}
	err := c.gathered.gather(&p.values, indexes)
	p.values = c.gathered
	return err
}

// lookUp fills items from the dictionary or, if it was left unconverted, the
// page's values from its entries.
func (c *column[T]) lookUp(items []T, p *page) error {
	indexes, dictionary, entries := p.indexes[:len(items)], c.dictionary, c.pages.dictionary.count()
	for i, index := range indexes {
		if uint(index) < uint(len(dictionary)) {
			items[i] = dictionary[index]
		} else if uint(index) >= uint(entries) {
			return damaged("a page asks for entry %d of a dictionary of %d", index, entries)
		}
	}
	if len(dictionary) > 0 {
		return nil
	}
	err := c.gathered.gather(&c.pages.dictionary, indexes)
	p.values = c.gathered
	return err
}

// spread moves the items that are present to their rows, with nulls between.
func spread[T item](items []T, present int, levels []byte, null T) {
	for row := len(items) - 1; row >= present; row-- {
		if levels[row] == 0 {
			items[row] = null
		} else {
			present--
			items[row] = items[present]
		}
	}
}

// rowOf returns the row of a batch that holds its nth value.
func rowOf(n int, levels []byte) int {
	for row, level := range levels {
		if n -= int(level); n < 0 {
			return row
		}
	}
	return n
}
