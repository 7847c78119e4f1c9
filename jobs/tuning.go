package jobs

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// settlingAffinity is the most that a ranker can apply of a pull that it helped
// to cause, and still settle at the members' own taste.
const settlingAffinity = 0.5

func askForFirstLinks(plan *reduce.Plan) { plan.FirstLinks = true }

func (a *analysis) fitTables(ctx context.Context, onlyFactors bool) (kpa.Tuning, error) {
	settings, first := &a.settings.Tuning, a.reduction.First
	options := kpa.TuningOptions{
		Low: settings.Bounds[0], High: settings.Bounds[1], Strength: settings.Strength, Affinity: &settings.Affinity,
		HalfLife: cmp.Or(float64(settings.HalfLife.Duration), settings.HalfLife.Number),
		History:  a.history, Changes: a.result.ChangePoint, Attachment: a.result.Attachment, OnlyFactors: onlyFactors,
	}
	if first != a.reduction.Summary {
		options.Attachment = new(kpa.FitAttachment(first))
	}
	if a.reduction.WeighLinks != nil {
		options.Weigh, options.Pool = a.reduction.WeighLinks, a.reduction.Grouping.Pool()
	}
	return kpa.TuneContext(ctx, first, options)
}

func (a *analysis) tune(ctx context.Context) error {
	settings := &a.settings.Tuning
	tuning, err := a.fitTables(ctx, false)
	if err != nil {
		return err
	}
	if tuning.Basis != nil {
		tuning.Basis.Organic, tuning.Basis.Rolling = settings.Organic.Slice != "", a.settings.Window.Last.IsSet()
	}
	a.result.Tuning = &schemas.Tuning{Tuning: tuning, Groups: ownMultipliers(a.reduction.Grouping, &tuning)}
	return a.checkFeedback(settings, &tuning)
}

// ownMultipliers gives each label the multiplier towards itself: its group's,
// unless it was pooled with strangers.
func ownMultipliers(grouping *reduce.Grouping, tuning *kpa.Tuning) []schemas.LabelGroup {
	labels := []schemas.LabelGroup{}
	for _, spelling := range slices.Sorted(maps.Keys(grouping.Spellings)) {
		label, own := grouping.Spellings[spelling], 1.0
		k := grouping.Of(label)
		switch pooled, isPooled := grouping.PooledAs(label); {
		case len(tuning.Pairs) == 0:
		case isPooled:
			own = tuning.PooledOwn[pooled]
		default:
			own = tuning.Pairs[k*len(grouping.Names)+k].Multiplier
		}
		labels = append(labels, schemas.LabelGroup{Label: spelling, Group: grouping.Names[k], OwnMultiplier: &own})
	}
	return labels
}

// checkFeedback looks for settings under which the tables would feed on themselves,
// or rest on other links than were meant.
func (a *analysis) checkFeedback(settings *config.Tuning, tuning *kpa.Tuning) error {
	organic := settings.Organic
	if organic.Slice == "" && settings.Affinity > settlingAffinity && len(tuning.Pairs) > 0 {
		a.warn("tuning", fmt.Sprintf("tuning.affinity is %v without tuning.organic: a ranker that applies these tables makes the links that "+
			"tomorrow's are fitted to, so groups can drift apart night by night; use %v or less, or name the organic links", settings.Affinity, settlingAffinity))
	}
	if organic.Slice == "" || a.reduction.Slices == nil {
		return nil
	}
	values := a.reduction.Slices[slices.IndexFunc(a.settings.Slices, func(s config.Slice) bool { return s.Name == organic.Slice })].Values
	if tuning.Edges == 0 && a.result.Input.ScoredEdges > 0 {
		return reduce.SettingsErrorf("tuning.organic: no scored first link has one of the values %s; the slice %s has %q",
			strings.Join(organic.Values, ", "), organic.Slice, values)
	}
	for _, value := range organic.Values {
		if !slices.Contains(values, value) {
			a.warn("tuning", fmt.Sprintf("tuning.organic lists the value %q, which the slice %s does not have", value, organic.Slice))
		}
	}
	return nil
}
