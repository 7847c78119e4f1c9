package config

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// Resolve returns the validated settings of a run. asOf is its date, or empty.
func (d *Document) Resolve(asOf string) (*Config, error) {
	settings, err := d.decode(asOf, "")
	if err != nil {
		return nil, err
	}
	affinity, _ := findKey("tuning.affinity")
	if value, _ := d.value(affinity); value.node == nil {
		settings.Tuning.Affinity = 0.5
		if settings.Tuning.Organic.Slice != "" {
			settings.Tuning.Affinity = 1
		}
	}
	for i := range settings.Groupings {
		grouping := &settings.Groupings[i]
		grouping.Column = cmp.Or(grouping.Column, grouping.Name)
	}
	return settings, settings.validate()
}

// Zone returns the configured time zone, which the run's date depends on.
func (d *Document) Zone() (*time.Location, error) {
	settings, err := d.decode("", "timezone")
	if err != nil {
		return nil, err
	}
	return settings.Timezone.Location, nil
}

// LoadResults returns only where results are stored and the graph's name, if any,
// so that commands which read no source need none of its variables.
func LoadResults(options Options) (results Results, graph string, err error) {
	document, err := Read(options)
	if err != nil {
		return results, "", err
	}
	settings, err := document.decode("", "results.", "graph")
	if err != nil {
		return results, "", err
	}
	return settings.Results, settings.Graph, settings.Results.validate()
}

// decode fills in the keys that start with a prefix, and reports all faults at once.
func (d *Document) decode(asOf string, prefixes ...string) (*Config, error) {
	var settings Config
	var faults []error
	variables := expander{asOf: asOf}
	for _, key := range Keys() {
		if !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key.Name, prefix) }) {
			continue
		}
		value, err := d.value(key)
		if err == nil && value.node != nil {
			err = value.store(key, &variables, reflect.ValueOf(&settings).Elem().FieldByIndex(key.field))
		}
		faults = append(faults, err)
	}
	if err := variables.err(); err != nil {
		return nil, err
	}
	return &settings, errors.Join(faults...)
}

func (w written) store(key Key, variables *expander, field reflect.Value) (err error) {
	node := mapText(w.node, variables.expand)
	if node.Kind == yaml.ScalarNode && node.Value == "" {
		// An empty value, as from ${VAR:-}, is no value.
		if key.Default == "" {
			return nil
		}
		if node, err = parseTyped(key, key.Default); err != nil {
			return err
		}
	}
	switch {
	case key.isPath && node.Kind == yaml.ScalarNode:
		node.Value, err = w.locate(node.Value)
	case key.Choices != nil && !slices.Contains(key.Choices, node.Value):
		err = fmt.Errorf("want one of %s", strings.Join(key.Choices, ", "))
	}
	if err == nil {
		err = decodeValue(node, field)
	}
	if err == nil {
		return nil
	}
	if w.node.Kind == yaml.ScalarNode {
		return fmt.Errorf("%s: %s is %q: %w", w.origin, key.Name, Redact(w.node.Value), err)
	}
	return fmt.Errorf("%s: %s: %w", w.origin, key.Name, err)
}

func decodeValue(node *yaml.Node, field reflect.Value) error {
	parser, isText := reflect.TypeAssert[encoding.TextUnmarshaler](field.Addr())
	switch {
	case field.Kind() == reflect.Slice:
		return decodeList(node, field)
	case field.Kind() == reflect.Struct && !isText:
		return decodeEntry(node, field)
	case node.Kind != yaml.ScalarNode:
		return errors.New("want a single value; in YAML, quote text that holds brackets, braces or a colon")
	case isText:
		return parser.UnmarshalText([]byte(node.Value))
	}
	return decodeScalar(node.Value, field)
}

func decodeList(node *yaml.Node, field reflect.Value) error {
	items := node.Content
	if node.Kind != yaml.SequenceNode {
		items = []*yaml.Node{node}
	}
	field.Set(reflect.MakeSlice(field.Type(), len(items), len(items)))
	for i, item := range items {
		if err := decodeValue(item, field.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func decodeEntry(node *yaml.Node, field reflect.Value) error {
	const shape = "want entries like {name: a, ...}"
	if node.Kind != yaml.MappingNode {
		return errors.New(shape)
	}
	keys := keysOf(field.Type(), Key{})
	for pair := range slices.Chunk(node.Content, 2) {
		i := slices.IndexFunc(keys, func(key Key) bool { return key.Name == pair[0].Value })
		if i < 0 {
			return fmt.Errorf("unknown key %q; %s", pair[0].Value, shape)
		}
		if err := decodeValue(pair[1], field.FieldByIndex(keys[i].field)); err != nil {
			return err
		}
	}
	return nil
}

func decodeScalar(text string, field reflect.Value) error {
	switch field.Kind() {
	case reflect.Pointer:
		field.Set(reflect.New(field.Type().Elem()))
		return decodeScalar(text, field.Elem())
	case reflect.Bool:
		word := slices.Index([]string{"false", "true", "no", "yes", "off", "on", "0", "1"}, strings.ToLower(text))
		if word < 0 {
			return errors.New("want true or false")
		}
		field.SetBool(word%2 == 1)
	case reflect.Int64:
		number, err := strconv.ParseInt(text, 10, 64)
		if err != nil || number < 0 {
			return errors.New("want a whole number, 0 or more")
		}
		field.SetInt(number)
	case reflect.Float64:
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return errors.New("want a number")
		}
		field.SetFloat(number)
	default:
		field.SetString(text)
	}
	return nil
}
