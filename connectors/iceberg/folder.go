package iceberg

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strconv"

	"github.com/klauspost/compress/gzip"

	"github.com/kindred/kindred/connectors/location"
)

// MetadataFolder is the name of the folder that holds a table's metadata files.
const MetadataFolder = "metadata"

// maxMetadata is far past the metadata of a table with a million snapshots.
const maxMetadata = 1 << 30

var metadataName = regexp.MustCompile(`^(?:v(\d+)|(\d+)-[0-9a-f-]+)(\.gz)?\.metadata\.json(\.gz)?$`)

// IsTable reports whether a folder that has a [MetadataFolder] is a table.
func IsTable(ctx context.Context, folder string) (bool, error) {
	versions, _, err := listVersions(ctx, folder)
	return len(versions) > 0, err
}

func listVersions(ctx context.Context, folder string) (versions map[int][]location.File, latest int, err error) {
	files, err := location.Children(ctx, location.Join(folder, MetadataFolder))
	versions = map[int][]location.File{}
	for _, file := range files {
		if match := metadataName.FindStringSubmatch(path.Base(file.Path)); match != nil {
			version, _ := strconv.Atoi(match[1] + match[2])
			versions[version], latest = append(versions[version], file), max(latest, version)
		}
	}
	return versions, latest, err
}

// findMetadata returns the metadata file that is named, or a folder's latest.
func findMetadata(ctx context.Context, from string) (location.File, error) {
	if IsMetadataFile(from) {
		return location.Stat(ctx, from)
	}
	versions, latest, err := listVersions(ctx, from)
	if err != nil {
		return location.File{}, err
	}
	// Rivals come of a commit that failed or, at the start, of a table that was dropped and made again.
	for _, version := range []int{latest, 0} {
		if rivals := versions[version]; len(rivals) > 1 {
			return location.File{}, fmt.Errorf("%s and %s have one number, so only a catalog knows the table's state; name the catalog, or the current metadata file",
				rivals[0].Path, path.Base(rivals[1].Path))
		}
	}
	if len(versions) == 0 {
		return location.File{}, errors.New("it has no metadata file")
	}
	return versions[latest][0], nil
}

func readMetadata(ctx context.Context, from string) (*metadata, error) {
	file, err := findMetadata(ctx, from)
	if err != nil {
		return nil, err
	}
	var m *metadata
	data, err := file.Bytes(ctx, 0, min(file.Size, maxMetadata))
	if err == nil {
		m, err = parseMetadata(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	if !IsMetadataFile(from) {
		m.folder = from
	} else if parent := location.Parent(from); path.Base(parent) == MetadataFolder {
		m.folder = location.Parent(parent)
	}
	return m, nil
}

func parseMetadata(data []byte) (*metadata, error) {
	var text io.Reader = bytes.NewReader(data)
	if plain, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		text = io.LimitReader(plain, maxMetadata)
	}
	var m metadata
	if err := json.NewDecoder(text).Decode(&m); err != nil {
		return nil, fmt.Errorf("the file is damaged: %w", err)
	}
	return &m, nil
}
