package cluster

import (
	"context"
	"fmt"
	"strings"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/schemas"
)

// edgeRows is the one scan of the edges.
func (e *Engine) edgeRows() view {
	selected := []string{e.id(e.edges, schemas.Source) + " AS src", e.id(e.edges, schemas.Target) + " AS dst"}
	if e.edges.Layout.Has(schemas.SourceGroup) {
		selected = append(selected,
			e.edges.spelling(schemas.SourceGroup)+" AS source_spelling", e.edges.spelling(schemas.TargetGroup)+" AS target_spelling")
	}
	if e.timed() {
		selected = append(selected, e.edges.timeColumns()...)
	}
	return view{"edge_rows", e.edges.scan(e.nonce, selected), cachedOnUse}
}

// id is SQL for an id, which is NULL if empty. Ids are text, but where all are
// stored as integers those compare alike, and take less room.
func (e *Engine) id(t *table, role schemas.Role) string {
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
    WHEN %[2]s RLIKE r'^([1-9]\d{15,18}\.0|\d(\.\d+)?[eE]\+\d\d?|#(N/A|REF!|VALUE!|NAME\?|NUM!|DIV/0!|NULL!))$' THEN %[4]s
    ELSE nullif(%[2]s, '') END`,
		t.ref(role), text, 1<<53, raise(role, text, "was saved as a floating-point number or a spreadsheet's error; export the ids as text or integers"))
}

// idsQuery counts the empty ids in each of a table's id columns.
// In a text file it also finds the least and the greatest short word in the
// likeness of NA, if most ids are numbers.
func (e *Engine) idsQuery(t *table) string {
	columns := "count_if(@ IS NULL), string(NULL), string(NULL)"
	if t.text != nil {
		const word = "if(@ RLIKE '^<?[Nn][A-Za-z/>]{1,3}$', @, NULL)"
		columns = fmt.Sprintf("count_if(@ IS NULL), if(2 * count_if(@ RLIKE '[^0-9]') < count(*), min(%[1]s), NULL), max(%[1]s)", word)
	}
	of := func(id string) string { return strings.ReplaceAll(columns, "@", id) }
	if t == e.nodes {
		return "SELECT " + of("id") + "\nFROM node_rows"
	}
	return fmt.Sprintf("SELECT %s,\n  %s\nFROM timed_edges WHERE %s", of("src"), of("dst"), e.inAnyCut())
}

// checkIDs refuses empty ids, and a word such as NA among numeric ones, which
// would become one node with all their edges.
func (e *Engine) checkIDs(ctx context.Context, t *table, roles ...schemas.Role) error {
	return e.query(ctx, e.idsQuery(t), func(row spark.Row) error {
		for i, role := range roles {
			empty, least, greatest := row.Int(3*i), row.Text(3*i+1), row.Text(3*i+2)
			if empty > 0 {
				return rowFault{fmt.Errorf("the id in %s is empty in %s", role, rowCount(empty))}
			}
			for _, word := range []string{least, greatest} {
				if least != "" && connectors.IsMissing(word) {
					return rowFault{fmt.Errorf("the id in %s is missing: %s stands among numbers; remove such rows", role, word)}
				}
			}
		}
		return nil
	})
}

// spelling is SQL for a label as it is written, which is empty if NULL.
func (t *table) spelling(role schemas.Role) string { return "coalesce(" + t.asText(role) + ", '')" }

// padding is what Spark leaves to trim from a field of a text file: the spaces
// beyond ASCII, and the marks that have no width.
const padding = `'\u0085\u00A0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200A\u200B\u2028\u2029\u202F\u205F\u3000\uFEFF'`

// asText is SQL for the text of an id or a label.
func (t *table) asText(role schemas.Role) string {
	c, ref := t.column(role), t.ref(role)
	const fraction = "is not a whole number; store the column as integers or text"
	switch {
	case t.text != nil:
		// Spark turns any byte that is not UTF-8 into U+FFFD, which would merge ids.
		return fmt.Sprintf(`if(contains(%[1]s, '\uFFFD'), %[2]s, nullif(btrim(%[1]s, %[3]s), r'\N'))`,
			ref, raise(role, ref, "is not UTF-8 text; save the file as UTF-8"), padding)
	case c.isFloat():
		inexact := 1 << 53
		if c.kind == "float" {
			inexact = 1 << 24
		}
		return fmt.Sprintf("CASE WHEN isnan(%[1]s) THEN NULL WHEN abs(%[1]s) >= %[2]d THEN %[3]s WHEN %[1]s %% 1 <> 0 THEN %[4]s ELSE string(bigint(%[1]s)) END",
			ref, inexact, raise(role, ref, "is too large to be exact in floating point; store the column as integers or text"), raise(role, ref, fraction))
	case c.isDecimal():
		return fmt.Sprintf("if(%[1]s <> floor(%[1]s), %[2]s, string(floor(%[1]s)))", ref, raise(role, ref, fraction))
	}
	return "string(" + ref + ")"
}
