package links

const (
	// With no more labels than fewLabels, the other routes draw enough nodes of the source's own.
	fewLabels, nodesToCountLabels = 8, 1000
	// A node has a ticket for arriving, and one more for each popularityPerTicket.
	popularityPerTicket = 16
)

// labelTickets lets nodes be drawn from within one label, the popular more often.
type labelTickets struct {
	// grouping is its place among the groupings.
	grouping int
	// ranks has the owner of each of a label's tickets.
	ranks map[uint32][]uint32
}

// newLabelTickets has an entry, so far empty, for each grouping with many labels.
func newLabelTickets(h *History) (tickets []labelTickets) {
	for g, grouping := range h.groupings {
		labels := map[uint32]bool{}
		for _, number := range thinned(h.numbers, nodesToCountLabels) {
			labels[grouping.Labels[number]] = true
		}
		if len(labels) > fewLabels {
			tickets = append(tickets, labelTickets{g, map[uint32][]uint32{}})
		}
	}
	return tickets
}

func (r *replay) giveTicket(rank uint32) {
	for _, tickets := range r.tickets {
		if label := r.label(tickets.grouping, rank); label != NoLabel {
			tickets.ranks[label] = append(tickets.ranks[label], rank)
		}
	}
}

func (h *History) label(grouping int, rank uint32) uint32 {
	return h.groupings[grouping].Labels[h.numbers[rank]]
}
