package kpa

// Snapshot holds the estimates that need only the graph as it stands.
type Snapshot struct {
	Theta Estimate `json:"theta"`
	Q     Estimate `json:"q"`
	// Assortativity is Newman's r; nil where θ is undefined.
	Assortativity *float64 `json:"assortativity"`
	// Dispersion is δ, the factor by which differences between members widen
	// the variance of θ.
	Dispersion float64 `json:"dispersion"`
	// HomophilyPValue tests θ = 1.
	HomophilyPValue *float64        `json:"homophily_p_value"`
	Groups          []SnapshotGroup `json:"groups"`
	ModelCheck      ModelCheck      `json:"model_check"`
}

// SnapshotGroup holds one group's share of nodes and its own θ.
type SnapshotGroup struct {
	Name  string   `json:"name"`
	P     Estimate `json:"p"`
	Theta Estimate `json:"theta"`
}
