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
	// start moves to the first row of a span.
	start(file io.ReaderAt, span *span) error
	// ready returns how many rows are left in the page, turning it if none are.
	ready() (int, error)
	// fill adds the next batch.Rows rows, which must be ready.
	fill(batch *schemas.Batch) error
}

// item is what a value becomes in a batch.
type item interface{ schemas.Cell | kpa.Tick }

// converter turns a field's values into items.
type converter[T item] interface {
	// convert fills items from the next values. On an error it returns the
	// index of the value at fault.
	convert(items []T, field *field, values *plain) (int, error)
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
	row        int64
	dictionary []T
	// entries is set if the dictionary could not be converted.
	entries  [][]byte
	gathered []byte

	items   [batchRows]T
	levels  [batchRows]uint32
	indexes [batchRows]uint32
}

func newColumn[T item](role schemas.Role, null T, ofValues, ofDictionary converter[T]) *column[T] {
	return &column[T]{role: role, null: null, ofValues: ofValues, ofDictionary: ofDictionary}
}

func (c *column[T]) start(file io.ReaderAt, span *span) error {
	c.span, c.field = span, span.part.chosen[c.role]
	c.dictionary, c.entries, c.page.rows, c.row = c.dictionary[:0], nil, 0, span.from
	if err := c.pages.start(file, span, c.field); err != nil {
		return fmt.Errorf("%s: %w", c.groupPlace(), err)
	}
	if _, err := c.ready(); err != nil {
		return err
	}
	passed := schemas.Batch{Columns: make([]schemas.Column, c.role+1), Times: make([]schemas.TimeColumn, c.role+1)}
	for c.row = c.page.first; c.row < span.from; {
		passed.Rows = int(min(span.from-c.row, batchRows))
		if err := c.fill(&passed); err != nil {
			return err
		}
	}
	return nil
}

func (c *column[T]) ready() (rows int, err error) {
	if c.page.rows == 0 {
		defer blame(c.groupPlace(), &err)
		err = c.pages.read(&c.page, c.row, c.setDictionary)
	}
	return c.page.rows, err
}

func (c *column[T]) setDictionary(values plain, count int) error {
	c.dictionary, c.entries = slices.Grow(c.dictionary[:0], count)[:count], nil
	ahead := values
	if _, err := c.ofDictionary.convert(c.dictionary, c.field, &ahead); err != nil {
		return c.keepEntries(values, count)
	}
	return nil
}

// keepEntries leaves a dictionary with a bad entry to be converted row by row:
// no row may use that entry, and if one does, the error should name it.
func (c *column[T]) keepEntries(values plain, count int) error {
	for range count {
		from := values.at
		if _, err := values.next(); err != nil {
			return err
		}
		c.entries = append(c.entries, values.data[from:values.at])
	}
	return nil
}

func (c *column[T]) fill(batch *schemas.Batch) error {
	items := c.items[:batch.Rows]
	levels, present, err := c.page.definitions(c.levels[:batch.Rows])
	if err == nil && c.page.indexed {
		err = c.lookUp(items[:present])
	}
	if err != nil {
		return fmt.Errorf("%s: %w", c.groupPlace(), err)
	}
	converter := c.ofDictionary
	if !c.page.indexed || c.entries != nil {
		converter = c.ofValues
		if value, err := converter.convert(items[:present], c.field, &c.page.values); err != nil {
			origin := schemas.Origin{Name: c.span.part.path, First: c.span.inPart + c.row + 1}
			return fmt.Errorf("%s, column %q: %w", origin.Place(rowOf(value, levels)), c.field.name, err)
		}
	}
	spread(items, present, levels, c.null)
	converter.lend(items, batch, c.role)
	c.page.rows -= batch.Rows
	c.row += int64(batch.Rows)
	return nil
}

// lookUp fills items from the dictionary or, if it was left unconverted, the
// page's values from its entries.
func (c *column[T]) lookUp(items []T) error {
	indexes, dictionary := c.indexes[:len(items)], c.dictionary
	if err := c.page.indexes.read(indexes); err != nil {
		return err
	}
	for i, index := range indexes {
		if int(index) >= len(dictionary) {
			return damaged("a page asks for entry %d of a dictionary of %d", index, len(dictionary))
		}
		items[i] = dictionary[index]
	}
	if c.entries == nil {
		return nil
	}
	c.gathered = c.gathered[:0]
	for _, index := range indexes {
		if c.gathered = append(c.gathered, c.entries[index]...); len(c.gathered) > maxPage {
			return errHugePage
		}
	}
	c.page.values = plain{data: c.gathered, width: c.field.width}
	return nil
}

// spread moves the items that are present to their rows, with nulls between.
func spread[T item](items []T, present int, levels []uint32, null T) {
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
func rowOf(n int, levels []uint32) int {
	for row, level := range levels {
		if n -= int(level); n < 0 {
			return row
		}
	}
	return n
}

func (c *column[T]) groupPlace() string {
	return fmt.Sprintf("%s, row group %d, column %q", c.span.part.path, c.span.group+1, c.field.name)
}
