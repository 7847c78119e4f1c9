package config

import (
	"cmp"
	"errors"
	"time"

	"github.com/go-viper/mapstructure/v2"
	"github.com/spf13/viper"
	"go.yaml.in/yaml/v3"
)

// Resolve returns the validated settings of a run. asOf is its date, or empty.
func (d *Document) Resolve(asOf string) (*Config, error) {
	settings, err := d.decode(asOf, Keys())
	if err != nil {
		return nil, err
	}
	for i, grouping := range settings.Groupings {
		settings.Groupings[i].Column = cmp.Or(grouping.Column, grouping.Name)
	}
	return settings, settings.validate()
}

// Zone returns the configured time zone, which the run's date depends on.
func (d *Document) Zone() (*time.Location, error) {
	settings, err := d.decode("", keysUnder("timezone"))
	return settings.Timezone.Location, err
}

// LoadResults returns only where results are stored and the graph's name, if any,
// so that commands which read no source need none of its variables.
func LoadResults(options Options) (results Results, graph string, err error) {
	document, err := Read(options)
	if err != nil {
		return results, "", err
	}
	settings, err := document.decode("", append(keysUnder("results"), keysUnder("graph")...))
	if err != nil {
		return results, "", err
	}
	return settings.Results, settings.Graph, settings.Results.validate()
}

// decode fills in some keys, and reports all faults at once.
func (d *Document) decode(asOf string, keys []Key) (*Config, error) {
	var settings Config
	layers, variables := viper.New(), expander{asOf: asOf}
	for _, key := range keys {
		err := key.give(layers.SetDefault, written{node: d.fallback(key)})
		if value := d.values[key.Name]; err == nil && value.node != nil {
			value.node = variables.expandSetting(key, value.node)
			err = key.give(layers.Set, value)
		}
		if err != nil {
			return &settings, d.locateFault(key.Name, err)
		}
	}
	if err := variables.err(); err != nil {
		return &settings, err
	}
	var seen mapstructure.Metadata
	faults := d.explain(layers.Unmarshal(&settings, viper.DecodeHook(parseText), func(decoder *mapstructure.DecoderConfig) {
		decoder.TagName, decoder.Squash, decoder.Metadata = "key", true, &seen
	}))
	for _, name := range seen.Unused {
		faults = append(faults, d.locateFault(name, unknownKey(name)))
	}
	return &settings, errors.Join(faults...)
}

// give hands viper a value as text, or lists and maps of text. An empty one, as
// from ${VAR:-}, is no value.
func (k *Key) give(set func(key string, value any), value written) (err error) {
	if value.node.Kind == yaml.ScalarNode && value.node.Value == "" {
		return nil
	}
	if k.isPath {
		value.node.Value, err = value.locate(value.node.Value)
	}
	var plain any
	err = cmp.Or(err, value.node.Decode(&plain))
	set(k.Name, plain)
	return err
}
