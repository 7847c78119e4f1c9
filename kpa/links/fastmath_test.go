package links

import (
	"math"
	"testing"
)

func TestTablesAgreeWithPackageMath(t *testing.T) {
	for n := int64(1); n < 1<<62; n += 1 + n/997 {
		if got, want := logOf(n), math.Log(float64(n)); !(math.Abs(got-want) <= 1e-9*want) {
			t.Fatalf("logOf(%d) = %v, want %v", n, got, want)
		}
	}
	for x := -float64(largestExponent); x <= largestExponent; x += 0.0137 {
		if got, want := exp(x), math.Exp(x); !(math.Abs(got-want) <= 1e-9*want) {
			t.Fatalf("exp(%v) = %v, want %v", x, got, want)
		}
	}
}
