package connectors

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Files lists, in path order, the files that a file name, folder or glob stands
// for. Folders are searched in depth. Names that start with "." or "_", such as
// _SUCCESS, are skipped unless they are given outright.
func Files(location string) ([]string, error) {
	roots := []string{location}
	if _, err := os.Stat(location); err != nil {
		if !errors.Is(err, fs.ErrNotExist) || !strings.ContainsAny(location, "*?[") {
			return nil, err
		}
		if roots, err = filepath.Glob(location); err != nil {
			return nil, fmt.Errorf("%s: %w", location, err)
		}
		if !isHidden(location) {
			roots = slices.DeleteFunc(roots, isHidden)
		}
	}
	var files []string
	for _, root := range roots {
		found, err := filesUnder(root)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: no files found", location)
	}
	slices.Sort(files)
	return files, nil
}

// filesUnder follows links, which filepath.WalkDir would skip without a word.
func filesUnder(path string) (files []string, err error) {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return []string{path}, err
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if isHidden(entry.Name()) {
			continue
		}
		found, err := filesUnder(filepath.Join(path, entry.Name()))
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	return files, nil
}

func isHidden(path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
}
