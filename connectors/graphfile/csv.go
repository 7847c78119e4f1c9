package graphfile

import (
	"context"
	"io"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/kpa"
)

func writeEdgesCSV(ctx context.Context, w io.Writer, graph *labelledGraph) error {
	header := "src,dst,ts"
	if graph.Ended != nil {
		header += ",ended"
	}
	if graph.Weights != nil {
		header += ",weight"
	}
	return writeLines(ctx, w, header+"\n", len(graph.Edges), func(text []byte, row int) []byte {
		text = append(strconv.AppendUint(text, uint64(graph.Edges[row].Source), 10), ',')
		text = append(strconv.AppendUint(text, uint64(graph.Edges[row].Target), 10), ',')
		text = appendTime(text, graph.Clock, graph.Times[row])
		if graph.Ended != nil {
			text = appendTime(append(text, ','), graph.Clock, graph.Ended[row])
		}
		if graph.Weights != nil {
			text = strconv.AppendInt(append(text, ','), graph.Weights[row], 10)
		}
		return text
	})
}

func appendTime(text []byte, clock kpa.Clock, t kpa.Tick) []byte {
	switch {
	case t == kpa.NotEnded:
		return text
	case clock.Scale == kpa.Instants:
		return clock.Time(t).AppendFormat(text, time.RFC3339)
	}
	return strconv.AppendInt(text, int64(t), 10)
}

func writeNodesCSV(ctx context.Context, w io.Writer, graph *labelledGraph) error {
	header := "id,group\n"
	if graph.languages != nil {
		header = "id,country,language\n"
	}
	return writeLines(ctx, w, header, len(graph.GroupOf), func(text []byte, node int) []byte {
		text = append(strconv.AppendInt(text, int64(node), 10), ',')
		text = append(text, graph.Groups[graph.GroupOf[node]]...)
		if graph.languages != nil {
			text = append(append(text, ','), graph.Groups[graph.languages[node]]...)
		}
		return text
	})
}

// writeLines spells out chunks of rows in parallel. The workers pass a turn
// round a ring, so that the chunks are written in order.
func writeLines(ctx context.Context, w io.Writer, header string, rows int, appendRow func(text []byte, row int) []byte) error {
	if _, err := io.WriteString(w, header); err != nil {
		return err
	}
	turns := make([]chan struct{}, bulk.Workers(rows))
	for worker := range turns {
		turns[worker] = make(chan struct{}, 1)
	}
	turns[0] <- struct{}{}

	workers, ctx := errgroup.WithContext(ctx)
	for worker, turn := range turns {
		workers.Go(func() error {
			var text []byte
			for from := worker * chunkRows; from < rows; from += len(turns) * chunkRows {
				text = text[:0]
				for row := from; row < min(from+chunkRows, rows); row++ {
					text = append(appendRow(text, row), '\n')
				}
				select {
				case <-turn:
				case <-ctx.Done():
				}
				if err := ctx.Err(); err != nil {
					return err
				}
				if _, err := w.Write(text); err != nil {
					return err
				}
				turns[(worker+1)%len(turns)] <- struct{}{}
			}
			return nil
		})
	}
	return workers.Wait()
}
