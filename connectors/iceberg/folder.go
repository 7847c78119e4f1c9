package iceberg

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/kindred/kindred/connectors/location"
)

// MetadataFolder is the name of the folder that holds a table's metadata files.
const MetadataFolder = "metadata"

// maxMetadata is far past the metadata of a table with a million snapshots.
const maxMetadata = 1 << 30

// numberedName starts with v7, or with 00007 and a UUID.
var numberedName = regexp.MustCompile(`^(?:v(\d+)|(\d+)-[0-9a-f-]{36})[.-]`)

// IsMetadataFile reports whether a path is named as a table's metadata is.
func IsMetadataFile(path string) bool {
	return strings.HasSuffix(strings.TrimSuffix(path, ".gz"), ".metadata.json")
}

// IsTable reports whether a folder that has a [MetadataFolder] is a table.
func IsTable(ctx context.Context, folder string) (bool, error) {
	versions, err := listVersions(ctx, folder)
	return len(versions) > 0, err
}

// listVersions groups a folder's metadata files by the number in their names, lowest
// first. Those without one come before all.
func listVersions(ctx context.Context, folder string) (versions [][]location.File, err error) {
	files, err := location.Children(ctx, location.Join(folder, MetadataFolder))
	byNumber := map[int][]location.File{}
	for _, file := range files {
		number := -1
		if match := numberedName.FindStringSubmatch(path.Base(file.Path)); match != nil {
			number, _ = strconv.Atoi(match[1] + match[2])
		}
		if IsMetadataFile(file.Path) {
			byNumber[number] = append(byNumber[number], file)
		}
	}
	for _, number := range slices.Sorted(maps.Keys(byNumber)) {
		versions = append(versions, byNumber[number])
	}
	return versions, err
}

// readLatest reads a folder's metadata file with the highest number, unless that may
// not be the last one written.
func readLatest(ctx context.Context, folder string) (*metadata, error) {
	versions, err := listVersions(ctx, folder)
	if len(versions) == 0 || err != nil {
		return nil, cmp.Or(err, errors.New("it has no metadata file"))
	}
	const advice = ", so only a catalog knows the table's state; name the catalog, or the current metadata file"
	latest := versions[len(versions)-1]
	if len(latest) > 1 {
		return nil, fmt.Errorf("the names of %s and %s do not say which is current"+advice, latest[0].Path, path.Base(latest[1].Path))
	}
	m, err := readMetadata(ctx, latest[0])
	if err != nil {
		return nil, err
	}
	// The numbers start again where a table is dropped and made anew, or moves to another
	// catalog. A file of the new series then has the lowest number, or shares one.
	var shared []location.File
	for _, files := range versions {
		if len(files) > 1 {
			shared = files
		}
	}
	for _, file := range slices.Concat(versions[0], shared) {
		// Old files are cleaned away at any time, so one that cannot be read is no fault.
		if other, err := readMetadata(ctx, file); err == nil && other.Updated > m.Updated {
			return nil, fmt.Errorf("%s is newer than %s, whose number is higher"+advice, file.Path, path.Base(latest[0].Path))
		}
	}
	m.folder = folder
	return m, nil
}

// readNamed reads a metadata file that is named outright.
func readNamed(ctx context.Context, name string) (*metadata, error) {
	file, err := location.Stat(ctx, name)
	if err != nil {
		return nil, err
	}
	m, err := readMetadata(ctx, file)
	if parent := location.Parent(name); err == nil && path.Base(parent) == MetadataFolder {
		m.folder = location.Parent(parent)
	}
	return m, err
}

func readMetadata(ctx context.Context, file location.File) (m *metadata, err error) {
	data, err := file.Bytes(ctx, 0, min(file.Size, maxMetadata))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	if plain, notGzip := gzip.NewReader(bytes.NewReader(data)); notGzip == nil {
		data, err = io.ReadAll(io.LimitReader(plain, maxMetadata))
	}
	m = &metadata{}
	if err := cmp.Or(err, json.Unmarshal(data, m)); err != nil {
		return nil, fmt.Errorf("%s: the file is damaged: %w", file.Path, err)
	}
	return m, nil
}
