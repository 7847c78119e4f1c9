package delta

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strconv"

	"github.com/kindred/kindred/connectors/location"
)

// segment is the part of the log that makes a version: the files of a checkpoint,
// if there is one, and every commit since.
type segment struct {
	version             int64
	checkpoint, commits []location.File
}

var (
	commitName = regexp.MustCompile(`^(\d{20})\.json$`)
	// A checkpoint is one file, one with a UUID, or part N of M.
	checkpointName = regexp.MustCompile(`^(\d{20})\.checkpoint(?:\.[0-9a-fA-F-]{36}|\.\d{10}\.(\d{10}))?\.(?:parquet|json)$`)
)

// findSegment goes by the listing, since _last_checkpoint is a hint that may be stale.
func findSegment(ctx context.Context, folder string, version *int64) (*segment, error) {
	files, err := location.Children(ctx, location.Join(folder, LogFolder))
	if err != nil {
		return nil, err
	}
	commits, checkpoints, latest := sortLog(files)
	s := &segment{version: latest}
	switch {
	case latest < 0:
		return nil, errors.New("its log is empty")
	case version == nil:
	case *version < 0 || *version > latest:
		return nil, fmt.Errorf("there is no version %d; the latest is %d", *version, latest)
	default:
		s.version = *version
	}
	first := s.version
	for ; first >= 0 && checkpoints[first] == nil; first-- {
		if _, found := commits[first]; !found {
			return nil, fmt.Errorf("version %d cannot be rebuilt: the log lacks commit %d, and no checkpoint covers it", s.version, first)
		}
	}
	s.checkpoint = checkpoints[first]
	for next := first + 1; next <= s.version; next++ {
		s.commits = append(s.commits, commits[next])
	}
	return s, nil
}

// sortLog returns the commits and the whole checkpoints by version, and the
// highest version; -1 if there is none.
func sortLog(files []location.File) (commits map[int64]location.File, checkpoints map[int64][]location.File, latest int64) {
	commits, checkpoints, latest = map[int64]location.File{}, map[int64][]location.File{}, -1
	number := func(digits string) int64 {
		value, _ := strconv.ParseInt(digits, 10, 64) // No digits are 0.
		return value
	}
	parts := map[[2]int64][]location.File{}
	for _, file := range files {
		if match := commitName.FindStringSubmatch(path.Base(file.Path)); match != nil {
			commits[number(match[1])], latest = file, max(latest, number(match[1]))
		} else if match := checkpointName.FindStringSubmatch(path.Base(file.Path)); match != nil && file.Size > 0 {
			version, count := number(match[1]), max(number(match[2]), 1)
			key := [2]int64{version, count}
			if parts[key] = append(parts[key], file); int64(len(parts[key])) == count {
				checkpoints[version], latest = parts[key], max(latest, version)
			}
		}
	}
	return commits, checkpoints, latest
}
