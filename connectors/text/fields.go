package text

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

func isFilled(field string) bool { return field != "" }

func isLetter(field string) bool {
	runes := []rune(field)
	return len(runes) == 1 && unicode.IsLetter(runes[0])
}

func isDigits(field string) bool { return field != "" && strings.Trim(field, "0123456789") == "" }

// isNumber admits a decimal comma.
func isNumber(field string) bool {
	if field == "" || !isDigits(field[len(field)-1:]) {
		return false
	}
	_, err := strconv.ParseFloat(strings.Replace(field, ",", ".", 1), 64)
	return err == nil
}

// isUpTo matches the whole numbers from 0 to a limit.
func isUpTo(limit schemas.Cell) func(string) bool {
	return func(field string) bool {
		number, ok := schemas.ParseNumber([]byte(field))
		return ok && number <= limit
	}
}

// isNumberOrDate matches numbers, and dates and clocks in figures.
func isNumberOrDate(field string) bool {
	return isNumber(field) || field != "" && isDigits(field[:1]) && strings.Trim(field, "0123456789-/:.,+ TZ") == ""
}

// isPositive matches numbers above 0, and dates.
func isPositive(field string) bool {
	return isNumberOrDate(field) && field[0] != '-' && strings.ContainsAny(field, "123456789")
}

// isCode matches ids that are no words, such as 17, u17, hashes and addresses.
func isCode(field string) bool { return strings.ContainsAny(field, "0123456789@/") }

// valuesOf lists what a column holds, less the missing values.
func valuesOf(rows []record, column int) (values []string) {
	for _, row := range rows {
		if column < len(row.fields) && !connectors.IsMissing(row.fields[column]) {
			values = append(values, row.fields[column])
		}
	}
	return values
}

// numbersOf lists a column's values, if they are all whole numbers.
func numbersOf(rows []record, column int) (numbers []float64) {
	for _, value := range valuesOf(rows, column) {
		number, err := strconv.ParseUint(value, 10, 64)
		if err != nil {
			return nil
		}
		numbers = append(numbers, float64(number))
	}
	return numbers
}

// holds reports whether a column has values, all of which pass.
func holds(rows []record, column int, passes func(string) bool) bool {
	values := valuesOf(rows, column)
	return len(values) > 0 && count(values, passes) == len(values)
}

// every reports whether all the records have a field in the column that passes.
func every(rows []record, column int, passes func(string) bool) bool {
	return !slices.ContainsFunc(rows, func(row record) bool { return column >= len(row.fields) || !passes(row.fields[column]) })
}

// distinct lists a column's values, sorted, each once.
func distinct(rows []record, column int) []string {
	return slices.Compact(slices.Sorted(slices.Values(valuesOf(rows, column))))
}

func count[T any](items []T, passes func(T) bool) (n int) {
	for _, item := range items {
		if passes(item) {
			n++
		}
	}
	return n
}

// showRows adds the first rows, as they were split, to an error.
func showRows(err error, rows []record) error {
	const mostRows, mostFields = 3, 8
	var shown strings.Builder
	for _, row := range rows[:min(len(rows), mostRows)] {
		fmt.Fprintf(&shown, "\n  line %d: %.30q", row.line, row.fields[:min(len(row.fields), mostFields)])
		if len(row.fields) > mostFields {
			fmt.Fprintf(&shown, " and %d more", len(row.fields)-mostFields)
		}
	}
	return schemas.Quoting(shown.String(), fmt.Errorf("%w; the rows were split as:%s", err, &shown))
}
