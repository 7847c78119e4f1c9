package text

import (
	"context"
	"encoding/binary"

	"github.com/kindred/kindred/connectors/location"
)

// plainSize returns the size that compressed data declares, within belief. The
// declared size may be missing, wrapped at 4 GiB, that of one frame, or a bomb's.
func plainSize(stored int64, declared uint64) int64 {
	const usualRatio, highestRatio = 4, 20
	if declared < uint64(stored) {
		return usualRatio * stored
	}
	return int64(min(declared, highestRatio*uint64(stored)))
}

// gzipTrailer returns the size that the end of a gzip file declares, or 0.
func (s *stream) gzipTrailer(ctx context.Context) uint64 {
	trailer, err := s.file.Bytes(ctx, s.file.Size-4, 4)
	if err != nil || s.file.Member != "" {
		return 0
	}
	return uint64(binary.LittleEndian.Uint32(trailer))
}

// estimateRows guesses, a little high, at the rows of all the files, supposing
// that they are like the one whose head is given.
func estimateRows(ctx context.Context, files []location.File, first *table, h *head) int64 {
	rows := float64(countLines(h.body()))
	if !h.whole {
		const margin = 1.03
		rows = margin * float64(first.stream.size) * lineDensity(ctx, first.stream, h.text)
	}
	if own := files[first.part].Size; len(files) > 1 && own > 0 {
		var total int64
		for _, file := range files {
			total += file.Size
		}
		rows *= float64(total) / float64(own)
	}
	return int64(rows)
}

// lineDensity returns the lines per byte. Ids tend to lengthen down a file, so
// one that allows it is sampled throughout.
func lineDensity(ctx context.Context, s *stream, head []byte) float64 {
	const windows, window = 16, 4 << 10
	var lines, length int64
	if s.compression == "" {
		for i := range int64(windows) {
			sample, _ := s.file.Bytes(ctx, s.size*(2*i+1)/(2*windows), window) // A pipe gives none.
			lines, length = lines+countLines(sample), length+int64(len(sample))
		}
	}
	if lines == 0 {
		half := head[len(head)/2:]
		lines, length = countLines(half), int64(len(half))
	}
	return float64(lines) / float64(length)
}
