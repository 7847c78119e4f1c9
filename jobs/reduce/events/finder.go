package events

import (
	"math/bits"
	"slices"

	"github.com/kindred/kindred/schemas"
)

// lookUpBlock is how many look-ups overlap their cache misses.
const lookUpBlock = 256

const recentBits = 13

// finder looks texts up in one index, for one worker.
type finder struct {
	// recent repeats the slots that were found last, where they stay in the
	// processor's cache. Most edge ends are those of a few hubs.
	recent [1 << recentBits]slot
	// wanted identifies a block's rows. rows lists those that need the table.
	wanted [lookUpBlock]slot
	rows   [lookUpBlock]uint8
	homes  [lookUpBlock]int
	// touched keeps the compiler from dropping the loads that warm the cache.
	touched uint32
}

func (f *finder) recentSlot(key uint64) *slot {
	return &f.recent[key*0x9e3779b97f4a7c15>>(64-recentBits)]
}

// lookUp sets numbers[row] for each row of a column, and reports whether none is unknown.
func (f *finder) lookUp(x *index, column *schemas.Column, space uint32, numbers []uint32) bool {
	direct, known := x.directBound(space), true
	for first := 0; first < len(numbers); first += lookUpBlock {
		end := min(first+lookUpBlock, len(numbers))
		cells, block := column.Cells[first:end], numbers[first:end]
		if !numberThemselves(cells, direct, block) {
			known = f.fetch(x, f.recall(column, cells, direct, space, block), block) && known
		}
	}
	return known
}

func numberThemselves(cells []schemas.Cell, direct schemas.Cell, numbers []uint32) bool {
	numbers = numbers[:len(cells)]
	for row, cell := range cells {
		if cell >= direct {
			return false
		}
		numbers[row] = uint32(cell) + firstNumber
	}
	return true
}

// recall numbers the rows that need no table, and sets a bit for each of the others.
func (f *finder) recall(column *schemas.Column, cells []schemas.Cell, direct schemas.Cell, space uint32, numbers []uint32) (missed [lookUpBlock / 64]uint64) {
	wanted := f.wanted[:len(cells)]
	for row, cell := range cells {
		wanted[row].identify(column, cell, space)
	}
	for word := range (len(cells) + 63) / 64 {
		first := 64 * word
		missed[word] = f.recallWord(wanted[first:min(first+64, len(cells))], numbers[first:])
	}
	if direct > 0 {
		for row, cell := range cells {
			if cell < direct {
				numbers[row] = uint32(cell) + firstNumber
				missed[row/64] &^= 1 << (row % 64)
			}
		}
	}
	return missed
}

// recallWord does not branch on a hit, which cannot be predicted.
func (f *finder) recallWord(wanted []slot, numbers []uint32) (missed uint64) {
	numbers = numbers[:len(wanted)]
	for row := len(wanted) - 1; row >= 0; row-- {
		recent := f.recentSlot(wanted[row].key)
		numbers[row], missed = recent.number, missed<<1|recent.differs(&wanted[row])
	}
	return missed
}

// fetch numbers the rows that recall missed, and reports whether it found them all.
func (f *finder) fetch(x *index, missed [lookUpBlock / 64]uint64, numbers []uint32) bool {
	slots, count, known := x.slots, 0, true
	for word, rest := range missed {
		for ; rest != 0; rest &= rest - 1 {
			row := uint8(64*word + bits.TrailingZeros64(rest))
			f.rows[uint8(count)], f.homes[uint8(count)] = row, home(f.wanted[row].key, len(slots))
			count++
		}
	}
	f.touch(slots, count)
	for i, row := range f.rows[:count] {
		wanted := &f.wanted[row]
		wanted.number = x.seek(wanted, f.homes[i]).number
		numbers[row] = wanted.number
	}
	for _, row := range f.rows[:count] {
		if found := &f.wanted[row]; found.number != unknown {
			*f.recentSlot(found.key) = *found
		} else {
			known = false
		}
	}
	return known
}

// touch brings the slots at the homes into the cache, in a loop of independent
// loads, so that the processor has many misses in flight.
func (f *finder) touch(slots []slot, homes int) {
	var touched uint32
	for _, place := range f.homes[:homes] {
		touched += slots[place].number + slots[min(place+2, len(slots)-1)].number
	}
	f.touched = touched
}

// insert is lookUp for some rows only, but adds what the index lacks. New texts
// are numbered in the rows' order.
func (f *finder) insert(x *index, column *schemas.Column, space uint32, rows []int, numbers []uint32) error {
	direct := x.directBound(space)
	for block := range slices.Chunk(rows, lookUpBlock) {
		if err := x.makeRoom(len(block)); err != nil {
			return err
		}
		count := 0
		for i, row := range block {
			if cell := column.Cells[row]; cell < direct {
				numbers[row] = uint32(cell) + firstNumber
			} else {
				f.wanted[count].identify(column, cell, space)
				f.rows[count], f.homes[count] = uint8(i), home(f.wanted[count].key, len(x.slots))
				count++
			}
		}
		f.touch(x.slots, count)
		for i, inBlock := range f.rows[:count] {
			numbers[block[inBlock]] = x.claim(&f.wanted[i], f.homes[i])
		}
	}
	return nil
}
