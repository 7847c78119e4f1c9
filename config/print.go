package config

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// YAML returns a config that means the same from any folder, and has no secret.
func (d *Document) YAML() (string, error) { return d.encode(written.portable) }

// Repeat completes what [Document.YAML] gave a stored run with the values in force
// that it lacks: those that its sources settled, and defaults that have moved since.
func Repeat(stored string, inForce map[string]string) (string, error) {
	d, err := parse("the stored config", stored)
	if err != nil {
		return "", err
	}
	for _, key := range Keys() {
		if value := inForce[key.Name]; value != "" && !d.gives(key.Name) && value != spell(key, d.fallback(key)) {
			if err := d.setTyped(key.Name, value, "the stored settings"); err != nil {
				return "", err
			}
		}
	}
	return d.encode(func(value written, key Key) (*yaml.Node, error) { return value.cleaned(key), nil })
}

func (d *Document) encode(prepare func(written, Key) (*yaml.Node, error)) (string, error) {
	root := &yaml.Node{Kind: yaml.MappingNode}
	for _, key := range Keys() {
		if d.has(key.Name) {
			node, err := prepare(d.values[key.Name], key)
			if err != nil {
				return "", err
			}
			insert(root, key.Name, node)
		}
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := encoder.Encode(root)
	return text.String(), err
}

func (w written) cleaned(key Key) *yaml.Node {
	return mapText(w.node, func(text string) string { return withoutSecrets(key, text) })
}

// portable is the value without secrets, and with a path that no longer depends
// on where it was written.
func (w written) portable(key Key) (*yaml.Node, error) {
	node := w.cleaned(key)
	if !key.isPath {
		return node, nil
	}
	expanded := (&expander{asOf: asOfVariable}).expand(w.node.Value)
	located, err := w.locate(expanded)
	// A variable that holds ~/ needs no folder before it.
	if located != expanded && strings.HasPrefix(expanded, "~/") == strings.HasPrefix(w.node.Value, "~/") {
		node.Value, err = w.locate(w.node.Value)
	}
	return node, err
}

func insert(section *yaml.Node, name string, value *yaml.Node) {
	if value.Kind == yaml.ScalarNode && value.Value != "~" && !strings.EqualFold(value.Value, "null") {
		// Untagged, true and 0.5 are written without quotes; they are read back as text anyway.
		value.Tag = ""
	}
	first, rest, nested := strings.Cut(name, ".")
	if !nested {
		section.Content = append(section.Content, textNode(name), value)
		return
	}
	if last := len(section.Content) - 2; last < 0 || section.Content[last].Value != first {
		section.Content = append(section.Content, textNode(first), &yaml.Node{Kind: yaml.MappingNode})
	}
	insert(section.Content[len(section.Content)-1], rest, value)
}
