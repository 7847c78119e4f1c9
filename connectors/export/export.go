// Package export writes the result tables to a folder, one file for each.
package export

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/kindred/kindred/connectors/location"
	"github.com/kindred/kindred/schemas"
)

// Format is a kind of file, and its extension.
type Format string

// The formats.
const (
	Parquet Format = "parquet" // exact, for machines
	CSV     Format = "csv"     // for spreadsheets
)

// codec writes one format, and knows the files that it wrote.
type codec struct {
	newWriter func(w io.Writer, fields []schemas.Field) rowWriter
	isOurs    func(ctx context.Context, file location.File) bool
}

type rowWriter interface {
	write(row schemas.Row) error
	close() error
}

var codecs = map[Format]codec{Parquet: {newParquetWriter, isOurParquet}, CSV: {newCSVWriter, isOurCSV}}

// tables lists what is exported. Every table starts with graph, as_of and run_id.
func tables() []schemas.Table {
	all := []schemas.Table{schemas.RunsTable}
	for _, table := range schemas.ResultTables {
		all = append(all, table.Labelled())
	}
	return all
}

func pathOf(dir string, table schemas.Table, format Format) string {
	return location.Join(dir, table.Name+"."+string(format))
}

// Check reports what a [Writer] would refuse: an unknown format, or a file in the
// way that is no earlier export. It writes nothing, so a run can ask first.
func Check(ctx context.Context, dir string, format Format) error {
	if _, known := codecs[format]; !known {
		return fmt.Errorf("cannot export as %q; want %s or %s", format, Parquet, CSV)
	}
	if _, err := location.Stat(ctx, dir); err == nil && !location.IsRemote(dir) {
		return fmt.Errorf("%s is a file, but --out takes a folder", dir)
	}
	for _, table := range tables() {
		path := pathOf(dir, table, format)
		if ours, err := isOurs(ctx, path, format); errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		} else if !ours {
			return fmt.Errorf("%s is in the way, and is not a table that Kindred wrote; move it, or give --out another folder", path)
		}
	}
	return nil
}

func isOurs(ctx context.Context, path string, format Format) (bool, error) {
	if isFolder, err := location.IsFolder(ctx, path); isFolder || err != nil {
		return false, err
	}
	file, err := location.Stat(ctx, path)
	return err == nil && !file.Pipe && codecs[format].isOurs(ctx, file), err
}

func removeOtherFormats(ctx context.Context, dir string, kept Format) error {
	for format := range codecs {
		if format == kept {
			continue
		}
		for _, table := range tables() {
			path := pathOf(dir, table, format)
			if ours, _ := isOurs(ctx, path, format); ours {
				if err := location.Remove(ctx, path); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
