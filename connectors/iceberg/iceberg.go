// Package iceberg finds the files of one snapshot of an Iceberg table, as the
// Iceberg Table Spec lays down.
//
// iceberg-go reads the manifests. Its table and catalog packages are not linked:
// they bring a query engine, and Kindred reads the Parquet files itself.
package iceberg

import (
	"context"
	"fmt"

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
	switch {
	case config.IsCatalog(request.From):
		m, err = askCatalog(ctx, request.From, request.Table)
	case IsMetadataFile(request.From):
		m, err = readNamed(ctx, request.From)
	default:
		m, err = readLatest(ctx, request.From)
	}
	if err != nil {
		return err
	}
	const newestFormat = 3
	if m.FormatVersion < 1 || m.FormatVersion > newestFormat {
		return fmt.Errorf("its format version %d is not supported; those from 1 to %d are", m.FormatVersion, newestFormat)
	}
	m.upgrade()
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
