package iceberg

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/iceberg-go"

	"github.com/kindred/kindred/connectors/location"
	"github.com/kindred/kindred/connectors/parquet"
)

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
	entries, err := location.ReadEach(ctx, len(manifests), func(ctx context.Context, i int) ([]entry, error) {
		return decodeFile(ctx, m, manifests[i].FilePath(), func(data *bytes.Reader) ([]entry, error) {
			return m.readManifest(manifests[i], data, schema)
		})
	})
	if err != nil {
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
	// Avro does not notice a file that is cut between two blocks.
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
		case e.sequence < 0:
			return nil, fmt.Errorf("%s has no sequence number, so it is unknown which deletes apply", e.uri)
		case e.content == iceberg.EntryContentEqDeletes:
		case strings.EqualFold(string(file.FileFormat()), "parquet"):
			e.Size, e.Partition = file.FileSizeBytes(), m.partition(schema, manifest.PartitionSpecID(), file)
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
