// Package connectors holds what every source shares: the contract, the choice
// of columns and the reading of times. Each subpackage is one source or sink.
package connectors

import (
	"context"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/schemas"
)

// Source is an opened table of edges or nodes. Opening reads only enough to
// choose the columns. Call Read at most once, then Close.
type Source interface {
	Info() Info
	// Read hands every row to sink and returns nil only if it reached the
	// true end of the input. It stops at the first error, sink's included,
	// and when ctx ends.
	Read(ctx context.Context, sink Sink) error
	Close() error
}

// Sink takes batches, in any order, from up to runtime.GOMAXPROCS workers at
// once. They are numbered from 0, and each makes one call at a time. A batch
// should fit the processor's cache: a few thousand rows.
//
// Sources pass empty ids and times on as schemas.Null and schemas.NoTime, and
// do not trim labels: those rules are the sink's.
type Sink func(worker int, batch *schemas.Batch) error

// Info is what opening a source found out.
type Info struct {
	Report schemas.SourceReport
	// Layout says which roles the source has a column for.
	Layout Layout
	// Rows estimates the number of rows, to size buffers; 0 if unknown.
	Rows int64
	// Bipartite is set if sources and targets are separate id spaces.
	Bipartite bool
	// Direction is what a file declares outright. See [Info.IsDirected].
	Direction Direction
	// Untyped is set if all values are text, so that words such as NULL stand for none.
	Untyped bool
	// Dates names the columns that are known to hold dates.
	Dates []string
	// LabelList says whether the nodes' ids are row numbers whose start was assumed.
	LabelList LabelList
	// Nodes is set if the file of the edges has the nodes too, as [Request.Nodes] asks
	// for them. It is the caller's to close.
	Nodes Source
	// Companion locates the label file that came with the edges, if any.
	Companion *config.Source
}
