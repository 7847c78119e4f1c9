package store

import (
	"bytes"
	"cmp"
	"database/sql"
	"encoding/json"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// A result is kept as a document beside its tables, so that reading it back needs
// no second mapping. Only the two lists with an entry for each pair of groups,
// which would be most of the store, are left empty and read from their tables.

func withoutPairs(result *schemas.Result) *schemas.Result {
	if result == nil {
		return nil
	}
	rest := *result
	rest.Mixing = rest.Mixing[:0]
	if result.Tuning != nil {
		rest.Tuning = new(*result.Tuning)
		rest.Tuning.Pairs = rest.Tuning.Pairs[:0]
	}
	return &rest
}

func (t *transaction) readPairs(id string, result *schemas.Result) error {
	mixing, err := collect(t, func(rows *sql.Rows, cell *kpa.MixingCell) error {
		return rows.Scan(&cell.SourceGroup, &cell.TargetGroup, &cell.Edges)
	}, `select source_group, target_group, edges from mixing where run_id = $1`, id)
	// The databases' orders of text differ.
	slices.SortFunc(mixing, func(a, b kpa.MixingCell) int {
		return cmp.Or(cmp.Compare(a.SourceGroup, b.SourceGroup), cmp.Compare(a.TargetGroup, b.TargetGroup))
	})
	if result.Mixing = append(result.Mixing, mixing...); err != nil || result.Tuning == nil {
		return err
	}
	pairs, err := collect(t, func(rows *sql.Rows, pair *kpa.TuningPair) error {
		return rows.Scan(&pair.SourceGroup, &pair.TargetGroup, &pair.Share, &pair.Multiplier)
	}, `select source_group, target_group, share, multiplier from tuning_pairs where run_id = $1`, id)
	slices.SortFunc(pairs, func(a, b kpa.TuningPair) int {
		return cmp.Or(cmp.Compare(a.SourceGroup, b.SourceGroup), cmp.Compare(a.TargetGroup, b.TargetGroup))
	})
	result.Tuning.Pairs = append(result.Tuning.Pairs, pairs...)
	return err
}

// outlineOf also leaves out the lists that run to thousands of entries with many
// groups or periods. Every run is checked against the published one, and needs none of them.
func outlineOf(result *schemas.Result) *schemas.Result {
	outline := withoutPairs(result)
	if outline == nil {
		return nil
	}
	outline.Groups = slices.Clone(result.Groups)
	for k := range outline.Groups {
		outline.Groups[k].Degrees = nil
	}
	if result.Snapshot != nil {
		outline.Snapshot = new(*result.Snapshot)
		outline.Snapshot.ModelCheck.Groups = nil
	}
	if result.Historical != nil {
		outline.Historical = new(*result.Historical)
		outline.Historical.Periods = nil
	}
	if result.Attachment != nil {
		outline.Attachment = new(*result.Attachment)
		outline.Attachment.Groups = nil
	}
	if result.Tuning != nil {
		outline.Tuning.Groups, outline.Tuning.Basis = nil, nil
	}
	return outline
}

// packResult returns nil for a nil result.
func packResult(result *schemas.Result) ([]byte, error) {
	if result == nil {
		return nil, nil
	}
	var packed bytes.Buffer
	encoder, err := zstd.NewWriter(&packed, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<18))
	if err != nil {
		return nil, err
	}
	err = cmp.Or(schemas.WriteJSON(encoder, result, ""), encoder.Close())
	return packed.Bytes(), err
}

func unpackResult(document []byte, format int) (result *schemas.Result, err error) {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	text, err := decoder.DecodeAll(document, nil)
	if err != nil {
		return nil, err
	}
	if text, err = upgradeResult(text, format); err != nil {
		return nil, err
	}
	err = json.Unmarshal(text, &result)
	return result, err
}
