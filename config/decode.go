package config

import (
	"encoding"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-viper/mapstructure/v2"
)

// parseText is viper's hook for every value, in a list's entries as elsewhere.
// Its own conversions would read 010 as 8, and let NaN pass.
func parseText(from, to reflect.Value) (any, error) {
	parser, parsesItself := reflect.TypeAssert[encoding.TextUnmarshaler](reflect.New(to.Type()))
	text, kind := from.String(), to.Kind()
	isSection := kind == reflect.Struct && !parsesItself
	switch {
	case isSection && from.Kind() != reflect.Map:
		return nil, errors.New("want an entry with keys, such as {name: a, ...}")
	case isSection || kind == reflect.Pointer || kind == reflect.Slice && text != "":
		return from.Interface(), nil
	case from.Kind() != reflect.String:
		return nil, errors.New("want a single value; in YAML, quote text that holds brackets, braces or a colon")
	case text == "" && kind != reflect.Float64:
		return reflect.Zero(to.Type()).Interface(), nil
	case parsesItself:
		return parser, parser.UnmarshalText([]byte(text))
	case kind == reflect.Bool:
		word := slices.Index([]string{"false", "true", "no", "yes", "off", "on", "0", "1"}, strings.ToLower(text))
		return word%2 == 1, want(word >= 0, "true or false")
	case kind == reflect.Int64:
		number, err := strconv.ParseInt(text, 10, 64)
		return number, want(err == nil && number >= 0, "a whole number, 0 or more")
	case kind == reflect.Float64:
		number, err := strconv.ParseFloat(text, 64)
		return number, want(err == nil && !math.IsNaN(number) && !math.IsInf(number, 0), "a number")
	}
	choices := choicesOf(to.Type())
	return text, want(choices == nil || slices.Contains(choices, text), "one of "+strings.Join(choices, ", "))
}

func want(met bool, what string) error {
	if met {
		return nil
	}
	return errors.New("want " + what)
}

// explain lists the faults in viper's error, each with its key and place.
func (d *Document) explain(err error) (faults []error) {
	switch err := err.(type) { //nolint:errorlint // This walks the tree that errors.As searches.
	case *mapstructure.DecodeError:
		subject := err.Name()
		if value := d.values[subject]; value.node != nil && value.node.Value != "" {
			subject += fmt.Sprintf(" is %q", withoutSecrets(keysUnder(subject)[0], value.node.Value))
		}
		return []error{d.locateFault(err.Name(), fmt.Errorf("%s: %w", subject, err.Unwrap()))}
	case interface{ Unwrap() []error }:
		for _, inner := range err.Unwrap() {
			faults = append(faults, d.explain(inner)...)
		}
		return faults
	case interface{ Unwrap() error }:
		return d.explain(err.Unwrap())
	}
	return []error{err}
}

// locateFault says where a key, such as groupings[1].bands, was written.
func (d *Document) locateFault(name string, err error) error {
	name, _, _ = strings.Cut(name, "[")
	return fmt.Errorf("%s: %w", d.values[name].origin, err)
}
