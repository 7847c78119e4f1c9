package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// literalInGlob escapes what Hadoop's globs have and Kindred's do not.
var literalInGlob = strings.NewReplacer(`\`, `\\`, `{`, `\{`, `}`, `\}`)

// openFiles makes a view of a file, folder or glob, at a path that is the cluster's.
func (e *Engine) openFiles(ctx context.Context, t *table) error {
	t.report.Name = t.request.From
	glob := literalInGlob.Replace(t.request.From)
	files, err := e.listFiles(ctx, t, glob)
	if err != nil {
		return t.explain(err)
	}
	// Spark either finds columns in folders named key=value, or looks into others.
	options := []string{option("path", glob), option("recursiveFileLookup", strconv.FormatBool(!files.partitioned))}
	described := "Parquet"
	if files.format == config.Parquet {
		err = e.loadParquet(ctx, t, glob, options)
	} else {
		described, err = e.loadDelimited(ctx, t, files, options)
	}
	if err != nil {
		return t.explain(err)
	}
	columns := connectors.Columns{Count: len(t.columns)}
	if t.headed || !t.delimited {
		columns.Names = t.names()
	}
	t.layout, t.report, err = t.request.Choose(t.request.From, columns)
	t.report.Format = described + ", on Spark"
	return err
}

func (t *table) names() (names []string) {
	for _, c := range t.columns {
		names = append(names, c.name)
	}
	return names
}

var compression = regexp.MustCompile(`\.(gz|bz2|zst)$`)

const listingQuery = `SELECT min(path), count(*), count_if(path NOT RLIKE '/[^/]+=[^/]*/[^/]+$'), count(DISTINCT size(split(path, '/'))) FROM `

// listing describes the files of a source.
type listing struct {
	count  int64
	format config.Format
	// partitioned is set if all lie at one depth, in folders named key=value.
	partitioned bool
}

func (e *Engine) listFiles(ctx context.Context, t *table, glob string) (files listing, err error) {
	if err := e.run(ctx, t.loader("binaryFile", option("path", glob), option("recursiveFileLookup", "true"))); err != nil {
		return files, err
	}
	var first string
	err = e.query(ctx, listingQuery+t.view(), func(row spark.Row) error {
		first, files.count, files.partitioned = row.Text(0), row.Int(1), row.Int(2) == 0 && row.Int(3) == 1
		return nil
	})
	switch extension := path.Ext(compression.ReplaceAllString(strings.ToLower(first), "")); {
	case err != nil:
	case first == "":
		err = t.empty()
	case t.request.Format != "":
		files.format = t.request.Format
	case slices.Contains([]string{".parquet", ".parq", ".pq"}, extension):
		files.format = config.Parquet
	case slices.Contains([]string{".csv", ".tsv", ".txt"}, extension) || t.request.Delimiter != "":
		files.format = config.CSV
	default:
		err = reduce.SettingsErrorf("%s: the Spark engine reads Parquet and CSV, and the name %s shows neither; set %s.format, or engine: local",
			t.request.From, path.Base(first), t.request.Of)
	}
	return files, err
}

func (t *table) empty() error {
	return reduce.EmptySource(schemas.SourceReport{Of: t.request.Of, Name: t.report.Name})
}

func hasCondition(err error, condition string) bool {
	failure, fromSpark := errors.AsType[*spark.Error](err)
	if fromSpark {
		_, fromSpark = failure.Condition(condition)
	}
	return fromSpark
}

func (e *Engine) loadParquet(ctx context.Context, t *table, glob string, options []string) error {
	if t.request.Delimiter != "" || t.request.Header != nil {
		return reduce.SettingsErrorf("%[1]s.delimiter and %[1]s.header are for text files, but %[2]s is Parquet", t.request.Of, t.request.From)
	}
	for _, log := range []string{"_delta_log", ".hoodie"} {
		if e.run(ctx, t.loader("binaryFile", option("path", strings.TrimSuffix(glob, "/")+"/"+log))) == nil {
			return fault{fmt.Errorf("it has a %s folder, so its files may hold deleted or rewritten rows; export it to plain Parquet", log)}
		}
	}
	err := e.load(ctx, t, "parquet", options...)
	if hasCondition(err, "PARQUET_TYPE_ILLEGAL") && strings.Contains(err.Error(), "NANOS") {
		t.nanosAsIntegers = true
		if err = e.prepare(ctx, "SET spark.sql.legacy.parquet.nanosAsLong=true", ""); err == nil {
			err = e.load(ctx, t, "parquet", options...)
		}
	}
	return err
}

// checkNanoseconds makes up for Spark's not saying which integers are timestamps,
// nor whether those have a zone.
func (t *table) checkNanoseconds() error {
	rules := t.request.Times
	if !t.nanosAsIntegers || !t.request.Reads(t.layout, schemas.Time) || t.column(schemas.Time).kind != "bigint" ||
		rules.Unit != 0 && rules.Zone.String() == "UTC" {
		return nil
	}
	return reduce.SettingsErrorf("%s has timestamps in nanoseconds, which Spark reads as plain numbers; "+
		"set edges.time_unit: ns and timezone: UTC, or write them in microseconds", t.report.Name)
}

// delimiters are those that are looked for in the first line.
var delimiters = []string{",", "\t", ";", "|"}

func (e *Engine) loadDelimited(ctx context.Context, t *table, files listing, options []string) (described string, err error) {
	t.delimited, t.headed = true, t.request.Header == nil || *t.request.Header
	options = append(options, option("header", strconv.FormatBool(t.headed)),
		"mode 'FAILFAST'", `escape '"'`, "unescapedQuoteHandling 'RAISE_ERROR'",
		"ignoreLeadingWhiteSpace 'true'", "ignoreTrailingWhiteSpace 'true'")
	if files.count > 1 {
		// This makes Spark compare each file's header with the first.
		options = append(options, "enforceSchema 'false'")
	}
	candidates, before := delimiters, len(e.preamble)
	switch given := t.request.Delimiter; {
	case given == "tab" || given == `\t` || given == "" && files.format == config.TSV:
		candidates = []string{"\t"}
	case given != "":
		// Spark takes a backslash for the start of an escape.
		candidates = []string{strings.ReplaceAll(given, `\`, `\\`)}
	}
	for _, delimiter := range candidates {
		e.preamble = e.preamble[:before]
		if err := e.load(ctx, t, "csv", append(options, option("sep", delimiter))...); err != nil {
			return "", err
		}
		for i, c := range t.columns {
			if t.headed && c.name == fmt.Sprintf("_c%d", i) { // Spark's name for a column without one.
				t.columns[i].name = ""
			}
		}
		if len(t.columns) > 1 {
			return fmt.Sprintf("text separated by %q", delimiter), cmp.Or(e.checkComments(ctx, t), t.checkHeader())
		}
	}
	return "", reduce.SettingsErrorf("%s: the first line has one field; the Spark engine needs a header or a row there, with no title or comment above; check %s.delimiter",
		t.request.From, t.request.Of)
}

// checkComments keeps a comment at the top from being read as a header or a row.
func (e *Engine) checkComments(ctx context.Context, t *table) (err error) {
	if t.request.Comment != "" {
		return nil
	}
	commented := strings.IndexAny(t.columns[0].name, "#%") == 0
	if !t.headed {
		err = e.query(ctx, "SELECT count_if(_c0 RLIKE '^[#%]') FROM (TABLE "+t.view()+" LIMIT 1)", func(row spark.Row) error {
			commented = row.Int(0) > 0
			return nil
		})
	}
	if commented {
		return reduce.SettingsErrorf("%s: the Spark engine cannot skip comments; remove the first line or, if it is no comment, set %s.comment: none", t.request.From, t.request.Of)
	}
	return err
}

// checkHeader keeps a first row from being lost as a header.
func (t *table) checkHeader() error {
	usual := 0
	for _, name := range t.names() {
		if _, err := strconv.Atoi(name); err != nil && slices.ContainsFunc(t.request.Wanted[:], func(wanted string) bool { return strings.EqualFold(wanted, name) }) {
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
