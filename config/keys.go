package config

import (
	"fmt"
	"reflect"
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
	field  []int
}

// Variable is the name of the environment variable that sets the key.
func (k *Key) Variable() string {
	return "KINDRED_" + strings.ToUpper(strings.ReplaceAll(k.Name, ".", "_"))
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
			field:    slices.Concat(parent.field, field.Index),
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

func findKey(name string) (Key, bool) {
	i := slices.IndexFunc(Keys(), func(key Key) bool { return key.Name == name })
	if i < 0 {
		return Key{}, false
	}
	return Keys()[i], true
}

func isSection(name string) bool {
	return slices.ContainsFunc(Keys(), func(key Key) bool { return strings.HasPrefix(key.Name, name+".") })
}

// unknownKey names the nearest real key. A key in the wrong section counts as near.
func unknownKey(name string) error {
	leaf := func(name string) string { return name[strings.LastIndex(name, ".")+1:] }
	var nearest string
	least := len(name) + 100
	for _, key := range Keys() {
		section, _, _ := strings.Cut(key.Name, ".")
		for _, candidate := range []string{key.Name, section} {
			distance := min(levenshtein.ComputeDistance(name, candidate), levenshtein.ComputeDistance(leaf(name), leaf(candidate))+1)
			if distance < least {
				nearest, least = candidate, distance
			}
		}
	}
	return fmt.Errorf("unknown key %q; did you mean %q?", name, nearest)
}
