package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/invopop/jsonschema"
	validator "github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

var regenerate = flag.Bool("regenerate", false, "rewrite the files that are generated from the types")

const (
	configSchemaFile = "../../schemas/config.schema.json"
	resultSchemaFile = "../../schemas/result.schema.json"
	settingsPage     = "../../docs/configuration.md"
)

func TestGeneratedFilesFollowTheTypes(t *testing.T) {
	page, err := os.ReadFile(settingsPage)
	if err != nil {
		t.Fatal(err)
	}
	table := regexp.MustCompile(`(?m)^\| Key \| Default \|.*\n(\|.*\n)*`)
	for _, file := range []struct {
		path    string
		content []byte
	}{
		{configSchemaFile, indented(t, configSchema())},
		{resultSchemaFile, indented(t, resultSchema())},
		{settingsPage, table.ReplaceAllLiteral(page, settingsTable())},
	} {
		if *regenerate {
			if err := os.WriteFile(file.path, file.content, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if stored, err := os.ReadFile(file.path); err != nil || !bytes.Equal(stored, file.content) {
			t.Errorf("%s is out of date (%v); run go test ./cmd/kindred -run Generated -regenerate", file.path, err)
		}
	}
}

func indented(t *testing.T, schema *jsonschema.Schema) []byte {
	text, err := json.MarshalIndent(schema, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	return append(text, '\n')
}

func settingsTable() []byte {
	table := []byte("| Key | Default | Meaning |\n|---|---|---|\n")
	for _, key := range config.Keys() {
		fallback, meaning := "", key.Doc
		if key.Default != "" {
			fallback = "`" + key.Default + "`"
		}
		if key.Choices != nil {
			meaning += " One of `" + strings.Join(key.Choices, "`, `") + "`."
		}
		if key.Defining {
			meaning += " †"
		}
		table = fmt.Appendf(table, "| `%s` | %s | %s |\n", key.Name, fallback, meaning)
	}
	return table
}

func anyOf(types ...string) *jsonschema.Schema {
	schema := &jsonschema.Schema{}
	for _, name := range types {
		schema.AnyOf = append(schema.AnyOf, &jsonschema.Schema{Type: name})
	}
	return schema
}

func object() *jsonschema.Schema {
	return &jsonschema.Schema{Type: "object", Properties: jsonschema.NewProperties(), AdditionalProperties: jsonschema.FalseSchema}
}

func configSchema() *jsonschema.Schema {
	root := object()
	root.Version, root.Title = jsonschema.Version, "Kindred config"
	root.Properties.Set("$schema", &jsonschema.Schema{Type: "string"})
	for _, key := range config.Keys() {
		parent, name := root, key.Name
		for strings.Contains(name, ".") {
			section, leaf, _ := strings.Cut(name, ".")
			if _, exists := parent.Properties.Get(section); !exists {
				parent.Properties.Set(section, object())
			}
			parent, name = parent.Properties.Value(section), leaf
		}
		setting := valueSchema(key.Type, key.Choices)
		if setting.Description = key.Doc; key.Default != "" {
			setting.Description += " Default: " + key.Default + "."
		}
		parent.Properties.Set(name, setting)
	}
	return root
}

// valueSchema allows for text that YAML would take for a number, and for a ${VARIABLE} anywhere.
func valueSchema(goType reflect.Type, choices []string) *jsonschema.Schema {
	schema := &jsonschema.Schema{}
	switch kind := goType.Kind(); {
	case choices != nil:
		schema.AnyOf = []*jsonschema.Schema{{}}
		for _, choice := range choices {
			schema.AnyOf[0].Enum = append(schema.AnyOf[0].Enum, choice)
		}
	case kind == reflect.Pointer:
		return valueSchema(goType.Elem(), nil)
	case kind == reflect.Struct && goType.Field(0).Tag.Get("key") != "":
		schema = object()
		for _, field := range reflect.VisibleFields(goType) {
			if !field.Anonymous {
				schema.Properties.Set(field.Tag.Get("key"), valueSchema(field.Type, nil))
			}
		}
		schema.Required = []string{"name"}
		return schema
	case kind == reflect.Slice:
		schema.AnyOf = []*jsonschema.Schema{{Type: "array", Items: valueSchema(goType.Elem(), nil)}, valueSchema(goType.Elem(), nil)}
		return schema
	case kind == reflect.Bool:
		schema = anyOf("boolean")
	case goType == reflect.TypeFor[int64]():
		schema = anyOf("integer")
	case kind == reflect.Float64:
		schema = anyOf("number")
	default:
		return anyOf("string", "number", "boolean", "null")
	}
	schema.AnyOf = append(schema.AnyOf, &jsonschema.Schema{Type: "string", Pattern: `\$\{`}, &jsonschema.Schema{Type: "null"})
	return schema
}

func resultSchema() *jsonschema.Schema {
	structs := map[reflect.Type]bool{}
	reflector := jsonschema.Reflector{
		Anonymous: true, AllowAdditionalProperties: true,
		Mapper: func(goType reflect.Type) *jsonschema.Schema {
			if goType == reflect.TypeFor[kpa.Moment]() {
				return anyOf("string", "number", "null")
			}
			structs[goType] = goType.Kind() == reflect.Struct
			return nil
		},
	}
	root := reflector.Reflect(schemas.Result{})
	root.Title = "Kindred run --json"
	// The reflector does not know that a nil pointer is null.
	for goType, isStruct := range structs {
		if !isStruct {
			continue
		}
		properties := root.Definitions[goType.Name()].Properties
		for _, field := range reflect.VisibleFields(goType) {
			if property, listed := properties.Get(field.Tag.Get("json")); listed && field.Type.Kind() == reflect.Pointer {
				properties.Set(field.Tag.Get("json"), &jsonschema.Schema{AnyOf: []*jsonschema.Schema{property, {Type: "null"}}})
			}
		}
	}
	return root
}

func validate(t *testing.T, schemaFile string, document []byte) error {
	t.Helper()
	schema, err := validator.NewCompiler().Compile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	var value any
	if err := yaml.Unmarshal(document, &value); err != nil {
		t.Fatal(err)
	}
	return schema.Validate(value)
}

func TestSchemasAcceptWhatKindredReadsAndWrites(t *testing.T) {
	for _, path := range []string{"../../examples/quickstart.yaml", "../../examples/production/prod.yaml"} {
		document, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if err := validate(t, configSchemaFile, document); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
	for _, wrong := range []string{"edges: {form: a}", "edges: {repeats: merge}", "tuning: {bounds: [a, b]}"} {
		if validate(t, configSchemaFile, []byte(wrong)) == nil {
			t.Errorf("the schema accepts %s", wrong)
		}
	}
	store := "results.to=" + filepath.Join(t.TempDir(), "k.db")
	for _, flags := range [][]string{
		{}, {"--select", "totals"}, {"--time", "none"}, {"--as-of", "1990-01-01"},
		{"--as-of", "2024-01-31", "--set", "nodes=", "--set", "groupings=[]", "--set", "slices=[]"}, {"--as-of", "2024-01-31", "--set", "edges.directed=true"},
	} {
		output := mustRun(t, append([]string{"run", "-c", "../../examples/quickstart.yaml", "--json", "--set", store}, flags...)...)
		for line := range strings.Lines(output) {
			if err := validate(t, resultSchemaFile, []byte(line)); err != nil {
				t.Errorf("%v: %v", flags, err)
			}
		}
	}
}
