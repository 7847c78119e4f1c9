package findings

import "github.com/kindred/kindred/kpa"

// Table is figures in words, for the terminal or the report to lay out. A row's
// first cell names it.
type Table struct {
	Title string
	Head  []string
	Rows  [][]Cell
	// Note says how to read it.
	Note string
}

// Cell is a figure, and in Detail its count or its interval. The other fields are
// for drawing it, and at most one is set.
type Cell struct {
	Text, Detail string
	// Share runs from 0 to 1.
	Share *float64
	// Effect is on a scale where 0 is no effect.
	Effect *kpa.Estimate
	// Ratio is an observed count over that of chance. No recommended value has one.
	Ratio *float64
}

// Add appends a row.
func (t *Table) Add(name string, cells ...Cell) {
	t.Rows = append(t.Rows, append([]Cell{{Text: name}}, cells...))
}

// Plain makes cells of bare text.
func Plain(texts ...string) (cells []Cell) {
	for _, text := range texts {
		cells = append(cells, Cell{Text: text})
	}
	return cells
}

func estimateCell(estimate kpa.Estimate) Cell {
	if estimate.Low == nil {
		return Cell{Text: Decimal(estimate.Value)}
	}
	return Cell{Text: Decimal(estimate.Value), Detail: Interval(estimate)}
}

func shareCell(part, whole int64) Cell {
	if whole == 0 {
		return Cell{Text: Blank}
	}
	share := Share(part, whole)
	return Cell{Text: Percent(share), Detail: Count(part) + " of " + Count(whole), Share: &share}
}
