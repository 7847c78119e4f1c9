package findings

import (
	"testing"

	"github.com/kindred/kindred/kpa"
)

func TestPercent(t *testing.T) {
	for share, want := range map[float64]string{0: "0.0%", 1e-9: "under 0.1%", 0.001: "0.1%", 0.5412: "54.1%", 0.9996: "over 99.9%", 1: "100.0%"} {
		if got := Percent(share); got != want {
			t.Errorf("Percent(%v) = %q, want %q", share, got, want)
		}
	}
}

func TestWhen(t *testing.T) {
	for moment, want := range map[kpa.Moment]string{
		"2026-03-01T00:30:00+09:00": "on 2026-03-01",
		"0.8733178365364659":        "at time 0.873318",
		"-2.5":                      "at time -2.5",
		"1700000000.25":             "at time 1700000000",
		"9007199254740993":          "at time 9007199254740993",
	} {
		if got := When(moment); got != want {
			t.Errorf("When(%s) = %q, want %q", moment, got, want)
		}
	}
}

func TestFactor(t *testing.T) {
	for ratio, want := range map[float64]string{0: "0.00", 1e-4: "<0.01", 0.456: "0.46", 0.996: "1.0", 9.96: "10", 1234.5: "1,235"} {
		if got := factor(ratio); got != want {
			t.Errorf("factor(%v) = %q, want %q", ratio, got, want)
		}
	}
}
