package config

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kindred/kindred/config/secrets"
)

// Recorded is one key's value in a form that is safe to store.
type Recorded struct {
	Key   Key
	Value string
	// Former is the value as results of schema 2 spell it, where that may differ. It can hold a secret.
	Former string
}

// Record returns every value in force, sorted by key, with no secret, nor the
// value of a variable that could be one. Given the name of a grouping, the values
// are those that a config for that grouping alone would have.
func (d *Document) Record(grouping string) (values []Recorded, err error) {
	if d, err = d.forGrouping(grouping); err != nil {
		return nil, err
	}
	for _, key := range Keys() {
		node := d.fallback(key)
		if d.has(key.Name) {
			if node, err = d.values[key.Name].portable(key); err != nil {
				return nil, err
			}
		} else if key.Default == "" {
			continue
		}
		value := Recorded{Key: key, Value: spell(key, node)}
		if key.isSQL() {
			cut := mapText(d.values[key.Name].node, secrets.FormerSQL)
			// SQL without variables was cut twice.
			if value.Former = spell(key, cut); value.Former == cut.Value {
				value.Former = secrets.FormerSQL(cut.Value)
			}
		}
		// Each grouping's run answers for its own entry, so adding one changes no other.
		value.Key.Defining = key.Defining && (key.Name != "groupings" || grouping != "")
		values = append(values, value)
	}
	slices.SortFunc(values, func(a, b Recorded) int { return strings.Compare(a.Key.Name, b.Key.Name) })
	return values, nil
}

// forGrouping moves a grouping's keys to nodes.group and groups. Its bands, which
// have no key there, are all that stays of groupings.
func (d *Document) forGrouping(name string) (*Document, error) {
	if name == "" {
		return d, nil
	}
	list := mapText(d.values["groupings"].node, (&expander{asOf: asOfVariable}).expand)
	if list.Kind != yaml.SequenceNode {
		list = &yaml.Node{Content: []*yaml.Node{list}}
	}
	own := &Document{values: maps.Clone(d.values)}
	delete(own.values, "groupings")
	own.values["nodes.group"] = written{node: textNode(name)}
	for _, item := range list.Content {
		var entry map[string]yaml.Node
		if err := item.Decode(&entry); err != nil {
			return nil, err
		}
		for key, node := range entry {
			switch {
			case entry["name"].Value != name:
			case key == "column":
				own.values["nodes.group"] = written{node: &node}
			case key == "bands":
				own.values["groupings"] = written{node: &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{textNode(key), &node}}}
			default:
				own.values["groups."+key] = written{node: &node}
			}
		}
	}
	return own, nil
}

// spell writes a value so that two runs agree on it if they meant the same.
func spell(key Key, node *yaml.Node) string {
	expanded := mapText(node, (&expander{asOf: asOfVariable}).expand)
	switch {
	case key.isAddress() || key.isSQL() && expanded.Value == node.Value:
		return node.Value
	case key.isSQL():
		return fmt.Sprintf("%s [variables %.4x]", node.Value, sha256.Sum256([]byte(expanded.Value)))
	case expanded.Kind != yaml.ScalarNode:
		text, _ := yaml.Marshal(expanded)
		return strings.TrimSpace(string(text))
	case key.Type.Kind() == reflect.Float64:
		if number, err := strconv.ParseFloat(expanded.Value, 64); err == nil {
			return fmt.Sprint(number)
		}
	}
	return withoutSecrets(key, expanded.Value)
}
