package bulk

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestAMaskPicksWhatAFilterKeeps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.SampledFrom([]int{0, 1, 63, 64, 128, 500}).Draw(t, "rows")
		oneIn := rapid.SampledFrom([]int{0, 1, 100}).Draw(t, "one in")
		keeps, column := rapid.SliceOfN(rapid.IntRange(0, oneIn), rows, rows).Draw(t, "keeps"), make([]int, rows)
		mask := Where(rows, func(row int) bool { return keeps[row] == 0 })
		var want []int
		for row := range column {
			if column[row] = row; mask.Before(row) != len(want) || keeps[row] == 0 && mask.Row(len(want)) != row {
				t.Fatalf("row %d is not at the place %d", row, len(want))
			}
			if keeps[row] == 0 {
				want = append(want, row)
			}
		}
		even := Where(rows, func(row int) bool { return row%2 == 0 })
		odd := slices.DeleteFunc(slices.Clone(want), func(row int) bool { return row%2 == 0 || row < rows/3 })
		if got := slices.Collect(mask.Beyond(even, rows/3, rows)); !slices.Equal(got, odd) || !mask.Holds(mask.And(even, rows), rows) || len(odd) > 0 && even.Holds(mask, rows) {
			t.Fatalf("the odd rows are %v, want %v", got, odd)
		}
		from := rapid.IntRange(0, len(want)).Draw(t, "from")
		to := rapid.IntRange(from, len(want)).Draw(t, "to")
		if !slices.Equal(Picked(mask, column), want) || !slices.Equal(Pick(mask, column, from, to, make([]int, rows)), want[from:to]) {
			t.Fatalf("got %v, want %v", Picked(mask, column), want)
		}
	})
}
