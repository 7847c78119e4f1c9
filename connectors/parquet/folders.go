package parquet

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/format"
)

// refuseManagedTable fails if files lie in a table whose log says which of them
// count: it keeps deleted and rewritten rows in files that look like the rest.
// One file, named outright, means just that file.
func refuseManagedTable(location string, files []string) error {
	if files[0] == location {
		return nil
	}
	checked := map[string]bool{}
	for _, file := range files {
		path, err := filepath.Abs(file)
		if err != nil {
			return err
		}
		for folder := filepath.Dir(path); !checked[folder]; folder = filepath.Dir(folder) {
			checked[folder] = true
			if kind := managedTable(folder); kind != "" {
				return fmt.Errorf("%s is %s table, whose files may hold deleted or rewritten rows; export it to plain Parquet", folder, kind)
			}
		}
	}
	return nil
}

var icebergMetadata = regexp.MustCompile(`^(v\d+|\d+-[0-9a-f-]+)(\.gz)?\.metadata\.json(\.gz)?$`)

func managedTable(folder string) string {
	// A folder that cannot be listed gives no entries, and is no table's.
	entries, _ := os.ReadDir(filepath.Join(folder, "metadata"))
	switch {
	case exists(filepath.Join(folder, "_delta_log")):
		return "a Delta Lake"
	case exists(filepath.Join(folder, ".hoodie")):
		return "a Hudi"
	case slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return icebergMetadata.MatchString(entry.Name()) }):
		return "an Iceberg"
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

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
