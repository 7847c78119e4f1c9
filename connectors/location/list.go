package location

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// Listing is what a file name, folder or glob stands for.
type Listing struct {
	// Files are in path order. There is at least one.
	Files []File
	// Searched is set unless the location names its one file outright.
	Searched bool
	// IsFolder is set if the location is one.
	IsFolder bool

	// A bucket's listing shows all the folders under a prefix, hidden or not.
	prefix  string
	folders map[string]bool
}

// List finds the files of a location. Folders are searched in depth. Names that
// start with "." or "_", such as _SUCCESS, are skipped unless they are given
// outright. A file that links lead to by several ways is listed once.
func List(ctx context.Context, location string) (Listing, error) {
	file, absent := Stat(ctx, location)
	// Hadoop marks a folder in a bucket with an empty object of its name.
	mayMarkFolder := IsRemote(location) && file.Size == 0
	if absent == nil && !mayMarkFolder {
		return Listing{Files: []File{file}}, nil
	}
	if absent != nil && !errors.Is(absent, fs.ErrNotExist) {
		return Listing{}, absent
	}
	listing, err := search(ctx, location)
	switch {
	case err != nil:
		return listing, err
	case !listing.IsFolder && absent == nil:
		return Listing{Files: []File{file}}, nil
	case !listing.IsFolder && !strings.ContainsAny(location, wildcards):
		return listing, absent
	case len(listing.Files) == 0:
		return listing, fmt.Errorf("%s: no files found", location)
	}
	listing.Searched = true
	slices.SortFunc(listing.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return listing, nil
}

// search takes a location for a folder if there is one, even with wildcards in its name.
func search(ctx context.Context, location string) (Listing, error) {
	store := storageOf(location)
	if strings.ContainsAny(location, wildcards) {
		if isFolder, err := store.isFolder(ctx, location); err != nil {
			return Listing{}, err
		} else if !isFolder {
			prefix, g, err := splitGlob(location)
			if err != nil {
				return Listing{}, err
			}
			return store.search(ctx, prefix, g)
		}
	}
	return store.search(ctx, strings.TrimSuffix(location, "/")+"/", nil)
}

// IsFolder reports whether there is a folder at a path that may be listed.
func IsFolder(ctx context.Context, path string) (bool, error) {
	return storageOf(path).isFolder(ctx, path)
}

// HasFolder is IsFolder, but saves a request where the listing has the answer.
func (l *Listing) HasFolder(ctx context.Context, path string) (bool, error) {
	if l.folders != nil && strings.HasPrefix(path, l.prefix) {
		return l.folders[path], nil
	}
	return IsFolder(ctx, path)
}

// Children lists the files, hidden or not, that lie directly in a folder, in
// path order.
func Children(ctx context.Context, folder string) ([]File, error) {
	return storageOf(folder).children(ctx, folder)
}
