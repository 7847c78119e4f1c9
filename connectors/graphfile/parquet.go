package graphfile

import (
	"context"
	"io"
	"reflect"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/kindred/kindred/kpa"
)

// edgeRecord has every column that edges may have. Each file retags them.
type edgeRecord struct {
	Source int64  `parquet:"src"`
	Target int64  `parquet:"dst"`
	Time   int64  `parquet:"ts"`
	Ended  *int64 `parquet:"ended"`
	Weight int64  `parquet:"weight"`
}

type labelledNode struct {
	ID    int64  `parquet:"id"`
	Group string `parquet:"group,dict"`
}

type twiceLabelledNode struct {
	ID       int64  `parquet:"id"`
	Country  string `parquet:"country,dict"`
	Language string `parquet:"language,dict"`
}

func writeEdgesParquet(ctx context.Context, w io.Writer, graph *labelledGraph) error {
	// Dates count in microseconds, which Spark reads too.
	kind, unit := "", kpa.Tick(1)
	if graph.Clock.Scale == kpa.Instants {
		kind, unit = ",timestamp(microsecond)", kpa.Tick(time.Microsecond)
	}
	tags := map[string]string{"Time": "ts" + kind, "Ended": "ended" + kind}
	if graph.Ended == nil {
		tags["Ended"] = "-"
	}
	if graph.Weights == nil {
		tags["Weight"] = "-"
	}
	var options []parquet.WriterOption
	for field, tag := range tags {
		options = append(options, parquet.StructTag(reflect.StructTag(`parquet:"`+tag+`"`), field))
	}
	return writeRecords(ctx, w, len(graph.Edges), func(row int) edgeRecord {
		record := edgeRecord{Source: int64(graph.Edges[row].Source), Target: int64(graph.Edges[row].Target), Time: int64(graph.Times[row] / unit)}
		if graph.Ended != nil && graph.Ended[row] != kpa.NotEnded {
			record.Ended = new(int64(graph.Ended[row] / unit))
		}
		if graph.Weights != nil {
			record.Weight = graph.Weights[row]
		}
		return record
	}, options...)
}

func writeNodesParquet(ctx context.Context, w io.Writer, graph *labelledGraph) error {
	if graph.languages != nil {
		return writeRecords(ctx, w, len(graph.GroupOf), func(node int) twiceLabelledNode {
			return twiceLabelledNode{int64(node), graph.Groups[graph.GroupOf[node]], graph.Groups[graph.languages[node]]}
		})
	}
	return writeRecords(ctx, w, len(graph.GroupOf), func(node int) labelledNode {
		return labelledNode{int64(node), graph.Groups[graph.GroupOf[node]]}
	})
}

// rowGroupRows keeps row groups small enough for a reader to share them out.
const rowGroupRows = 1 << 19

func writeRecords[Record edgeRecord | labelledNode | twiceLabelledNode](ctx context.Context, w io.Writer, rows int, record func(row int) Record, options ...parquet.WriterOption) error {
	writer := parquet.NewGenericWriter[Record](w, append(options, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(rowGroupRows))...)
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
