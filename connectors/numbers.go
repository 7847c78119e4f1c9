package connectors

import (
	"bytes"
	"math"
	"regexp"
	"strconv"

	"github.com/kindred/kindred/schemas"
)

// The plus sign sets these apart from hexadecimal ids such as 12e45.
var exponentForm = regexp.MustCompile(`^\d(?:\.(\d+))?([eE])\+\d\d?$`)

// WholeFloat reads a whole number that was written as a floating-point one: 7.0
// by pandas, 7.000e+00 by NumPy, 1e+05 by R or 1.23E+15 by a spreadsheet. It is
// exact unless digits may have been rounded away.
func WholeFloat(value []byte) (number schemas.Cell, isFloat, exact bool) {
	const firstInexact = 1 << 53
	if point := len(value) - len(".0"); point > 0 && string(value[point:]) == ".0" {
		number, isFloat = schemas.ParseNumber(value[:point])
		return number, isFloat, isFloat && number < firstInexact
	}
	if bytes.IndexByte(value, '+') < 0 {
		return 0, false, false
	}
	parts := exponentForm.FindSubmatch(value)
	if parts == nil {
		return 0, false, false
	}
	float, _ := strconv.ParseFloat(string(value), 64) // The pattern admits only finite numbers.
	if float != math.Trunc(float) || float >= firstInexact {
		return 0, float >= firstInexact, false
	}
	digits := len(strconv.FormatFloat(float, 'f', 0, 64))
	allSpelled := 1+len(parts[1]) >= digits
	// R writes a round number this way where that is shorter.
	shortened := parts[2][0] == 'e' && len(value) < digits && digits <= 11
	return schemas.Cell(float), true, allSpelled || shortened
}
