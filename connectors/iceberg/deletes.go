package iceberg

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/apache/iceberg-go"

	"github.com/kindred/kindred/connectors/location"
	"github.com/kindred/kindred/connectors/parquet"
)

// applyDeletes gives each data file its deleted positions. A delete reaches only
// the files that are no younger than it is.
func applyDeletes(ctx context.Context, data, deletes []entry) ([]parquet.DataFile, error) {
	byURI := map[string]*entry{}
	for i := range data {
		byURI[data[i].uri] = &data[i]
	}
	var positionFiles []entry
	for _, deleting := range deletes {
		switch target := byURI[deleting.target]; {
		case deleting.content == iceberg.EntryContentEqDeletes:
			if slices.ContainsFunc(data, func(e entry) bool { return e.sequence < deleting.sequence }) {
				return nil, fmt.Errorf("equality deletes, as in %s, are not supported; rewrite all the data files first, as Spark's rewrite_data_files does with rewrite-all", deleting.Path)
			}
		case deleting.Vector == nil:
			positionFiles = append(positionFiles, deleting)
		case target == nil || target.sequence > deleting.sequence:
		case target.Vector != nil:
			return nil, fmt.Errorf("%s has two deletion vectors", target.Path)
		default:
			target.Vector = deleting.Vector
		}
	}
	if err := addPositions(ctx, positionFiles, byURI); err != nil {
		return nil, err
	}
	files := make([]parquet.DataFile, len(data))
	for i := range data {
		files[i] = data[i].DataFile
	}
	return files, nil
}

// positionDelete is a row of a position delete file.
type positionDelete struct {
	Path     string `parquet:"file_path"`
	Position int64  `parquet:"pos"`
}

func addPositions(ctx context.Context, positionFiles []entry, byURI map[string]*entry) error {
	var mutex sync.Mutex
	_, err := location.ReadEach(ctx, len(positionFiles), func(ctx context.Context, i int) (none struct{}, err error) {
		file, err := parquet.FindFile(ctx, positionFiles[i].Path)
		if err != nil {
			return none, err
		}
		return none, parquet.EachRecord(ctx, file, func(row *positionDelete) {
			if target := byURI[row.Path]; target != nil && target.sequence <= positionFiles[i].sequence {
				mutex.Lock()
				defer mutex.Unlock()
				if target.Deleted == nil {
					target.Deleted = roaring64.New()
				}
				target.Deleted.Add(uint64(row.Position))
			}
		})
	})
	return err
}
