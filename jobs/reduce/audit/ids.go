package audit

import (
	"fmt"
	"strings"

	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// A place orders rows, so that the first is reported whichever worker had it.
type place struct {
	part     int
	position int64
	// name is empty if there is no place yet.
	name string
}

func placeOf(batch *schemas.Batch, row int) place {
	return place{batch.Origin.Part, batch.Origin.Position(row), batch.Origin.Place(row)}
}

func (p place) before(other place) bool {
	return other.name == "" || p.part < other.part || p.part == other.part && p.position < other.position
}

// idTally is what one worker has seen of a source's ids.
type idTally struct {
	example   string
	exampleAt place

	hasZero bool
	largest schemas.Cell

	// nonNumbers of the ends are no numbers. marks holds the first place of each of
	// their spellings, until there are too many to be marks.
	ends, nonNumbers int64
	marks            map[string]place
}

func (t *idTally) addExample(batch *schemas.Batch, roles ...schemas.Role) {
	if batch.Rows == 0 || !(place{part: batch.Origin.Part, position: batch.Origin.Position(0)}).before(t.exampleAt) {
		return
	}
	var ids []string
	for _, role := range roles {
		ids = append(ids, fmt.Sprintf("%.60q", batch.Columns[role].String(0)))
	}
	t.example, t.exampleAt = strings.Join(ids, " and "), placeOf(batch, 0)
}

func (t *idTally) addRange(ids *schemas.Column) {
	for _, cell := range ids.Cells {
		if cell <= schemas.MaxNumber {
			t.hasZero, t.largest = t.hasZero || cell == 0, max(t.largest, cell)
		}
	}
}

func (t *idTally) addNonNumbers(batch *schemas.Batch, role schemas.Role) {
	ids := &batch.Columns[role]
	if t.ends += int64(batch.Rows); len(t.marks) > reduce.MostMarks || schemas.AllNumbers(ids.Cells) {
		return
	}
	for row, cell := range ids.Cells {
		if cell <= schemas.Null || len(t.marks) > reduce.MostMarks {
			continue
		}
		if t.nonNumbers++; (place{part: batch.Origin.Part, position: batch.Origin.Position(row)}).before(t.marks[string(ids.Text(cell))]) {
			t.addMark(ids.String(row), placeOf(batch, row))
		}
	}
}

func (t *idTally) addMark(spelling string, at place) {
	if t.marks == nil {
		t.marks = map[string]place{}
	}
	if at.before(t.marks[spelling]) {
		t.marks[spelling] = at
	}
}

func mergeIDs(workers []idTally) (all idTally) {
	for _, t := range workers {
		if t.example != "" && t.exampleAt.before(all.exampleAt) {
			all.example, all.exampleAt = t.example, t.exampleAt
		}
		for spelling, at := range t.marks {
			all.addMark(spelling, at)
		}
		all.hasZero, all.largest = all.hasZero || t.hasZero, max(all.largest, t.largest)
		all.ends, all.nonNumbers = all.ends+t.ends, all.nonNumbers+t.nonNumbers
	}
	return all
}
