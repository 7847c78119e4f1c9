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
// _SUCCESS, are skipped unless they are given outright. A file that links lead
// to by several ways is listed once. A path into an archive stands for itself.
func Files(location string) ([]string, error) {
	roots := []string{location}
	if _, err := os.Stat(location); err != nil {
		if _, _, ok := SplitArchive(location); ok {
			return roots, nil
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if !strings.ContainsAny(location, "*?[") {
			return nil, fmt.Errorf("%s: %w", location, errors.Unwrap(err))
		}
		if roots, err = filepath.Glob(location); err != nil {
			return nil, fmt.Errorf("%s: %w", location, err)
		}
		roots = slices.DeleteFunc(roots, func(match string) bool { return matchesHidden(location, match) })
	}
	search := fileSearch{seen: map[string]bool{}}
	for _, root := range roots {
		if err := search.add(root); err != nil {
			return nil, err
		}
	}
	if len(search.files) == 0 {
		return nil, fmt.Errorf("%s: no files found", location)
	}
	slices.Sort(search.files)
	return search.files, nil
}

type fileSearch struct {
	files []string
	// seen holds the paths that links resolve to.
	seen map[string]bool
}

// add follows links, which filepath.WalkDir would skip without a word.
func (s *fileSearch) add(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	// The link of a shell's process substitution leads to no path.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		if target, _ = filepath.Abs(target); s.seen[target] {
			return nil
		}
		s.seen[target] = true
	}
	if !info.IsDir() {
		s.files = append(s.files, path)
		return nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if IsHidden(entry.Name()) {
			continue
		}
		if err := s.add(filepath.Join(path, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

// IsHidden reports whether a file or folder of this name is skipped in a search.
func IsHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
}

// matchesHidden reports whether a wildcard, at any depth, stood for a hidden name.
func matchesHidden(pattern, match string) bool {
	for pattern, match = filepath.Clean(pattern), filepath.Clean(match); match != filepath.Dir(match); {
		if IsHidden(filepath.Base(match)) && !IsHidden(filepath.Base(pattern)) {
			return true
		}
		pattern, match = filepath.Dir(pattern), filepath.Dir(match)
	}
	return false
}

// SplitArchive splits a path that leads through a file, such as
// graph.zip/graph.edges, into that file and the member's name.
func SplitArchive(path string) (archive, member string, ok bool) {
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '/') {
		if info, err := os.Stat(path[:end]); err == nil {
			if end >= len(path)-1 || !info.Mode().IsRegular() {
				break
			}
			return path[:end], path[end+1:], true
		}
	}
	return "", "", false
}
