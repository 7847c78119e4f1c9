package cluster

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// literalInGlob escapes what Hadoop's globs have and Kindred's do not.
var literalInGlob = strings.NewReplacer(`\`, `\\`, `{`, `\{`, `}`, `\}`)

func pathOption(glob string) string { return option("path", literalInGlob.Replace(glob)) }

// inDepth makes Spark look into every folder, and take no columns from their names.
const inDepth = "recursiveFileLookup 'true'"

const wildcards = "*?["

// fixedPart returns the folders of a glob before its first wildcard, and any other path whole.
func fixedPart(glob string) string {
	wildcard := strings.IndexAny(glob, wildcards)
	if wildcard < 0 {
		return glob
	}
	folder, _ := path.Split(glob[:wildcard])
	return cmp.Or(folder, ".")
}

// openFiles makes a view of a file, folder or glob, at a path that is the cluster's.
func (e *Engine) openFiles(ctx context.Context, t *table) error {
	t.report.Name = t.request.From
	files, err := e.listFiles(ctx, t)
	if err != nil {
		return t.explain(err)
	}
	described := "Parquet"
	if files.format == config.Parquet {
		err = e.loadParquet(ctx, t, files)
	} else {
		described, err = e.loadDelimited(ctx, t, files)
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

// listingQuery counts, in each file's path, the folders named key=value and the hidden names.
const listingQuery = `SELECT min(path), count(*), count(DISTINCT keys), if(min(hidden) < max(hidden), max_by(path, hidden), NULL)
FROM (SELECT path, regexp_count(path, '=[^/]*/') AS keys, regexp_count(path, '/[._]') AS hidden FROM %s)`

var keyedFolder = regexp.MustCompile(`([^/=]*)=[^/]*/`)

// listing describes the files of a source.
type listing struct {
	count  int64
	format config.Format
	// keys name the folders of the form key=value, below the given one, if all files have as many.
	keys []string
}

func (e *Engine) listFiles(ctx context.Context, t *table) (files listing, err error) {
	if err := e.run(ctx, t.loader("binaryFile", pathOption(t.request.From), inDepth)); err != nil {
		return files, err
	}
	var first string
	givenKeys := len(keyedFolder.FindAllString(fixedPart(t.request.From)+"/", -1))
	err = e.query(ctx, fmt.Sprintf(listingQuery, t.view()), func(row spark.Row) error {
		first, files.count = row.Text(0), row.Int(1)
		for depth, folder := range keyedFolder.FindAllStringSubmatch(first, -1) {
			if depth >= givenKeys && row.Int(2) == 1 {
				files.keys = append(files.keys, folder[1])
			}
		}
		if !row.IsNull(3) {
			return fault{fmt.Errorf("on Spark it takes in %s, though a name in that path starts with . or _; narrow it, or move that file", row.Text(3))}
		}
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
