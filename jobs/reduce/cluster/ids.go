package cluster

import (
	"context"
	"fmt"
	"strings"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

var idNames = map[schemas.Role]string{schemas.Source: "src", schemas.Target: "dst", schemas.ID: "id"}

func (e *Engine) id(t *table, role schemas.Role) string {
	return e.idValue(t, role) + " AS " + idNames[role]
}

// idValue is SQL for an id, which is NULL if empty. Ids are text, but where all are
// stored as integers those compare alike, and take less room.
func (e *Engine) idValue(t *table, role schemas.Role) string {
	if e.edges.column(schemas.Source).isInteger() && e.edges.column(schemas.Target).isInteger() &&
		(e.nodes == nil || e.nodes.column(schemas.ID).isInteger()) {
		return "bigint(" + t.ref(role) + ")"
	}
	if t.text == nil {
		return "nullif(" + t.asText(role) + ", '')"
	}
	// Most ids end at the first test. pandas writes 7.0 for 7, but a number with
	// an exponent, or past 2^53, may have lost digits.
	text := t.asText(role)
	return fmt.Sprintf(`CASE WHEN %[1]s NOT RLIKE r'[^0-9A-Za-z_-]' THEN nullif(%[1]s, '')
    WHEN %[2]s RLIKE r'^(0|[1-9]\d{0,15})\.0$' AND double(%[2]s) < %[3]d THEN substring_index(%[2]s, '.', 1)
    WHEN %[2]s RLIKE r'^([1-9]\d{15,18}\.0|\d(\.\d+)?[eE]\+\d\d?)$' OR array_contains(%[5]s, %[2]s) THEN %[4]s
    ELSE nullif(%[2]s, '') END`,
		t.ref(role), text, 1<<53, t.raise(role, text, "was saved as a floating-point number or a spreadsheet's error; export the ids as text or integers"),
		array(connectors.SpreadsheetErrors, spark.String))
}

// checkIDs refuses empty ids, and a table of nodes without rows. It keeps the first
// row's ids, to show if no edge matches a node.
func (e *Engine) checkIDs(ctx context.Context, t *table, rows string, roles ...schemas.Role) error {
	selected := []string{"count(*)"}
	for _, role := range roles {
		selected = append(selected, fmt.Sprintf("count_if(%[1]s IS NULL), string(first(%[1]s))", idNames[role]))
	}
	return e.query(ctx, "SELECT "+strings.Join(selected, ", ")+" FROM "+rows, func(row spark.Row) error {
		if row.Int(0) == 0 && t == e.nodes {
			return reduce.EmptySource(t.Report)
		}
		var examples []string
		for i, role := range roles {
			examples = append(examples, fmt.Sprintf("%.60q", row.Text(2*i+2)))
			if empty := row.Int(2*i + 1); empty > 0 {
				return rowFault{fmt.Errorf("the id in %s is empty or marked as missing in %s", role, rowCount(empty))}
			}
		}
		t.example = strings.Join(examples, " and ")
		return nil
	})
}

// padding is what Spark leaves to trim from a field of a text file: the spaces
// beyond ASCII, and the marks that have no width.
const padding = `'\u0085\u00A0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200A\u200B\u2028\u2029\u202F\u205F\u3000\uFEFF'`

// asText is SQL for the text of an id, or of any field of a text file.
func (t *table) asText(role schemas.Role) string {
	c, ref := t.column(role), t.ref(role)
	const fraction = "is not a whole number; store the column as integers or text"
	switch {
	case t.text != nil:
		// Spark turns any byte that is not UTF-8 into U+FFFD, which would merge ids.
		return fmt.Sprintf(`if(contains(%[1]s, '\uFFFD'), %[2]s, nullif(nullif(btrim(%[1]s, %[3]s), r'\N'), r'\\N'))`,
			ref, t.raise(role, ref, "is not UTF-8 text; save the file as UTF-8"), padding)
	case c.isFloat():
		inexact := map[int]int{32: 1 << 24, 64: 1 << 53}[c.floatBits()]
		return fmt.Sprintf("CASE WHEN isnan(%[1]s) THEN NULL WHEN abs(%[1]s) >= %[2]d THEN %[3]s WHEN %[1]s %% 1 <> 0 THEN %[4]s ELSE string(bigint(%[1]s)) END",
			ref, inexact, t.raise(role, ref, "is too large to be exact in floating point; store the column as integers or text"), t.raise(role, ref, fraction))
	case c.isDecimal():
		return fmt.Sprintf("if(%[1]s <> floor(%[1]s), %[2]s, string(floor(%[1]s)))", ref, t.raise(role, ref, fraction))
	}
	return "string(" + ref + ")"
}
