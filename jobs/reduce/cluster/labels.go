package cluster

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// The codes that stand for no label.
const (
	noNodeRow = iota
	noLabel
)

// labelColumn holds one grouping's labels.
type labelColumn struct {
	spelledColumn
	rules     *reduce.GroupingRules
	spellings []spelling
	// labels is by code, with any bands first and in order.
	labels []reduce.Label
	// groupings is by cut.
	groupings []*reduce.Grouping
}

func newLabelColumns(rules []*reduce.GroupingRules, roles []schemas.Role) (columns []*labelColumn) {
	for i, role := range roles {
		column := &labelColumn{spelledColumn: spelledColumn{"label_" + strconv.Itoa(i), role}, rules: rules[i], labels: []reduce.Label{noNodeRow: "", noLabel: ""}}
		for _, band := range rules[i].BandNames() {
			column.labels = append(column.labels, reduce.Label(band))
		}
		columns = append(columns, column)
	}
	return columns
}

// lookup puts a number that did not come back in its band.
func (c *labelColumn) lookup() lookup {
	return lookup{c.name, c.cells(), c.name, fmt.Sprintf("%d + %s", noLabel+1, rank("try_cast("+c.cells()+" AS DOUBLE)", c.rules.Settings().Bands, double))}
}

// codeLabels fetches a column's spellings, and gives each the code of its label. A
// column of scores has one for every node, so under bands not all need come back:
// only the words, and the numbers that mean no value.
func (e *Engine) codeLabels(ctx context.Context, from *table, c *labelColumn, rows string) (err error) {
	query := fmt.Sprintf("SELECT %[1]s, bigint(min(since)) FROM %s GROUP BY %[1]s", c.cells(), rows)
	settings := c.rules.Settings()
	if settings.Bands != nil {
		query += fmt.Sprintf("\nORDER BY %[1]s IS NULL OR exists(%s, missing -> try_cast(missing AS DOUBLE) = %[1]s) DESC, 1",
			decimal(c.cells()), array(append([]string{""}, settings.Missing...), spark.String))
	}
	if c.spellings, err = e.fetchSpellings(ctx, from, c.role, query); err != nil {
		return err
	}
	codes := map[reduce.Label]int{}
	for code, label := range c.labels {
		codes[label] = code
	}
	for i := range c.spellings {
		label, err := c.rules.Label(c.spellings[i].text)
		if _, seen := codes[label]; !seen && err == nil {
			codes[label], c.labels = len(c.labels), append(c.labels, label)
			err = c.rules.CheckCount(len(c.labels))
		}
		if err != nil {
			return rowFault{err}
		}
		c.spellings[i].code = codes[label]
	}
	coded := c.spellings
	if settings.Bands != nil {
		coded = slices.DeleteFunc(slices.Clone(coded), func(known spelling) bool { return known.code != noLabel })
	}
	if len(coded) > maxSpellings {
		return rowFault{fmt.Errorf("there are more than %d different labels, the most that the Spark engine takes; check %s", maxSpellings, from.setting(c.role))}
	}
	return e.define(ctx, c.codes(coded))
}

// labelCount counts the nodes that have a label from one cut on.
type labelCount struct {
	code, since int
	nodes       int64
}

// group applies the rules at each cut.
func (c *labelColumn) group(cuts int, counts []labelCount) error {
	for cut := range cuts {
		var seen []string
		for _, known := range c.spellings {
			if known.since <= cut {
				seen = append(seen, known.text)
			}
		}
		nodes := map[reduce.Label]int64{}
		for _, count := range counts {
			if count.since <= cut {
				nodes[c.labels[count.code]] += count.nodes
			}
		}
		slices.Sort(seen)
		grouping, err := c.rules.Group(slices.Compact(seen), nodes)
		if err != nil {
			return err
		}
		c.groupings = append(c.groupings, grouping)
	}
	return nil
}
