package graphfile

import (
	"context"
	"io"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/kindred/kindred/kpa"
)

type numberedEdge struct {
	Source int64 `parquet:"src"`
	Target int64 `parquet:"dst"`
	Time   int64 `parquet:"ts"`
}

// datedEdge counts in microseconds, which Spark reads too.
type datedEdge struct {
	Source int64 `parquet:"src"`
	Target int64 `parquet:"dst"`
	Time   int64 `parquet:"ts,timestamp(microsecond)"`
}

type labelledNode struct {
	ID    int64  `parquet:"id"`
	Group string `parquet:"group,dict"`
}

func writeEdgesParquet(ctx context.Context, w io.Writer, graph *kpa.Graph) error {
	edge := func(row int, unit time.Duration) numberedEdge {
		return numberedEdge{int64(graph.Edges[row].Source), int64(graph.Edges[row].Target), int64(graph.Times[row]) / int64(unit)}
	}
	if graph.Clock.Scale == kpa.Instants {
		return writeRecords(ctx, w, len(graph.Edges), func(row int) datedEdge { return datedEdge(edge(row, time.Microsecond)) })
	}
	return writeRecords(ctx, w, len(graph.Edges), func(row int) numberedEdge { return edge(row, 1) })
}

func writeNodesParquet(ctx context.Context, w io.Writer, graph *kpa.Graph) error {
	return writeRecords(ctx, w, len(graph.GroupOf), func(node int) labelledNode {
		return labelledNode{int64(node), graph.Groups[graph.GroupOf[node]]}
	})
}

// rowGroupRows keeps row groups small enough for a reader to share them out.
const rowGroupRows = 1 << 19

func writeRecords[Record numberedEdge | datedEdge | labelledNode](ctx context.Context, w io.Writer, rows int, record func(row int) Record) error {
	writer := parquet.NewGenericWriter[Record](w, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(rowGroupRows))
	chunk := make([]Record, min(chunkRows, rows))
	for from := 0; from < rows; from += len(chunk) {
		if err := ctx.Err(); err != nil {
			return err
		}
		chunk = chunk[:min(len(chunk), rows-from)]
		for i := range chunk {
			chunk[i] = record(from + i)
		}
		if _, err := writer.Write(chunk); err != nil {
			return err
		}
	}
	return writer.Close()
}
