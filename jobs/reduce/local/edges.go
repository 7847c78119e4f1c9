package local

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// edgeLoader turns batches into columns of node numbers. Each batch is written
// at its own offset, so workers need no order among them.
type edgeLoader struct {
	plan   *reduce.Plan
	nodes  *nodeTable
	budget budget
	info   connectors.Info
	// listed is set if all nodes were read beforehand.
	listed, timed bool

	memory  *edgeMemory
	rows    edgeRows
	workers []edgeWorker
}

// edgeMemory holds the columns of the rows that were read.
type edgeMemory struct {
	edges arena[kpa.Edge]
	times arena[kpa.Tick]
}

func (m *edgeMemory) release() error { return errors.Join(m.edges.release(), m.times.release()) }

func (l *edgeLoader) start() (err error) {
	l.workers = make([]edgeWorker, runtime.GOMAXPROCS(0))
	for i := range l.workers {
		l.workers[i].lowestNode = math.MaxUint32
	}
	if l.rows.edges, err = l.memory.edges.reserve(l.budget.mostEdges()); err == nil && l.timed {
		l.rows.times, err = l.memory.times.reserve(l.budget.mostEdges())
	}
	return err
}

// edgeWorker is what one worker has loaded, and its scratch space.
type edgeWorker struct {
	spans []span
	// scales lists the spans that hold a time, by their scale.
	scales        [kpa.Instants + 1][]span
	windows       [kpa.Instants + 1]*reduce.Window
	undated, late int64
	lowestNode    uint32

	scratch
}

// scratch holds a batch's ids on their way to node numbers.
type scratch struct {
	cuts   []cutNumber
	labels []labelNumber
	ends   [2]end

	nodeFinder, labelFinder finder
}

func (s *scratch) reset(batch *schemas.Batch, roles ...schemas.Role) {
	s.cuts, s.labels = resized(s.cuts, batch.Rows), resized(s.labels, batch.Rows)
	clear(s.cuts)
	for i, role := range roles {
		e := &s.ends[i]
		e.batch, e.role, e.cuts, e.numbers = batch, role, s.cuts, resized(e.numbers, batch.Rows)
	}
}

func resized[T comparable](column []T, size int) []T { return slices.Grow(column[:0], size)[:size] }

// enter adds one end's nodes to the table, with the labels in a column.
func (s *scratch) enter(nodes *nodeTable, e *end, labels schemas.Role) error {
	if nodes.labels != nil {
		if err := nodes.labels.number(&s.labelFinder, e.batch, labels, s.cuts, s.labels); err != nil {
			return err
		}
		e.labels = s.labels
	}
	return nodes.enter(&s.nodeFinder, e)
}

func (l *edgeLoader) load(worker int, batch *schemas.Batch) error {
	w := &l.workers[worker]
	w.reset(batch, schemas.Source, schemas.Target)
	if l.info.Bipartite {
		w.ends[1].space = tagTargets
	}
	whole, dated := true, false
	if l.timed {
		var err error
		if whole, dated, err = l.placeInTime(w, batch); err != nil {
			return err
		}
	}
	for i, labels := range [2]schemas.Role{schemas.SourceGroup, schemas.TargetGroup} {
		if e := &w.ends[i]; l.listed {
			w.nodeFinder.lookUp(&l.nodes.index, &batch.Columns[e.role], e.space, e.numbers)
		} else if err := w.enter(l.nodes, e, labels); err != nil {
			return err
		}
	}
	if err := l.reserve(int(batch.Offset) + batch.Rows); err != nil {
		return err
	}
	loaded, lowest := l.write(w, batch, whole)
	w.spans, w.lowestNode = append(w.spans, loaded), min(w.lowestNode, lowest)
	if dated {
		w.scales[batch.Times[schemas.Time].Scale] = append(w.scales[batch.Times[schemas.Time].Scale], loaded)
	}
	if l.listed && lowest == unknown {
		// An empty id is in no node table, so only now can there be one.
		return errors.Join(w.ends[0].checkIDs(), w.ends[1].checkIDs())
	}
	return nil
}

