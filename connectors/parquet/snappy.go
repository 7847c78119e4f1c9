package parquet

import (
	"encoding/binary"
	"errors"
	"unsafe"
)

// Snappy is nearly all the cost of reading a usual file. A page of ids is an
// unpredictable mix of literals and copies of a few bytes, so a general decoder
// spends its time on mispredicted branches. This one treats both kinds alike: it
// picks where to read from, and moves a fixed number of bytes.

var errBadSnappy = errors.New("its Snappy data is corrupt")

// The kinds of element, in the low two bits of its first byte, the tag.
const (
	literal = iota
	copy1
	copy2
	copy4
)

const (
	// shortMove is the most that a short element yields, and that one writes.
	shortMove = 32
	// shortRun is how many short elements share one check for room.
	shortRun = 64
)

// shortElement is what a tag says. A copy reaches back by
// base + (the next two bytes & mask); a literal, by 0.
type shortElement struct {
	length, base, mask uintptr
	// isLiteral is 1 or 0.
	isLiteral uintptr
	// least is the smallest reach that a short move can serve. An element that
	// is not short has a reach of 0 and a least of 1.
	least uintptr
}

// The sizes that elements take have a table of their own, because each step
// waits for that look-up.
var shortElements, shortSizes = func() (elements [256]shortElement, sizes [256]uint8) {
	for tag := range uintptr(256) {
		size, length := 1+tag&3, tag>>2+1
		switch {
		case tag&3 == copy1:
			length = tag>>2&7 + 4
			elements[tag] = shortElement{length: length, base: tag >> 5 << 8, mask: 0xff, least: length}
		case tag&3 == copy4 || length > shortMove:
			elements[tag] = shortElement{least: 1}
		case tag&3 == copy2:
			elements[tag] = shortElement{length: length, mask: 0xffff, least: length}
		default:
			elements[tag], size = shortElement{length: length, isLiteral: 1}, 1+length
		}
		sizes[tag] = uint8(size)
	}
	return elements, sizes
}()

// expandSnappy fills page from a Snappy block of exactly that size.
func expandSnappy(page, stored []byte) error {
	size, from := binary.Uvarint(stored)
	if from <= 0 || size != uint64(len(page)) {
		return errWrongSize
	}
	for to := 0; ; {
		to, from = expandSorted(page, stored, to, from)
		to, from = expandShort(page, stored, to, from)
		if from == len(stored) {
			return exactly(len(page), to, nil)
		}
		var ok bool
		if to, from, ok = expandElement(page, stored, to, from); !ok {
			return errBadSnappy
		}
	}
}

// expandShort decodes up to shortRun short elements. It stays in bounds because
// each takes at most 1+shortMove bytes and touches at most shortMove of page, and
// because no copy may reach past the page's start.
func expandShort(page, stored []byte, to, from int) (int, int) {
	count := min(shortRun, (len(page)-to-1)/shortMove, (len(stored)-from-1)/(1+shortMove))
	if count <= 0 {
		return to, from
	}
	start := unsafe.Pointer(unsafe.SliceData(page))
	out, in := unsafe.Add(start, to), unsafe.Pointer(&stored[from])
	for ; count > 0; count-- {
		tag := uintptr(*(*byte)(in))
		element := &shortElements[tag]
		reach := element.base + uintptr(*(*uint16)(unsafe.Add(in, 1)))&element.mask
		if reach < element.least || reach > uintptr(out)-uintptr(start) {
			break
		}
		// An index picks the source without a branch.
		source := [2]unsafe.Pointer{unsafe.Add(out, -int(reach)), unsafe.Add(in, 1)}[element.isLiteral&1]
		in = unsafe.Add(in, shortSizes[tag])
		*(*[16]byte)(out) = *(*[16]byte)(source)
		if element.length > 16 {
			*(*[16]byte)(unsafe.Add(out, 16)) = *(*[16]byte)(unsafe.Add(source, 16))
		}
		out = unsafe.Add(out, element.length)
	}
	return int(uintptr(out) - uintptr(start)), int(uintptr(in) - uintptr(unsafe.Pointer(&stored[0])))
}

// expandSorted decodes what sorted 64-bit numbers become: a literal of a few low
// bytes, then the rest copied from the number before. Reading that number back
// from memory would stall, so it is kept in a register.
func expandSorted(page, stored []byte, to, from int) (int, int) {
	if to < 8 {
		return to, from
	}
	last := binary.LittleEndian.Uint64(page[to-8:])
	for to+8 <= len(page) && from+8 <= len(stored) {
		next := binary.LittleEndian.Uint64(stored[from:])
		const reach = 8 << 8
		switch {
		case next&0xffff_00_ff == (reach|3<<2|copy1)<<16:
			last, from = last&^0xff|next>>8&0xff, from+4
		case next&0xffff_0000_ff == (reach|2<<2|copy1)<<24|1<<2:
			last, from = last&^0xffff|next>>8&0xffff, from+5
		case next&0xffff_000000_ff == (reach|1<<2|copy1)<<32|2<<2:
			last, from = last&^0xffffff|next>>8&0xffffff, from+6
		default:
			return to, from
		}
		binary.LittleEndian.PutUint64(page[to:], last)
		to += 8
	}
	return to, from
}

// expandElement decodes one element of any kind, and checks everything.
func expandElement(page, stored []byte, to, from int) (nextTo, nextFrom int, ok bool) {
	tag := int(stored[from])
	length, extra := tag>>2+1, [...]int{max(tag>>2-59, 0), 1, 2, 4}[tag&3]
	if from += 1 + extra; from > len(stored) {
		return 0, 0, false
	}
	number := 0
	for i := range extra {
		number = number<<8 | int(stored[from-1-i])
	}
	switch tag & 3 {
	case literal:
		if extra > 0 {
			length = number + 1
		}
		if length > len(stored)-from || length > len(page)-to {
			return 0, 0, false
		}
		return to + copy(page[to:], stored[from:from+length]), from + length, true
	case copy1:
		length, number = tag>>2&7+4, tag>>5<<8|number
	}
	if number == 0 || number > to || length > len(page)-to {
		return 0, 0, false
	}
	// A copy may overlap what it writes, which repeats a pattern.
	for start, end := to-number, to+length; to < end; {
		to += copy(page[to:end], page[start:to])
	}
	return to, from, true
}
