// Package delta finds the files of one version of a Delta Lake table, by
// replaying its log as the Delta Transaction Log Protocol lays down.
package delta

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kindred/kindred/connectors/parquet"
)

// LogFolder is the name of the folder that makes its parent a table.
const LogFolder = "_delta_log"

// Read returns a version of the table in a folder; the latest for nil.
func Read(ctx context.Context, folder string, version *int64) (*parquet.Table, error) {
	table, err := read(ctx, folder, version)
	if err != nil {
		return nil, fmt.Errorf("the Delta table %s: %w", folder, err)
	}
	return table, nil
}

func read(ctx context.Context, folder string, version *int64) (*parquet.Table, error) {
	segment, err := findSegment(ctx, folder, version)
	if err != nil {
		return nil, err
	}
	state, err := replay(ctx, folder, segment)
	if err != nil {
		return nil, err
	}
	if err := state.checkSupport(); err != nil {
		return nil, err
	}
	table := &parquet.Table{Name: folder, Format: fmt.Sprintf("Delta version %d", segment.version), Version: &segment.version}
	columns, partitions, err := state.metadata.columns(state.protocol)
	if err != nil {
		return nil, err
	}
	table.Columns = columns
	for _, added := range state.files {
		file, err := added.dataFile(folder, partitions)
		if err != nil {
			return nil, err
		}
		table.Files = append(table.Files, file)
	}
	return table, nil
}

// readerFeatures are those that Kindred honours. Each file gives its own types,
// which covers the widening of types, and no variant can be a chosen column.
var readerFeatures = []string{
	"columnMapping", "deletionVectors", "v2Checkpoint", "timestampNtz", "vacuumProtocolCheck",
	"typeWidening", "typeWidening-preview", "variantType", "variantType-preview", "variantShredding", "variantShredding-preview",
}

func (s *state) checkSupport() error {
	const newestReader = 3
	switch {
	case s.protocol.MinReaderVersion == 0 || s.metadata.Schema == "":
		return errors.New("its log gives no protocol or no schema")
	case s.protocol.MinReaderVersion > newestReader:
		return fmt.Errorf("it needs reader version %d, and only those up to %d are supported", s.protocol.MinReaderVersion, newestReader)
	case s.metadata.Format.Provider != "parquet":
		return fmt.Errorf("its files are %q, and only Parquet is supported", s.metadata.Format.Provider)
	}
	for _, feature := range s.protocol.ReaderFeatures {
		if !slices.Contains(readerFeatures, feature) {
			return fmt.Errorf("its feature %q is not supported; export the table to Parquet", feature)
		}
	}
	return nil
}
