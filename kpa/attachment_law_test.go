package kpa_test

import (
	"errors"
	"math"
	"testing"

	"github.com/kindred/kindred/kpa"
)

func TestMalthusianParameter(t *testing.T) {
	for name, test := range map[string]struct {
		f               kpa.Preference
		want, tolerance float64
	}{
		"(k + ½)/(3/2)":   {func(k int64) float64 { return (float64(k) + 0.5) / 1.5 }, 5.0 / 3, 1e-9},
		"k^⅔":             {kpa.PowerPreference(2.0/3, 0), 1.48675, 5e-6},
		"((k + 2)/3)^¼":   {func(k int64) float64 { return math.Pow(float64(k+2)/3, 0.25) }, 1.06394, 5e-6},
		"constant":        {func(int64) float64 { return 1e-30 }, 1e-30, 1e-39},
		"k − 0.999":       {kpa.PowerPreference(1, -0.999), 1.001, 1e-9},
		"k + 1,000,000":   {kpa.PowerPreference(1, 1e6), 1e6 + 2, 1e-3},
		"1, then 2 after": {func(k int64) float64 { return float64(min(k, 2)) }, math.Sqrt2, 1e-9},
	} {
		law, err := kpa.NewDegreeLaw(test.f)
		if err != nil || math.Abs(law.Lambda-test.want) > test.tolerance {
			t.Errorf("f = %s: λ* = %v (%v), want %v", name, law.Lambda, err, test.want)
		}
	}
}

// For f = k, p_k = 4/(k(k + 1)(k + 2)), so 2/(k(k + 1)) of nodes reach degree k.
func TestDegreeLawOfLinearAttachment(t *testing.T) {
	law, err := kpa.NewDegreeLaw(kpa.PowerPreference(1, 0))
	if err != nil {
		t.Fatal(err)
	}
	reaching := func(k int64) float64 { return 2 / (float64(k) * float64(k+1)) }
	for _, bin := range [][2]int64{{1, 2}, {2, 3}, {10, 20}, {1 << 20, 1 << 21}, {1, 1 << 40}} {
		want := reaching(bin[0]) - reaching(bin[1])
		if got := law.Share(bin[0], bin[1]); math.Abs(got/want-1) > 1e-6 {
			t.Errorf("the share of degrees %v is %v, want %v", bin, got, want)
		}
	}
}

func TestDegreeLawRefusesWhatHasNone(t *testing.T) {
	for _, alpha := range []float64{1.001, 2, 30} {
		if _, err := kpa.NewDegreeLaw(kpa.PowerPreference(alpha, 0)); !errors.Is(err, kpa.ErrSuperlinear) {
			t.Errorf("α = %v: got %v, want ErrSuperlinear", alpha, err)
		}
	}
	if _, err := kpa.NewDegreeLaw(kpa.PowerPreference(0.5, -2)); err == nil {
		t.Error("an f that is no number has a law")
	}
}
