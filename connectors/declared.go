package connectors

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kindred/kindred/schemas"
)

// Direction is what a source says of its edges.
type Direction uint8

// The directions.
const (
	Undeclared Direction = iota
	Directed
	Undirected
)

// IsDirected reports whether the source declares a direction or, where it is
// silent, names its ends as in follower and followee.
func (i *Info) IsDirected() bool {
	return i.Direction == Directed || i.Direction == Undeclared && slices.ContainsFunc(i.Report.Columns, func(use schemas.ColumnUse) bool {
		isEnd := use.Setting == schemas.Source.String() || use.Setting == schemas.Target.String()
		return isEnd && hasWord(use.Column, slices.Concat(senderWords, receiverWords))
	})
}

var (
	timeLike = regexp.MustCompile(`\b(time|timestamp|date|datetime|since|year|day|ts)\b| (at|on)$`)
	// weightLike matches the names of weights, and of the ties in a table of all pairs.
	weightLike = regexp.MustCompile(`^(edge |link |tie )?(weights?|strength|count|freq|frequency|value)$|^(has |is |are )?(w|ties?|tied|edge|link|linked|connected|adjacent|friends?|friendship|follows|knows)$`)
)

func isTimeLike(name string) bool { return timeLike.MatchString(strings.Join(Words(name), " ")) }

func isWeightLike(name string) bool { return weightLike.MatchString(strings.Join(Words(name), " ")) }

// IDSpace returns the set of ids that a Neo4j header such as ":START_ID(Member)"
// declares, or "".
func IDSpace(name string) string {
	if parts := neo4jName.FindStringSubmatch(strings.ToLower(name)); parts != nil {
		return parts[2]
	}
	return ""
}

// UnusedTime names an unused column that may hold the edges' times, or is "".
func (i *Info) UnusedTime() string {
	for _, name := range i.Report.Unused {
		if slices.Contains(i.Dates, name) || isTimeLike(name) {
			return name
		}
	}
	return ""
}

// Deletes reads a row of the column [schemas.Sign]: −1 ends a link, and +1 makes one.
func Deletes(signs *schemas.Column, row int) (bool, error) {
	switch sign := signs.String(row); sign {
	case "1", "+1", "-1":
		return sign == "-1", nil
	default:
		return false, fmt.Errorf("the file is dynamic, so its third column must be +1 or -1, not %.20q", sign)
	}
}

// LabelList says how sure it is that the first row of a list of labels is node 1.
type LabelList uint8

// NoLabelList is also for a list whose start the settings give.
const (
	NoLabelList LabelList = iota
	LabelListOfUnknownStart
	// LabelListFromOne is of a collection that counts from 1.
	LabelListFromOne
)
