package iceberg

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/apache/iceberg-go"
	"golang.org/x/sync/errgroup"

	"github.com/kindred/kindred/connectors/parquet"
)

// filesAtOnce is well above the cores, since a small file in a bucket is mostly a wait.
const filesAtOnce = 16

// entry is a live file of a snapshot, without its statistics.
type entry struct {
	parquet.DataFile
	// uri is the path as the table spells it.
	uri      string
	content  iceberg.ManifestEntryContent
	sequence int64
	// target is the uri of the data file that a deletion vector is for.
	target string
}

func (m *metadata) dataFiles(ctx context.Context, snapshot *snapshot, schema *schema) ([]parquet.DataFile, error) {
	manifests, err := decodeFile(ctx, m, snapshot.ManifestList, func(data *bytes.Reader) ([]iceberg.ManifestFile, error) {
		return iceberg.ReadManifestList(data)
	})
	if err != nil {
		return nil, err
	}
	entries := make([][]entry, len(manifests))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(filesAtOnce)
	for i, manifest := range manifests {
		group.Go(func() (err error) {
			entries[i], err = decodeFile(running, m, manifest.FilePath(), func(data *bytes.Reader) ([]entry, error) {
				return m.readManifest(manifest, data, schema)
			})
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var data, deletes []entry
	for _, e := range slices.Concat(entries...) {
		if e.content == iceberg.EntryContentData {
			data = append(data, e)
		} else {
			deletes = append(deletes, e)
		}
	}
	// Avro does not notice a file that is cut between two blocks.
	if total := snapshot.Summary; total.DataFiles != nil && *total.DataFiles > len(data) || total.DeleteFiles != nil && *total.DeleteFiles > len(deletes) {
		return nil, fmt.Errorf("the manifests of snapshot %d list fewer files than its summary counts", snapshot.ID)
	}
	return applyDeletes(ctx, data, deletes)
}

func decodeFile[T any](ctx context.Context, m *metadata, uri string, decode func(*bytes.Reader) ([]T, error)) (decoded []T, err error) {
	path, err := m.resolve(uri)
	if err != nil {
		return nil, err
	}
	file, err := parquet.FindFile(ctx, path)
	if err != nil {
		return nil, err
	}
	// iceberg-go panics if a file's Avro schema lacks a field that it expects.
	defer func() {
		if recover() != nil {
			err = fmt.Errorf("%s: the file is damaged", path)
		}
	}()
	data, err := file.Bytes(ctx, 0, file.Size)
	if err == nil {
		decoded, err = decode(bytes.NewReader(data))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return decoded, nil
}

func (m *metadata) readManifest(manifest iceberg.ManifestFile, data *bytes.Reader, schema *schema) (entries []entry, err error) {
	if data.Size() < manifest.Length() {
		return nil, fmt.Errorf("the file has %d bytes, but the table lists it with %d", data.Size(), manifest.Length())
	}
	listed, err := iceberg.ReadManifest(manifest, data, true)
	if err != nil {
		return nil, err
	}
	for _, one := range listed {
		file := one.DataFile()
		e := entry{uri: file.FilePath(), content: file.ContentType(), sequence: one.SequenceNum()}
		if e.Path, err = m.resolve(e.uri); err != nil {
			return nil, err
		}
		switch target, offset, size := file.ReferencedDataFile(), file.ContentOffset(), file.ContentSizeInBytes(); {
		case len(file.KeyMetadata()) > 0:
			return nil, errEncrypted
		case e.content == iceberg.EntryContentEqDeletes:
		case file.FileFormat() == iceberg.ParquetFile:
			e.Size, e.Constants = file.FileSizeBytes(), m.constants(schema, manifest.PartitionSpecID(), file)
		case e.content == iceberg.EntryContentPosDeletes && target != nil && offset != nil && size != nil:
			const lengthAndChecksum = 8
			e.target, e.Vector = *target, &parquet.DeletionVector{Path: e.Path, Offset: *offset, Size: *size - lengthAndChecksum, Count: file.Count()}
		default:
			return nil, fmt.Errorf("%s is %s, and only Parquet is supported", e.uri, file.FileFormat())
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// constants gives a column that a file lacks its partition value, if the table is
// partitioned by that very column, and otherwise its initial default.
func (m *metadata) constants(schema *schema, specID int32, file iceberg.DataFile) map[string]string {
	// Format version 1 may leave the ids of partition fields out.
	const firstPartitionID = 1000
	constants := map[string]string{}
	for _, field := range schema.Fields {
		if text := ""; json.Unmarshal(field.InitialDefault, &text) == nil {
			constants[field.Name] = text
		} else if field.InitialDefault != nil {
			constants[field.Name] = string(field.InitialDefault)
		}
		for _, spec := range m.Specs {
			for i, partition := range spec.Fields {
				if spec.ID == specID && partition.SourceID == field.ID && partition.Transform == "identity" {
					constants[field.Name] = partitionText(file, cmp.Or(partition.ID, firstPartitionID+i), bytes.HasPrefix(field.Type, []byte(`"timestamptz`)))
				}
			}
		}
	}
	return constants
}

func partitionText(file iceberg.DataFile, id int, hasZone bool) string {
	layout := "2006-01-02T15:04:05.999999999"
	if hasZone {
		layout += "Z"
	}
	switch value := file.Partition()[id].(type) {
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
	default:
		return fmt.Sprint(value)
	}
}
