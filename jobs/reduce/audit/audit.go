// Package audit watches the rows on their way to the local engine, for the faults
// that only a whole table shows. It gathers the figures; package reduce judges them.
package audit

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"time"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// Audit watches a run's sources. What one read teaches it holds for the next.
type Audit struct {
	plan *reduce.Plan
	// FromZero is set once the edges have shown that a list of labels starts at node 0.
	FromZero bool
	// placeholdersMissing is set once they have shown that dates such as 1970-01-01 stand for no time.
	placeholdersMissing bool
	// Examples are from the first row of each source.
	Examples reduce.Examples
}

// New makes an audit.
func New(plan *reduce.Plan) *Audit { return &Audit{plan: plan} }

// RereadError ends a read that took the rows wrongly. Another would take them right.
type RereadError struct{ error }

// Watch returns sources whose Read fails on such faults. nodes may be nil, and is read first.
func (a *Audit) Watch(edges, nodes connectors.Source) (watchedEdges, watchedNodes connectors.Source) {
	watched := &edgeSource{Source: edges, audit: a}
	if nodes == nil {
		return watched, nil
	}
	watched.nodes = &nodeSource{Source: nodes, audit: a}
	return watched, watched.nodes
}

type nodeSource struct {
	connectors.Source
	audit *Audit
	ids   idTally
	// mayHaveHeader is set for a list from node 0 whose first label is 0, as is the header that pandas writes.
	mayHaveHeader bool
}

func (s *nodeSource) Read(ctx context.Context, sink connectors.Sink) error {
	workers, isList := make([]idTally, runtime.GOMAXPROCS(0)), s.Info().LabelList != connectors.NoLabelList || s.audit.FromZero
	err := s.Source.Read(ctx, func(worker int, batch *schemas.Batch) error {
		if workers[worker].addExample(batch, schemas.ID); isList {
			workers[worker].addRange(&batch.Columns[schemas.ID])
		}
		if s.audit.FromZero && batch.Rows > 0 && batch.Columns[schemas.ID].Cells[0] == 0 {
			s.mayHaveHeader = batch.Columns[schemas.Group].Cells[0] == 0 && batch.Origin.Position(0) == 1 && s.audit.plan.Settings.Nodes.Header == nil
		}
		return sink(worker, batch)
	})
	s.ids = mergeIDs(workers)
	s.audit.Examples.Node = s.ids.example
	return err
}

type edgeSource struct {
	connectors.Source
	audit *Audit
	nodes *nodeSource
}

func (s *edgeSource) Read(ctx context.Context, sink connectors.Sink) error {
	a, info, list := s.audit, s.Info(), connectors.NoLabelList
	if s.nodes != nil {
		list = s.nodes.Info().LabelList
	}
	ids, times := make([]idTally, runtime.GOMAXPROCS(0)), make([]reduce.TimeSpread, runtime.GOMAXPROCS(0))
	err := s.Source.Read(ctx, func(worker int, batch *schemas.Batch) error {
		tally := &ids[worker]
		tally.addExample(batch, schemas.Source, schemas.Target)
		for _, role := range []schemas.Role{schemas.Source, schemas.Target} {
			if s.nodes == nil {
				tally.addNonNumbers(batch, role)
			} else if list != connectors.NoLabelList || s.nodes.mayHaveHeader {
				tally.addRange(&batch.Columns[role])
			}
		}
		if tally.hasZero && !a.FromZero {
			return RereadError{errors.New("the edges have a node 0, but the labels were counted from 1, and a pipe cannot be read again; set nodes.first_id: 0")}
		}
		addTimes(&times[worker], &batch.Times[schemas.Time], a.placeholdersMissing)
		if err := checkWeights(batch); err != nil {
			return err
		}
		return sink(worker, batch)
	})
	all := mergeIDs(ids)
	a.Examples.Edge, a.FromZero = all.example, a.FromZero || all.hasZero
	switch {
	case err != nil:
		return err
	case list == connectors.LabelListOfUnknownStart && all.largest != s.nodes.ids.largest && all.largest > 0:
		return reduce.SettingsErrorf("%s has no ids, and the edges do not show whether its first row is node 0 or node 1: "+
			"it has %d rows, and the largest id is %d; set nodes.first_id", s.nodes.Info().Report.Name, s.nodes.ids.largest, all.largest)
	case s.nodes != nil && s.nodes.mayHaveHeader && s.nodes.ids.largest == all.largest+1:
		return reduce.SettingsErrorf("%s has one row more than the edges have ids, and its first is 0, which pandas writes as a header; "+
			"set nodes.header to true or false", s.nodes.Info().Report.Name)
	}
	if mark, err := reduce.CheckMarks(slices.Collect(maps.Keys(all.marks)), all.nonNumbers, all.ends/2); err != nil {
		return fmt.Errorf("%s: %w", all.marks[mark].name, err)
	}
	return a.checkTimes(info.Report.Name, times)
}

func (a *Audit) checkTimes(source string, workers []reduce.TimeSpread) error {
	var all reduce.TimeSpread
	for _, spread := range workers {
		all.Merge(spread)
	}
	switch err := a.plan.CheckTimes(all, time.Now()); {
	case err == nil:
		return nil
	case errors.Is(err, reduce.ErrPlaceholders) && a.plan.Settings.Edges.MissingTime != config.RefuseUndated:
		a.placeholdersMissing = true
		return RereadError{fmt.Errorf("%s: %w, and a pipe cannot be read again; leave those times empty", source, err)}
	case errors.Is(err, reduce.ErrPlaceholders):
		return fmt.Errorf("%s: %w; set edges.missing_time to drop or first", source, err)
	default:
		return fmt.Errorf("%s: %w", source, err)
	}
}

func checkWeights(batch *schemas.Batch) error {
	weights := &batch.Columns[schemas.UnusedWeight]
	for row, cell := range weights.Cells {
		if cell == 0 || cell > schemas.Null && mayBeZero(weights.Text(cell)) && reduce.IsZeroWeight(weights.String(row)) {
			return reduce.ZeroWeight(batch.Origin.Place(row))
		}
	}
	return nil
}

// mayBeZero spares nearly all fractions and words the parse.
func mayBeZero(text []byte) bool {
	return text[len(text)-1] == '0' || text[0] > '9' && len(text) <= len("false")
}
