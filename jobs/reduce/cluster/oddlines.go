package cluster

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/schemas"
)

// oddLine is a kind of line that Spark's parser would misread without a word.
type oddLine struct{ complaint, pattern string }

func (t *table) oddLines() []oddLine {
	delimiter := fmt.Sprintf(`\x%02X`, t.text.Delimiter)
	padding, control := `[ \t&&[^`+delimiter+`]]*+`, `[\x00-\x1F&&[^\t`+delimiter+`]]`
	field := `(?>` + padding + `(?:"(?:[^"]|"")*+"|(?!"))[^` + delimiter + `]*+` + delimiter + `)`
	const localOnly = ", which only engine: local can read"
	odd := []oddLine{
		// Spark would close it there, and take the next line for a row.
		{"a quote that is not closed on its line" + localOnly, `^` + field + `*+` + padding + `"(?:[^"]|"")*+$`},
		// Spark would trim it, and so merge two ids.
		{"a control character at the end of a field" + localOnly, `(^|["` + delimiter + `])` + padding + control + `|` + control + padding + `($|["` + delimiter + `])`},
	}
	if marks := t.text.Comments; marks != "" {
		odd = append(odd, oddLine{"a comment" + localOnly, `^` + padding + `[\Q` + marks + `\E] `})
	}
	if words := t.text.Totals; words != nil {
		pattern := `^` + padding + `"?(?i:` + strings.Join(words, "|") + `)"?` + padding + delimiter
		if !t.text.Numeric[slices.Index(t.Layout, 0)] {
			pattern += padding + `"?[-+]?[\d.,]*\d"?` + padding + `(` + delimiter + `|$)`
		}
		odd = append(odd, oddLine{"a row that starts with a word such as Total, so it is a footer; remove it", pattern})
	}
	for _, role := range t.request.Decoded(t.Layout) {
		if t.request.Fields[role].Kind == schemas.IDs {
			odd = append(odd, oddLine{
				"a word such as NA or NULL in " + t.setting(role) + ", so the id is missing; remove such rows",
				fmt.Sprintf(`^%s{%d}%s%s%[3]s(%[5]s|$)`, field, t.Layout[role], padding, t.missingIDs(role), delimiter),
			})
		}
	}
	return odd
}

// missingIDs is a pattern for the words that are no id. Among words quotes make one
// an id, and Spark's parser does not say which fields had them.
func (t *table) missingIDs(role schemas.Role) string {
	var words []string
	for _, word := range slices.Concat(connectors.NullWords, connectors.DoubtfulWords) {
		if word != "" && word[0] != '\\' && (word != "NA" || t.text.Numeric[role] || !t.text.Codes[role]) {
			words = append(words, regexp.QuoteMeta(word))
		}
	}
	pattern := "(" + strings.Join(words, "|") + ")"
	if t.text.Numeric[role] {
		return `"?` + pattern + `"?`
	}
	return pattern
}

func (e *Engine) refuseOddLines(ctx context.Context, t *table) error {
	lines, cases := "$"+t.request.Of+"_lines", ""
	for _, odd := range t.oddLines() {
		cases += fmt.Sprintf("\n  WHEN value RLIKE %s THEN %s", spark.String(odd.pattern), spark.String(odd.complaint))
	}
	if err := e.run(ctx, viewOfSource(lines, "text", globOption(t.request.From), inDepth)); err != nil {
		return err
	}
	query := fmt.Sprintf("SELECT * FROM (SELECT input_file_name(), CASE%s END AS complaint FROM %s)\nWHERE complaint IS NOT NULL LIMIT 1", cases, lines)
	return e.query(ctx, query, func(row spark.Row) error {
		return rowFault{fmt.Errorf("%s has %s", decodedPath(row.Text(0)), row.Text(1))}
	})
}
