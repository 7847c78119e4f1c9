package formats

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kindred/kindred/connectors/location"
)

// streamLog is the folder in which Spark's structured streaming lists the files
// that it has committed: batch N in the file N, and all up to N in N.compact.
const streamLog = "_spark_metadata"

// committedFiles narrows the files of a stream's folder to those in its log. They
// go by name, which has a UUID in it, since the log's paths are absolute.
func committedFiles(ctx context.Context, folder string, files []location.File) ([]location.File, error) {
	committed, err := readStreamLog(ctx, location.Join(folder, streamLog))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", location.Join(folder, streamLog), err)
	}
	files = slices.DeleteFunc(files, func(file location.File) bool { return !committed[path.Base(file.Path)] })
	if len(files) != len(committed) || len(files) == 0 {
		return nil, fmt.Errorf("%s: the Spark stream has committed %d files, and the folder holds %d of those", folder, len(committed), len(files))
	}
	return files, nil
}

func readStreamLog(ctx context.Context, log string) (map[string]bool, error) {
	files, err := location.Children(ctx, log)
	if err != nil {
		return nil, err
	}
	batches, first, last := map[int]location.File{}, 0, -1
	for _, file := range files {
		name, isCompact := strings.CutSuffix(path.Base(file.Path), ".compact")
		if number, err := strconv.Atoi(name); err == nil {
			if batches[number], last = file, max(last, number); isCompact {
				first = max(first, number)
			}
		}
	}
	committed := map[string]bool{}
	for number := first; number <= last; number++ {
		batch, found := batches[number]
		if !found {
			return nil, fmt.Errorf("the log lacks batch %d", number)
		}
		data, err := batch.Bytes(ctx, 0, batch.Size)
		if err == nil {
			err = applyBatch(committed, data)
		}
		if err != nil {
			return nil, fmt.Errorf("batch %d: %w", number, err)
		}
	}
	return committed, nil
}

func applyBatch(committed map[string]bool, data []byte) error {
	version, lines, _ := bytes.Cut(bytes.TrimSpace(data), []byte("\n"))
	if string(version) != "v1" {
		return fmt.Errorf("the log version %.20q is not supported", version)
	}
	for line := range bytes.Lines(lines) {
		var entry struct{ Path, Action string }
		if err := json.Unmarshal(line, &entry); err != nil {
			return err
		}
		name, err := url.PathUnescape(path.Base(entry.Path))
		if err != nil {
			return err
		}
		if committed[name] = true; entry.Action == "delete" {
			delete(committed, name)
		}
	}
	return nil
}
