package config

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Recorded is one key's value in a form that is safe to store.
type Recorded struct {
	Key   Key
	Value string
}

// Record returns what a run keeps of its settings: YAML that repeats the run
// from any folder, and every value in force, sorted by key. Neither holds a
// secret, nor the value of a variable that could be one.
func (d *Document) Record() (config string, values []Recorded, err error) {
	root := &yaml.Node{Kind: yaml.MappingNode}
	for _, key := range Keys() {
		value, err := d.value(key)
		if err != nil {
			return "", nil, err
		}
		if value.node == nil {
			continue
		}
		node, err := value.portable(key)
		if err != nil {
			return "", nil, err
		}
		if value.origin != "" {
			insert(root, key.Name, node)
		}
		text, err := spell(key, node)
		if err != nil {
			return "", nil, err
		}
		values = append(values, Recorded{key, text})
	}
	slices.SortFunc(values, func(a, b Recorded) int { return strings.Compare(a.Key.Name, b.Key.Name) })
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err = encoder.Encode(root)
	return text.String(), values, err
}

// portable is the value without secrets, and with a path that no longer depends
// on where it was written.
func (w written) portable(key Key) (*yaml.Node, error) {
	node := mapText(w.node, Redact)
	if key.isPath {
		expanded := (&expander{asOf: asOfVariable}).expand(w.node.Value)
		if located, err := w.locate(expanded); err != nil {
			return nil, err
		} else if located != expanded {
			node.Value, err = w.locate(node.Value)
			return node, err
		}
	}
	return node, nil
}

// spell writes a value so that two runs agree on it if they meant the same.
func spell(key Key, node *yaml.Node) (string, error) {
	expanded := mapText(node, (&expander{asOf: asOfVariable}).expand)
	isSQL := strings.HasSuffix(key.Name, ".where") || strings.HasSuffix(key.Name, ".query")
	switch {
	case key.isPath || key.Name == "engine":
		return node.Value, nil
	case isSQL && expanded.Value != node.Value:
		return fmt.Sprintf("%s [variables %.4x]", node.Value, sha256.Sum256([]byte(expanded.Value))), nil
	case key.Name == "edges.directed" || key.Type.Kind() == reflect.Float64:
		value := reflect.New(key.Type).Elem()
		err := decodeScalar(expanded.Value, value)
		if err == nil {
			return fmt.Sprint(reflect.Indirect(value)), nil
		}
	case expanded.Kind != yaml.ScalarNode:
		text, err := yaml.Marshal(expanded)
		return strings.TrimSpace(string(text)), err
	}
	return Redact(expanded.Value), nil
}

func insert(root *yaml.Node, name string, value *yaml.Node) {
	if value.Kind == yaml.ScalarNode && value.Value != "~" && !strings.EqualFold(value.Value, "null") {
		// Untagged, true and 0.5 are written without quotes; they are read back as text anyway.
		value = &yaml.Node{Kind: yaml.ScalarNode, Value: value.Value}
	}
	section, leaf, nested := strings.Cut(name, ".")
	if !nested {
		root.Content = append(root.Content, textNode(name), value)
		return
	}
	if last := len(root.Content) - 2; last < 0 || root.Content[last].Value != section {
		root.Content = append(root.Content, textNode(section), &yaml.Node{Kind: yaml.MappingNode})
	}
	insert(root.Content[len(root.Content)-1], leaf, value)
}
