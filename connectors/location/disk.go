package location

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
)

// disk is the local file system.
type disk struct{}

func diskFile(path string, info fs.FileInfo) File {
	if !info.Mode().IsRegular() {
		return File{Path: path, Pipe: true}
	}
	return File{Path: path, Size: info.Size(), info: info}
}

func (disk) stat(_ context.Context, path string) (File, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, syscall.ENOTDIR), err == nil && info.IsDir():
		return File{}, fmt.Errorf("%s: %w", path, syscall.ENOENT)
	case err != nil:
		return File{}, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	return diskFile(path, info), nil
}

func (disk) isFolder(_ context.Context, path string) (bool, error) {
	info, err := os.Stat(path)
	return err == nil && info.IsDir(), nil
}

func (d disk) search(ctx context.Context, location string) (listing Listing, err error) {
	roots := []string{location}
	if listing.IsFolder, _ = d.isFolder(ctx, location); !listing.IsFolder {
		if roots, err = filepath.Glob(location); err != nil {
			return listing, fmt.Errorf("%s: %w", location, err)
		}
	}
	seen := map[string]bool{}
	for _, root := range roots {
		if matchesHidden(location, root) {
			continue
		}
		if listing.Files, err = appendTree(listing.Files, root, seen); err != nil {
			break
		}
	}
	return listing, err
}

// appendTree follows links, which filepath.WalkDir would skip without a word.
// seen holds the paths that they resolve to.
func appendTree(files []File, path string, seen map[string]bool) ([]File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		if target, _ = filepath.Abs(target); seen[target] {
			return files, nil
		}
		seen[target] = true
	}
	if !info.IsDir() {
		return append(files, diskFile(path, info)), nil
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if err == nil && !IsHidden(entry.Name()) {
			files, err = appendTree(files, filepath.Join(path, entry.Name()), seen)
		}
	}
	return files, err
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

func (d disk) children(ctx context.Context, folder string) (files []File, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if file, err := d.stat(ctx, filepath.Join(folder, entry.Name())); err == nil {
			files = append(files, file)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return files, err
}

func (disk) read(_ context.Context, file File, offset, length int64) (io.ReadCloser, error) {
	opened, err := os.Open(file.Stored())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrChanged
	} else if err != nil {
		return nil, err
	}
	return &diskRange{opened, io.NewSectionReader(opened, offset, length), file.info}, nil
}

type diskRange struct {
	file    *os.File
	section *io.SectionReader
	found   fs.FileInfo
}

// Read checks the file after reading: a write sets its time before its bytes.
func (r *diskRange) Read(buffer []byte) (int, error) {
	n, err := r.section.Read(buffer)
	now, statErr := r.file.Stat()
	switch {
	case statErr != nil:
		return 0, statErr
	case !os.SameFile(now, r.found) || now.Size() != r.found.Size() || !now.ModTime().Equal(r.found.ModTime()):
		return 0, ErrChanged
	}
	return n, err
}

func (r *diskRange) Close() error { return r.file.Close() }

func (disk) create(_ context.Context, path string) (Pending, error) {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(folder), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	return pendingFile{file}, err
}

type pendingFile struct{ *renameio.PendingFile }

func (p pendingFile) Commit() error { return p.CloseAtomicallyReplace() }

func (disk) remove(_ context.Context, path string) error { return os.Remove(path) }
