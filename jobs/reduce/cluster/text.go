package cluster

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/connectors/text"
)

var compressed = regexp.MustCompile(`\.(gz|bz2|zst)$`)

// openText has Kindred's own reader judge the first lines of a file, and tells
// Spark what it found. It leaves t.text nil if they are blank.
func (e *Engine) openText(ctx context.Context, t *table, files listing, file string, lines []byte) error {
	if bytes.HasPrefix(lines, []byte("\xff\xfe")) || bytes.HasPrefix(lines, []byte("\xfe\xff")) {
		return t.unsupported("UTF-16", "save the files as UTF-8")
	}
	if cut := slices.IndexFunc(files.empty, compressed.MatchString); cut >= 0 {
		return rowFault{fmt.Errorf("%s is cut short: it has no bytes", files.empty[cut])}
	}
	name := file
	if len(files.filled) == 1 && path.Base(file) == path.Base(t.request.From) {
		name = t.request.From
	}
	form, err := text.Survey(ctx, t.request, name, lines)
	switch {
	case err != nil || form == nil:
		return err
	case form.Special != "":
		return t.unsupported(form.Special, "save the rows as plain CSV")
	case form.Bipartite:
		return t.unsupported("sources and targets in separate id spaces", "give each node an id of its own")
	case !form.Headed && len(files.filled) > 1 && t.request.Header == nil:
		return t.unsupported("files of which only some may have a header", "if none has one, set "+t.request.Of+".header: false")
	}
	t.text, t.Info = form, form.Info
	t.Report.Name, t.Report.Format = t.request.From, t.Report.Format+", on Spark"
	options := []string{
		globOption(t.request.From), inDepth, option("header", strconv.FormatBool(form.Headed)),
		// Spark takes a backslash for the start of an escape.
		option("sep", strings.ReplaceAll(string(form.Delimiter), `\`, `\\`)),
		"mode 'FAILFAST'", `escape '"'`, "unescapedQuoteHandling 'RAISE_ERROR'", "ignoreLeadingWhiteSpace 'true'", "ignoreTrailingWhiteSpace 'true'",
	}
	if len(files.filled) > 1 {
		// This makes Spark compare each file's header with the first.
		options = append(options, "enforceSchema 'false'")
	}
	if err := e.load(ctx, t, "csv", options...); err != nil {
		return err
	}
	if len(t.columns) != form.Width {
		return t.unsupported("files whose first lines differ in their number of fields", "start them all alike")
	}
	return nil
}

// isRecord gives the conditions that leave out empty lines of fields, and the
// headers within files that were joined.
func (t *table) isRecord(places []string) []string {
	conditions := []string{"coalesce(" + strings.Join(places, ", ") + ") IS NOT NULL"}
	if t.text.RepeatedHeader == nil {
		return conditions
	}
	var names, fields []string
	for i, name := range t.text.RepeatedHeader {
		// A joined file's byte-order mark hides the quotes of its first name.
		fields = append(fields, fmt.Sprintf(`lower(btrim(coalesce(%s, ''), '\uFEFF" '))`, places[i]))
		names = append(names, "lower("+spark.String(name)+")")
	}
	header, row := "array("+strings.Join(names, ", ")+")", "array("+strings.Join(fields, ", ")+")"
	return append(conditions, fmt.Sprintf(`CASE WHEN NOT array_contains(%[1]s, %[3]s) THEN true WHEN %[1]s = %[2]s THEN false
    WHEN size(array_except(%[2]s, %[1]s)) = 0 AND %[3]s <> %[4]s THEN raise_error(%[5]s) ELSE true END`,
		header, row, fields[0], fields[1], spark.String("the header comes again with its columns in another order; give all rows one order")))
}
