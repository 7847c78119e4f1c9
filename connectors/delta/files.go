package delta

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"net/url"
	"path"
	"strings"

	"github.com/google/uuid"

	"github.com/kindred/kindred/connectors/location"
	"github.com/kindred/kindred/connectors/parquet"
)

// fileAction adds or removes a data file.
type fileAction struct {
	Path            string            `json:"path" parquet:"path,optional"`
	Size            int64             `json:"size" parquet:"size,optional"`
	PartitionValues map[string]string `json:"partitionValues" parquet:"partitionValues,optional"`
	Vector          vector            `json:"deletionVector" parquet:"deletionVector,optional"`
}

// vector describes a deletion vector; StorageType is empty if there is none.
type vector struct {
	StorageType  string `json:"storageType" parquet:"storageType,optional"`
	PathOrInline string `json:"pathOrInlineDv" parquet:"pathOrInlineDv,optional"`
	Offset       int32  `json:"offset" parquet:"offset,optional"`
	Size         int32  `json:"sizeInBytes" parquet:"sizeInBytes,optional"`
	Cardinality  int64  `json:"cardinality" parquet:"cardinality,optional"`
}

// fileKey is what a removal must match: a file with another vector is another file.
type fileKey struct {
	path, vector string
	offset       int32
}

// key resolves the path, since writers differ in how they spell one.
func (f *fileAction) key(folder string) fileKey {
	path, err := resolve(folder, f.Path)
	if err != nil {
		path = f.Path
	}
	return fileKey{path, f.Vector.StorageType + f.Vector.PathOrInline, f.Vector.Offset}
}

func (f *fileAction) dataFile(folder string, partitions map[string]string) (file parquet.DataFile, err error) {
	file = parquet.DataFile{Size: f.Size, Partition: map[string]string{}}
	for key, value := range f.PartitionValues {
		if name, known := partitions[strings.ToLower(key)]; known {
			file.Partition[name] = value
		}
	}
	if file.Path, err = resolve(folder, f.Path); err != nil || f.Vector.StorageType == "" {
		return file, err
	}
	if file.Vector, err = f.Vector.locate(folder); err != nil {
		err = fmt.Errorf("the deletion vector of %s: %w", f.Path, err)
	}
	return file, err
}

func resolve(folder, uri string) (string, error) {
	name, err := url.PathUnescape(uri)
	if err != nil {
		return "", fmt.Errorf("the path %q: %w", uri, err)
	}
	return location.Resolve(folder, name)
}

func (v *vector) locate(folder string) (found *parquet.DeletionVector, err error) {
	// A file of vectors starts with a byte for its version.
	found = &parquet.DeletionVector{Offset: max(int64(v.Offset), 1), Size: int64(v.Size), Count: v.Cardinality}
	switch v.StorageType {
	case "i":
		found.Inline, err = decodeZ85(v.PathOrInline)
	case "p":
		found.Path, err = resolve(folder, v.PathOrInline)
	case "u":
		// A subfolder, which may be empty, comes before the UUID.
		const idLength = 20
		end := max(len(v.PathOrInline)-idLength, 0)
		id, err := decodeZ85(v.PathOrInline[end:])
		if err != nil || len(id) != len(uuid.UUID{}) {
			return nil, errNotZ85
		}
		found.Path = location.Join(folder, path.Join(v.PathOrInline[:end], "deletion_vector_"+uuid.UUID(id).String()+".bin"))
	default:
		err = fmt.Errorf("the storage type %q is not supported", v.StorageType)
	}
	return found, err
}

var errNotZ85 = errors.New("its Z85 text is damaged")

// decodeZ85 makes four bytes of each five digits in base 85.
func decodeZ85(text string) ([]byte, error) {
	const digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"
	data, number := []byte{}, 0
	for i := range len(text) {
		digit := strings.IndexByte(digits, text[i])
		if number = 85*number + digit; digit < 0 || number > math.MaxUint32 || len(text)%5 != 0 {
			return nil, errNotZ85
		}
		if i%5 == 4 {
			data, number = binary.BigEndian.AppendUint32(data, uint32(number)), 0
		}
	}
	return data, nil
}
