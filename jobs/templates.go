package jobs

import (
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// runTemplate stands for one of the runs that each date gets.
type runTemplate struct {
	// run holds what it records alike on every date.
	run schemas.Run
	// grouping is as the engine numbers them.
	grouping int
}

// listTemplates puts the run on the whole graph first.
func (j *Job) listTemplates(document *config.Document) error {
	settings, _ := j.last()
	whole := schemas.Run{Graph: j.graphName(settings), Version: j.options.Version, Selected: strings.Join(j.options.Select, ",")}
	j.templates = []runTemplate{{run: whole}}
	for i, grouping := range settings.Groupings {
		run := whole
		run.Graph, run.Grouping = whole.Graph+"_"+grouping.Name, grouping.Name
		j.templates[0].grouping = reduce.WholeGraph
		j.templates = append(j.templates, runTemplate{run, i})
	}
	for i := range j.templates {
		if err := recordSettings(&j.templates[i].run, document); err != nil {
			return err
		}
	}
	return nil
}

// steps leaves out those that belong to the other runs of its set.
func (t *runTemplate) steps(selected []string, settings *config.Config) []step {
	return slices.DeleteFunc(stepsFor(selected, settings), func(step step) bool {
		return step.scope == eachGrouping && t.grouping == reduce.WholeGraph || step.scope == wholeGraphOnly && t.run.Grouping != ""
	})
}

// newSet gives the runs rising ids, by which the store keeps their order.
func (j *Job) newSet(day date) (set schemas.Set) {
	started := time.Now().UTC()
	var ids []string
	for range j.templates {
		ids = append(ids, started.Format("20060102-150405-")+strings.ToLower(rand.Text()[:6]))
	}
	slices.Sort(ids)
	for i, template := range j.templates {
		run := template.run
		run.ID, run.Status, run.StartedAt = ids[i], schemas.Running, started
		if len(ids) > 1 {
			run.SetID = ids[0]
		}
		if day.name != "" {
			run.AsOf = &day.name
		}
		set = append(set, &schemas.Record{Run: run})
	}
	return set
}
