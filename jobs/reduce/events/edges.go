package events

import (
	"fmt"
	"math"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// edgeWorker is what one worker has loaded, and its scratch space.
type edgeWorker struct {
	spans []span
	// scales lists the spans that hold a time, by their scale.
	scales  [network.Instants + 1][]span
	windows [network.Instants + 1]*reduce.Window
	dated   bool
	// events adds up the weights. The rows that are left out count as undated,
	// late or, by their first cut, weightless.
	events, undated, late int64
	weightless            []int64
	lowestNode            uint32

	// cuts holds the first cut that each row of the batch is in, and kept counts the rows in one.
	cuts    []cutNumber
	kept    int
	ends    [2]end
	edges   []network.Edge
	weights []int64
	deletes []bool
	labels  []labelNumber
	codes   []uint8

	nodeFinder, labelFinder finder
	sliceFinders            []finder
}

func (l *Loader) startWorker(w *edgeWorker) {
	w.lowestNode, w.weightless, w.sliceFinders = math.MaxUint32, make([]int64, len(l.plan.Cuts)), make([]finder, len(l.slices))
	if l.info.Bipartite {
		w.ends[1].space = tagTargets
	}
	if !l.listed {
		w.ends[0].labels, w.ends[1].labels = make([][]labelNumber, len(l.nodes.labels)), make([][]labelNumber, len(l.nodes.labels))
	}
}

// loadEdges writes a batch at its own offset, so workers need no order among them.
func (l *Loader) loadEdges(worker int, batch *schemas.Batch) error {
	w := &l.workers[worker]
	if batch.Rows == 0 {
		return nil
	}
	if w.spans == nil {
		l.startWorker(w)
	}
	if batch.Offset+int64(batch.Rows) > network.MaxEdges {
		return fmt.Errorf("%s: there are more than %d rows, the local engine's limit; %s", l.info.Report.Name, network.MaxEdges, useSpark)
	}
	w.cuts, w.kept = bulk.Resized(w.cuts, batch.Rows), batch.Rows
	clear(w.cuts)
	if err := l.weigh(w, batch); err != nil {
		return err
	}
	times, err := l.placeInTime(w, batch)
	if err != nil {
		return err
	}
	w.dropWeightless()
	if err := l.numberNodes(w, batch); err != nil {
		return err
	}
	loaded := span{int(batch.Offset), w.kept}
	if w.spans = append(w.spans, loaded); times.dated {
		w.scales[times.scale] = append(w.scales[times.scale], loaded)
	}
	l.writeEdges(w, loaded)
	l.rows.times.write(loaded, times.began, w.cuts)
	l.rows.ended.write(loaded, times.ended, w.cuts)
	l.rows.weights.write(loaded, w.weights, w.cuts)
	l.rows.deletes.write(loaded, w.deletes, w.cuts)
	return l.writeSlices(w, batch, loaded)
}

// weigh reads how many links each row makes, or whether it deletes one.
func (l *Loader) weigh(w *edgeWorker, batch *schemas.Batch) (err error) {
	if l.rows.deletes != nil {
		w.deletes = bulk.Resized(w.deletes, batch.Rows)
		for row := range w.deletes {
			if w.deletes[row], err = connectors.Deletes(&batch.Columns[schemas.Sign], row); err != nil {
				return fmt.Errorf("%s: %w", batch.Origin.Place(row), err)
			}
		}
	}
	if l.rows.weights == nil {
		return nil
	}
	column := &batch.Columns[l.asked.Weight]
	w.weights = bulk.Resized(w.weights, batch.Rows)
	for row, cell := range column.Cells[:batch.Rows] {
		if w.weights[row] = int64(cell); cell > network.MaxEvents {
			w.weights[row], err = reduce.Weight(column.String(row))
		}
		if w.events += w.weights[row]; w.events > network.MaxEvents {
			err = reduce.ErrTooManyEvents
		}
		if err != nil {
			return fmt.Errorf("%s: %w", batch.Origin.Place(row), err)
		}
	}
	return nil
}

// drop leaves a row out, and returns what it counts for.
func (w *edgeWorker) drop(row int) int64 {
	w.cuts[row] = never
	w.kept--
	return max(network.WeightOf(w.weights, row), 1)
}

func (w *edgeWorker) dropWeightless() {
	for row, weight := range w.weights {
		if cut := w.cuts[row]; weight == 0 && cut != never {
			w.weightless[cut] += w.drop(row)
		}
	}
}

func (l *Loader) numberNodes(w *edgeWorker, batch *schemas.Batch) error {
	for i, roles := range [2]struct{ id, label schemas.Role }{{schemas.Source, schemas.SourceGroup}, {schemas.Target, schemas.TargetGroup}} {
		e := &w.ends[i]
		e.reset(batch, roles.id, w.cuts)
		var err error
		if len(e.labels) > 0 {
			err = l.nodes.labels[0].number(&w.labelFinder, batch, roles.label, w.cuts, e.labels[0])
		}
		switch {
		case err != nil || l.listed && l.nodes.lookUp(&w.nodeFinder, e):
		case l.listed && !l.plan.HasWholeGraph():
			// No view keeps a node without a row, so all such may share the number unknown.
			err = e.checkIDs()
		default:
			err = l.nodes.enter(&w.nodeFinder, e)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *Loader) writeEdges(w *edgeWorker, loaded span) {
	// Most batches lose no row, and are put together in place.
	edges := l.rows.edges.at(loaded)
	if w.kept < len(w.cuts) {
		w.edges = bulk.Resized(w.edges, len(w.cuts))
		edges = w.edges
		defer l.rows.edges.write(loaded, edges, w.cuts)
	}
	sources, targets, lowest := w.ends[0].numbers[:len(edges)], w.ends[1].numbers[:len(edges)], w.lowestNode
	for row := range edges {
		edges[row] = network.Edge{Source: sources[row], Target: targets[row]}
		lowest = min(lowest, min(sources[row], targets[row]))
	}
	w.lowestNode = lowest
}

func (l *Loader) writeSlices(w *edgeWorker, batch *schemas.Batch, loaded span) error {
	for i, slice := range l.slices {
		if slice.codes == nil {
			continue
		}
		w.labels, w.codes = bulk.Resized(w.labels, batch.Rows), bulk.Resized(w.codes, batch.Rows)
		if err := slice.number(&w.sliceFinders[i], batch, slice.role, w.cuts, w.labels); err != nil {
			return err
		}
		for row, label := range w.labels {
			w.codes[row] = uint8(label)
		}
		slice.codes.write(loaded, w.codes, w.cuts)
	}
	return nil
}
