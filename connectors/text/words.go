package text

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/kindred/kindred/schemas"
)

// slack is the capacity that a text needs beyond its end to be read in words.
const slack = 32

// uncheckedText reads a text without bounds checks, which crowd the loop over plain
// rows out of its registers. That is safe because the text ends with a line end,
// at which every scan stops, and no scan looks further ahead than [slack].
type uncheckedText struct{ start unsafe.Pointer }

func unchecked(text []byte) uncheckedText {
	if text[:len(text)+slack][len(text)-1] != '\n' {
		panic("text: scanning a text that does not end its line")
	}
	return uncheckedText{unsafe.Pointer(unsafe.SliceData(text))}
}

func (t uncheckedText) byteAt(at int) byte { return *(*byte)(unsafe.Add(t.start, at)) }

// wordAt returns eight bytes, the first lowest.
func (t uncheckedText) wordAt(at int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(t.start, at))[:])
}

const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// digitsAt returns a word in which each digit is its value.
func (t uncheckedText) digitsAt(at int) uint64 { return t.wordAt(at) ^ '0'*eachByte }

// seek returns the place of the next closer, or control character up to CR.
// Subtracting n from a word borrows from the high bit of a byte that is below n.
func (t uncheckedText) seek(at int, closer byte) int {
	for pattern := uint64(closer) * eachByte; ; at += 8 {
		word := t.wordAt(at)
		if found := (((word ^ pattern) - eachByte) | (word - ('\r'+1)*eachByte)) &^ word & highBits; found != 0 {
			return at + bits.TrailingZeros64(found)>>3
		}
	}
}

// nonDigits sets the high bit of the first byte of the word that is above 9,
// and of none before it.
func nonDigits(word uint64) uint64 { return (word | (word + (0x80-10)*eachByte)) & highBits }

func digitCount(stops uint64) int { return bits.TrailingZeros64(stops) >> 3 & 7 }

// leadingNumber returns the number that a word's digits spell before the first
// of the stops. The shifts drop the rest, and bring in leading zeros.
func leadingNumber(word, stops uint64) schemas.Cell {
	return eightDigits(word << 8 << (^bits.TrailingZeros64(stops) & 63))
}

// eightDigits joins a word's digits into twos, then fours, then eight.
func eightDigits(word uint64) schemas.Cell {
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return schemas.Cell(word * (10000<<32 + 1) >> 32)
}
