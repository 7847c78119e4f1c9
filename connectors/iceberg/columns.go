package iceberg

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/apache/iceberg-go"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/parquet"
)

type schema struct {
	ID     int     `json:"schema-id"`
	Fields []field `json:"fields"`
}

type field struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
	// Type is a name, or an object for a nested type.
	Type           json.RawMessage `json:"type"`
	InitialDefault json.RawMessage `json:"initial-default"`
}

// spec says how some of a table's files are partitioned.
type spec struct {
	ID     int32            `json:"spec-id"`
	Fields []partitionField `json:"fields"`
}

type partitionField struct {
	ID        int    `json:"field-id"`
	SourceID  int    `json:"source-id"`
	Transform string `json:"transform"`
}

// schemaFor returns the current schema or, for a pinned snapshot, that snapshot's own.
// A config may have been written after a renaming, and then gets the first later
// schema that has its columns.
func (m *metadata) schemaFor(request *connectors.Request, snapshot *snapshot) (*schema, error) {
	current := slices.IndexFunc(m.Schemas, func(s schema) bool { return s.ID == m.CurrentSchemaID })
	if current < 0 {
		return nil, fmt.Errorf("its metadata lacks the schema %d", m.CurrentSchemaID)
	}
	for i := range m.Schemas {
		if request.Version == nil || snapshot.SchemaID == nil || m.Schemas[i].ID < *snapshot.SchemaID {
			continue
		}
		var names []string
		for _, field := range m.Schemas[i].Fields {
			names = append(names, field.Name)
		}
		if _, _, err := request.Choose("", connectors.Columns{Names: names, Count: len(names)}); err == nil {
			return &m.Schemas[i], nil
		}
	}
	return &m.Schemas[current], nil
}

// columns go by field id. In a file that was added without ids, they go by the
// table's name mapping, and by nothing else.
func (m *metadata) columns(schema *schema) (columns []parquet.TableColumn, err error) {
	var mapping iceberg.NameMapping
	if text := m.Properties.NameMapping; text != "" {
		if err := json.Unmarshal([]byte(text), &mapping); err != nil {
			return nil, fmt.Errorf("its name mapping is damaged: %w", err)
		}
	}
	for _, field := range schema.Fields {
		// A default that is no JSON string is its own text.
		var text string
		if json.Unmarshal(field.InitialDefault, &text) != nil {
			text = string(field.InitialDefault)
		}
		column := parquet.TableColumn{Name: field.Name, ID: field.ID, Default: field.spell(text), IsUUID: string(field.Type) == `"uuid"`}
		for _, mapped := range mapping {
			if mapped.FieldID != nil && *mapped.FieldID == field.ID {
				column.StoredNames = mapped.Names
			}
		}
		columns = append(columns, column)
	}
	return columns, nil
}

// partition returns a file's values of the columns that it is partitioned by as they are.
func (m *metadata) partition(schema *schema, specID int32, file iceberg.DataFile) map[string]string {
	// Format version 1 may leave the ids of partition fields out.
	const firstPartitionID = 1000
	values := map[string]string{}
	for _, spec := range m.Specs {
		for i, partition := range spec.Fields {
			at := slices.IndexFunc(schema.Fields, func(f field) bool { return f.ID == partition.SourceID })
			value, given := file.Partition()[cmp.Or(partition.ID, firstPartitionID+i)]
			if spec.ID == specID && partition.Transform == "identity" && at >= 0 && given {
				values[schema.Fields[at].Name] = schema.Fields[at].spell(value)
			}
		}
	}
	return values
}

var (
	fractionalType = regexp.MustCompile(`^"(float|double|decimal)`)
	zeroFraction   = regexp.MustCompile(`\.0+$`)
)

// spell gives a value the text that it has when it is read from a file, in which 7.0 is 7.
func (f *field) spell(value any) string {
	layout := "2006-01-02T15:04:05.999999999"
	if bytes.HasPrefix(f.Type, []byte(`"timestamptz`)) {
		layout += "Z"
	}
	switch value := value.(type) {
	case nil:
		return ""
	case iceberg.Date:
		return value.ToTime().Format(time.DateOnly)
	case iceberg.Timestamp:
		return value.ToTime().Format(layout)
	case iceberg.TimestampNano:
		return value.ToTime().Format(layout)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case []byte:
		return string(value)
	}
	if fractionalType.Match(f.Type) {
		return zeroFraction.ReplaceAllString(fmt.Sprint(value), "")
	}
	return fmt.Sprint(value)
}
