package cluster

// LimitTimeline lowers the most rows that a timeline may have.
func (e *Engine) LimitTimeline(rows int64) { e.mostTimelineRows = rows }
