package connectors

import (
	"encoding/binary"
	"math"
)

// Digits reads a text of digits alone, up to the largest int64, eight at a time.
// It is fastest where the text's capacity is at least eight bytes.
func Digits(text []byte) (number uint64, ok bool) {
	n := len(text)
	if n == 0 || n > 19 || text[0]-'0' > 9 {
		return 0, false
	}
	if cap(text) < 8 {
		var room [8]byte
		text = room[:copy(room[:], text)]
	}
	// The first word takes what is over a multiple of eight, shifted so that it
	// has leading zeros.
	lead := uint(n-1)%8 + 1
	word := (binary.LittleEndian.Uint64(text[:8]) ^ zeros) << ((64 - 8*lead) % 64)
	faults, number := nonDigits(word), eightDigits(word)
	for at := int(lead); at < n; at += 8 {
		word = binary.LittleEndian.Uint64(text[at:at+8]) ^ zeros
		faults, number = faults|nonDigits(word), number*1e8+eightDigits(word)
	}
	return number, faults == 0 && number <= math.MaxInt64
}

const (
	eachByte = 0x0101010101010101
	zeros    = '0' * eachByte
)

// nonDigits is 0 if every byte of the word is at most 9.
func nonDigits(word uint64) uint64 {
	return (word | (word + (0x80-10)*eachByte)) & (0x80 * eachByte)
}

// eightDigits joins a digit in each byte, the first lowest, into twos, fours
// and then eight.
func eightDigits(word uint64) uint64 {
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32
}
