package events

import (
	"cmp"
	"slices"
	"sync"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// columns are the edge rows while they load. Those that are not read are nil.
type columns struct {
	edges        *column[network.Edge]
	times, ended *column[network.Tick]
	weights      *column[int64]
	// deletes marks the rows that end a link rather than make one.
	deletes *column[bool]

	// all lists those that are read, the slices' too.
	all []interface {
		pack(spans []span)
		arrange(rows []uint32)
	}
	expected int
}

func addColumn[T comparable](to *columns, field **column[T], isRead bool) {
	if isRead {
		*field = &column[T]{values: bulk.Make[T](to.expected), overflow: map[int][]T{}}
		to.all = append(to.all, *field)
	}
}

// pack moves the spans together and drops everything else.
func (c *columns) pack(spans []span) {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	bulk.Each(len(c.all), bulk.Workers(c.expected), func(_, i int) { c.all[i].pack(spans) })
}

// sort orders the rows by time. Rows that are in order are not even copied.
func (c *columns) sort() {
	times := c.times.values
	switch {
	case isSorted(times):
	case len(c.all) == 2:
		sortByTime(times, c.edges.values)
	default:
		// The sort moves one other column, so let that hold the rows' numbers.
		numbered := bulk.Make[network.Edge](len(times))
		for row := range numbered {
			numbered[row].Source = uint32(row)
		}
		sortByTime(times, numbered)
		rows := bulk.Make[uint32](len(times))
		for i := range rows {
			rows[i] = numbered[i].Source
		}
		for _, other := range c.all {
			if other != c.times {
				other.arrange(rows)
			}
		}
	}
}

// span is a run of rows that are in use.
type span struct{ from, rows int }

// column is filled by several workers at once, before its length is known.
type column[T comparable] struct {
	values []T
	// overflow holds, by their first row, the spans that lie past the values.
	overflow map[int][]T
	lock     sync.Mutex
}

// get returns the values, or nil for a column that is not read.
func (c *column[T]) get() []T {
	if c == nil {
		return nil
	}
	return c.values
}

// at returns a span's room.
func (c *column[T]) at(s span) []T {
	if s.from+s.rows <= len(c.values) {
		return c.values[s.from:][:s.rows]
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.overflow[s.from] == nil {
		c.overflow[s.from] = make([]T, s.rows)
	}
	return c.overflow[s.from]
}

// write stores those of a batch's values that are in a cut. It does nothing if the column is not read.
func (c *column[T]) write(s span, values []T, cuts []cutNumber) {
	if c == nil {
		return
	}
	room := c.at(s)
	if s.rows == len(cuts) {
		copy(room, values)
		return
	}
	room = room[:0]
	for row, cut := range cuts {
		if cut != never {
			room = append(room, values[row])
		}
	}
}

func (c *column[T]) pack(spans []span) {
	rows := 0
	for _, used := range spans {
		rows += used.rows
	}
	packed := c.values
	if rows > len(packed) {
		bulk.Reclaim(rows)
		packed = bulk.Make[T](rows)
	}
	end := 0
	for _, used := range spans {
		if values := c.at(used); used.rows > 0 && &values[0] != &packed[end] {
			copy(packed[end:], values)
		}
		end += used.rows
	}
	c.values, c.overflow = packed[:rows:rows], nil
}

// arrange keeps the given rows, in the given order.
func (c *column[T]) arrange(rows []uint32) {
	bulk.Reclaim(len(rows))
	arranged := bulk.Make[T](len(rows))
	bulk.Split(len(rows), bulk.Workers(len(rows)), func(_, from, to int) {
		for i, row := range rows[from:to] {
			arranged[from+i] = c.values[row]
		}
	})
	c.values = arranged
}
