package bulk

import "math/bits"

// ProductSum adds products up exactly, in 128 bits, so that their order does not matter.
type ProductSum struct{ high, low uint64 }

// Add adds a·b.
func (s *ProductSum) Add(a, b uint64) {
	high, low := bits.Mul64(a, b)
	s.Merge(ProductSum{high, low})
}

// Merge adds another sum.
func (s *ProductSum) Merge(other ProductSum) {
	var carry uint64
	s.low, carry = bits.Add64(s.low, other.low, 0)
	s.high += other.high + carry
}

// Float rounds the sum.
func (s *ProductSum) Float() float64 { return float64(s.high)*0x1p64 + float64(s.low) }
