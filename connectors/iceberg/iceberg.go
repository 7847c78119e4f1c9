// Package iceberg finds the files of one snapshot of an Iceberg table, as the
// Iceberg Table Spec lays down.
//
// iceberg-go reads the manifests. Its table and catalog packages are not linked:
// they bring a query engine, and Kindred reads the Parquet files itself.
package iceberg

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/parquet"
)

// Read returns the snapshot that a request asks for, of the table whose folder,
// metadata file or REST catalog it names.
func Read(ctx context.Context, request *connectors.Request) (*parquet.Table, error) {
	name := request.From
	if config.IsCatalog(request.From) {
		name = request.Table
	}
	table := &parquet.Table{Name: name, Format: "Iceberg"}
	if err := read(ctx, request, table); err != nil {
		return nil, fmt.Errorf("the Iceberg table %s: %w", name, err)
	}
	return table, nil
}

func read(ctx context.Context, request *connectors.Request, table *parquet.Table) (err error) {
	var m *metadata
	if config.IsCatalog(request.From) {
		m, err = askCatalog(ctx, request.From, request.Table)
	} else {
		m, err = readMetadata(ctx, request.From)
	}
	if err != nil {
		return err
	}
	const newestFormat = 3
	if m.FormatVersion < 1 || m.FormatVersion > newestFormat {
		return fmt.Errorf("its format version %d is not supported; those from 1 to %d are", m.FormatVersion, newestFormat)
	}
	snapshot, err := m.snapshot(request.Version)
	if err != nil {
		return err
	}
	schema, err := m.schemaFor(request, snapshot)
	if err != nil {
		return err
	}
	if table.Columns, err = m.columns(schema); err != nil || snapshot == nil {
		return err
	}
	table.Format, table.Version = fmt.Sprintf("Iceberg snapshot %d", snapshot.ID), &snapshot.ID
	table.Files, err = m.dataFiles(ctx, snapshot, schema)
	return err
}

// schemaFor returns the current schema. A config that pins a snapshot may be older
// than a renaming, and then gets the newest schema that has its columns.
func (m *metadata) schemaFor(request *connectors.Request, snapshot *snapshot) (*schema, error) {
	schemas := m.Schemas
	if schemas == nil {
		schemas, m.CurrentSchemaID = []schema{m.OnlySchema}, m.OnlySchema.ID
	}
	current := slices.IndexFunc(schemas, func(s schema) bool { return s.ID == m.CurrentSchemaID })
	if current < 0 {
		return nil, fmt.Errorf("its metadata lacks the schema %d", m.CurrentSchemaID)
	}
	for i := current; request.Version != nil && i >= 0 && schemas[i].ID >= snapshot.SchemaID; i-- {
		var names []string
		for _, field := range schemas[i].Fields {
			names = append(names, field.Name)
		}
		if _, _, err := request.Choose("", connectors.Columns{Names: names, Count: len(names)}); err == nil {
			return &schemas[i], nil
		}
	}
	return &schemas[current], nil
}

// IsMetadataFile reports whether a path is named as a table's metadata is.
func IsMetadataFile(path string) bool {
	return strings.HasSuffix(strings.TrimSuffix(path, ".gz"), ".metadata.json")
}
