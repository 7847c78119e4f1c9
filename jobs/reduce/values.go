package reduce

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/schemas"
)

// Limits on what the optional columns hold.
const (
	// MaxEvents is the most that all weights may add up to.
	MaxEvents = network.MaxEvents
	// MaxSliceValues is the most distinct values that a slice may have.
	MaxSliceValues = 250
)

// ErrTooManyEvents is the cause of an error about weights past [MaxEvents].
var ErrTooManyEvents = errors.New("the weights add up to more than 10^15, the limit; check edges.weight")

var missingValues = slices.Concat(connectors.NullWords, connectors.DoubtfulWords)

// isMissingValue knows how programs write a missing number or boolean, in any letter case.
func isMissingValue(spelling string) bool {
	return slices.ContainsFunc(missingValues, func(word string) bool { return strings.EqualFold(word, strings.TrimSpace(spelling)) })
}

// quoted shows a cell in an error, and keeps it out of the stored record.
func quoted(spelling string) error {
	text := fmt.Sprintf("%.80q", spelling)
	return schemas.Quoting(text, errors.New(text))
}

// TrueWords and FalseWords spell a boolean, in any letter case.
var (
	TrueWords  = []string{"true", "t", "yes", "y", "on", "1", "1.0"}
	FalseWords = []string{"false", "f", "no", "n", "off", "0", "0.0"}
)

func parseTruth(spelling string) (truth, ok bool) {
	spelling = strings.ToLower(strings.TrimSpace(spelling))
	truth = slices.Contains(TrueWords, spelling)
	return truth, truth || slices.Contains(FalseWords, spelling)
}

// Excludes reads a value of the column nodes.exclude. A missing one is false.
func Excludes(spelling string) (bool, error) {
	if truth, ok := parseTruth(spelling); ok || isMissingValue(spelling) {
		return truth, nil
	}
	return false, fmt.Errorf("nodes.exclude needs true or false (or t and f, yes and no, 1 and 0), and %w is neither", quoted(spelling))
}

// Weight reads a value of the column edges.weight. True is 1, and false 0.
func Weight(spelling string) (int64, error) {
	if truth, ok := parseTruth(spelling); ok {
		return bulk.OneIf(truth), nil
	}
	if whole, err := strconv.ParseUint(spelling, 10, 64); err == nil && whole <= MaxEvents {
		return int64(whole), nil
	}
	number, ok := parseDecimal(spelling)
	switch {
	case !ok && isMissingValue(spelling):
		return 0, errors.New("the weight is missing; write 0 for a row that stands for no event")
	case !ok || number < 0 || number != math.Trunc(number):
		return 0, fmt.Errorf("the weight %w is not a whole number from 0 up; edges.weight counts the events that a row stands for", quoted(spelling))
	case number > MaxEvents:
		return 0, ErrTooManyEvents
	}
	return int64(number), nil
}

// EndsBeforeStart is the cause of an error about a row whose two times are the wrong way round.
func EndsBeforeStart(began, ended network.Moment) error {
	return fmt.Errorf("the link ends (%s) before it begins (%s); edges.ended must be empty while a link lasts", ended, began)
}

// SliceValue returns the value that a spelling in a slice's column stands for;
// empty if the row has none.
func SliceValue(spelling string) (string, error) {
	if spelling = strings.TrimSpace(spelling); spelling == `\N` {
		return "", nil
	}
	return spelling, CheckSpelling(spelling)
}

// TooManySliceValues is the error for a slice past [MaxSliceValues].
func TooManySliceValues(slice string) error {
	return fmt.Errorf("the slice %s has more than %d values; name a column with fewer", slice, MaxSliceValues)
}
