package local

import (
	"errors"
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/kindred/kindred/kpa/bulk"
	"github.com/kindred/kindred/schemas"
)

// The numbers that an index gives to no text.
const (
	unknown     = 0 // not in the index
	blank       = 1 // free for the index's owner to use
	firstNumber = 2
	maxNumber   = 4_000_000_000 + firstNumber
)

// index numbers texts. Small integers number themselves, and the rest sit in a
// flat open-addressed table. It is safe for many readers or one writer.
type index struct {
	// direct is the bound under which an integer needs no table.
	direct schemas.Cell
	slots  []slot
	used   int
	// next is the number of the next text to enter the table.
	next uint32
}

// slot identifies an integer exactly, and any other text by 94 bits of its hash,
// so that a look-up costs one cache miss and long ids cost no memory. Among a
// billion texts, the chance that any two collide is under 1 in 10¹⁰.
type slot struct {
	key    uint64
	tag    uint32
	number uint32
}

// The low bits of a slot's tag.
const (
	tagText = 1 << iota
	// tagTargets sets the targets of a bipartite graph apart from its sources.
	tagTargets
)

func newIndex(direct schemas.Cell, expected int) index {
	return index{direct: direct, slots: bulk.Make[slot](max(2*expected, 256)), next: uint32(direct) + firstNumber}
}

func identify(column *schemas.Column, cell schemas.Cell, space uint32) slot {
	if cell <= schemas.MaxNumber {
		return slot{key: uint64(cell), tag: space}
	}
	hash := xxh3.Hash128(column.Text(cell))
	return slot{key: hash.Lo, tag: uint32(hash.Hi)<<2 | tagText | space}
}

// home is where the search for a key starts among size slots.
func home(key uint64, size int) int {
	high, low := bits.Mul64(key, 0x9e3779b97f4a7c15)
	place, _ := bits.Mul64((high^low)*0xd6e8feb86659fd93, uint64(size))
	return int(place)
}

// seek returns the slot that holds a text, or the empty one where it belongs.
func (x *index) seek(wanted slot) *slot {
	for place := home(wanted.key, len(x.slots)); ; place++ {
		if place == len(x.slots) {
			place = 0
		}
		if found := &x.slots[place]; found.number == unknown || found.key == wanted.key && found.tag == wanted.tag {
			return found
		}
	}
}

// lookUpBlock is how many look-ups overlap their cache misses.
const lookUpBlock = 256

// lookUp sets numbers[row] for each row of a column.
func (x *index) lookUp(column *schemas.Column, space uint32, numbers []uint32) {
	direct := x.direct
	if space != 0 {
		direct = 0
	}
	var rows [lookUpBlock]int
	var wanted, found [lookUpBlock]slot
	cells, slots := column.Cells[:len(numbers)], x.slots
	for row := 0; row < len(cells); {
		hashed := 0
		for ; row < len(cells) && hashed < lookUpBlock; row++ {
			if cell := cells[row]; cell < direct {
				numbers[row] = uint32(cell) + firstNumber
			} else {
				rows[hashed], wanted[hashed] = row, identify(column, cell, space)
				hashed++
			}
		}
		// No branch here depends on a load, so the processor has many in flight.
		for i := range wanted[:hashed] {
			found[i] = slots[home(wanted[i].key, len(slots))]
		}
		for i := range wanted[:hashed] {
			if found[i].key == wanted[i].key && found[i].tag == wanted[i].tag {
				numbers[rows[i]] = found[i].number
			} else {
				numbers[rows[i]] = x.seek(wanted[i]).number
			}
		}
	}
}

var errTooManyNodes = errors.New("there are more than 4 billion nodes, the local engine's limit; " + useSpark)

// insert returns the number of a text that lookUp did not find.
func (x *index) insert(column *schemas.Column, row int, space uint32) (uint32, error) {
	wanted := identify(column, column.Cells[row], space)
	found := x.seek(wanted)
	if found.number != unknown {
		return found.number, nil
	}
	if x.next == maxNumber {
		return unknown, errTooManyNodes
	}
	wanted.number = x.next
	*found = wanted
	x.next++
	if x.used++; x.used > len(x.slots)/8*5 {
		x.grow()
	}
	return wanted.number, nil
}

// grow keeps the slots' order, so it writes the new table from front to back.
func (x *index) grow() {
	old := x.slots
	x.slots = bulk.Make[slot](2 * len(old))
	for _, entry := range old {
		if entry.number != unknown {
			*x.seek(entry) = entry
		}
	}
}
