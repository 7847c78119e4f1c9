package main

import (
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/kindred/kindred/internal/count"
	"github.com/kindred/kindred/kpa"
)

// paperSteps is T in Tables 1 to 5.
const paperSteps = 10_000

// setting is one row's model.
type setting struct {
	theta, q float64
	p        []float64
}

func (s setting) shares() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(s.p), "[]"), " ", ", ")
}

func (s setting) String() string {
	return fmt.Sprintf("θ = %g, q = %.3g, p = %s", s.theta, s.q, s.shares())
}

// grow takes steps from the paper's starting nodes, whose own edges are not
// scored. A change counts its edges from the first step.
func (s setting) grow(seed uint64, steps int, changes ...kpa.ThetaChange) (*kpa.Summary, error) {
	model := kpa.KPA{Theta: s.theta, Q: s.q, P: s.p}
	start := model.StartEdges()
	model.Edges = start + steps
	for _, change := range changes {
		model.Changes = append(model.Changes, kpa.ThetaChange{EdgesBefore: start + change.EdgesBefore, Theta: change.Theta})
	}
	graph, err := model.Simulate(seed)
	if err != nil {
		return nil, err
	}
	return count.NewCounter(graph, false).Summary(model.Edges, start), nil
}

// measure grows each trial's graph and hands over its summary.
func measure[Outcome any](r *rerun, name string, s setting, outcome func(*kpa.Summary) Outcome) []Outcome {
	return repeat(r.lab, name+", "+s.String(), r.trials, func(seed uint64) (none Outcome, err error) {
		summary, err := s.grow(seed, paperSteps)
		if err != nil {
			return none, err
		}
		return outcome(summary), nil
	})
}

// rerun is one pass over the paper's Tables 1 to 7.
type rerun struct {
	lab    *lab
	trials int
	tables []table
	evidence
}

func rerunPaper(l *lab, trials int) *rerun {
	r := &rerun{lab: l, trials: trials}
	r.degreeShares()
	r.sameGroupShare()
	r.historicalTheta()
	r.snapshotTheta()
	r.changePoints("Table 6", 1000, table6)
	r.changePoints("Table 7", 2000, table7)
	return r
}

func (r *rerun) note(text string) string { return fmt.Sprintf("%s %d trials a row.", text, r.trials) }

func (r *rerun) degreeShares() {
	t := table{
		title: "Table 1: degree shares", note: r.note("Mean squared error (MSE) of each group's share of degree, with p = 0.5, 0.3, 0.2."),
		header: []string{"θ", "q", "Group 1", "Group 2", "Group 3"},
	}
	for _, row := range table1 {
		outcomes := measure(r, "Table 1", row.setting, func(s *kpa.Summary) (shares [3]float64) {
			for k := range shares {
				shares[k] = float64(s.Groups[k].Degree()) / (2 * paperSteps)
			}
			return shares
		})
		cells := []string{plain(row.theta), plain(row.q)}
		for k, published := range row.mse {
			shares := sampleOf(outcomes, func(shares [3]float64) float64 { return shares[k] })
			cells = append(cells, r.compareMSE(fmt.Sprintf("Table 1, %v, group %d", row.setting, k+1), shares, row.p[k], published))
		}
		t.add(cells...)
	}
	r.tables = append(r.tables, t)
}

func (r *rerun) sameGroupShare() {
	t := table{
		title: "Table 2: edges inside a group", note: r.note("Their share tends to 1 + θ(Σp² − 1). Here q = 0.5."),
		header: []string{"θ", "p", "Limit", "Mean", "MSE"},
	}
	for _, row := range table2 {
		shares := sample(measure(r, "Table 2", row.setting, func(s *kpa.Summary) float64 {
			var same float64
			for i := s.Timeline.FirstScored; i < len(s.Timeline.Times); i++ {
				if s.Timeline.Source[i] == s.Timeline.Target[i] {
					same++
				}
			}
			return same / paperSteps
		}))
		limit := 1 + row.theta*(floats.Dot(row.p, row.p)-1)
		t.add(plain(row.theta), row.shares(), plain(limit), beside("%.4f", shares.mean(), row.mean),
			r.compareMSE("Table 2, "+row.String(), shares, limit, row.mse))
	}
	r.tables = append(r.tables, t)
}

