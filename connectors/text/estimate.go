package text

import (
	"encoding/binary"
	"os"

	"github.com/kindred/kindred/connectors"
)

// storedSize returns the size on disk of a file or of the archive that holds
// it; 0 if there is none.
func storedSize(path string) int64 {
	if archive, _, ok := connectors.SplitArchive(path); ok {
		path = archive
	}
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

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
func (s *stream) gzipTrailer() uint64 {
	var trailer [4]byte
	if s.file == nil {
		return 0
	}
	if _, err := s.file.ReadAt(trailer[:], s.size-int64(len(trailer))); err != nil {
		return 0
	}
	return uint64(binary.LittleEndian.Uint32(trailer[:]))
}

// estimateRows guesses, a little high, at the rows of all the files, supposing
// that they are like the one whose head is given.
func estimateRows(paths []string, first *table, h *head) int64 {
	rows := float64(countLines(h.body()))
	if !h.whole {
		const margin = 1.03
		rows = margin * float64(first.stream.size) * lineDensity(first.stream, h.text)
	}
	if own := storedSize(paths[first.part]); len(paths) > 1 && own > 0 {
		var total int64
		for _, path := range paths {
			total += storedSize(path)
		}
		rows *= float64(total) / float64(own)
	}
	return int64(rows)
}

// lineDensity returns the lines per byte. Ids tend to lengthen down a file, so
// one that allows it is sampled throughout.
func lineDensity(s *stream, head []byte) float64 {
	const windows, window = 16, 4 << 10
	var lines, length int64
	if s.file != nil && s.compression == "" {
		buffer := make([]byte, window)
		for i := range int64(windows) {
			n, _ := s.file.ReadAt(buffer, s.size*(2*i+1)/(2*windows)) // A short window serves too.
			lines, length = lines+countLines(buffer[:n]), length+int64(n)
		}
	}
	if lines == 0 {
		half := head[len(head)/2:]
		lines, length = countLines(half), int64(len(half))
	}
	return float64(lines) / float64(length)
}
