package config

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
)

// Key describes one setting, as the tags of [Config] declare it.
type Key struct {
	// Name is dotted, such as "edges.from".
	Name string
	Type reflect.Type
	Doc  string
	// Default is spelled as for --set.
	Default string
	// Choices lists the allowed values, if there are only a few.
	Choices []string
	// Defining is set if a change in the setting changes what the figures mean.
	Defining bool

	isPath bool
}

// Variable is the name of the environment variable that sets the key.
func (k *Key) Variable() string {
	return "KINDRED_" + strings.ToUpper(strings.ReplaceAll(k.Name, ".", "_"))
}

func (k *Key) isAddress() bool { return k.isPath || k.Name == "engine" }

func (k *Key) isSQL() bool {
	return strings.HasSuffix(k.Name, ".where") || strings.HasSuffix(k.Name, ".query")
}

// mayHoldSecrets allows for a URL that was given to the wrong key.
func (k *Key) mayHoldSecrets(value string) bool {
	return k.isAddress() || k.isSQL() || strings.Contains(value, "://")
}

// Keys lists every setting, in the order of [Config].
var Keys = sync.OnceValue(func() []Key { return keysOf(reflect.TypeFor[Config](), Key{}) })

func keysOf(section reflect.Type, parent Key) (keys []Key) {
	for field := range section.Fields() {
		key := Key{
			Name:     strings.Trim(parent.Name+"."+field.Tag.Get("key"), "."),
			Type:     field.Type,
			Doc:      field.Tag.Get("doc"),
			Default:  field.Tag.Get("default"),
			Defining: parent.Defining || field.Tag.Get("defining") != "",
			isPath:   field.Tag.Get("path") != "",
		}
		if choices := field.Tag.Get("enum"); choices != "" {
			key.Choices = strings.Split(choices, ",")
		}
		if key.Doc == "" {
			keys = append(keys, keysOf(field.Type, key)...)
		} else {
			keys = append(keys, key)
		}
	}
	return keys
}

// keysUnder lists the key or section of a name; "" is the whole config.
func keysUnder(name string) []Key {
	return slices.DeleteFunc(slices.Clone(Keys()), func(key Key) bool { return name != "" && !strings.HasPrefix(key.Name+".", name+".") })
}

func choicesOf(kind reflect.Type) []string {
	if i := slices.IndexFunc(Keys(), func(key Key) bool { return key.Type == kind }); i >= 0 {
		return Keys()[i].Choices
	}
	return nil
}

// namesIn lists keys, their sections, and the keys of their entries.
func namesIn(keys []Key) (names []string) {
	for _, key := range keys {
		section, _, _ := strings.Cut(key.Name, ".")
		names = append(names, key.Name, section)
		if key.Type.Kind() == reflect.Slice && key.Type.Elem().Kind() == reflect.Struct {
			names = append(names, namesIn(keysOf(key.Type.Elem(), key))...)
		}
	}
	return names
}

var entryIndex = regexp.MustCompile(`\[\d+\]`)

// unknownKey names the nearest real key. A key in the wrong section counts as near.
func unknownKey(name string) error {
	typed := entryIndex.ReplaceAllString(name, "")
	leaf := func(name string) string { return name[strings.LastIndex(name, ".")+1:] }
	distance := func(other string) int {
		return min(levenshtein.ComputeDistance(typed, other), levenshtein.ComputeDistance(leaf(typed), leaf(other))+1)
	}
	nearest := slices.MinFunc(namesIn(Keys()), func(a, b string) int { return distance(a) - distance(b) })
	return fmt.Errorf("unknown key %q; did you mean %q?", name, nearest)
}
