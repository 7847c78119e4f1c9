package delta

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/kindred/kindred/connectors/location"
	"github.com/kindred/kindred/connectors/parquet"
)

// action is a line of a commit or a row of a checkpoint. One field is set.
type action struct {
	Add      fileAction `json:"add" parquet:"add,optional"`
	Remove   fileAction `json:"remove" parquet:"-"`
	Metadata metadata   `json:"metaData" parquet:"metaData,optional"`
	Protocol protocol   `json:"protocol" parquet:"protocol,optional"`
	Sidecar  struct {
		Path string `json:"path" parquet:"path,optional"`
	} `json:"sidecar" parquet:"sidecar,optional"`
}

type protocol struct {
	MinReaderVersion int32    `json:"minReaderVersion" parquet:"minReaderVersion,optional"`
	ReaderFeatures   []string `json:"readerFeatures" parquet:"readerFeatures,optional,list"`
}

// state is the table after some actions.
type state struct {
	folder   string
	protocol protocol
	metadata metadata
	files    map[fileKey]*fileAction
	// sidecars are files that hold more of the checkpoint.
	sidecars []string
}

func replay(ctx context.Context, folder string, segment *segment) (*state, error) {
	s := &state{folder: folder, files: map[fileKey]*fileAction{}}
	if err := s.applyFiles(ctx, segment.checkpoint, true); err != nil {
		return nil, err
	}
	var sidecars []location.File
	for _, name := range s.sidecars {
		path, err := resolve(location.Join(folder, LogFolder+"/_sidecars"), name)
		if err != nil {
			return nil, err
		}
		file, err := parquet.FindFile(ctx, path)
		if err != nil {
			return nil, err
		}
		sidecars = append(sidecars, file)
	}
	if err := s.applyFiles(ctx, sidecars, true); err != nil {
		return nil, err
	}
	return s, s.applyFiles(ctx, segment.commits, false)
}

// applyFiles fetches files side by side, and applies them in order.
func (s *state) applyFiles(ctx context.Context, files []location.File, isCheckpoint bool) error {
	actions, err := location.ReadEach(ctx, len(files), func(ctx context.Context, i int) ([]action, error) { return readActions(ctx, files[i]) })
	for _, ofFile := range actions {
		// The actions of a commit have no order. A checkpoint's removals only serve vacuuming.
		for i := range ofFile {
			if removed := &ofFile[i].Remove; removed.Path != "" && !isCheckpoint {
				delete(s.files, removed.key(s.folder))
			}
		}
		for _, action := range ofFile {
			s.apply(action)
		}
	}
	return err
}

func (s *state) apply(a action) {
	switch {
	case a.Add.Path != "":
		s.files[a.Add.key(s.folder)] = new(a.Add)
	case a.Metadata.Schema != "":
		s.metadata = a.Metadata
	case a.Protocol.MinReaderVersion != 0:
		s.protocol = a.Protocol
	case a.Sidecar.Path != "":
		s.sidecars = append(s.sidecars, a.Sidecar.Path)
	}
}

func readActions(ctx context.Context, file location.File) (actions []action, err error) {
	if strings.HasSuffix(file.Path, ".parquet") {
		err = parquet.EachRecord(ctx, file, func(a *action) { actions = append(actions, *a) })
		return actions, err
	}
	data, err := file.Bytes(ctx, 0, file.Size)
	if err == nil {
		actions, err = parseActions(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	return actions, nil
}

func parseActions(data []byte) (actions []action, err error) {
	for line := range bytes.Lines(bytes.TrimSpace(data)) {
		actions = append(actions, action{})
		if err := json.Unmarshal(line, &actions[len(actions)-1]); err != nil {
			return nil, fmt.Errorf("line %d is damaged: %w", len(actions), err)
		}
	}
	if actions == nil {
		return nil, errors.New("the file is empty")
	}
	return actions, nil
}
