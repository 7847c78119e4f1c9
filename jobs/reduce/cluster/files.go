package cluster

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors/location"
	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/jobs/reduce"
)

// localOnly matches the files that only the local engine reads.
var localOnly = regexp.MustCompile(`(?i)\.(zip|edges|mtx|graphml|gml)(\.\w+)?$`)

// openFiles makes a view of a file, folder or glob, at a path that is the cluster's.
func (e *Engine) openFiles(ctx context.Context, t *table) error {
	t.Report.Of, t.Report.Name = t.request.Of, t.request.From
	files, err := e.listFiles(ctx, t)
	if err != nil {
		return err
	}
	t.files = files
	if err := e.refuseLoggedTable(ctx, t, files); err != nil {
		return err
	}
	if len(files.filled) == 0 {
		return reduce.EmptySource(t.Report)
	}
	if err := files.refuseHidden(); err != nil {
		return err
	}
	first, format := files.filled[0], t.request.Format
	if format == config.Parquet || format == "" && strings.HasSuffix(first, ".parquet") {
		return e.openParquet(ctx, t, files)
	}
	if kind := localOnly.FindStringSubmatch(first); kind != nil && format == "" {
		return t.unsupported("."+kind[1]+" files", fmt.Sprintf("convert them to CSV or Parquet, set %s.format if they are one of those", t.request.Of))
	}
	// The local engine picks among the files of a folder; Spark reads them all.
	if odd := slices.IndexFunc(files.filled, func(file string) bool { return path.Ext(file) != path.Ext(first) }); odd >= 0 {
		return t.unsupported(fmt.Sprintf("files of two kinds, such as %s and %s", path.Base(first), path.Base(files.filled[odd])), "narrow "+t.request.Of+".from with a glob")
	}
	for _, file := range files.filled {
		lines, err := e.firstLines(ctx, t, file)
		if err != nil {
			return err
		}
		if format == "" && bytes.HasPrefix(lines, []byte("PAR1\x15")) {
			return e.openParquet(ctx, t, files)
		}
		if err := e.openText(ctx, t, files, file, lines); err != nil || t.text != nil {
			return err
		}
	}
	return reduce.EmptySource(t.Report)
}

// surveyedLines is more than the text reader looks at to find a file's form.
const surveyedLines = 2000

// headOf selects the first lines of a view of one text file. LIMIT alone would take
// them from any of the blocks that Spark splits it into.
func headOf(view string, lines int) string {
	return fmt.Sprintf("SELECT /*+ COALESCE(1) */ value FROM (SELECT value FROM %s WHERE input_file_block_start() = 0) LIMIT %d", view, lines)
}

func (e *Engine) firstLines(ctx context.Context, t *table, file string) (lines []byte, err error) {
	if err := e.run(ctx, t.loader("text", fileOption(file))); err != nil {
		return nil, err
	}
	err = e.query(ctx, headOf(t.view(), surveyedLines), func(row spark.Row) error {
		lines = append(append(lines, row.Text(0)...), '\n')
		return nil
	})
	return lines, err
}

// unsupported is the error for what only the local engine reads.
func (t *table) unsupported(what, instead string) error {
	return reduce.SettingsErrorf("%s: the Spark engine cannot read %s; %s, or set engine: local", t.request.From, what, instead)
}

// checkFiles makes the passes that find what Spark would misread without a word.
func (e *Engine) checkFiles(ctx context.Context, t *table) error {
	if err := e.refuseCopies(ctx, t); err != nil {
		return err
	}
	switch {
	case t.text != nil:
		return e.refuseOddLines(ctx, t)
	case len(t.files.filled) > 1:
		return e.refuseMissingColumns(ctx, t)
	}
	return nil
}

// refuseCopies hashes files by their lines, since Spark would hold all their bytes at once.
func (e *Engine) refuseCopies(ctx context.Context, t *table) (failure error) {
	ask := func(file location.File, query, format string, options ...string) (answer string) {
		failure = cmp.Or(failure, e.run(ctx, viewOfSource("$part", format, append(options, fileOption(file.Path))...)), e.query(ctx, query, func(row spark.Row) error {
			answer = row.Text(0)
			return nil
		}))
		return answer
	}
	hash := func(file location.File, length int64) (string, error) {
		lines := "$part"
		if length < file.Size {
			lines = "(" + headOf("$part", 10) + ")"
		}
		return ask(file, "SELECT string(sum(cast(xxhash64(value) AS DECIMAL(20)))) FROM "+lines, "text"), failure
	}
	hasRows := func(file location.File) bool {
		if t.text == nil {
			return ask(file, "SELECT 'row' FROM $part LIMIT 1", "parquet") != ""
		}
		return ask(file, "SELECT 'row' FROM $part LIMIT 1", "csv", option("header", strconv.FormatBool(t.text.Headed))) != ""
	}
	var files []location.File
	for _, file := range t.files.filled {
		files = append(files, location.File{Path: file, Size: t.files.sizes[file]})
	}
	copies := location.RefuseCopiesBy(files, hash, hasRows)
	return cmp.Or(failure, copies)
}
