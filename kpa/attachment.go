package kpa

// Attachment estimates f(k), how strongly a node of degree k attracts edges.
// Degree means in-degree if the graph is directed.
type Attachment struct {
	// Ratios has an entry for each degree that some node has.
	Ratios []Ratio `json:"ratios"`
	// Bins pools the ratios over each doubling bin of degree that holds a node.
	Bins []RatioBin `json:"bins"`
	// Alpha is the snapshot fit of f = k^α, or (k + 1)^α if directed.
	Alpha Estimate `json:"alpha"`
	// Offset is δ₀ in the snapshot fit of f = k + δ₀.
	Offset Estimate `json:"offset"`
	// BetterFit is the form with the higher likelihood; empty without fits.
	BetterFit AttachmentForm `json:"better_fit,omitempty"`
	// HistoricalAlpha is α from the order of the edges. Show it first.
	HistoricalAlpha Estimate `json:"historical_alpha"`
	// HistoricalBins is the free fit of f from the order of the edges.
	HistoricalBins []PreferenceBin `json:"historical_bins"`
	// Limit is the degree law of the better fit. It is nil unless the graph is
	// a tree and that fit grows no faster than linearly.
	Limit  *LimitLaw         `json:"limit,omitempty"`
	Groups []GroupAttachment `json:"groups"`
	// Fitness is nil unless it is filled in from package links.
	Fitness *Fitness `json:"fitness,omitempty"`
}

// Fitness is preferential attachment among nodes of unequal appeal. A node of
// popularity k gains links at a rate in proportion to η·k^α, where its appeal η
// is fixed, and drawn from a gamma distribution with mean 1.
type Fitness struct {
	Alpha Estimate `json:"alpha"`
	// Spread is the standard deviation of η.
	Spread Estimate `json:"spread"`
}

// AttachmentForm names a parametric form of f.
type AttachmentForm string

// The forms.
const (
	Power  AttachmentForm = "power"
	Affine AttachmentForm = "affine"
)

// Ratio is r_k = N_>k / N_k, which estimates f(k) up to scale.
type Ratio struct {
	Degree     int64   `json:"degree"`
	Nodes      int64   `json:"nodes"`
	NodesAbove int64   `json:"nodes_above"`
	Ratio      float64 `json:"ratio"`
	// Relative is Ratio over that of the lowest degree present, and Low and
	// High its 95% interval.
	Relative *float64 `json:"relative"`
	Low      *float64 `json:"low"`
	High     *float64 `json:"high"`
}

// RatioBin is a [Ratio] pooled over the degrees [Degree, DegreeTo).
type RatioBin struct {
	Ratio
	DegreeTo   int64   `json:"degree_to"`
	MeanDegree float64 `json:"mean_degree"`
}

// PreferenceBin is f over the degrees [DegreeFrom, DegreeTo), relative to the
// lowest bin that gained an edge.
type PreferenceBin struct {
	DegreeFrom int64    `json:"degree_from"`
	DegreeTo   int64    `json:"degree_to"`
	MeanDegree float64  `json:"mean_degree"`
	Gained     int64    `json:"gained"`
	Preference Estimate `json:"preference"`
}

// LimitLaw is the degree law that a tree grown under f tends to.
type LimitLaw struct {
	// Lambda is the Malthusian parameter λ* of f scaled to 1 at a leaf.
	Lambda  float64       `json:"lambda"`
	Degrees []DegreeCheck `json:"degrees"`
}

// GroupAttachment holds the ratios among one group's nodes.
type GroupAttachment struct {
	Name   string  `json:"name"`
	Ratios []Ratio `json:"ratios"`
}

// FitAttachment estimates the attachment function from the degrees and, if the
// Summary has Steps, from the history.
func FitAttachment(s *Summary) Attachment {
	// In-degree starts at 0, where k^α would rule out any first edge.
	var shift float64
	if s.Directed {
		shift = 1
	}
	fit := Attachment{Groups: make([]GroupAttachment, len(s.Groups))}
	for k, group := range s.Groups {
		degrees := group.Degrees
		if s.Directed {
			degrees = group.InDegrees
		}
		fit.Groups[k] = GroupAttachment{Name: group.Name, Ratios: degreeRatios(degrees)}
	}
	degrees := mergedDegrees(s, s.Directed)
	fit.Ratios = degreeRatios(degrees)
	fit.Bins = pooledRatios(fit.Ratios)
	fit.fitForms(degrees, shift, s.Edges() == s.Nodes()-1)
	fit.HistoricalAlpha, fit.HistoricalBins = fitGrowth(s, shift)
	return fit
}
