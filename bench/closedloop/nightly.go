package closedloop

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors/store"
	"github.com/kindred/kindred/jobs"
	"github.com/kindred/kindred/schemas"
)

// Graph is the name under which a [Nightly] publishes.
const Graph = "loop"

// Nightly is Kindred's job on a network, with its files and its store in one folder.
type Nightly struct {
	// Store reads the published views.
	Store *sql.DB

	network  *Network
	folder   string
	settings []string
	edges    []byte
	exported int
}

// NewNightly takes settings as --set does. They must say how to group the members.
// The edges have the column origin, which is recommended or search.
func NewNightly(network *Network, folder string, settings ...string) (*Nightly, error) {
	results, members := filepath.Join(folder, "kindred.db"), filepath.Join(folder, "members.csv")
	n := &Nightly{network: network, folder: folder, edges: []byte("src,dst,ts,origin\n")}
	n.settings = append([]string{
		"graph=" + Graph, "edges.from=" + filepath.Join(folder, "edges.csv"), "edges.time_unit=s", fmt.Sprint("edges.directed=", network.Directed),
		"nodes.from=" + members, "results.to=" + results,
	}, settings...)
	var err error
	n.Store, err = sql.Open("sqlite", results)
	return n, errors.Join(err, os.WriteFile(members, network.membersCSV(), 0o600))
}

// Publish exports the links, and runs the job for the day that has just ended. A
// rejected set of runs is returned like any other.
func (n *Nightly) Publish(ctx context.Context) (set schemas.Set, err error) {
	for _, link := range n.network.Links[n.exported:] {
		origin := "search"
		if link.Recommended {
			origin = "recommended"
		}
		n.edges = fmt.Appendf(n.edges, "%d,%d,%d,%s\n", link.Source, link.Target, link.Time.Unix(), origin)
	}
	n.exported = len(n.network.Links)
	if err := os.WriteFile(filepath.Join(n.folder, "edges.csv"), n.edges, 0o600); err != nil {
		return nil, err
	}
	job, err := jobs.New(jobs.Options{
		Settings: config.Options{Sets: n.settings}, AsOf: n.network.Today.AddDate(0, 0, -1).Format(time.DateOnly), Publish: true,
	})
	if err != nil {
		return nil, err
	}
	err = job.Run(ctx, func(done schemas.Set) { set = done })
	return set, err
}

// Accept publishes a rejected run, as an operator who trusts the data would.
func (n *Nightly) Accept(ctx context.Context, runID string) error {
	results, err := store.Open(ctx, config.Results{To: filepath.Join(n.folder, "kindred.db")}, store.Amend)
	if err != nil {
		return err
	}
	_, err = results.Publish(ctx, runID, true)
	return errors.Join(err, results.Close())
}
