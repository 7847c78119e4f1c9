package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"time"

	"github.com/kindred/kindred/kpa"
)

// LastPublished returns when each graph that has a published run got it.
func (s *Store) LastPublished(ctx context.Context) (times map[string]time.Time, err error) {
	times = map[string]time.Time{}
	err = s.transact(ctx, reading, func(tx *transaction) error {
		_, err := collect(tx, func(rows *sql.Rows, graph *string) (err error) {
			var when string
			if err = rows.Scan(graph, &when); err == nil {
				times[*graph], err = time.Parse(time.RFC3339Nano, when)
			}
			return err
		}, `select graph, published_at from published`)
		return err
	})
	return times, err
}

// Night is the run that was last published for one day.
type Night struct {
	// AsOf is the day, as 2006-01-02.
	AsOf  string
	RunID string
	// These are θ from the snapshot, from the history and over the tuning
	// span. One that the run lacks is Undefined.
	Snapshot, Historical, Tuning kpa.Estimate
}

// Nights lists a graph's published days in order, as far as their runs are
// still stored.
func (s *Store) Nights(ctx context.Context, graph string) (nights []Night, err error) {
	theta := func(table, alias, condition string) (columns, join string) {
		return fmt.Sprintf(`, %[1]s.value, %[1]s.std_error, %[1]s.robust_std_error, %[1]s.low, %[1]s.high,
				coalesce(%[1]s.status, 'undefined'), coalesce(%[1]s.reason, '')`, alias),
			fmt.Sprintf(` left join %s %s on %[2]s.run_id = p.run_id %s`, table, alias, condition)
	}
	snapshot, joinSnapshot := theta("estimates", "s", `and s.method = 'snapshot' and s.parameter = 'theta' and s.group_name is null`)
	history, joinHistory := theta("estimates", "h", `and h.method = 'historical' and h.parameter = 'theta' and h.group_name is null`)
	tuning, joinTuning := theta("tuning", "t", "")
	query := `select p.as_of, p.run_id` + snapshot + history + tuning + ` from publications p` + joinSnapshot + joinHistory + joinTuning + `
		where p.graph = $1 and p.publication in (
			select max(publication) from publications where graph = $1 and as_of is not null group by as_of)
		order by p.as_of`
	err = s.transact(ctx, reading, func(tx *transaction) error {
		nights, err = collect(tx, scanNight, query, graph)
		return err
	})
	return nights, err
}

func scanNight(rows *sql.Rows, night *Night) error {
	cells := []any{&night.AsOf, &night.RunID}
	for _, e := range []*kpa.Estimate{&night.Snapshot, &night.Historical, &night.Tuning} {
		cells = append(cells, &e.Value, &e.StdError, &e.RobustStdError, &e.Low, &e.High, &e.Status, &e.Reason)
	}
	err := rows.Scan(cells...)
	night.AsOf, _, _ = strings.Cut(night.AsOf, "T") // A Postgres date arrives as its midnight.
	return err
}
