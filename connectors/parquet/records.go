package parquet

import (
	"bytes"
	"context"
	"errors"
	"io"

	pq "github.com/parquet-go/parquet-go"

	"github.com/kindred/kindred/connectors/location"
)

// EachRecord visits the rows of one of a table's own files, such as a checkpoint,
// as structures with parquet-go's tags. A record lasts only for its visit.
func EachRecord[T any](ctx context.Context, file location.File, visit func(*T) error) (err error) {
	defer blame(file.Path, &err)
	if _, err := readFooter(ctx, file); err != nil {
		return err
	}
	data, err := file.Bytes(ctx, 0, file.Size)
	if err != nil {
		return err
	}
	opened, err := pq.OpenFile(bytes.NewReader(data), file.Size, pq.SkipPageIndex(true), pq.SkipBloomFilters(true))
	if err != nil {
		return asDamage(err)
	}
	reader := pq.NewGenericReader[T](opened)
	defer reader.Close() //nolint:errcheck // only read
	records := make([]T, 256)
	for left := opened.NumRows(); left > 0; {
		clear(records)
		count, err := reader.Read(records)
		if left -= int64(count); err != nil && (!errors.Is(err, io.EOF) || left > 0) {
			return asDamage(err)
		}
		for i := range count {
			if err := visit(&records[i]); err != nil {
				return err
			}
		}
	}
	return nil
}
