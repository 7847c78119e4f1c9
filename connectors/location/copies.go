package location

import (
	"context"
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"

	"github.com/zeebo/xxh3"
)

var (
	// unfinished matches what programs add to a name until the file is whole.
	unfinished = regexp.MustCompile(`(?i)\.(tmp|temp|partial|crdownload|download|inprogress|filepart|_COPYING_)$|\.\w+\.part$`)
	// copyMarks matches what compressors, editors and file managers add to a copy's name.
	copyMarks = regexp.MustCompile(`(?i)(~|\.(gz|zst|zstd|bz2|zip|bak|backup|old|orig|save))+$|( \(\d+\)|( -)? copy)+(\.|$)`)
	// partitionFolder matches key=value, which is a column of the rows below it.
	partitionFolder = regexp.MustCompile(`[^/]+=[^/]*/`)
)

// RefuseCopies fails if one of a source's files is unfinished, or repeats another
// by its name or its bytes, so that rows would count twice. hasRows is asked of
// a file with the bytes of another, since the empty parts of an export are all alike.
func RefuseCopies(ctx context.Context, files []File, hasRows func(File) bool) error {
	return RefuseCopiesBy(files, func(file File, length int64) (string, error) { return file.hash(ctx, length) }, hasRows)
}

// StartHash gives equal texts for files that start with the same length bytes.
type StartHash func(file File, length int64) (string, error)

// RefuseCopiesBy is [RefuseCopies] for files that another program reads.
func RefuseCopiesBy(files []File, hash StartHash, hasRows func(File) bool) error {
	if len(files) == 1 {
		return nil
	}
	const advice = "; remove it, or choose the files with a glob"
	type shape struct {
		partitions string
		size       int64
	}
	names, shapes := map[string]string{}, map[shape][]File{}
	var order []shape
	for _, file := range files {
		if unfinished.MatchString(file.Stored()) {
			return fmt.Errorf("%s is named as a file that is still being written"+advice, file.Path)
		}
		folder, name := path.Split(file.Stored())
		name = folder + strings.TrimSuffix(copyMarks.ReplaceAllString(name, "."), ".")
		if first, taken := names[name]; taken {
			return fmt.Errorf("%s and %s are named as copies, whose rows would count twice; remove one, or choose the files with a glob", first, file.Path)
		}
		names[name] = file.Path
		key := shape{strings.Join(partitionFolder.FindAllString(folder, -1), ""), file.Size}
		if shapes[key] = append(shapes[key], file); len(shapes[key]) == 2 && file.Size > 0 {
			order = append(order, key)
		}
	}
	for _, key := range order {
		for _, alike := range sameBytes(hash, shapes[key], min(key.size, 4<<10)) {
			for _, same := range sameBytes(hash, alike, key.size) {
				if hasRows(same[0]) {
					return fmt.Errorf("%s has the same bytes as %s, so its rows would count twice"+advice, same[1].Path, same[0].Path)
				}
			}
		}
	}
	return nil
}

// sameBytes returns the sets of several files that start with the same length
// bytes. A file that cannot be read is left for its reader to report.
func sameBytes(startHash StartHash, files []File, length int64) (sets [][]File) {
	var order []string
	byHash := map[string][]File{}
	for _, file := range files {
		if hash, err := startHash(file, length); err == nil {
			if byHash[hash] = append(byHash[hash], file); len(byHash[hash]) == 2 {
				order = append(order, hash)
			}
		}
	}
	for _, hash := range order {
		sets = append(sets, byHash[hash])
	}
	return sets
}

// hash spares a bucket the download: its tags are hashes already.
func (f File) hash(ctx context.Context, length int64) (string, error) {
	if f.etag != "" {
		return f.etag, nil
	}
	stream, err := f.Range(ctx, 0, length)
	if err != nil {
		return "", err
	}
	defer stream.Close() //nolint:errcheck // only read
	hash := xxh3.New()
	_, err = io.Copy(hash, stream)
	return fmt.Sprint(hash.Sum128()), err
}
