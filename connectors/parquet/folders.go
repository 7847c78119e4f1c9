package parquet

import (
	"net/url"
	"path/filepath"
	"strings"

	"github.com/parquet-go/parquet-go/format"
)

// addPartitions adds a text column for each folder named key=value below the
// location, as Hive and Spark write them, unless the file stores that column.
func (p *part) addPartitions(location string) {
	given := strings.Split(filepath.ToSlash(filepath.Clean(location)), "/")
	folders := strings.Split(filepath.ToSlash(filepath.Dir(p.path)), "/")
	for len(given) > 0 && len(folders) > 0 && given[0] == folders[0] {
		given, folders = given[1:], folders[1:]
	}
	for _, folder := range folders {
		key, value, found := strings.Cut(folder, "=")
		if key = unescape(key); !found || key == "" || p.named(key) != nil {
			continue
		}
		if value = unescape(value); value == "__HIVE_DEFAULT_PARTITION__" {
			value = ""
		}
		p.fields = append(p.fields, field{name: key, physical: format.ByteArray, kind: text, partition: &value})
	}
}

func unescape(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		return plain
	}
	return name
}
