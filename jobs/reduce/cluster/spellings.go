package cluster

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/schemas"
)

// maxSpellings bounds the values of one column that come back from the cluster.
const maxSpellings = 100_000

// spelledColumn is a column with few values. They come back to be judged by the
// rules that both engines share, and go out again as a view that gives each a code.
type spelledColumn struct {
	// name is that of the view and of the codes. The cells are in name_spelling.
	name string
	role schemas.Role
}

func (c spelledColumn) cells() string { return c.name + "_spelling" }

func (c spelledColumn) selected(t *table) string { return t.spelling(c.role) + " AS " + c.cells() }

// spelling is SQL for a label as Spark writes it, which is empty if NULL.
func (t *table) spelling(role schemas.Role) string {
	if t.text != nil {
		return "coalesce(" + t.asText(role) + ", '')"
	}
	return "coalesce(string(" + t.ref(role) + "), '')"
}

// respell writes a number that came back as the local readers do: 1.0E-5 as 0.00001, and 7.00 as 7.
func (t *table) respell(role schemas.Role, stored string) string {
	switch c := t.column(role); {
	case c.isFloat():
		number, err := strconv.ParseFloat(stored, c.floatBits())
		if err != nil || math.IsNaN(number) {
			return ""
		}
		// Adding 0 drops the sign of -0.
		return strconv.FormatFloat(number+0, 'f', -1, c.floatBits())
	case c.isDecimal():
		if whole, fraction, _ := strings.Cut(stored, "."); strings.Trim(fraction, "0") == "" {
			return whole
		}
	}
	return stored
}

// spelling is a value as some row writes it.
type spelling struct {
	// stored is the cell as Spark has it, and text as a local reader would pass it on.
	stored, text string
	code         int
	// since is the first cut that holds a row spelled so.
	since int
}

// fetchSpellings runs a query for each spelling and its first cut.
func (e *Engine) fetchSpellings(ctx context.Context, t *table, role schemas.Role, query string) (spellings []spelling, err error) {
	err = e.query(ctx, fmt.Sprintf("%s LIMIT %d", query, maxSpellings+1), func(row spark.Row) error {
		spellings = append(spellings, spelling{stored: row.Text(0), text: t.respell(role, row.Text(0)), since: int(row.Int(1))})
		return nil
	})
	return spellings, err
}

// distinct is a query for [Engine.fetchSpellings], from rows that every cut holds.
func (c spelledColumn) distinct(rows string) string {
	return fmt.Sprintf("SELECT DISTINCT %s, 0L FROM %s", c.cells(), rows)
}

func (c spelledColumn) codes(spellings []spelling) view {
	rows := []string{"(string(NULL), 0)"}
	for _, known := range spellings {
		rows = append(rows, fmt.Sprintf("(%s, %d)", spark.String(known.stored), known.code))
	}
	return view{name: "$" + c.name, query: "SELECT * FROM VALUES " + strings.Join(rows, ", ") + " AS codes(spelling, code)"}
}

// lookup adds a column of codes, from a view of them and a column of cells.
// otherwise is SQL for the code of a cell that the view lacks.
type lookup struct{ view, cells, code, otherwise string }

// withCodes is a subquery that has a view's columns, and those of the lookups.
func withCodes(rows string, lookups []lookup) string {
	var hints, codes, joins string
	for _, l := range lookups {
		hints += fmt.Sprintf("/*+ BROADCAST(%s_of) */ ", l.code)
		codes += fmt.Sprintf(", coalesce(%[1]s_of.code, %s) AS %[1]s", l.code, l.otherwise)
		joins += fmt.Sprintf("\n  LEFT JOIN $%s %s_of ON %[2]s_of.spelling = %s", l.view, l.code, l.cells)
	}
	return fmt.Sprintf("(SELECT %s%s.*%s FROM %[2]s%[4]s)", hints, rows, codes, joins)
}
