package local

import (
	"cmp"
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
	asked        *reduce.Columns
	rules        []*reduce.GroupingRules
	snapshots    postgres.Snapshots
}

func (e *Engine) withSources(ctx context.Context, use func(*sources) error) (err error) {
	opened := sources{asked: e.plan.Columns()}
	if e.audit.FromZero {
		opened.asked.Nodes.FirstID = new(int64(0))
	}
	defer func() {
		// After a failure, that it cannot be closed says nothing new.
		if closing := opened.close(); err == nil {
			err = closing
		}
	}()
	if err = opened.open(ctx, e.plan, e.stdin); err != nil {
		return err
	}
	e.plan.TextLabels = cmp.Or(opened.nodes, opened.edges).Info().Untyped
	if opened.rules, err = reduce.NewGroupingRules(e.plan); err != nil {
		return err
	}
	if opened.nodes == nil && !opened.edges.Info().Layout.Has(schemas.SourceGroup) {
		if err = opened.rules[0].CheckUnlabelled(); err != nil {
			return err
		}
	}
	return use(&opened)
}

// open leaves what it did open for close, even if it fails.
func (s *sources) open(ctx context.Context, plan *reduce.Plan, stdin io.Reader) (err error) {
	if s.edges, err = s.connect(ctx, s.asked.Edges, stdin); err != nil {
		return err
	}
	info, nodes := s.edges.Info(), s.asked.Nodes
	s.nodes = info.Nodes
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
	s.nodes, err = s.connect(ctx, nodes, stdin)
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

func (s *sources) close() (err error) {
	for _, source := range []connectors.Source{s.edges, s.nodes} {
		if source != nil {
			err = errors.Join(err, source.Close())
		}
	}
	return errors.Join(err, s.snapshots.Close())
}
