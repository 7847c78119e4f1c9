package postgres

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

const (
	batchRows = 4096
	// batchBytes ends a batch of long texts early.
	batchBytes = 1 << 20

	// copyHeader is the signature, with no flags and no extension.
	copyHeader  = "PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00"
	copyTrailer = "\xff\xff"
)

// errMalformed is transient: when a server dies in the middle of a row, PgBouncer
// puts its own last words in the place of the rest.
var errMalformed = transientError{errors.New("the row arrived damaged or cut off")}

// copyReader turns binary COPY output into batches. The protocol sends one row
// a message, which pgx hands to Write: a count of fields, then each field's
// length (-1 for NULL) and bytes.
type copyReader struct {
	fields  []field
	deliver func(*schemas.Batch) error
	batch   schemas.Batch
	bytes   int
	// times is by role.
	times   []connectors.TimeReader
	started bool
	// err tells a failure here or in deliver from one of the connection's.
	err error
}

func newCopyReader(name string, fields []field, request *connectors.Request, deliver func(*schemas.Batch) error) *copyReader {
	r := &copyReader{fields: fields, deliver: deliver, batch: request.NewBatch()}
	for role := range request.Fields {
		r.times = append(r.times, connectors.TimeReader{Rules: request.TimeRulesOf(schemas.Role(role))})
	}
	r.batch.Origin = schemas.Origin{Name: name, First: 1}
	return r
}

// count returns the number of rows so far.
func (r *copyReader) count() int64 { return r.batch.Offset + int64(r.batch.Rows) }

func (r *copyReader) Write(message []byte) (int, error) {
	if err := r.addRow(message); err != nil {
		r.err = fmt.Errorf("%s: %w", r.batch.Origin.Place(r.batch.Rows), err)
	} else if r.batch.Rows == batchRows || r.bytes >= batchBytes {
		r.err = r.flush()
	}
	return len(message), r.err
}

func (r *copyReader) addRow(row []byte) error {
	if !r.started {
		if row, r.started = bytes.CutPrefix(row, []byte(copyHeader)); !r.started {
			return errMalformed
		}
	}
	if len(row) < 2 || int(binary.BigEndian.Uint16(row)) != len(r.fields) {
		if string(row) == copyTrailer {
			return nil
		}
		return errMalformed
	}
	r.bytes += len(row)
	row = row[2:]
	for i := range r.fields {
		field := &r.fields[i]
		if len(row) < 4 {
			return errMalformed
		}
		length := int(int32(binary.BigEndian.Uint32(row)))
		row = row[4:]
		if length <= 0 {
			r.addNull(field)
			continue
		}
		if width := widths[field.encoding]; length > len(row) || width != 0 && length != width {
			return errMalformed
		}
		var err error
		if field.kind == schemas.Times {
			err = addTime(&r.times[field.role], field.encoding, row[:length])
		} else {
			err = addCell(&r.batch.Columns[field.role], field, row[:length])
		}
		if err != nil {
			return fmt.Errorf("column %q: %w", field.name, err)
		}
		row = row[length:]
	}
	r.batch.Rows++
	return nil
}

func (r *copyReader) addNull(field *field) {
	if field.kind == schemas.Times {
		r.times[field.role].Missing()
		return
	}
	column := &r.batch.Columns[field.role]
	column.Cells = append(column.Cells, schemas.Null)
}

// flush delivers the rows that are held, and starts the next batch.
func (r *copyReader) flush() error {
	if r.batch.Rows == 0 {
		return nil
	}
	count := r.count()
	for role := range r.times {
		r.batch.Times[role] = r.times[role].Column
	}
	err := r.deliver(&r.batch)
	r.batch.Offset, r.batch.Origin.First, r.batch.Rows, r.bytes = count, count+1, 0, 0
	for role := range r.batch.Columns {
		r.batch.Columns[role].Reset()
		r.times[role].Reset()
	}
	return err
}
