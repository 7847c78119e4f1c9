package closedloop

import (
	"context"
	"database/sql"
	"errors"
	"math"
	"slices"
	"sort"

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

// Ranker offers candidates in proportion to their degree plus 1, as members find
// them unaided, times exp(score). The scores are those of the links made so far.
func (w LinkWeights) Ranker(n *Network) (Ranker, error) {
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
	// Each score becomes the running total of the odds up to it.
	offers := history.Score(w, members...)
	for _, candidates := range offers {
		var total float64
		for i, candidate := range candidates {
			total += float64(n.Degrees[candidate.Node]+1) * math.Exp(candidate.Score)
			candidates[i].Score = total
		}
	}
	return func(source uint32) uint32 {
		candidates := offers[source]
		if len(candidates) == 0 {
			return n.Popular(source)
		}
		point := n.Rand.Float64() * candidates[len(candidates)-1].Score
		return candidates[sort.Search(len(candidates), func(i int) bool { return candidates[i].Score >= point })].Node
	}, nil
}
