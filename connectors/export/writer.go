package export

import (
	"context"
	"errors"
	"fmt"

	"github.com/kindred/kindred/connectors/location"
	"github.com/kindred/kindred/schemas"
)

// Writer exports records as they come, so that a backfill need not hold them.
// Every table gets a file, even without rows, and none appears before Commit.
type Writer struct {
	dir    string
	format Format
	files  []tableFile
	err    error
}

type tableFile struct {
	table   schemas.Table
	pending location.Pending
	rows    rowWriter
}

// NewWriter writes nothing yet. Call [Writer.Cleanup] when done with it.
func NewWriter(dir string, format Format) *Writer { return &Writer{dir: dir, format: format} }

// Add writes the rows of some records. A failure is kept for [Writer.Commit].
func (w *Writer) Add(ctx context.Context, records ...*schemas.Record) {
	if w.files == nil && w.err == nil {
		w.err = w.create(ctx)
	}
	for _, record := range records {
		w.eachFile(func(file *tableFile) error {
			for row := range file.table.Rows(record) {
				if err := file.rows.write(row); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
}

func (w *Writer) create(ctx context.Context) error {
	for _, table := range tables() {
		path := pathOf(w.dir, table, w.format)
		pending, err := location.Create(ctx, path)
		if err != nil {
			return fmt.Errorf("writing %s: %w", path, err)
		}
		w.files = append(w.files, tableFile{table, pending, codecs[w.format].newWriter(pending, table.Fields)})
	}
	return nil
}

// eachFile does nothing more after a failure.
func (w *Writer) eachFile(do func(*tableFile) error) {
	for i := 0; i < len(w.files) && w.err == nil; i++ {
		if err := do(&w.files[i]); err != nil {
			w.err = fmt.Errorf("writing %s: %w", pathOf(w.dir, w.files[i].table, w.format), err)
		}
	}
}

// Commit puts the files in place of an earlier export in either format, and
// leaves other files alone. If no record was added, it does nothing.
func (w *Writer) Commit(ctx context.Context) (wrote bool, err error) {
	if w.files == nil || w.err != nil {
		return false, w.err
	}
	w.err = Check(ctx, w.dir, w.format)
	w.eachFile(func(file *tableFile) error { return file.rows.close() })
	w.eachFile(func(file *tableFile) error { return file.pending.Commit() })
	if w.err != nil {
		return false, w.err
	}
	return true, removeOtherFormats(ctx, w.dir, w.format)
}

// Cleanup drops the files that were not committed.
func (w *Writer) Cleanup() (err error) {
	for _, file := range w.files {
		err = errors.Join(err, file.pending.Cleanup())
	}
	return err
}
