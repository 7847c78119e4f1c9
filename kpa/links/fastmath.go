package links

import (
	"math"
	"math/bits"
)

// A fit takes millions of logarithms and exponentials. These come from tables,
// several times as fast as package math's, with relative errors under 10⁻⁹.

const logBits, expBits = 11, 8

var (
	smallLogs = func() (logs [1 << logBits]float64) {
		for n := range logs {
			logs[n] = math.Log(float64(n))
		}
		return logs
	}()
	rootsOfTwo = func() (roots [1 << expBits]uint64) {
		for n := range roots {
			roots[n] = math.Float64bits(math.Exp2(float64(n) / (1 << expBits)))
		}
		return roots
	}()
)

// logOf needs n ≥ 1. With n = head·2^shift·(1 + r), log n ≈ log head + shift·log 2 + r − r²/2.
func logOf(n int64) float64 {
	shift := bits.Len64(uint64(n) >> logBits)
	head := n >> shift
	r := float64(n)/float64(head<<shift) - 1
	return smallLogs[head] + float64(shift)*math.Ln2 + r - r*r/2
}

// exp needs |x| ≤ [largestExponent]. With x = k·step + r, it is 2^(k/256)·(1 + r + r²/2).
func exp(x float64) float64 {
	// Adding rounder leaves the nearest integer in a float's last bits.
	const step, rounder = math.Ln2 / (1 << expBits), 3 << 51
	k := x*(1/step) + rounder
	r, whole := x-(k-rounder)*step, math.Float64bits(k)
	return math.Float64frombits(rootsOfTwo[uint8(whole)]+whole>>expBits<<52) * (1 + r + r*r*0.5)
}

const largestExponent = 700
