// Package formats picks the reader for a source of files, wherever they are.
package formats

import (
	"context"
	"io"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/location"
	"github.com/kindred/kindred/connectors/parquet"
	"github.com/kindred/kindred/connectors/text"
)

// Open opens what request.From names, in request.Format or else in the format
// that it shows. ctx must last until the source is read.
func Open(ctx context.Context, request connectors.Request, stdin io.Reader) (connectors.Source, error) {
	if table, err := readTable(ctx, &request); err != nil {
		return nil, err
	} else if table != nil {
		return parquet.OpenTable(ctx, request, table)
	}
	listing, err := location.List(ctx, request.From)
	if err != nil {
		return nil, err
	}
	isParquet := request.Format == config.Parquet || request.Format == "" && parquet.Detect(ctx, listing.Files)
	if err := honourLogs(ctx, &request, &listing, isParquet); err != nil {
		return nil, err
	}
	if isParquet {
		return parquet.Open(ctx, request, listing.Files)
	}
	return text.Open(ctx, request, listing, stdin)
}
