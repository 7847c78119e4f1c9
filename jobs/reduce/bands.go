package reduce

import (
	"fmt"
	"math"
	"sort"
	"strconv"
	"strings"

	"github.com/kindred/kindred/config"
)

// mostListedValues is how many distinct numbers a banded column may have for the
// result to list each one's group. A column of scores has one for every node.
const mostListedValues = 10_000

// GroupingRules take one grouping's column from its spellings to its groups.
type GroupingRules struct {
	settings *config.Grouping
	labels   *LabelRules
	// bands names the stretches that the settings cut; nil if they cut none.
	bands []string
}

// NewGroupingRules prepares the rules of each of the plan's [Plan.Groupings].
func NewGroupingRules(plan *Plan) (all []*GroupingRules, err error) {
	for _, settings := range plan.Groupings() {
		rules := &GroupingRules{settings: &settings, bands: bandNames(settings.Bands)}
		if rules.labels, err = newLabelRules(&settings.Groups, plan.TextLabels); err != nil {
			return nil, rules.explain(err)
		}
		all = append(all, rules)
	}
	return all, nil
}

func bandNames(limits []float64) (names []string) {
	from := "(-inf"
	for _, limit := range limits {
		to := strconv.FormatFloat(limit, 'f', -1, 64)
		names, from = append(names, from+", "+to+")"), "["+to
	}
	if names == nil {
		return nil
	}
	return append(names, from+", inf)")
}

// Label returns what a spelling stands for: under bands, the band that holds its
// number. The caller adds the place to an error.
func (r *GroupingRules) Label(spelling string) (Label, error) {
	if err := CheckSpelling(spelling); err != nil {
		return "", err
	}
	label := r.labels.Label(spelling)
	if r.bands == nil || label == "" {
		return label, nil
	}
	number, ok := parseDecimal(spelling)
	if !ok && isMissingValue(spelling) {
		return "", nil
	} else if !ok {
		return "", r.explain(fmt.Errorf("bands need numbers, and %w is none; if it means no value, list it under missing", quoted(spelling)))
	}
	limits := r.settings.Bands
	return Label(r.bands[sort.Search(len(limits), func(i int) bool { return limits[i] > number })]), nil
}

// Settings returns the grouping's own.
func (r *GroupingRules) Settings() *config.Grouping { return r.settings }

// BandNames lists the labels of the bands, from the lowest up.
func (r *GroupingRules) BandNames() []string { return r.bands }

// CheckCount is [LabelRules.CheckCount].
func (r *GroupingRules) CheckCount(labels int) error { return r.explain(r.labels.CheckCount(labels)) }

// CheckUnlabelled is [LabelRules.CheckUnlabelled].
func (r *GroupingRules) CheckUnlabelled() error { return r.labels.CheckUnlabelled() }

// Group is [LabelRules.Group], for labels that [GroupingRules.Label] gave.
func (r *GroupingRules) Group(spellings []string, nodes map[Label]int64) (*Grouping, error) {
	if r.bands == nil {
		grouping, err := r.labels.Group(spellings, nodes)
		return grouping, r.explain(err)
	}
	grouping, err := r.labels.Group(r.bands, nodes)
	if err != nil || len(spellings) > mostListedValues {
		return grouping, r.explain(err)
	}
	for _, spelling := range spellings {
		if label, _ := r.Label(spelling); grouping.Of(label) >= 0 {
			grouping.Spellings[spelling] = label
		}
	}
	return grouping, nil
}

// explain says which of several groupings an error is about.
func (r *GroupingRules) explain(err error) error {
	if err == nil || r.settings.Name == "" {
		return err
	}
	return fmt.Errorf("the grouping %s: %w", r.settings.Name, err)
}

// parseDecimal reads a finite number in decimal figures, with or without an exponent.
func parseDecimal(text string) (float64, bool) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return number, err == nil && !math.IsInf(number, 0) && !math.IsNaN(number) && !strings.ContainsAny(text, "xX_")
}