// thetaFits is what one graph without a change says of θ.
type thetaFits struct {
	historical, snapshot reading
	falseAlarm           bool
}

// fitThetas also keeps the row's evidence on intervals and false alarms.
func (r *rerun) fitThetas(name string, row setting) (fits []thetaFits, historical, snapshot sample) {
	fits = measure(r, name, row, func(s *kpa.Summary) thetaFits {
		history := kpa.NewHistory(s)
		return thetaFits{
			historical: read(history.Fit(kpa.Period{Edges: paperSteps}).Theta),
			snapshot:   read(kpa.FitSnapshot(s).Theta),
			falseAlarm: len(history.ChangePoints(0).Changes) > 0,
		}
	})
	r.historicalCover.add(row.String(), shareOf(fits, func(f thetaFits) bool { return f.historical.covers(row.theta) }))
	r.snapshotCover.add(row.String(), shareOf(fits, func(f thetaFits) bool { return f.snapshot.covers(row.theta) }))
	r.falseAlarms.add(row.String(), shareOf(fits, func(f thetaFits) bool { return f.falseAlarm }))
	return fits, sampleOf(fits, func(f thetaFits) float64 { return f.historical.value }),
		sampleOf(fits, func(f thetaFits) float64 { return f.snapshot.value })
}

func (r *rerun) historicalTheta() {
	t := table{
		title:  "Tables 3 and 4: the historical θ",
		note:   r.note("Cover is that of Kindred's 95% interval. z is the error over the paper's standard error; its cover is the share within ±1.96."),
		header: []string{"θ", "p", "q", "Mean", "MSE", "Cover", "Mean z", "Mean z²", "Cover of z"},
	}
	for _, row := range tables3And4 {
		fits, thetas, _ := r.fitThetas("Table 3", row.setting)
		z := sampleOf(fits, func(f thetaFits) float64 { return (f.historical.value - row.theta) / f.historical.stdError })
		r.mseExcess.add("Table 4, "+row.String(), excess(z.squaredErrors(0), row.zMSE))
		t.add(plain(row.theta), row.shares(), plain(row.q),
			beside("%.4f", thetas.mean(), row.mean),
			r.compareMSE("Table 3, "+row.String(), thetas, row.theta, row.mse),
			beside("%.3f", shareOf(fits, func(f thetaFits) bool { return f.historical.covers(row.theta) }), row.cover),
			beside("%.2f", z.mean(), row.zMean),
			beside("%.2f", z.squaredErrors(0).mean(), row.zMSE),
			beside("%.3f", shareOf(z, func(z float64) bool { return math.Abs(z) < 1.96 }), row.zCover))
	}
	r.tables = append(r.tables, t)
}

func (r *rerun) snapshotTheta() {
	t := table{
		title:  "Table 5: history against snapshot",
		note:   r.note("Here p = 0.5, 0.3, 0.2. The last column is the MSE that the paper's Theorem 5 gives the historical θ."),
		header: []string{"θ", "q", "Historical mean", "Snapshot mean", "Historical MSE", "Snapshot MSE", "Theorem 5"},
	}
	for _, row := range table5 {
		_, historical, snapshot := r.fitThetas("Table 5", row.setting)
		t.add(plain(row.theta), plain(row.q),
			beside("%.4f", historical.mean(), row.historicalMean),
			beside("%.4f", snapshot.mean(), row.snapshotMean),
			r.compareMSE("Table 5, historical, "+row.String(), historical, row.theta, row.historicalMSE),
			r.compareMSE("Table 5, snapshot, "+row.String(), snapshot, row.theta, row.snapshotMSE),
			scientific(row.theoreticalMSE()))
	}
	r.tables = append(r.tables, t)
}

// theoreticalMSE is 1/(T·Σ₁₁), from the paper's equation 14.
func (s setting) theoreticalMSE() float64 {
	var information float64
	for _, p := range s.p {
		information += p*(1-p)/s.theta + p*(1-p)*(1-p)/(1-s.theta*(1-p))
	}
	return 1 / (paperSteps * information)
}
