package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// checkEdges refuses bad weights, and times that are missing or end before they start.
func (e *Engine) checkEdges(ctx context.Context) error {
	query := fmt.Sprintf(`SELECT count(*), min(bad_weight), double(sum(cast(weight AS DECIMAL(16)))), count_if(weight > 0 AND t = %s), min(backwards).t, min(backwards).ended
FROM (SELECT *, if(ended < t AND %s, struct(t, ended), NULL) AS backwards FROM $timed_edges)`, e.times.literal(schemas.NoTime), e.inAnyCut())
	return e.query(ctx, query, func(row spark.Row) error {
		switch undated := row.Int(3); {
		case row.Int(0) == 0:
			return reduce.EmptySource(e.edges.Report)
		case !row.IsNull(1):
			_, err := reduce.Weight(e.edges.respell(e.columns.Weight, row.Text(1)))
			return rowFault{cmp.Or(err, errors.New("a weight is not written in decimal figures"))}
		case row.Float(2) > reduce.MaxEvents:
			return rowFault{reduce.ErrTooManyEvents}
		case e.timed() && undated > 0 && e.plan.Settings.Edges.MissingTime == config.RefuseUndated:
			return rowFault{fmt.Errorf("%s: %w", rowCount(undated), reduce.ErrUndated)}
		case e.timed() && e.times.window == nil:
			return rowFault{errors.New("no row has a time; check edges.time, or set it to none")}
		case !row.IsNull(4):
			clock := e.times.window.Clock
			return rowFault{reduce.EndsBeforeStart(clock.Moment(e.times.tickIn(row, 4)), clock.Moment(e.times.tickIn(row, 5)))}
		}
		return nil
	})
}

// checkTimeSpread refuses times that cannot be right, or takes placeholders for no time.
func (e *Engine) checkTimeSpread(ctx context.Context) error {
	if e.times.window == nil {
		return nil
	}
	const placeholder, nearEpoch, other = 0, 1, 2
	spread := reduce.TimeSpread{Dates: e.times.scale == kpa.Instants}
	kind := fmt.Sprintf("CASE WHEN %s THEN %dL WHEN %t AND t BETWEEN -%s AND %s THEN %dL ELSE %dL END",
		e.times.isPlaceholder("t"), placeholder, spread.Dates, bigint(reduce.MostZoneOffset), bigint(reduce.EpochMonth), nearEpoch, other)
	var extents [other + 1]reduce.Extent
	query := fmt.Sprintf("SELECT %s, count(*), double(min(t)), double(max(t))\nFROM $timed_edges WHERE %s IS NOT NULL GROUP BY 1", kind, e.dated())
	err := e.query(ctx, query, func(row spark.Row) error {
		extents[row.Int(0)] = reduce.Extent{Rows: row.Int(1), Earliest: row.Float(2), Latest: row.Float(3)}
		return nil
	})
	if err != nil {
		return err
	}
	spread.Placeholders, spread.NearEpoch, spread.Others = extents[placeholder].Rows, extents[nearEpoch], extents[other]
	switch err := e.plan.CheckTimes(spread, time.Now()); {
	case !errors.Is(err, reduce.ErrPlaceholders):
		return inRows(err)
	case e.plan.Settings.Edges.MissingTime == config.RefuseUndated:
		return rowFault{fmt.Errorf("%w; set edges.missing_time to drop or first", err)}
	}
	e.times.placeholdersMissing = true
	if err := e.define(ctx, e.timedEdges()); err != nil {
		return err
	}
	return e.checkTimeSpread(ctx)
}

// checkMarks refuses marks among ids that are numbers, where no table of nodes vouches for them.
func (e *Engine) checkMarks(ctx context.Context) error {
	if e.nodes != nil {
		return nil
	}
	const ids, isOdd = `(SELECT explode(array(string(src), string(dst))) AS id FROM $edge_rows)`, `id NOT RLIKE r'^(0|[1-9]\d{0,18})$'`
	var ends, rows int64
	err := e.query(ctx, "SELECT count_if("+isOdd+"), count(*) DIV 2 FROM "+ids, func(row spark.Row) error {
		ends, rows = row.Int(0), row.Int(1)
		return nil
	})
	if err != nil || ends == 0 || ends >= rows {
		return err
	}
	var spellings []string
	err = e.query(ctx, fmt.Sprintf("SELECT DISTINCT id FROM %s WHERE %s LIMIT %d", ids, isOdd, reduce.MostMarks+1), func(row spark.Row) error {
		spellings = append(spellings, row.Text(0))
		return nil
	})
	if err != nil {
		return err
	}
	_, err = reduce.CheckMarks(spellings, ends, rows)
	return inRows(err)
}

// watchedColumns are read only to be checked.
func (e *Engine) watchedColumns() (columns []spelledColumn) {
	for _, c := range []spelledColumn{{"unused_weight", schemas.UnusedWeight}, {"edge_type", schemas.EdgeType}} {
		if e.edges.reads(c.role) {
			columns = append(columns, c)
		}
	}
	return columns
}

// checkWatchedColumns refuses zeros in an unused column of weights, and rows that
// differ in their direction.
func (e *Engine) checkWatchedColumns(ctx context.Context) error {
	for _, c := range e.watchedColumns() {
		// No zero has another digit, unless in an exponent.
		spellings, err := e.fetchSpellings(ctx, e.edges, c.role, c.distinct(fmt.Sprintf("$edge_rows WHERE %t OR %s NOT RLIKE '^[^eE]*[1-9]'", c.role == schemas.EdgeType, c.cells())))
		if err != nil {
			return err
		}
		for _, known := range spellings {
			if c.role == schemas.UnusedWeight && reduce.IsZeroWeight(known.text) {
				return reduce.ZeroWeight(e.edges.Report.Name)
			}
			if c.role == schemas.EdgeType && !strings.EqualFold(known.text, spellings[0].text) {
				return rowFault{errors.New("its rows differ in the column Type; set edges.directed for the whole graph")}
			}
		}
	}
	return nil
}
