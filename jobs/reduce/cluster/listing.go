package cluster

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kindred/kindred/connectors/location"
	"github.com/kindred/kindred/connectors/spark"
)

// wildcards are those of Kindred's globs. Hadoop's have braces and escapes too.
const wildcards = "*?["

var (
	hadoopsOwn = regexp.MustCompile(`[\\{}]`)
	anyPattern = regexp.MustCompile(`[\\{}*?\[\]]`)
)

func globOption(glob string) string { return option("path", hadoopsOwn.ReplaceAllString(glob, `\$0`)) }

func fileOption(file string) string { return option("path", anyPattern.ReplaceAllString(file, `\$0`)) }

// inDepth makes Spark look into every folder, and take no columns from their names.
const inDepth = "recursiveFileLookup 'true'"

// fixedPart returns the folders of a glob before its first wildcard, and any other path whole.
func fixedPart(glob string) string {
	wildcard := strings.IndexAny(glob, wildcards)
	if wildcard < 0 {
		return glob
	}
	folder, _ := path.Split(glob[:wildcard])
	return cmp.Or(folder, ".")
}

// decodedPath turns the URI of a file into the path that Spark takes.
func decodedPath(uri string) string {
	decoded, err := url.PathUnescape(strings.Replace(uri, ":///", ":/", 1))
	if err != nil {
		return uri
	}
	return decoded
}

// listing holds a source's files, in order.
type listing struct {
	filled, empty []string
	sizes         map[string]int64
}

func (e *Engine) listFiles(ctx context.Context, t *table) (files listing, err error) {
	if err := e.run(ctx, t.loader("binaryFile", globOption(t.request.From), inDepth)); err != nil {
		return files, err
	}
	files.sizes = map[string]int64{}
	err = e.query(ctx, "SELECT path, length FROM "+t.view(), func(row spark.Row) error {
		files.sizes[row.Text(0)] = row.Int(1)
		return nil
	})
	if err != nil {
		return files, err
	}
	files.filled = slices.Sorted(maps.Keys(files.sizes))
	// No scan sees a file of 0 bytes.
	all, err := e.session.InputFiles(ctx, e.named("TABLE "+t.view()))
	for _, uri := range all {
		if file := decodedPath(uri); files.sizes[file] == 0 && !location.IsHidden(path.Base(file)) {
			files.empty = append(files.empty, file)
		}
	}
	slices.Sort(files.empty)
	return files, err
}

var (
	hiddenName  = regexp.MustCompile(`/[._]`)
	keyedFolder = regexp.MustCompile(`([^/=]*)=[^/]*/`)
)

func matches(pattern *regexp.Regexp, text string) int {
	return len(pattern.FindAllStringIndex(text, -1))
}

// refuseHidden stops where a glob took in a folder that Kindred's own would skip.
func (l listing) refuseHidden() error {
	byHidden := func(a, b string) int { return matches(hiddenName, a) - matches(hiddenName, b) }
	if most := slices.MaxFunc(l.filled, byHidden); byHidden(most, slices.MinFunc(l.filled, byHidden)) > 0 {
		return rowFault{fmt.Errorf("on Spark it takes in %s, though a name in that path starts with . or _; narrow it, or move that file", most)}
	}
	return nil
}

// keys names the folders of the form key=value below the given path, if all files have as many.
func (l listing) keys(given string) (keys []string) {
	folders := keyedFolder.FindAllStringSubmatch(l.filled[0], -1)
	if slices.ContainsFunc(l.filled, func(file string) bool { return matches(keyedFolder, file) != len(folders) }) {
		return nil
	}
	for _, folder := range folders[min(len(folders), matches(keyedFolder, fixedPart(given)+"/")):] {
		keys = append(keys, folder[1])
	}
	return keys
}

// loggedTables have a log that says which of their files count.
var loggedTables = []struct{ kind, log string }{
	{"a Delta Lake table", "_delta_log"}, {"a Hudi table", ".hoodie"}, {"an Iceberg table", "metadata/*.metadata.json"},
	{"the output of a Spark stream", streamLog},
}

const streamLog = "_spark_metadata"

// refuseLoggedTable looks for a log in the given folder and, while that could be a
// part of a table, in those above it. Spark itself follows a stream's log, if it
// is given the very folder that the log's paths are in.
func (e *Engine) refuseLoggedTable(ctx context.Context, t *table, files listing) error {
	given := strings.TrimRight(t.request.From, "/")
	place := strings.TrimLeft(path.Clean(given[strings.LastIndex(given, ":")+1:]), "./")
	if len(files.filled) == 1 && strings.HasSuffix(files.filled[0], place) {
		return nil
	}
	for folder := given; ; {
		for _, logged := range loggedTables {
			if logged.log == streamLog && folder == given && len(files.filled) > 0 && strings.Contains(files.filled[0], place+"/") {
				continue
			}
			if e.run(ctx, t.loader("binaryFile", globOption(folder+"/"+logged.log))) == nil {
				return rowFault{fmt.Errorf("it is in %s, whose log (%s) the Spark engine cannot follow; export it to plain Parquet, or set engine: local", logged.kind, logged.log)}
			}
		}
		parent, name := path.Split(folder)
		if parent == "" || name != "data" && !strings.ContainsAny(name, wildcards+"=") {
			return nil
		}
		folder = strings.TrimRight(parent, "/")
	}
}
