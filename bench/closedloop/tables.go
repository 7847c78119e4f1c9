package closedloop

import (
	"context"
	"database/sql"
	"errors"
	"math/bits"
)

// Tables are one graph's published tuning tables, as a ranker would load them.
type Tables struct {
	// Multipliers is by the viewer's label and the candidate's.
	Multipliers map[[2]string]float64
	// weights is by doubling bin of degree.
	weights []float64
}

// ReadTables reads the current_ views.
func ReadTables(ctx context.Context, store *sql.DB, graph string) (*Tables, error) {
	tables := &Tables{Multipliers: map[[2]string]float64{}}
	each := func(query string, use func(*sql.Rows) error) error {
		rows, err := store.QueryContext(ctx, query, graph)
		if err != nil {
			return err
		}
		defer rows.Close() //nolint:errcheck // only read
		for err == nil && rows.Next() {
			err = use(rows)
		}
		return errors.Join(err, rows.Err())
	}
	return tables, errors.Join(each(`
		select viewer.label, candidate.label, case when viewer.label = candidate.label then viewer.own_multiplier else pair.multiplier end
		from current_tuning_groups viewer
		join current_tuning_groups candidate on candidate.graph = viewer.graph
		join current_tuning_pairs pair on pair.graph = viewer.graph and pair.source_group = viewer.group_name and pair.target_group = candidate.group_name
		where viewer.graph = $1`, func(rows *sql.Rows) error {
		var labels [2]string
		var multiplier float64
		err := rows.Scan(&labels[0], &labels[1], &multiplier)
		tables.Multipliers[labels] = multiplier
		return err
	}), each(`select weight from current_tuning_degrees where graph = $1 order by degree_from`, func(rows *sql.Rows) error {
		tables.weights = append(tables.weights, 0)
		return rows.Scan(&tables.weights[len(tables.weights)-1])
	}))
}

// Score is popularity, as it stands now, times the tables' factors.
func (t *Tables) Score(n *Network, grouping *Grouping) Score {
	byLabel, byViewer := map[string][]float64{}, make([][]float64, len(n.Degrees))
	for viewer, label := range grouping.Labels {
		for candidate := len(byLabel[label]); candidate < len(n.Degrees); candidate++ {
			degree := n.Degrees[candidate]
			weight := t.weights[min(bits.Len(uint(degree)), len(t.weights)-1)]
			byLabel[label] = append(byLabel[label], float64(degree+1)*weight*t.Multipliers[[2]string{label, grouping.Labels[candidate]}])
		}
		byViewer[viewer] = byLabel[label]
	}
	return func(viewer, candidate uint32) float64 { return byViewer[viewer][candidate] }
}

// OwnRatio is a label's multiplier towards itself over the mean of its others.
func (t *Tables) OwnRatio(label string) float64 {
	var others, count float64
	for labels, multiplier := range t.Multipliers {
		if labels[0] == label && labels[1] != label {
			others, count = others+multiplier, count+1
		}
	}
	return t.Multipliers[[2]string{label, label}] * count / others
}
