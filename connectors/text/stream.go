package text

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/klauspost/compress/zstd"
	"github.com/klauspost/readahead"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/kindred/kindred/connectors/location"
)

// A stream is the text of one file, pipe or member of a zip archive.
type stream struct {
	io.Reader
	// compression names the format; empty for none.
	compression string
	file        location.File
	// size is the number of bytes after decompression, or a guess; 0 if unknown.
	size int64
	// pipe is set if reading may wait for another process.
	pipe    *io.PipeReader
	closers []io.Closer
}

const readSize = 64 << 10

func openStream(ctx context.Context, file location.File, stdin io.Reader) (_ *stream, err error) {
	s := &stream{file: file}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	if err := s.openBytes(ctx, stdin); err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, s.interrupt)()
	if err := s.decompress(ctx); err != nil {
		return nil, fmt.Errorf("%s: %w", displayName(file.Path), err)
	}
	s.Reader = transform.NewReader(s.Reader, unicode.BOMOverride(transform.Nop))
	return s, nil
}

func (s *stream) openBytes(ctx context.Context, stdin io.Reader) error {
	switch path := s.file.Path; {
	case path == location.StandardInput:
		s.relay(func() (io.ReadCloser, error) { return io.NopCloser(stdin), nil })
	case s.file.Pipe:
		s.relay(func() (io.ReadCloser, error) { return os.Open(path) })
	case s.file.Member != "":
		return s.openMember(ctx)
	case s.file.Size == 0 && trimCompression(path) != path:
		return fmt.Errorf("%s: the compressed file is cut short: it has no bytes", path)
	default:
		stored, err := s.file.Open(ctx)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		s.Reader, s.size, s.closers = stored, s.file.Size, append(s.closers, stored)
	}
	return nil
}

// relay reads a pipe in a goroutine of its own, since neither opening nor
// reading one can be cancelled.
func (s *stream) relay(open func() (io.ReadCloser, error)) {
	reader, writer := io.Pipe()
	s.Reader, s.pipe, s.closers = reader, reader, append(s.closers, reader)
	go func() {
		pipe, err := open()
		if err == nil {
			_, err = io.Copy(writer, pipe)
			_ = pipe.Close()
		}
		writer.CloseWithError(err)
	}()
}

// peek returns the start of the text. Reading gives that again, and any error after it.
func (s *stream) peek(size int) []byte {
	start, err := fill(s.Reader, nil, size)
	rest := s.Reader
	if err != nil {
		rest = failedReader{err}
	}
	s.Reader = io.MultiReader(bytes.NewReader(start), rest)
	return start
}

type failedReader struct{ err error }

func (r failedReader) Read([]byte) (int, error) { return 0, r.err }

// interrupt ends a read that waits on a pipe. It is safe at any time.
func (s *stream) interrupt() {
	if s.pipe != nil {
		_ = s.pipe.Close()
	}
}

// close has no error to give: nothing was written, and reading reported damage.
func (s *stream) close() {
	s.interrupt()
	for _, closer := range slices.Backward(s.closers) {
		_ = closer.Close()
	}
	s.Reader, s.closers = nil, nil
}

// largestWindow is what zstd --long=31 writes. Only the part that a file fills
// takes memory.
const largestWindow = 1 << 31

// decompress goes by the first bytes, since names lie and pipes have none.
func (s *stream) decompress(ctx context.Context) error {
	raw := bufio.NewReaderSize(s.Reader, readSize)
	magic, err := raw.Peek(zstd.HeaderMaxSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	var plain io.Reader
	var frame zstd.Header
	switch {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		s.compression, s.size = "gzip", plainSize(s.size, s.gzipTrailer(ctx))
		plain, err = newPaddedGzip(raw)
	case frame.Decode(magic) == nil:
		s.compression, s.size = "zstd", plainSize(s.size, frame.FrameContentSize)
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(raw, zstd.WithDecoderMaxWindow(largestWindow), zstd.WithDecoderConcurrency(1)); err == nil {
			plain, s.closers = decoder, append(s.closers, decoder.IOReadCloser())
		}
	case isBzip2(magic):
		s.compression, s.size = "bzip2", plainSize(s.size, 0)
		plain, err = bzip2.NewReader(raw), nil
	default:
		s.Reader = raw
		return nil
	}
	if err != nil {
		return damageError{s.compression, err}
	}
	// Unpacking is the slowest stage and cannot be shared out, so it never waits for another.
	ahead, err := readahead.NewReadCloserSize(io.NopCloser(unpacker{plain, s.compression}), 4, 256<<10)
	if err == nil {
		s.Reader, s.closers = ahead, append(s.closers, ahead)
	}
	return err
}

// isBzip2 looks past the letters, which an id could start with, to the mark of
// the first block or of the end.
func isBzip2(magic []byte) bool {
	return len(magic) >= 10 && string(magic[:3]) == "BZh" &&
		(string(magic[4:10]) == "1AY&SY" || string(magic[4:10]) == "\x17\x72\x45\x38\x50\x90")
}

// An unpacker marks a decompressor's errors as damage.
type unpacker struct {
	plain       io.Reader
	compression string
}

func (u unpacker) Read(buffer []byte) (int, error) {
	n, err := u.plain.Read(buffer)
	if err != nil && !errors.Is(err, io.EOF) && !errors.As(err, new(damageError)) && !errors.As(err, new(location.ReadError)) {
		err = damageError{u.compression, err}
	}
	return n, err
}

type damageError struct {
	compression string
	cause       error
}

func (e damageError) Error() string {
	if errors.Is(e.cause, io.ErrUnexpectedEOF) {
		return fmt.Sprintf("the %s data is cut short: the file is truncated or damaged", e.compression)
	}
	return fmt.Sprintf("the %s data is damaged: %v", e.compression, e.cause)
}

// blameDamage adds the cause to an error in a compressed file that is damaged.
// Damage garbles rows long before the checksum at the end gives it away.
func blameDamage(ctx context.Context, file location.File, fault error) error {
	const mostChecked = 128 << 20
	if errors.As(fault, new(damageError)) || errors.Is(fault, errLongLine) || file.Pipe {
		return fault
	}
	s, err := openStream(ctx, file, nil)
	if err != nil {
		return fault
	}
	defer s.close()
	if s.compression != "" {
		if _, err := io.CopyN(io.Discard, s, mostChecked); errors.As(err, new(damageError)) {
			return fmt.Errorf("%w (%w)", fault, err)
		}
	}
	return fault
}

func displayName(path string) string {
	if path == location.StandardInput {
		return "standard input"
	}
	return path
}
