package iceberg

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/iceberg-go"

	"github.com/kindred/kindred/connectors/location"
	"github.com/kindred/kindred/connectors/parquet"
)

// metadata is what Kindred needs of a table's metadata file.
type metadata struct {
	FormatVersion   int      `json:"format-version"`
	Location        string   `json:"location"`
	Schemas         []schema `json:"schemas"`
	CurrentSchemaID int      `json:"current-schema-id"`
	// OnlySchema is all that format version 1 requires.
	OnlySchema schema `json:"schema"`
	Specs      []struct {
		ID     int32 `json:"spec-id"`
		Fields []struct {
			ID        int    `json:"field-id"`
			SourceID  int    `json:"source-id"`
			Transform string `json:"transform"`
		} `json:"fields"`
	} `json:"partition-specs"`
	Snapshots         []snapshot `json:"snapshots"`
	CurrentSnapshotID *int64     `json:"current-snapshot-id"`
	Properties        struct {
		NameMapping string `json:"schema.name-mapping.default"`
	} `json:"properties"`

	// folder is where the table was found; empty if a catalog vouches for Location.
	folder string
}

type schema struct {
	ID     int `json:"schema-id"`
	Fields []struct {
		ID   int    `json:"id"`
		Name string `json:"name"`
		// Type is a name, or an object for a nested type.
		Type           json.RawMessage `json:"type"`
		InitialDefault json.RawMessage `json:"initial-default"`
	} `json:"fields"`
}

type snapshot struct {
	ID           int64  `json:"snapshot-id"`
	SchemaID     int    `json:"schema-id"`
	ManifestList string `json:"manifest-list"`
	KeyID        string `json:"key-id"`
	Summary      struct {
		DataFiles   *int `json:"total-data-files,string"`
		DeleteFiles *int `json:"total-delete-files,string"`
	} `json:"summary"`
}

var errEncrypted = errors.New("encrypted tables are not supported")

// snapshot returns the one with an id or, for nil, the current one, which a table
// that was never written to lacks.
func (m *metadata) snapshot(id *int64) (*snapshot, error) {
	if id == nil {
		if id = m.CurrentSnapshotID; id == nil || *id == -1 {
			return nil, nil
		}
	}
	at := slices.IndexFunc(m.Snapshots, func(s snapshot) bool { return s.ID == *id })
	switch {
	case at < 0:
		return nil, fmt.Errorf("there is no snapshot %d; it may have expired", *id)
	case m.Snapshots[at].KeyID != "":
		return nil, errEncrypted
	case m.Snapshots[at].ManifestList == "":
		return nil, errors.New("snapshots without a manifest list are not supported; rewrite the table's manifests")
	}
	return &m.Snapshots[at], nil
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
		column := parquet.TableColumn{Name: field.Name, ID: field.ID}
		for _, mapped := range mapping {
			if mapped.FieldID != nil && *mapped.FieldID == field.ID {
				column.StoredNames = mapped.Names
			}
		}
		columns = append(columns, column)
	}
	return columns, nil
}

// resolve finds a file where the table is now. Its paths are absolute, and would
// lead a copy of it back to the original.
func (m *metadata) resolve(uri string) (string, error) {
	if inside, found := strings.CutPrefix(uri, strings.TrimSuffix(m.Location, "/")+"/"); found && m.folder != "" {
		return location.Join(m.folder, inside), nil
	}
	return location.Resolve(m.Location, uri)
}
