package bulk

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"
	"sort"
)

// WordRows is how many rows one word of [Bits] covers.
const WordRows = 64

// Bits has a bit for each row.
type Bits []uint64

// NewBits returns clear bits for so many rows.
func NewBits(rows int) Bits { return make(Bits, rows/WordRows+1) }

// Set sets a row's bit to 1 if on is 1, and leaves it if on is 0.
func (b Bits) Set(row int, on int64) { b[uint(row)/WordRows] |= uint64(on) << (uint(row) % WordRows) }

// Has reports whether a row's bit is set.
func (b Bits) Has(row int) bool { return b[uint(row)/WordRows]>>(uint(row)%WordRows)&1 != 0 }

// SplitWords is [Split] into parts that share no word of a [Bits].
func SplitWords(rows, parts int, work func(part, from, to int)) {
	Split((rows+WordRows-1)/WordRows, parts, func(part, from, to int) { work(part, from*WordRows, min(to*WordRows, rows)) })
}

// Mask picks some of a table's rows, and never changes. A picked row's place is
// the number of picked rows before it. The nil Mask picks every row.
type Mask struct {
	picked Bits
	// before counts the picked rows before each word, and after the last.
	before []uint32
}

// NewMask takes over the bits of a table's rows. It returns nil if all are set.
func NewMask(rows int, picked Bits) *Mask {
	m := &Mask{picked, make([]uint32, len(picked)+1)}
	for i, word := range picked {
		m.before[i+1] = m.before[i] + uint32(bits.OnesCount64(word))
	}
	if m.Before(rows) == rows {
		return nil
	}
	return m
}

// Has reports whether a row is picked.
func (m *Mask) Has(row int) bool { return m == nil || m.picked.Has(row) }

// Equal reports whether two masks of one table pick the same rows.
func (m *Mask) Equal(other *Mask) bool {
	return m == other || m != nil && other != nil && slices.Equal(m.picked, other.picked)
}

// Before counts the picked rows before a row.
func (m *Mask) Before(row int) int {
	if m == nil {
		return row
	}
	return int(m.before[row/WordRows]) + bits.OnesCount64(m.picked[row/WordRows]&(1<<(row%WordRows)-1))
}

// Row returns the picked row at a place.
func (m *Mask) Row(place int) int {
	if m == nil {
		return place
	}
	i := sort.Search(len(m.picked), func(i int) bool { return int(m.before[i+1]) > place })
	word := m.picked[i]
	for range place - int(m.before[i]) {
		word &= word - 1
	}
	return i*WordRows + bits.TrailingZeros64(word)
}

// word returns the bits of the picked rows, before a row, in one word.
func (m *Mask) word(i, rows int) uint64 {
	inTable := uint64(1)<<min(rows-i*WordRows, WordRows) - 1
	if m == nil {
		return inTable
	}
	return m.picked[i] & inTable
}

// Holds reports whether m picks all that another mask does of the first rows.
func (m *Mask) Holds(other *Mask, rows int) bool {
	for range other.Beyond(m, 0, rows) {
		return false
	}
	return true
}

// Beyond yields those of the rows [from, to) that m picks and another mask does not.
func (m *Mask) Beyond(other *Mask, from, to int) iter.Seq[int] {
	return func(yield func(row int) bool) {
		for i := from / WordRows; other != nil && i*WordRows < to; i++ {
			for word := m.word(i, to) &^ other.picked[i]; word != 0; word &= word - 1 {
				if row := i*WordRows + bits.TrailingZeros64(word); row >= from && !yield(row) {
					return
				}
			}
		}
	}
}

// Without picks those of the first rows that m picks and whose bits are clear.
func (m *Mask) Without(rows int, dropped Bits) *Mask {
	picked := NewBits(rows)
	for i := range picked {
		picked[i] = m.word(i, rows) &^ dropped[i]
	}
	return NewMask(rows, picked)
}

// And picks those of a table's rows that two masks both pick.
func (m *Mask) And(other *Mask, rows int) *Mask {
	if m == nil || other == nil {
		return cmp.Or(m, other)
	}
	picked := NewBits(rows)
	for i := range picked {
		picked[i] = m.picked[i] & other.picked[i]
	}
	return NewMask(rows, picked)
}

// Where picks the rows that pass a test, which is called concurrently.
func Where(rows int, keep func(row int) bool) *Mask {
	picked := NewBits(rows)
	SplitWords(rows, Workers(rows), func(_, from, to int) {
		for ; from < to; from += WordRows {
			var word uint64
			for row := min(from+WordRows, to) - 1; row >= from; row-- {
				word = word<<1 | uint64(OneIf(keep(row)))
			}
			picked[from/WordRows] = word
		}
	})
	return NewMask(rows, picked)
}

// Count counts the picked rows before a row whose bits are set.
func (m *Mask) Count(rows int, set Bits) (count int64) {
	for i := range rows/WordRows + 1 {
		count += int64(bits.OnesCount64(m.word(i, rows) & set[i]))
	}
	return count
}

// Pick returns a column's values at the picked places [from, to). They are in
// room, which must be long enough, or else in the column itself.
func Pick[T comparable](m *Mask, column []T, from, to int, room []T) []T {
	if m == nil {
		return column[from:to]
	}
	room = room[:to-from]
	if from == to {
		return room
	}
	row := m.Row(from)
	i := row / WordRows
	word := m.picked[i] &^ (1<<(row%WordRows) - 1)
	for place := 0; ; word = m.picked[i] {
		values := column[i*WordRows:]
		for ; word != 0 && place < len(room); word &= word - 1 {
			room[place] = values[bits.TrailingZeros64(word)]
			place++
		}
		if i++; place == len(room) {
			return room
		}
	}
}

// Picked returns a column's values in all picked rows: a copy, or the column
// itself if it is nil or no row is left out.
func Picked[T comparable](m *Mask, column []T) []T {
	if m == nil || column == nil {
		return column
	}
	picked := Make[T](m.Before(len(column)))
	Split(len(picked), Workers(len(picked)), func(_, from, to int) { Pick(m, column, from, to, picked[from:]) })
	return picked
}

// Total adds up a column over the picked rows before a row. A nil column is all ones.
func Total(m *Mask, column []int64, rows int) (total int64) {
	if column == nil {
		return int64(m.Before(rows))
	}
	for row, value := range column[:rows] {
		total += value * OneIf(m.Has(row))
	}
	return total
}
