package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kindred/kindred/config/secrets"
)

// Options say where settings come from. Later ones win: the defaults, File,
// the KINDRED_* variables, Sets, Flags.
type Options struct {
	// File is a YAML file; empty for none.
	File string
	// Sets are KEY=VALUE, with the value in YAML.
	Sets []string
	// Flags are the values of dedicated flags, taken as they are.
	Flags []Flag
}

// Flag is a command-line flag that stands for a key.
type Flag struct {
	Name, Key, Value string
}

// Document holds the settings as they were written, by key, before variables are expanded.
type Document struct {
	values map[string]written
}

// written is one key's value, with every scalar still the text that was typed.
type written struct {
	node *yaml.Node
	// origin is where it was written, for errors.
	origin string
	// folder is where a relative path in it starts; empty for the working folder.
	folder string
}

// Read gathers the settings and checks their keys.
func Read(options Options) (*Document, error) {
	var text []byte
	var err error
	if options.File != "" {
		if text, err = os.ReadFile(options.File); err != nil {
			return nil, fmt.Errorf("reading the config: %w", err)
		}
	}
	d, err := parse(options.File, string(text))
	if err != nil {
		return nil, err
	}
	for _, key := range Keys() {
		if text := os.Getenv(key.Variable()); text != "" {
			if err := d.setTyped(key.Name, text, key.Variable()); err != nil {
				return nil, err
			}
		}
	}
	for _, set := range options.Sets {
		if err := d.set(set); err != nil {
			return nil, err
		}
	}
	for _, flag := range options.Flags {
		d.values[flag.Key] = written{node: textNode(flag.Value), origin: flag.Name}
	}
	return d, nil
}

func (d *Document) has(key string) bool { return d.values[key].node != nil }

// gives also counts the keys that an entry of groupings stands for.
func (d *Document) gives(key string) bool {
	return d.has(key) || d.has("groupings") && (key == "nodes.group" || strings.HasPrefix(key, "groups."))
}

// LeavesToDefault reports whether a key has a default, and a stored config does not set it.
func LeavesToDefault(stored, key string) bool {
	d, err := parse("", stored)
	keys := keysUnder(key)
	return err == nil && len(keys) == 1 && keys[0].Default != "" && !d.gives(key)
}

// fallback is the value of a key that was given none.
func (d *Document) fallback(key Key) *yaml.Node {
	// The one default that depends on another key.
	if organic := d.values["tuning.organic.slice"].node; key.Name == "tuning.affinity" && organic != nil && new(expander).expand(organic.Value) != "" {
		return textNode("1")
	}
	node, _ := parseYAML(key.Default)
	return mapText(node, strings.Clone)
}

// locate makes a path absolute. Anything that is no path stays as it is.
func (w written) locate(location string) (string, error) {
	if location == "" || location == "-" || secrets.IsAddress(location) || filepath.IsAbs(location) {
		return location, nil
	}
	if inHome, found := strings.CutPrefix(location, "~/"); found {
		home, err := os.UserHomeDir()
		return filepath.Join(home, inHome), err
	}
	return filepath.Abs(filepath.Join(w.folder, location))
}
