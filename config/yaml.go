package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// fileCodec gives viper each value as it was typed. Viper's own decoder would
// turn the label 007 into 7 and let unknown keys pass.
type fileCodec struct {
	name, folder string
}

// syntaxAdvice covers the usual slips, none of which the parser's errors name.
const syntaxAdvice = `indent with plain spaces, not tabs, and put single quotes around a value such as '%d/%m/%Y', ',', '${VAR}' or 'C:\data'`

func (fileCodec) Encode(map[string]any) ([]byte, error) { return nil, errors.ErrUnsupported }

func (c fileCodec) Decode(data []byte, into map[string]any) error {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var document, another yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return fmt.Errorf("%s: %w; %s", c.name, err, syntaxAdvice)
	}
	if err := decoder.Decode(&another); !errors.Is(err, io.EOF) && (err != nil || !isNull(another.Content[0])) {
		return fmt.Errorf("%s: holds more than one YAML document", c.name)
	}
	origin := func(node *yaml.Node) string { return fmt.Sprintf("%s:%d", c.name, node.Line) }
	assignments, err := flatten("", document.Content[0], origin)
	for _, assigned := range assignments {
		assigned.value.folder = c.folder
		into[assigned.key] = assigned.value
	}
	return err
}

// flatten lists the keys under a section; "" is the whole document.
func flatten(name string, node *yaml.Node, origin func(*yaml.Node) string) (assignments []assignment, err error) {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if _, isKey := findKey(name); isKey {
		return []assignment{{name, written{node: node, origin: origin(node)}}}, nil
	}
	if isNull(node) {
		return nil, nil
	}
	if node.Kind != yaml.MappingNode {
		if name == "" {
			return nil, fmt.Errorf("%s: a config holds keys, such as edges: {from: edges.csv}", origin(node))
		}
		first := Keys()[slices.IndexFunc(Keys(), func(key Key) bool { return strings.HasPrefix(key.Name, name+".") })]
		return nil, fmt.Errorf("%s: %s holds keys, such as %s", origin(node), name, first.Name)
	}
	var inherited []assignment
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Tag == "!!merge" {
			if inherited, err = flatten(name, pair[1], origin); err != nil {
				return nil, err
			}
			continue
		}
		child := strings.TrimPrefix(name+"."+pair[0].Value, ".")
		if _, isKey := findKey(child); !isKey && !isSection(child) {
			return nil, fmt.Errorf("%s: %w", origin(pair[0]), unknownKey(child))
		}
		found, err := flatten(child, pair[1], origin)
		if err != nil {
			return nil, err
		}
		for _, next := range found {
			if slices.ContainsFunc(assignments, func(earlier assignment) bool { return earlier.key == next.key }) {
				return nil, fmt.Errorf("%s: %s is set twice", next.value.origin, next.key)
			}
			assignments = append(assignments, next)
		}
	}
	return append(inherited, assignments...), nil
}

func parseSet(set string) ([]assignment, error) {
	name, text, found := strings.Cut(set, "=")
	if !found || strings.Contains(name, "://") {
		return nil, errors.New("--set takes KEY=VALUE, such as edges.directed=true")
	}
	name = strings.TrimSpace(name)
	key, isKey := findKey(name)
	if !isKey && !isSection(name) {
		return nil, fmt.Errorf("--set: %w", unknownKey(name))
	}
	node, err := parseYAML(text)
	if isKey {
		node, err = parseTyped(key, text)
	}
	if err != nil {
		return nil, fmt.Errorf("--set %s: %w", name, err)
	}
	assignments, err := flatten(name, node, func(*yaml.Node) string { return "--set" })
	if !isKey && isNull(node) {
		for _, key := range Keys() {
			if strings.HasPrefix(key.Name, name+".") {
				assignments = append(assignments, assignment{key.Name, written{}})
			}
		}
	}
	return assignments, err
}

// parseTyped reads a value typed in a shell. Lists are YAML. So are quoted text
// and null, but other text stands as it is, since %d/%m, # and SQL are no YAML.
func parseTyped(key Key, text string) (*yaml.Node, error) {
	node, err := parseYAML(text)
	if key.Type.Kind() == reflect.Slice {
		if err == nil && node.Kind == yaml.ScalarNode && node.Style == 0 && strings.Contains(text, ",") {
			return nil, fmt.Errorf("write a list in brackets: [%s]", text)
		}
		return node, err
	}
	if err == nil && node.Kind == yaml.ScalarNode && (text == "" || text == "null" || node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 && text[0] == text[len(text)-1]) {
		return node, nil
	}
	return textNode(text), nil
}

func parseYAML(text string) (*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, err
	}
	if document.Kind == 0 {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}, nil
	}
	return document.Content[0], nil
}

func textNode(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Tag == "!!null" }

// mapText copies a value with every scalar but the keys passed through change.
func mapText(node *yaml.Node, change func(string) string) *yaml.Node {
	return mapTextWithin(node, change, maxNesting)
}

// maxNesting is deeper than any real value; it stops an alias that holds itself.
const maxNesting = 7

func mapTextWithin(node *yaml.Node, change func(string) string, depth int) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if node.Kind == yaml.ScalarNode {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: change(node.Value)}
	}
	mapped := &yaml.Node{Kind: node.Kind, Style: yaml.FlowStyle}
	for i, child := range node.Content {
		switch {
		case depth == 0:
		case node.Kind == yaml.MappingNode && i%2 == 0:
			mapped.Content = append(mapped.Content, textNode(child.Value))
		default:
			mapped.Content = append(mapped.Content, mapTextWithin(child, change, depth-1))
		}
	}
	return mapped
}
