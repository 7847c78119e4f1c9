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

// member is one of the runs that each date gets.
type member struct {
	// template holds what it records alike on every date.
	template schemas.Run
	// grouping is as the engine numbers them.
	grouping int
}

// listMembers puts the run on the whole graph first.
func (j *Job) listMembers(document *config.Document) error {
	settings, _ := j.last()
	whole := schemas.Run{Graph: j.graphName(settings), Version: j.options.Version, Selected: strings.Join(j.options.Select, ",")}
	j.members = []member{{template: whole}}
	for i, grouping := range settings.Groupings {
		run := whole
		run.Graph, run.Grouping = whole.Graph+"_"+grouping.Name, grouping.Name
		j.members[0].grouping = reduce.WholeGraph
		j.members = append(j.members, member{run, i})
	}
	for i := range j.members {
		if err := recordSettings(&j.members[i].template, document); err != nil {
			return err
		}
	}
	return nil
}

// steps leaves out those that belong to the other runs of its set.
func (m *member) steps(selected []string, settings *config.Config) []step {
	return slices.DeleteFunc(stepsFor(selected, settings), func(step step) bool {
		return step.scope == eachGrouping && m.grouping == reduce.WholeGraph || step.scope == wholeGraphOnly && m.template.Grouping != ""
	})
}

// newSet gives the runs rising ids, by which the store keeps their order.
func (j *Job) newSet(day date) (set schemas.Set) {
	started := time.Now().UTC()
	var ids []string
	for range j.members {
		ids = append(ids, started.Format("20060102-150405-")+strings.ToLower(rand.Text()[:6]))
	}
	slices.Sort(ids)
	for i, member := range j.members {
		run := member.template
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
