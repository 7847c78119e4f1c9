// Package export writes the result tables to a folder, one file for each.
package export

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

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
	write  func(w io.Writer, fields []schemas.Field, rows iter.Seq[schemas.Row]) error
	isOurs func(file *os.File) bool
}

var codecs = map[Format]codec{Parquet: {writeParquet, isOurParquet}, CSV: {writeCSV, isOurCSV}}

// tables lists what is exported. Every table starts with graph, as_of and run_id.
func tables() []schemas.Table {
	all := []schemas.Table{schemas.RunsTable}
	for _, table := range schemas.ResultTables {
		all = append(all, table.Labelled())
	}
	return all
}

func pathOf(dir string, table schemas.Table, format Format) string {
	return filepath.Join(dir, table.Name+"."+string(format))
}

// Check reports what [Write] would refuse: an unknown format, or a file in the
// way that is no earlier export. It writes nothing, so a run can ask first.
func Check(dir string, format Format) error {
	if _, known := codecs[format]; !known {
		return fmt.Errorf("cannot export as %q; want %s or %s", format, Parquet, CSV)
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file, but --out takes a folder", dir)
	}
	for _, table := range tables() {
		path := pathOf(dir, table, format)
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		if !isOurs(path, format) {
			return fmt.Errorf("%s is in the way, and is not a table that Kindred wrote; move it, or give --out another folder", path)
		}
	}
	return nil
}

func isOurs(path string, format Format) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	return codecs[format].isOurs(file)
}

// Write exports the records into a folder, which it creates if need be. Every
// table gets a file, even without rows, and none appears until all are written.
// An earlier export in either format is replaced; other files are left alone.
func Write(dir string, format Format, records ...*schemas.Record) error {
	if err := Check(dir, format); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	var files []*renameio.PendingFile
	for _, table := range tables() {
		path := pathOf(dir, table, format)
		file, err := renameio.NewPendingFile(path, renameio.WithTempDir(dir), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
		if err != nil {
			return fmt.Errorf("writing %s: %w", path, err)
		}
		defer func() { _ = file.Cleanup() }()
		if err := codecs[format].write(file, table.Fields, rowsOf(table, records)); err != nil {
			return fmt.Errorf("writing %s: %w", path, err)
		}
		files = append(files, file)
	}
	for _, file := range files {
		if err := file.CloseAtomicallyReplace(); err != nil {
			return err
		}
	}
	return removeOtherFormats(dir, format)
}

func rowsOf(table schemas.Table, records []*schemas.Record) iter.Seq[schemas.Row] {
	return func(yield func(schemas.Row) bool) {
		for _, record := range records {
			for row := range table.Rows(record) {
				if !yield(row) {
					return
				}
			}
		}
	}
}

func removeOtherFormats(dir string, kept Format) error {
	for format := range codecs {
		for _, table := range tables() {
			if path := pathOf(dir, table, format); format != kept && isOurs(path, format) {
				if err := os.Remove(path); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
