package local

import (
	"context"
	"errors"
	"io"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/formats"
	"github.com/kindred/kindred/connectors/postgres"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// sources are the opened edges and, if there are any, nodes.
type sources struct {
	edges, nodes connectors.Source
	snapshots    postgres.Snapshots
}

// open leaves what it did open for close, even if it fails.
func (s *sources) open(ctx context.Context, plan *reduce.Plan, stdin io.Reader) (err error) {
	request := connectors.EdgeRequest(plan.Settings)
	request.SkipTimes = !plan.UsesTimes()
	if s.edges, err = s.connect(ctx, request, stdin); err != nil {
		return err
	}
	info, nodes := s.edges.Info(), plan.Settings.Nodes
	if err := plan.Settle(info); err != nil {
		return err
	}
	if nodes.From == "" && info.Companion != nil && !info.Layout.Has(schemas.SourceGroup) {
		nodes.From = info.Companion.From
	}
	if nodes.From == "" {
		return nil
	}
	if info.Bipartite {
		return reduce.SettingsErrorf("%s is bipartite, so an id in %s could mean a node on either side; "+
			"put the labels on the edge rows (edges.source_group and edges.target_group)", info.Report.Name, config.Redact(nodes.From))
	}
	s.nodes, err = s.connect(ctx, connectors.NodeRequest(nodes), stdin)
	return err
}

func (s *sources) connect(ctx context.Context, request connectors.Request, stdin io.Reader) (connectors.Source, error) {
	if config.IsPostgres(request.From) {
		return s.snapshots.Open(ctx, request)
	}
	return formats.Open(ctx, request, stdin)
}

func (s *sources) reports() []schemas.SourceReport {
	reports := []schemas.SourceReport{s.edges.Info().Report}
	if s.nodes != nil {
		reports = append(reports, s.nodes.Info().Report)
	}
	return reports
}

func (s *sources) labelled() bool {
	return s.nodes != nil || s.edges.Info().Layout.Has(schemas.SourceGroup)
}

// close may be called again.
func (s *sources) close() (err error) {
	for _, source := range []connectors.Source{s.edges, s.nodes} {
		if source != nil {
			err = errors.Join(err, source.Close())
		}
	}
	s.edges, s.nodes = nil, nil
	return errors.Join(err, s.snapshots.Close())
}
