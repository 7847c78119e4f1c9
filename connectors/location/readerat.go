package location

import (
	"context"
	"io"
	"sync"
)

// ReaderAt serves libraries that read a file in many small pieces. A piece that
// follows the last comes from the same stream, and so costs no request.
type ReaderAt struct {
	open func(offset int64) (io.ReadCloser, error)
	size int64

	mutex  sync.Mutex
	stream io.ReadCloser
	next   int64
}

// ReaderAt gives access to the file at any offset, until ctx ends. Close it.
func (f File) ReaderAt(ctx context.Context) *ReaderAt {
	return &ReaderAt{size: f.Size, open: func(offset int64) (io.ReadCloser, error) { return f.Range(ctx, offset, f.Size-offset) }}
}

// ReadAt implements [io.ReaderAt].
func (r *ReaderAt) ReadAt(buffer []byte, offset int64) (n int, err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if offset >= r.size {
		return 0, io.EOF
	}
	if r.stream == nil || offset != r.next {
		_ = r.Close()
		if r.stream, err = r.open(offset); err != nil {
			return 0, err
		}
	}
	n, err = io.ReadFull(r.stream, buffer[:min(int64(len(buffer)), r.size-offset)])
	if r.next = offset + int64(n); err == nil && n < len(buffer) {
		err = io.EOF
	}
	return n, err
}

// Close ends the stream.
func (r *ReaderAt) Close() (err error) {
	if r.stream != nil {
		err, r.stream = r.stream.Close(), nil
	}
	return err
}
