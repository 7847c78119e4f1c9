package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/viper"
	"go.yaml.in/yaml/v3"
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

// Document holds the settings as they were written, before variables are expanded.
type Document struct {
	layers *viper.Viper
}

// written is one key's value, with every scalar still the text that was typed.
type written struct {
	node *yaml.Node
	// origin is where it was written, for errors; empty for a default.
	origin string
	// folder is where a relative path in it starts; empty for the working folder.
	folder string
}

// assignment gives a key a value.
type assignment struct {
	key   string
	value written
}

// Read gathers the settings and checks their keys.
func Read(options Options) (*Document, error) {
	decoders := viper.NewCodecRegistry()
	layers := viper.NewWithOptions(viper.WithDecoderRegistry(decoders))
	for _, key := range Keys() {
		if err := layers.BindEnv(key.Name, key.Variable()); err != nil {
			return nil, err
		}
	}
	if options.File != "" {
		path, err := filepath.Abs(options.File)
		if err != nil {
			return nil, err
		}
		if err := decoders.RegisterCodec("yaml", fileCodec{name: options.File, folder: filepath.Dir(path)}); err != nil {
			return nil, err
		}
		layers.SetConfigFile(path)
		layers.SetConfigType("yaml")
		if err := layers.ReadInConfig(); err != nil {
			if parsing, ok := errors.AsType[viper.ConfigParseError](err); ok {
				return nil, parsing.Unwrap()
			}
			return nil, fmt.Errorf("reading the config: %w", err)
		}
	}
	for _, set := range options.Sets {
		assignments, err := parseSet(set)
		if err != nil {
			return nil, err
		}
		for _, assigned := range assignments {
			layers.Set(assigned.key, assigned.value)
		}
	}
	for _, flag := range options.Flags {
		layers.Set(flag.Key, written{node: textNode(flag.Value), origin: flag.Name})
	}
	return &Document{layers}, nil
}

// value returns what is in force for a key; its node is nil if nothing is.
func (d *Document) value(key Key) (value written, err error) {
	switch layer := d.layers.Get(key.Name).(type) {
	case written:
		value = layer
	case string:
		value.origin = key.Variable()
		if value.node, err = parseTyped(key, layer); err != nil {
			return value, fmt.Errorf("%s: %w", value.origin, err)
		}
	}
	if value.node == nil || isNull(value.node) {
		value = written{}
		if key.Default != "" {
			value.node, err = parseTyped(key, key.Default)
		}
	}
	return value, err
}

// locate makes a path absolute. Anything that is no path stays as it is.
func (w written) locate(location string) (string, error) {
	if location == "" || location == "-" || strings.Contains(location, "://") || filepath.IsAbs(location) {
		return location, nil
	}
	folder := w.folder
	if folder == "" {
		var err error
		if folder, err = os.Getwd(); err != nil {
			return "", err
		}
	}
	return filepath.Join(folder, location), nil
}
