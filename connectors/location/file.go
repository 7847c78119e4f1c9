// Package location lists, reads and writes files wherever they are: on a disk
// or in an S3 bucket. It knows nothing of their formats.
//
// A [File] is one version of a file. Reading it fails with [ErrChanged] once
// that version is gone, so no reader sees a blend of two.
package location

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
)

// StandardInput is the location that stands for it.
const StandardInput = "-"

// ErrChanged means that a file was overwritten, cut or removed after it was found.
var ErrChanged = errors.New("the file changed while it was being read")

// storage is a kind of place that holds files.
type storage interface {
	// stat fails with fs.ErrNotExist for a folder too.
	stat(ctx context.Context, path string) (File, error)
	isFolder(ctx context.Context, path string) (bool, error)
	// search finds, in any order, the files whose paths start with a prefix, and that
	// a glob takes from the prefix's last slash on.
	search(ctx context.Context, prefix string, g glob) (Listing, error)
	// children lists the files, hidden or not, that lie directly in a folder.
	children(ctx context.Context, folder string) ([]File, error)
	read(ctx context.Context, file File, offset, length int64) (io.ReadCloser, error)
	create(ctx context.Context, path string) (Pending, error)
	remove(ctx context.Context, path string) error
}

func storageOf(path string) storage {
	if IsRemote(path) {
		return buckets{}
	}
	return disk{}
}

// File is a file as it was when it was found.
type File struct {
	// Path ends in /Member for a file within an archive.
	Path string
	// Member is the name within the archive, which Size and reads then refer to.
	Member string
	Size   int64
	// Pipe is set if the file can be read only once, and from its start.
	Pipe bool

	// The version is info on a disk, and etag in a bucket.
	info fs.FileInfo
	etag string
}

// Stat finds one file. A path that leads through a file, such as
// graph.zip/graph.edges, names a member of that archive, which may not exist.
func Stat(ctx context.Context, path string) (File, error) {
	if path == StandardInput {
		return File{Path: path, Pipe: true}, nil
	}
	store := storageOf(path)
	file, err := store.stat(ctx, path)
	if !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	for end := strings.LastIndexByte(path, '/'); end > 0 && end < len(path)-1; end = strings.LastIndexByte(path[:end], '/') {
		// In a bucket, any object may share its name with a folder.
		if IsRemote(path) && !strings.HasSuffix(strings.ToLower(path[:end]), ".zip") {
			continue
		}
		if archive, err := store.stat(ctx, path[:end]); err == nil && !archive.Pipe {
			return archive.Within(path[end+1:]), nil
		}
	}
	return file, err
}

// Stored returns the path of the file or, for a member, of its archive.
func (f File) Stored() string {
	if f.Member == "" {
		return f.Path
	}
	return strings.TrimSuffix(f.Path, "/"+f.Member)
}

// Within returns a member of the archive that f is, or lies in.
func (f File) Within(member string) File {
	f.Path, f.Member = f.Stored()+"/"+member, member
	return f
}

// Range streams length bytes from an offset, until ctx ends.
func (f File) Range(ctx context.Context, offset, length int64) (io.ReadCloser, error) {
	if err := f.checkRange(offset, length); err != nil {
		return nil, err
	}
	if length == 0 {
		return io.NopCloser(strings.NewReader("")), nil
	}
	stream, err := storageOf(f.Path).read(ctx, f, offset, length)
	if err != nil {
		return nil, ReadError{err}
	}
	return markedErrors{stream}, nil
}

// ReadError is a failure to get a file's bytes, which a reader must not take for
// damage in them.
type ReadError struct{ cause error }

func (e ReadError) Error() string { return e.cause.Error() }

// Is denies that the end of a connection is the end of the file.
func (e ReadError) Is(target error) bool {
	return !errors.Is(target, io.EOF) && !errors.Is(target, io.ErrUnexpectedEOF) && errors.Is(e.cause, target)
}

type markedErrors struct{ io.ReadCloser }

func (m markedErrors) Read(buffer []byte) (int, error) {
	n, err := m.ReadCloser.Read(buffer)
	if err != nil && err != io.EOF { // Only the bare value ends a stream.
		err = ReadError{err}
	}
	return n, err
}

// Open streams the whole file, which must not be a pipe.
func (f File) Open(ctx context.Context) (io.ReadCloser, error) {
	return f.Range(ctx, 0, f.Size)
}

// Fill fills a buffer with the bytes from an offset.
func (f File) Fill(ctx context.Context, buffer []byte, offset int64) error {
	stream, err := f.Range(ctx, offset, int64(len(buffer)))
	if err != nil {
		return err
	}
	_, err = io.ReadFull(stream, buffer)
	return errors.Join(err, stream.Close())
}

// Bytes returns length bytes from an offset.
func (f File) Bytes(ctx context.Context, offset, length int64) ([]byte, error) {
	if err := f.checkRange(offset, length); err != nil {
		return nil, err
	}
	data := make([]byte, length)
	if err := f.Fill(ctx, data, offset); err != nil {
		return nil, err
	}
	return data, nil
}

func (f File) checkRange(offset, length int64) error {
	if offset < 0 || length < 0 || length > f.Size-offset {
		return fmt.Errorf("%d bytes at %d lie outside the file", length, offset)
	}
	return nil
}

// StartsWith reports whether the file can be read, and has this prefix. It reads
// nothing from a pipe.
func (f File) StartsWith(ctx context.Context, prefix string) bool {
	start, err := f.Bytes(ctx, 0, int64(len(prefix)))
	return err == nil && string(start) == prefix
}

// Pending is a file that is being written. Nobody sees it before Commit.
type Pending interface {
	io.Writer
	// Commit puts the whole file in place of any that has its path.
	Commit() error
	// Cleanup drops the file unless it was committed.
	Cleanup() error
}

// Create begins a file, and makes its folder if need be.
func Create(ctx context.Context, path string) (Pending, error) {
	return storageOf(path).create(ctx, path)
}

// Remove deletes a file.
func Remove(ctx context.Context, path string) error {
	return storageOf(path).remove(ctx, path)
}
