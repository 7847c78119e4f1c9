package parquet

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	pq "github.com/parquet-go/parquet-go"

	"github.com/kindred/kindred/connectors/location"
)

// EachRecord visits the rows of one of a table's own files, such as a checkpoint,
// as structures with parquet-go's tags. A record lasts only for its visit.
func EachRecord[T any](ctx context.Context, file location.File, visit func(*T)) (err error) {
	defer blame(file.Path, &err)
	p, err := readPart(ctx, file)
	if err != nil {
		return err
	}
	data, err := file.Bytes(ctx, 0, file.Size)
	if err != nil {
		return err
	}
	if err := checkPages(p, data); err != nil {
		return err
	}
	opened, err := pq.OpenFile(bytes.NewReader(data), file.Size, pq.SkipPageIndex(true), pq.SkipBloomFilters(true))
	if err != nil {
		return asDamage(err)
	}
	if err := checkMaps(pq.SchemaOf(new(T)), opened.Schema()); err != nil {
		return err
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
			visit(&records[i])
		}
	}
	return nil
}

// checkPages proves each page's sizes, which parquet-go would allocate on trust.
func checkPages(p *part, data []byte) error {
	var r pageReader
	for _, group := range p.groups {
		for _, column := range group.Columns {
			r.start(io.NewSectionReader(bytes.NewReader(data), column.Chunk.offset(), column.Chunk.StoredSize), nil, &column.Chunk)
			for r.row < column.Chunk.Values {
				header, err := r.readHeader()
				if err == nil {
					_, r.body, err = r.load(&header, r.body)
				}
				if err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// checkMaps refuses a map whose parts have other names than the standard ones, as
// in Spark's legacy format. parquet-go would give it as empty.
func checkMaps(wanted, stored *pq.Schema) error {
	for _, path := range wanted.Columns() {
		at := slices.Index(path, "key_value")
		isInMap := func(column []string) bool { return at > 0 && len(column) > at && slices.Equal(column[:at], path[:at]) }
		if _, found := stored.Lookup(path...); !found && slices.ContainsFunc(stored.Columns(), isInMap) {
			return fmt.Errorf("its map %s has a legacy layout, which is not supported; write a new checkpoint", strings.Join(path[:at], "."))
		}
	}
	return nil
}
