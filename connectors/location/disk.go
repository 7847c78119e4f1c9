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

func (d disk) search(ctx context.Context, prefix string, g glob) (Listing, error) {
	folder := filepath.Dir(prefix)
	if isFolder, _ := d.isFolder(ctx, folder); !isFolder {
		return Listing{}, nil
	}
	w := walk{glob: g, seen: map[visit]bool{}}
	err := w.add(folder, nil)
	return Listing{Files: w.files, IsFolder: g == nil}, err
}

// walk follows links and fails on a folder that it cannot list. filepath.WalkDir
// would skip the one without a word, and filepath.Glob the other.
type walk struct {
	glob  glob
	files []File
	seen  map[visit]bool
}

// visit is what a path resolves to. A folder counts anew at each level of the glob.
type visit struct {
	target string
	level  int
}

// add adds a file, or those in a folder. names lead to it from where the glob starts.
func (w *walk) add(path string, names []string) error {
	if !w.glob.takes(names, true) {
		return nil
	}
	info, err := os.Stat(path)
	isFile := errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir()
	if isFile && !w.glob.takes(names, false) {
		return nil
	} else if err != nil {
		return err
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		here := visit{level: len(w.glob)}
		if here.target, _ = filepath.Abs(target); !isFile {
			here.level = min(here.level, len(names))
		}
		if w.seen[here] {
			return nil
		}
		w.seen[here] = true
	}
	if isFile {
		w.files = append(w.files, diskFile(path, info))
		return nil
	}
	entries, err := os.ReadDir(path)
	for i := 0; i < len(entries) && err == nil; i++ {
		err = w.add(filepath.Join(path, entries[i].Name()), append(names, entries[i].Name()))
	}
	return err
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
