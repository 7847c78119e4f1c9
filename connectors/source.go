// Package connectors holds what every source shares: the contract, the choice
// of columns and the reading of times. Each subpackage is one source or sink.
package connectors

import (
	"context"
	"time"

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
	// Companion locates the label file that came with the edges, if any.
	Companion *config.Source
}

// Request says what to read from a source.
type Request struct {
	config.Source
	// Of is "edges" or "nodes", the section of the config that errors name.
	Of string
	// Wanted holds the configured column of each role; empty if unset.
	Wanted [schemas.Roles]string
	// HasNodes is set if labels come from a table of nodes, so that none are
	// looked for on the edge rows.
	HasNodes bool
	// SkipTimes leaves the time column undecoded, though it is still chosen.
	SkipTimes bool
	Times     TimeRules
}

// TimeRules say how to read the time column.
type TimeRules struct {
	// Unit makes numbers dates; 0 leaves them numbers.
	Unit time.Duration
	// Format spells date text; empty means the unambiguous spellings.
	Format string
	// Zone is for times that have none.
	Zone *time.Location
}

// The values of [Request.Of].
const (
	OfEdges = "edges"
	OfNodes = "nodes"
)

// EdgeRequest asks for the configured edges.
func EdgeRequest(settings *config.Config) Request {
	edges := &settings.Edges
	return Request{
		Source: edges.Source,
		Of:     OfEdges,
		Wanted: [schemas.Roles]string{
			schemas.Source: edges.SourceColumn, schemas.Target: edges.TargetColumn,
			schemas.SourceGroup: edges.SourceGroup, schemas.TargetGroup: edges.TargetGroup,
			schemas.Time: edges.Time,
		},
		HasNodes: settings.Nodes.From != "",
		Times:    TimeRules{Unit: edges.TimeUnit.Duration(), Format: edges.TimeFormat, Zone: settings.Timezone.Location},
	}
}

// NodeRequest asks for the configured nodes.
func NodeRequest(nodes config.Nodes) Request {
	return Request{
		Source: nodes.Source,
		Of:     OfNodes,
		Wanted: [schemas.Roles]string{schemas.ID: nodes.ID, schemas.Group: nodes.Group},
	}
}

// Reads reports whether a source with this layout should decode a role.
func (r *Request) Reads(layout Layout, role schemas.Role) bool {
	return layout.Has(role) && (role != schemas.Time || !r.SkipTimes)
}
