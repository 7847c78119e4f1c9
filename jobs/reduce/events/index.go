package events

import (
	"errors"
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/kindred/kindred/internal/bulk"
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

// The low bits of a slot's tag, which is never 0 in a slot that is in use.
const (
	tagInteger = 1 << iota
	tagText
	// tagTargets is flipped to set a bipartite graph's targets apart from its sources.
	tagTargets
)

func newIndex(direct schemas.Cell, expected int) index {
	return index{direct: direct, slots: newSlots(max(2*expected, 256)), next: uint32(direct) + firstNumber}
}

// newSlots has all workers fault the pages in, which the one writer would do alone.
func newSlots(count int) []slot {
	slots := bulk.Make[slot](count)
	bulk.Split(count, bulk.Workers(count), func(_, from, to int) {
		for place := from; place < to; place += slotsInPage {
			slots[place] = slot{}
		}
	})
	return slots
}

const slotsInPage = 256

// identify makes the slot stand for a cell.
func (s *slot) identify(column *schemas.Column, cell schemas.Cell, space uint32) {
	if s.key, s.tag = uint64(cell), tagInteger^space; cell > schemas.MaxNumber {
		s.identifyText(column, space)
	}
}

func (s *slot) identifyText(column *schemas.Column, space uint32) {
	hash := xxh3.Hash128(column.Text(schemas.Cell(s.key)))
	s.key, s.tag = hash.Lo, (uint32(hash.Hi)<<2|tagText)^space
}

// differs is 1 if two slots identify different texts, and else 0.
func (s *slot) differs(other *slot) uint64 {
	difference := (s.key ^ other.key) | uint64(s.tag^other.tag)
	return (difference | -difference) >> 63
}

// spread mixes a key so that its top bits are as good as random.
func spread(key uint64) uint64 {
	high, low := bits.Mul64(key, 0x9e3779b97f4a7c15)
	return (high ^ low) * 0xd6e8feb86659fd93
}

// home is where the search for a key starts among size slots.
func home(key uint64, size int) int {
	place, _ := bits.Mul64(spread(key), uint64(size))
	return int(place)
}

// seek returns the slot that holds a text, or the empty one where it belongs, from its home on.
func (x *index) seek(wanted *slot, place int) *slot {
	for ; ; place++ {
		if place == len(x.slots) {
			place = 0
		}
		if found := &x.slots[place]; found.number == unknown || found.differs(wanted) == 0 {
			return found
		}
	}
}

var errTooManyNodes = errors.New("there are more than 4 billion nodes, the local engine's limit; " + useSpark)

// makeRoom lets so many texts be claimed without moving any slot.
func (x *index) makeRoom(texts int) error {
	if int(x.next)+texts > maxNumber {
		return errTooManyNodes
	}
	for x.used+texts > len(x.slots)/8*5 {
		x.grow()
	}
	return nil
}

// claim returns a text's number, giving it one if it has none.
func (x *index) claim(wanted *slot, place int) uint32 {
	found := x.seek(wanted, place)
	if found.number == unknown {
		found.key, found.tag, found.number = wanted.key, wanted.tag, x.next
		x.next++
		x.used++
	}
	return found.number
}

// directBound is the bound under which the ids of one side number themselves.
func (x *index) directBound(space uint32) schemas.Cell {
	if space != 0 {
		return 0
	}
	return x.direct
}

// grow keeps the slots' order, so it writes the new table from front to back.
func (x *index) grow() {
	old := x.slots
	x.slots = newSlots(2 * len(old))
	for _, entry := range old {
		if entry.number != unknown {
			*x.seek(&entry, home(entry.key, len(x.slots))) = entry
		}
	}
}
