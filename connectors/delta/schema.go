package delta

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/kindred/kindred/connectors/parquet"
)

type metadata struct {
	Format struct {
		Provider string `json:"provider" parquet:"provider,optional"`
	} `json:"format" parquet:"format,optional"`
	Schema           string            `json:"schemaString" parquet:"schemaString,optional"`
	PartitionColumns []string          `json:"partitionColumns" parquet:"partitionColumns,optional,list"`
	Configuration    map[string]string `json:"configuration" parquet:"configuration,optional"`
}

// columns returns the table's columns, and the name of each partition column by
// the key, in lower case, that the log gives its values under.
func (m *metadata) columns(p protocol) (columns []parquet.TableColumn, partitions map[string]string, err error) {
	var schema struct {
		Fields []struct {
			Name     string `json:"name"`
			Metadata struct {
				ID           int    `json:"delta.columnMapping.id"`
				PhysicalName string `json:"delta.columnMapping.physicalName"`
			} `json:"metadata"`
		} `json:"fields"`
	}
	if err := json.Unmarshal([]byte(m.Schema), &schema); err != nil {
		return nil, nil, fmt.Errorf("its schema is damaged: %w", err)
	}
	// The setting counts only under a protocol that has the feature.
	mode := "none"
	if p.MinReaderVersion == 2 || slices.Contains(p.ReaderFeatures, "columnMapping") {
		mode = strings.ToLower(cmp.Or(m.Configuration["delta.columnMapping.mode"], mode))
	}
	if !slices.Contains([]string{"none", "name", "id"}, mode) {
		return nil, nil, fmt.Errorf("its column mapping mode %q is not supported", mode)
	}
	partitions = map[string]string{}
	for _, field := range schema.Fields {
		column, stored := parquet.TableColumn{Name: field.Name}, field.Name
		if mode != "none" {
			stored = cmp.Or(field.Metadata.PhysicalName, stored)
		}
		switch {
		case slices.ContainsFunc(m.PartitionColumns, func(name string) bool { return strings.EqualFold(name, field.Name) }):
			partitions[strings.ToLower(stored)] = field.Name
		case mode == "id":
			column.ID = field.Metadata.ID
		default:
			column.StoredNames = []string{stored}
		}
		columns = append(columns, column)
	}
	return columns, partitions, nil
}
