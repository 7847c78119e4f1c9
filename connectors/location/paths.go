package location

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// IsRemote reports whether a path is in a bucket. Hadoop spells the scheme s3a
// or s3n, and the tables that it writes hold such paths.
func IsRemote(path string) bool {
	scheme, _, found := strings.Cut(path, "://")
	return found && (scheme == "s3" || scheme == "s3a" || scheme == "s3n")
}

// IsPipe reports whether a location can be read only once: standard input, a
// named pipe or a device.
func IsPipe(location string) bool {
	info, err := os.Stat(location)
	return location == StandardInput || err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// IsHidden reports whether a file or folder of this name is skipped in a search.
func IsHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
}

// Join returns the path of a name in a folder.
func Join(folder, name string) string {
	if IsRemote(folder) {
		return strings.TrimSuffix(folder, "/") + "/" + name
	}
	return filepath.Join(folder, name)
}

// Parent returns the folder that holds a path, which is absolute on a disk. The
// root of a disk or bucket is its own parent.
func Parent(path string) string {
	if !IsRemote(path) {
		if absolute, err := filepath.Abs(path); err == nil {
			path = absolute
		}
		return filepath.Dir(path)
	}
	path = strings.TrimSuffix(path, "/")
	if strings.Count(path, "/") == len("//") {
		return path
	}
	return path[:strings.LastIndexByte(path, '/')]
}

var uriScheme = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*:/`)

// Resolve returns the path of a file that a table in a folder names, by a URI or
// by a path that may be relative.
func Resolve(folder, name string) (string, error) {
	switch scheme := uriScheme.FindString(name); {
	case scheme == "file:/":
		return filepath.Clean(strings.TrimPrefix(name, "file:")), nil
	case IsRemote(name), strings.HasPrefix(name, "/"):
		return name, nil
	case scheme != "":
		return "", fmt.Errorf("the table keeps files at %s/, but only local files and s3:// are supported", scheme)
	}
	return Join(folder, name), nil
}
