package postgres

import (
	"testing"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// FuzzCopyReader checks that any message gives an error or whole rows.
func FuzzCopyReader(f *testing.F) {
	const row = "\x00\x02" + "\x00\x00\x00\x04" + "7.50" + "\x00\x00\x00\x08" + "20240131"
	for encoding := range encodings {
		f.Add([]byte(row), uint8(encoding), uint8(asTimestamp))
		f.Add([]byte(row), uint8(asText), uint8(encoding))
		f.Add([]byte(row[:encoding]), uint8(encoding), uint8(encoding))
	}
	f.Fuzz(func(t *testing.T, message []byte, id, time uint8) {
		fields := []field{
			{role: schemas.Source, encoding: encoding(id) % encodings},
			{role: schemas.Time, kind: schemas.Times, encoding: encoding(time) % encodings},
		}
		rows := newCopyReader("follows", fields, new(connectors.NewRequest(connectors.OfEdges, config.Source{})), func(batch *schemas.Batch) error {
			if batch.Rows != 1 || len(batch.Columns[schemas.Source].Cells) != 1 || len(batch.Times[schemas.Time].Ticks) != 1 {
				t.Errorf("got %+v, want one whole row", batch)
			}
			return nil
		})
		if _, err := rows.Write(append([]byte(copyHeader), message...)); err != nil {
			return
		}
		if err := rows.flush(); err != nil || rows.count() == 0 && string(message) != copyTrailer {
			t.Errorf("the row was dropped: %v", err)
		}
	})
}
