package links

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/kindred/kindred/kpa"
)

// estimates gives each coefficient its errors. With u a choice's influence on it,
// the plain variance is Σ_links (Σu)², and the robust one Σ_sources (Σu)², since
// one member's choices are alike. An undirected link belongs to both its ends:
//
//	robust variance = Σ_nodes (Σu)² − Σ_links (Σu)²
//
// Neither is less than the inverse of the information. The interval uses
// Student's t, by how many equally active sources would be as concentrated.
func (l *logit) estimates(directed bool) []kpa.Estimate {
	covariance := l.top.covariance()
	var influences mat.Dense
	influences.Mul(l.scores, covariance)
	byLink, byNode, chosen := newClusters(len(l.choices), len(l.beta)), newClusters(0, 0), newClusters(0, 0)
	for i, c := range l.choices {
		influence, link := influences.RawRowView(i), c.event
		byNode.add(uint64(c.source), influence)
		chosen.add(uint64(c.source), []float64{1})
		if !directed {
			link.source, link.target = min(c.source, c.target), max(c.source, c.target)
			byNode.add(uint64(c.target), influence)
		}
		byLink.add(link.hash(), influence)
	}
	plain, robust := byLink.squares(len(l.beta)), byNode.squares(len(l.beta))
	if !directed {
		floats.Sub(robust, plain)
	}
	sources := float64(len(l.choices)*len(l.choices)) / chosen.squares(1)[0]
	quantile := distuv.StudentsT{Sigma: 1, Nu: max(1, sources-1)}.Quantile(0.975)
	estimates := make([]kpa.Estimate, len(l.beta))
	for j, coefficient := range l.beta {
		estimates[j] = withInterval(coefficient, max(plain[j], covariance.At(j, j)), robust[j], quantile)
	}
	return estimates
}

// clusters sums vectors by key. The sums lie end to end, in the order in which their keys first came.
type clusters struct {
	starts map[uint64]int
	sums   []float64
}

func newClusters(most, size int) *clusters {
	return &clusters{make(map[uint64]int, most), make([]float64, 0, most*size)}
}

func (c *clusters) add(key uint64, values []float64) {
	if start, ok := c.starts[key]; ok {
		floats.Add(c.sums[start:][:len(values)], values)
	} else {
		c.starts[key], c.sums = len(c.sums), append(c.sums, values...)
	}
}

func (c *clusters) squares(size int) []float64 {
	squares := make([]float64, size)
	for i, sum := range c.sums {
		squares[i%size] += sum * sum
	}
	return squares
}
