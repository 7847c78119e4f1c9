package closedloop

import (
	"context"
	"database/sql"
	"errors"
	"math"
	"slices"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/kpa/links"
)

// LinkWeights are the published terms of the link model, with only their names and weights.
type LinkWeights []links.Term

// ReadLinkWeights reads the current_ view.
func ReadLinkWeights(ctx context.Context, store *sql.DB, graph string) (weights LinkWeights, err error) {
	rows, err := store.QueryContext(ctx, `select name, weight from current_link_terms where graph = $1 order by name`, graph)
	if err != nil {
		return nil, err
	}
	defer rows.Close() //nolint:errcheck // only read
	for err == nil && rows.Next() {
		var term links.Term
		err = rows.Scan(&term.Name, &term.Weight)
		weights = append(weights, term)
	}
	return weights, errors.Join(err, rows.Err())
}

// Score is a candidate's degree plus 1, by which members find each other unaided, times
// the exponential of its weighted features. Those are of the links made so far.
func (w LinkWeights) Score(n *Network) (Score, error) {
	rows := links.Rows{Directed: n.Directed, Nodes: len(n.Degrees)}
	for _, link := range n.Links {
		rows.Edges, rows.Times = append(rows.Edges, link.Edge), append(rows.Times, kpa.Tick(link.Time.Unix()))
	}
	members := make([]uint32, len(n.Degrees))
	for member := range members {
		members[member] = uint32(member)
	}
	for _, grouping := range n.Groupings {
		codes := make([]uint32, len(members))
		for member, label := range grouping.Labels {
			codes[member] = uint32(1 + slices.Index(grouping.Labels, label))
		}
		rows.Groupings = append(rows.Groupings, links.Grouping{Name: grouping.Name, Labels: codes})
	}
	history, err := links.NewHistory(rows)
	if err != nil {
		return nil, err
	}
	sums := make([][]float64, len(members))
	for viewer, candidates := range history.Score(w, members...) {
		sums[viewer] = slices.Repeat([]float64{math.Inf(-1)}, len(members))
		for _, candidate := range candidates {
			sums[viewer][candidate.Node] = candidate.Score
		}
	}
	return func(viewer, candidate uint32) float64 {
		return float64(n.Degrees[candidate]+1) * math.Exp(sums[viewer][candidate])
	}, nil
}
