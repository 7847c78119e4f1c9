// Package graphfile writes a simulated graph as two files that a run reads with
// no other setting: edges (src, dst, ts) and nodes (id, group). Edges that end or
// have weights also get the columns ended and weight, which a run must name.
package graphfile

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/kpa"
)

// Paths names the files of one graph.
type Paths struct {
	Edges, Nodes string
}

// tableWriter writes one of a graph's two files.
type tableWriter func(context.Context, io.Writer, *labelledGraph) error

type labelledGraph struct {
	*kpa.Graph
	languages []uint16
}

// Write puts a graph from one of kpa's simulators in a folder, which it makes if
// need be. The format is [config.CSV] or [config.Parquet]. Earlier files are
// replaced only once both new ones are written in full. Given a language for each
// node, as an index in the graph's groups, the nodes are (id, country, language).
func Write(ctx context.Context, graph *kpa.Graph, folder string, format config.Format, languages ...uint16) (Paths, error) {
	var writers [2]tableWriter
	switch format {
	case config.CSV:
		writers = [2]tableWriter{writeEdgesCSV, writeNodesCSV}
	case config.Parquet:
		writers = [2]tableWriter{writeEdgesParquet, writeNodesParquet}
	default:
		return Paths{}, fmt.Errorf("a graph is written as csv or parquet, not %q", format)
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return Paths{}, err
	}
	var paths [2]string
	var files [2]*renameio.PendingFile
	for i, table := range []string{"edges", "nodes"} {
		paths[i] = filepath.Join(folder, table+"."+string(format))
		file, err := renameio.NewPendingFile(paths[i], renameio.WithTempDir(folder), renameio.WithPermissions(0o666))
		if err == nil {
			defer func() { _ = file.Cleanup() }()
			err = writers[i](ctx, file, &labelledGraph{graph, languages})
		}
		if err != nil {
			return Paths{}, fmt.Errorf("writing %s: %w", paths[i], err)
		}
		files[i] = file
	}
	for i, file := range files {
		if err := file.CloseAtomicallyReplace(); err != nil {
			return Paths{}, fmt.Errorf("writing %s: %w", paths[i], err)
		}
	}
	return Paths{Edges: paths[0], Nodes: paths[1]}, nil
}

// chunkRows is how many rows are encoded at a time.
const chunkRows = 1 << 15
