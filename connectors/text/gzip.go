package text

import (
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
)

// paddedGzip reads a run of gzip members and, as the gzip program does, accepts
// the zeros with which tape and block writers fill the end of a file.
type paddedGzip struct {
	raw    *bufio.Reader
	member *gzip.Reader
}

func newPaddedGzip(raw *bufio.Reader) (*paddedGzip, error) {
	member, err := gzip.NewReader(raw)
	return &paddedGzip{raw, member}, err
}

func (g *paddedGzip) Read(buffer []byte) (int, error) {
	g.member.Multistream(false)
	n, err := g.member.Read(buffer)
	if !errors.Is(err, io.EOF) {
		return n, err
	}
	if next, _ := g.raw.Peek(1); len(next) == 0 || next[0] != 0 {
		return n, g.member.Reset(g.raw)
	}
	// Zeros between two members may stand where a third was lost.
	for {
		if c, err := g.raw.ReadByte(); err != nil {
			return n, err
		} else if c != 0 {
			return n, gzip.ErrHeader
		}
	}
}
