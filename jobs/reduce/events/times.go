package events

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// batchTimes are a batch's columns of times, on one scale if any is dated.
type batchTimes struct {
	began, ended []network.Tick
	scale        network.Scale
	dated        bool
}

// placeInTime finds the first cut that each row is in, and checks its end.
func (l *Loader) placeInTime(w *edgeWorker, batch *schemas.Batch) (times batchTimes, err error) {
	if l.rows.ended != nil {
		times.ended = batch.Times[l.asked.Ended].Ticks[:batch.Rows]
	}
	if l.rows.times == nil {
		return times, nil
	}
	began := &batch.Times[schemas.Time]
	times.began = began.Ticks[:batch.Rows]
	earliest, latest := extremes(times.began)
	times.dated = latest != schemas.NoTime
	w.dated = w.dated || times.dated
	if _, lastEnd := extremes(times.ended); lastEnd != schemas.NoTime {
		if ended := &batch.Times[l.asked.Ended]; !times.dated {
			began.Scale, times.dated = ended.Scale, true
		} else if ended.Scale != began.Scale {
			if err := cmp.Or(connectors.ToFractions(began), connectors.ToFractions(ended)); err != nil {
				return times, fmt.Errorf("%s: edges.time and edges.ended: %w", batch.Origin.Name, err)
			}
			earliest, latest = extremes(times.began)
		}
	}
	cuts := []network.Tick{reduce.Open}
	if times.scale = began.Scale; times.dated {
		if w.windows[times.scale] == nil {
			if w.windows[times.scale], err = l.plan.Window(times.scale); err != nil {
				return times, err
			}
		}
		cuts = w.windows[times.scale].Ends
	}
	if earliest != schemas.NoTime && latest < cuts[0] && times.ended == nil {
		return times, nil
	}
	for row := range times.began {
		if err := l.placeRow(w, &times, row, cuts); err != nil {
			return times, fmt.Errorf("%s: %w", batch.Origin.Place(row), err)
		}
	}
	return times, nil
}

func (l *Loader) placeRow(w *edgeWorker, times *batchTimes, row int, cuts []network.Tick) error {
	tick, missing := times.began[row], l.plan.Settings.Edges.MissingTime
	switch counts := network.WeightOf(w.weights, row) > 0; {
	case tick == schemas.NoTime && missing == config.RefuseUndated && counts:
		return reduce.ErrUndated
	case tick == schemas.NoTime && missing == config.DropUndated:
		w.undated += w.drop(row)
	case tick >= cuts[len(cuts)-1]:
		w.late += w.drop(row)
	case times.ended != nil && times.ended[row] < tick && times.ended[row] != schemas.NoTime && counts:
		clock := w.windows[times.scale].Clock
		return reduce.EndsBeforeStart(clock.Moment(tick), clock.Moment(times.ended[row]))
	case tick >= cuts[0]:
		cut, _ := slices.BinarySearch(cuts, tick+1)
		w.cuts[row] = cutNumber(cut)
	}
	return nil
}

// unifyScales brings all workers' times onto one scale.
func (l *Loader) unifyScales() (network.Scale, error) {
	var found []network.Scale
	dated := false
	for i := range l.workers {
		dated = dated || l.workers[i].dated
		for scale, spans := range l.workers[i].scales {
			if len(spans) > 0 && !slices.Contains(found, network.Scale(scale)) {
				found = append(found, network.Scale(scale))
			}
		}
	}
	if !dated {
		return 0, errors.New("no row has a time; check edges.time, or set it to none")
	}
	if len(found) == 1 {
		return found[0], nil
	}
	for i := range l.workers {
		for scale, spans := range l.workers[i].scales {
			for _, used := range spans {
				for _, times := range []*column[network.Tick]{l.rows.times, l.rows.ended} {
					if times == nil {
						continue
					}
					if err := connectors.ToFractions(&schemas.TimeColumn{Ticks: times.at(used), Scale: network.Scale(scale)}); err != nil {
						return 0, err
					}
				}
			}
		}
	}
	return network.Fractions, nil
}

// rounded returns sorted times at the window's resolution.
func rounded(times []network.Tick, window *reduce.Window) []network.Tick {
	if !window.Rounds() {
		return times
	}
	bulk.Reclaim(len(times))
	all := bulk.Make[network.Tick](len(times))
	undated, _ := slices.BinarySearch(times, schemas.NoTime+1)
	copy(all, times[:undated])
	bulk.Split(len(times)-undated, bulk.Workers(len(times)), func(_, from, to int) {
		roundSorted(times[undated:][from:to], all[undated+from:], window)
	})
	return all
}

// roundSorted gallops to the end of each run that rounds alike, since rounding
// by the calendar is too slow to do for every row.
func roundSorted(times, into []network.Tick, window *reduce.Window) {
	for len(times) > 0 {
		rounded, reach := window.Round(times[0]), 1
		for reach < len(times) && window.Round(times[reach]) == rounded {
			reach *= 2
		}
		known := reach/2 + 1
		end := known + sort.Search(min(reach, len(times))-known, func(i int) bool { return window.Round(times[known+i]) != rounded })
		for row := range end {
			into[row] = rounded
		}
		times, into = times[end:], into[end:]
	}
}
