package reduce

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// MostMarks is the most spellings that are taken for marks among ids that are numbers.
// More are names.
const MostMarks = 4

var (
	missingIDWords = strings.Fields("unknown missing blank empty deleted undefined none null nil na nan inf total sum count rows")
	negative       = regexp.MustCompile(`^-\d+$`)
	negativeMark   = regexp.MustCompile(`^-(1|9+)(\.0)?$`)
)

// CheckMarks judges edges that have no table of nodes. ends of their ids are no whole
// number from 0 up, and have the given spellings. If those are few, and one is -1, -999,
// a sign such as ? or a word such as unknown, it would become a node with all the edges
// that lack an end. It returns that spelling too.
func CheckMarks(spellings []string, ends, rows int64) (mark string, err error) {
	isNegativeID := func(spelling string) bool {
		return negative.MatchString(spelling) && !negativeMark.MatchString(spelling)
	}
	isMark := func(spelling string) bool {
		if negativeMark.MatchString(spelling) {
			return !slices.ContainsFunc(spellings, isNegativeID)
		}
		words := connectors.Words(strings.NewReplacer(".", "", "/", "").Replace(spelling))
		return !strings.ContainsAny(spelling, "0123456789") && (len(words) == 0 || slices.Contains(missingIDWords, words[0]))
	}
	spellings = slices.Sorted(slices.Values(spellings))
	at := slices.IndexFunc(spellings, isMark)
	if at < 0 || len(spellings) > MostMarks || ends >= rows {
		return "", nil
	}
	id := fmt.Sprintf("%.40q", spellings[at])
	return spellings[at], schemas.Quoting(id, fmt.Errorf("%s stands among ids that are numbers from 0 up, so it marks a missing id or a footer; "+
		"remove such rows, or list the real nodes in nodes.from", id))
}

// IsZeroWeight reports whether a value of [schemas.UnusedWeight] says that there is no tie.
func IsZeroWeight(spelling string) bool {
	if truth, ok := parseTruth(spelling); ok {
		return !truth
	}
	number, ok := parseDecimal(strings.Replace(spelling, ",", ".", 1))
	return ok && number == 0
}

// ZeroWeight is the error for such a value.
func ZeroWeight(place string) error {
	return SettingsErrorf("%s: an unused column of weights is 0 or false here, so the row may be no edge; "+
		"set edges.weight to that column, or to none to make every row one edge", place)
}
