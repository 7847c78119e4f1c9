package cluster

import (
	"slices"
	"testing"
)

// Tune adds to the settings of the sessions that a test opens.
func Tune(t *testing.T, settings ...string) {
	usual := sessionSettings
	sessionSettings = slices.Concat(usual, settings)
	t.Cleanup(func() { sessionSettings = usual })
}

// LimitTimeline lowers the most rows that a timeline may have.
func (e *Engine) LimitTimeline(rows int64) { e.mostTimelineRows = rows }

// SurveyedLines is how many lines of a file are judged by the text reader.
const SurveyedLines = surveyedLines
