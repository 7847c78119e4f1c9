package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// syntaxAdvice covers the usual slips, none of which the parser's errors name.
const syntaxAdvice = `indent with plain spaces, not tabs, and put single quotes around a value such as '%d/%m/%Y', ',', '${VAR}' or 'C:\data'`

// parse reads the text of a config file. Viper's own reader would turn the label
// 007 into 7, and forget the lines.
func parse(file, text string) (*Document, error) {
	d := &Document{values: map[string]written{}}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var document, another yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return d, nil
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w; %s", file, err, syntaxAdvice)
	}
	if err := decoder.Decode(&another); !errors.Is(err, io.EOF) && (err != nil || !isNull(another.Content[0])) {
		return nil, fmt.Errorf("%s: holds more than one YAML document", file)
	}
	return d, d.add("", document.Content[0], func(node *yaml.Node) written {
		return written{node, fmt.Sprintf("%s:%d", file, node.Line), filepath.Dir(file)}
	})
}

// add takes in a key, or the keys under a section; "" is the whole document. Null clears them.
func (d *Document) add(name string, node *yaml.Node, place func(*yaml.Node) written) error {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	keys := keysUnder(name)
	switch {
	case name == "$schema":
	case len(keys) == 0:
		return fmt.Errorf("%s: %w", place(node).origin, unknownKey(name))
	case isNull(node):
		for _, key := range keys {
			delete(d.values, key.Name)
		}
	case keys[0].Name == name:
		d.values[name] = place(node)
	case node.Kind != yaml.MappingNode:
		return fmt.Errorf("%s: %s holds keys, such as %s", place(node).origin, cmp.Or(name, "a config"), keys[0].Name)
	default:
		// The library applies merge keys, and finds a key that is set twice.
		var children map[string]yaml.Node
		if err := node.Decode(&children); err != nil {
			return fmt.Errorf("%s: %w", place(node).origin, err)
		}
		names := slices.Sorted(maps.Keys(children))
		// Such a key is a piece of a URL, so it and its neighbours may be pieces of a password.
		if slices.ContainsFunc(names, func(child string) bool { return strings.ContainsAny(child, ":@/=") }) {
			return fmt.Errorf("%s: part of a value was read as a key; put a blank after each key's colon, and quotes around a value that holds a comma", place(node).origin)
		}
		for _, child := range names {
			if section, leaf, dotted := strings.Cut(child, "."); dotted && slices.ContainsFunc(children[section].Content, func(n *yaml.Node) bool { return n.Value == leaf }) {
				return fmt.Errorf("%s: %s is set twice", place(node).origin, child)
			}
			if err := d.add(strings.TrimPrefix(name+"."+child, "."), new(children[child]), place); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *Document) set(assignment string) error {
	name, text, found := strings.Cut(assignment, "=")
	if !found || strings.ContainsAny(name, ":@") {
		return errors.New("--set takes KEY=VALUE, such as edges.directed=true")
	}
	return d.setTyped(strings.TrimSpace(name), text, "--set")
}

// setTyped reads a value typed in a shell. Sections and lists are YAML. So are
// quoted text and null, but other text stands as it is, since %d/%m, # and SQL are no YAML.
func (d *Document) setTyped(name, text, origin string) error {
	node, err := parseYAML(text)
	scalar := err == nil && node.Kind == yaml.ScalarNode
	// Only within a list does the parser mind what follows a quote, as in 'a' <> 'b'.
	_, trailing := parseYAML("[" + text + "]")
	quoted := scalar && trailing == nil && node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 && text[0] == text[len(text)-1]
	switch keys := keysUnder(name); {
	case len(keys) == 0:
		return fmt.Errorf("%s: %w", origin, unknownKey(name))
	case keys[0].Name == name && keys[0].Type.Kind() != reflect.Slice:
		if !quoted && text != "" && text != "null" {
			node = textNode(text)
		}
	case err != nil:
		return fmt.Errorf("%s: %s: %w", origin, name, err)
	case scalar && !quoted && strings.Contains(text, ","):
		return fmt.Errorf("%s: %s: write a list in brackets: [%s]", origin, name, text)
	}
	return d.add(name, node, func(node *yaml.Node) written { return written{node: node, origin: origin} })
}

func parseYAML(text string) (*yaml.Node, error) {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	err := yaml.Unmarshal([]byte(text), node)
	if node.Kind == yaml.DocumentNode {
		node = node.Content[0]
	}
	return node, err
}

func textNode(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Tag == "!!null" }

// maxNesting is deeper than any real value; it stops an alias that holds itself.
const maxNesting = 8

// mapText copies a value with every scalar but the keys passed through change, and made text.
func mapText(node *yaml.Node, change func(string) string) *yaml.Node {
	var copyOf func(node *yaml.Node, depth int) *yaml.Node
	copyOf = func(node *yaml.Node, depth int) *yaml.Node {
		if node.Kind == yaml.AliasNode {
			node = node.Alias
		}
		if node.Kind == yaml.ScalarNode || depth > maxNesting {
			return textNode(change(node.Value))
		}
		mapped := &yaml.Node{Kind: node.Kind, Style: yaml.FlowStyle}
		for i, child := range node.Content {
			if node.Kind == yaml.MappingNode && i%2 == 0 {
				child = &yaml.Node{Kind: yaml.ScalarNode, Value: child.Value}
			} else {
				child = copyOf(child, depth+1)
			}
			mapped.Content = append(mapped.Content, child)
		}
		return mapped
	}
	return copyOf(node, 0)
}
