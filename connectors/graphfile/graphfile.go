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
type tableWriter func(context.Context, io.Writer, *kpa.Graph) error

// Write puts a graph from one of kpa's simulators in a folder, which it makes if
// need be. The format is [config.CSV] or [config.Parquet]. Earlier files are
// replaced only once both new ones are written in full.
func Write(ctx context.Context, graph *kpa.Graph, folder string, format config.Format) (Paths, error) {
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
			err = writers[i](ctx, file, graph)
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