// placeInTime finds the first cut that each row is in. It reports whether every
// row is in one, and whether any has a time.
func (l *edgeLoader) placeInTime(w *edgeWorker, batch *schemas.Batch) (whole, dated bool, err error) {
	ticks, scale := batch.Times[schemas.Time].Ticks[:batch.Rows], batch.Times[schemas.Time].Scale
	earliest, latest := extremes(ticks)
	ends := []kpa.Tick{reduce.Open}
	if dated = latest != schemas.NoTime; dated {
		if w.windows[scale] == nil {
			if w.windows[scale], err = l.plan.Window(scale); err != nil {
				return false, false, err
			}
		}
		ends = w.windows[scale].Ends
	}
	if earliest != schemas.NoTime && latest < ends[0] {
		return true, dated, nil
	}
	for row, tick := range ticks {
		switch missing := l.plan.Settings.Edges.MissingTime; {
		case tick == schemas.NoTime && missing == config.RefuseUndated:
			return false, false, fmt.Errorf("%s: %w", batch.Origin.Place(row), reduce.ErrUndated)
		case tick == schemas.NoTime && missing == config.DropUndated:
			w.cuts[row] = never
			w.undated++
		case tick >= ends[len(ends)-1]:
			w.cuts[row] = never
			w.late++
		default:
			cut, _ := slices.BinarySearch(ends, tick+1)
			w.cuts[row] = cutNumber(cut)
		}
	}
	return false, dated, nil
}

// reserve makes the columns writable up to a row, within the budget.
func (l *edgeLoader) reserve(rows int) error {
	err := l.budget.check(rows, l.nodes.count())
	if err == nil {
		err = errors.Join(l.memory.edges.extend(rows), l.memory.times.extend(rows))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", l.info.Report.Name, err)
	}
	return nil
}

// write stores a batch's rows, and returns where and their lowest node number.
func (l *edgeLoader) write(w *edgeWorker, batch *schemas.Batch, whole bool) (loaded span, lowest uint32) {
	sources, targets, ticks := w.ends[0].numbers, w.ends[1].numbers, batch.Times[schemas.Time].Ticks
	rows := batch.Rows
	if !whole {
		rows = 0
		for row, cut := range w.cuts {
			if cut != never {
				sources[rows], targets[rows], ticks[rows] = sources[row], targets[row], ticks[row]
				rows++
			}
		}
	}
	edges := l.rows.edges[batch.Offset:][:rows]
	sources, targets, lowest = sources[:rows], targets[:rows], math.MaxUint32
	for row := range edges {
		edges[row] = kpa.Edge{Source: sources[row], Target: targets[row]}
		lowest = min(lowest, min(sources[row], targets[row]))
	}
	if l.timed {
		copy(l.rows.times[batch.Offset:], ticks[:rows])
	}
	return span{int(batch.Offset), rows}, lowest
}

// finish packs and sorts what the workers loaded, and finds the cuts in it.
func (l *edgeLoader) finish(into *reading) (err error) {
	var spans []span
	var scales [kpa.Instants + 1][]span
	var undated, late int64
	into.lowestNode = math.MaxUint32
	for i := range l.workers {
		w := &l.workers[i]
		spans, undated, late = append(spans, w.spans...), undated+w.undated, late+w.late
		into.lowestNode = min(into.lowestNode, w.lowestNode)
		for scale := range scales {
			scales[scale] = append(scales[scale], w.scales[scale]...)
		}
	}
	if len(spans) == 0 {
		return reduce.EmptySource(l.info.Report)
	}
	rows := &l.rows
	if l.timed {
		scale, err := unifyScales(rows.times, scales)
		if err != nil {
			return fmt.Errorf("%s: %w", l.info.Report.Name, err)
		}
		if into.window, err = l.plan.Window(scale); err != nil {
			return err
		}
	}
	rows.closeGaps(spans)
	if l.timed {
		sortByTime(rows.times, rows.edges)
	}
	for cut := range l.plan.Cuts {
		end := len(rows.edges)
		if l.timed {
			end, _ = slices.BinarySearch(rows.times, into.window.Ends[cut])
		}
		rows.ends = append(rows.ends, end)
		rows.dropped = append(rows.dropped, schemas.Dropped{MissingTime: undated, AfterWindow: late + int64(len(rows.edges)-end)})
	}
	into.rows = rows.take(false)
	return nil
}

// unifyScales brings the spans' times onto one scale.
func unifyScales(times []kpa.Tick, scales [kpa.Instants + 1][]span) (kpa.Scale, error) {
	var found []kpa.Scale
	for scale, spans := range scales {
		if len(spans) > 0 {
			found = append(found, kpa.Scale(scale))
		}
	}
	switch len(found) {
	case 0:
		return 0, errors.New("no row has a time; check edges.time, or set it to none")
	case 1:
		return found[0], nil
	}
	for _, scale := range found {
		for _, used := range scales[scale] {
			if err := connectors.ToFractions(&schemas.TimeColumn{Ticks: times[used.from:][:used.rows], Scale: scale}); err != nil {
				return 0, err
			}
		}
	}
	return kpa.Fractions, nil
}
