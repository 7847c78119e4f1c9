package view

import (
	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/jobs/reduce/events"
)

// Series makes one grouping's views, cut by cut.
type Series struct {
	settings *config.Edges
	// source names the edges in errors.
	source string
	pairs  *Pairs
	// labels is nil for a graph without any.
	labels *events.Labels

	clean *cleanRows
	links *Links
}

// NewSeries takes the grouping as [reduce.Engine] numbers it.
func NewSeries(pairs *Pairs, settings *config.Edges, source string, grouping int) *Series {
	series := &Series{settings: settings, source: source, pairs: pairs}
	if labels := pairs.table.Nodes.Labels; grouping != reduce.WholeGraph && labels != nil {
		series.labels = &labels[grouping]
	}
	return series
}

// At returns the view at a cut, or why its repeats cannot be judged.
func (s *Series) At(cut int) (*View, error) {
	grouping, table := reduce.Ungrouped(), s.pairs.table
	if s.labels != nil {
		grouping = s.labels.Groupings[cut]
	}
	if s.clean == nil || !s.clean.grouping.SameAs(grouping) {
		s.clean, s.links = clean(s.pairs, s.labels, grouping, s.settings.SelfLoops == config.DropLoops), nil
	}
	repeats, err := s.judgeRepeats(table.Cuts[cut].Rows)
	if err != nil {
		return nil, err
	}
	if collapse := repeats == config.CollapseRepeats; s.links == nil || s.links.Collapsed != collapse {
		s.links = newLinks(s.clean, collapse)
	}
	v := s.links.at(cut)
	v.Grouping, v.Dropped = grouping, s.clean.dropped(cut)
	if v.Collapsed {
		v.Dropped.Repeat = bulk.Total(s.clean.kept, table.Weights, v.Rows) - int64(v.All.Before(v.Rows))
	}
	return v, nil
}

func (s *Series) judgeRepeats(rows int) (config.Repeats, error) {
	if settled := reduce.SettledRepeats(s.settings); settled != config.AutoRepeats {
		return settled, nil
	}
	if s.pairs.sample().MirroredUnder(reduce.KeepBelow, s.clean.kept, rows) {
		return config.KeepRepeats, nil
	}
	counts := s.pairs.scan().Count(s.clean.kept, rows)
	return reduce.JudgePairs(s.source, counts)
}
