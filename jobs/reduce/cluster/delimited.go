package cluster

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/jobs/reduce"
)

// delimiters are those that are looked for in the first line.
var delimiters = []string{",", "\t", ";", "|"}

func (e *Engine) loadDelimited(ctx context.Context, t *table, files listing) (described string, err error) {
	t.delimited, t.headed = true, t.request.Header == nil || *t.request.Header
	options := []string{pathOption(t.request.From), inDepth, option("header", strconv.FormatBool(t.headed)),
		"mode 'FAILFAST'", `escape '"'`, "unescapedQuoteHandling 'RAISE_ERROR'",
		"ignoreLeadingWhiteSpace 'true'", "ignoreTrailingWhiteSpace 'true'"}
	if files.count > 1 {
		// This makes Spark compare each file's header with the first.
		options = append(options, "enforceSchema 'false'")
	}
	candidates, before := delimiters, len(e.preamble)
	switch given := t.request.Delimiter; {
	case given == "tab" || given == `\t` || given == "" && files.format == config.TSV:
		candidates = []string{"\t"}
	case given != "":
		candidates = []string{given}
	}
	for tried, delimiter := range candidates {
		e.preamble = e.preamble[:before]
		// Spark takes a backslash for the start of an escape.
		if err := e.load(ctx, t, "csv", append(options, option("sep", strings.ReplaceAll(delimiter, `\`, `\\`)))...); err != nil {
			return "", err
		}
		for i, c := range t.columns {
			if t.headed && c.name == fmt.Sprintf("_c%d", i) { // Spark's name for a column without one.
				t.columns[i].name = ""
			}
		}
		if len(t.columns) > 1 {
			t.delimiter = delimiter
			return fmt.Sprintf("text separated by %q", delimiter), e.checkTop(ctx, t, candidates[tried+1:])
		}
	}
	return "", reduce.SettingsErrorf("%s: the first line has one field; the Spark engine needs a header or a row there, with no title or comment above; check %s.delimiter",
		t.request.From, t.request.Of)
}

// checkTop refuses a first line that could be read in another way, as a comment or
// with one of the other delimiters.
func (e *Engine) checkTop(ctx context.Context, t *table, others []string) error {
	top, numbered := t.names(), false
	if !t.headed || t.hasOnlyLetters() {
		var first []string
		err := e.query(ctx, "TABLE "+t.view()+" LIMIT 1", func(row spark.Row) error {
			for i := range t.columns {
				first = append(first, row.Text(i))
			}
			numbered = isNumber(first[0])
			return nil
		})
		if err != nil {
			return err
		}
		if !t.headed && first != nil {
			top = first
		}
	}
	// Numbers and lone letters may be ids or labels too.
	t.skipsHeaders = t.headed && !isNumber(top[0]) && (numbered || !t.hasOnlyLetters())
	switch from, of := t.request.From, t.request.Of; {
	case t.request.Comment == "" && strings.IndexAny(top[0], "#%") == 0:
		return reduce.SettingsErrorf("%s: the Spark engine cannot skip comments; remove the first line or, if it is no comment, set %s.comment: none", from, of)
	case strings.ContainsAny(strings.Join(top, ""), strings.Join(others, "")):
		return reduce.SettingsErrorf("%s: the first line has more than one kind of delimiter; set %s.delimiter", from, of)
	}
	return t.checkHeader()
}

func (t *table) hasOnlyLetters() bool {
	return !slices.ContainsFunc(t.columns, func(c column) bool { return utf8.RuneCountInString(c.name) != 1 })
}

var isNumber = regexp.MustCompile(`^-?\d+(\.\d+)?$`).MatchString

// checkHeader keeps a first row from being lost as a header.
func (t *table) checkHeader() error {
	usual := 0
	for _, name := range t.names() {
		if !isNumber(name) && slices.ContainsFunc(t.request.Fields, func(asked connectors.Field) bool { return strings.EqualFold(asked.Column, name) }) {
			return nil
		}
		if len(name) > 1 && connectors.IsUsualName(name) {
			usual++
		}
	}
	if t.request.Header != nil || usual >= 2 {
		return nil
	}
	return reduce.SettingsErrorf("%s: the Spark engine cannot tell whether the first line is a header; set %s.header to true or false", t.request.From, t.request.Of)
}

// quoteCheck is the statements that find a file with a line that ends within
// quotes. Spark would close them there, and take the next line for a row.
func (t *table) quoteCheck() (loader, query string) {
	lines := t.request.Of + "_lines"
	unclosed := `(^|` + regexp.QuoteMeta(t.delimiter) + `) *"[^"]*+(""[^"]*+)*+$`
	return viewOfSource(lines, "text", pathOption(t.request.From), inDepth),
		fmt.Sprintf(`SELECT input_file_name() FROM %s
WHERE (octet_length(value) - octet_length(replace(value, '"'))) %% 2 = 1 AND value RLIKE %s LIMIT 1`, lines, spark.String(unclosed))
}

func (e *Engine) checkQuotes(ctx context.Context, t *table) error {
	loader, query := t.quoteCheck()
	if err := e.run(ctx, loader); err != nil {
		return err
	}
	return e.query(ctx, query, func(row spark.Row) error {
		return fault{fmt.Errorf("a quote in %s is not closed on its line, as it must be for Spark; mend the file, or set engine: local", row.Text(0))}
	})
}

// isRecord gives the conditions that leave out empty lines of fields, and the
// headers within files that were joined.
func (t *table) isRecord(places []string) []string {
	conditions := []string{"coalesce(" + strings.Join(places, ", ") + ") IS NOT NULL"}
	if !t.skipsHeaders {
		return conditions
	}
	var names, fields, inOrder, inAnyOrder []string
	for i, c := range t.columns {
		// A joined file's byte-order mark hides the quotes of its first name.
		fields = append(fields, fmt.Sprintf(`lower(btrim(coalesce(%s, ''), '\uFEFF"'))`, places[i]))
		names = append(names, "lower("+spark.String(c.name)+")")
	}
	for i, field := range fields {
		spellings := field
		if !slices.Contains(t.layout[:], i) {
			// Spark adds its place to a name that two columns have.
			spellings += fmt.Sprintf(", %s || '%d'", field, i)
		}
		inOrder = append(inOrder, fmt.Sprintf("%s IN (%s)", names[i], spellings))
		inAnyOrder = append(inAnyOrder, fmt.Sprintf("%s IN (%s)", field, strings.Join(names, ", ")))
	}
	return append(conditions, fmt.Sprintf("CASE WHEN %s THEN false\n    WHEN %s AND %s <> %s THEN raise_error(%s) ELSE true END",
		strings.Join(inOrder, " AND "), strings.Join(inAnyOrder, " AND "), fields[0], fields[1],
		spark.String("the header comes again with its columns in another order; give all rows one order")))
}
