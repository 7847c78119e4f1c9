package store

import (
	"encoding/json"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/kindred/kindred/schemas"
)

// A result is kept whole beside its tables, so that reading it back needs no
// second mapping. Uncompressed, that copy would be most of the store.

// outlineOf leaves out the lists that run to thousands of entries with many
// groups. Every run is checked against the published one, and needs none of them.
func outlineOf(result *schemas.Result) *schemas.Result {
	if result == nil {
		return nil
	}
	outline := *result
	outline.Mixing, outline.Groups = nil, slices.Clone(result.Groups)
	for k := range outline.Groups {
		outline.Groups[k].Degrees = nil
	}
	if result.Snapshot != nil {
		outline.Snapshot = new(*result.Snapshot)
		outline.Snapshot.ModelCheck.Groups = nil
	}
	if result.Attachment != nil {
		outline.Attachment = new(*result.Attachment)
		outline.Attachment.Groups = nil
	}
	if result.Tuning != nil {
		outline.Tuning = new(*result.Tuning)
		outline.Tuning.Pairs, outline.Tuning.Groups = nil, nil
	}
	return &outline
}

// packResult returns nil for a nil result.
func packResult(result *schemas.Result) ([]byte, error) {
	if result == nil {
		return nil, nil
	}
	text, err := json.Marshal(result)
	if err != nil {
		return nil, err
	}
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	return encoder.EncodeAll(text, nil), nil
}

func unpackResult(document []byte) (result *schemas.Result, err error) {
	if len(document) == 0 {
		return nil, nil
	}
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	text, err := decoder.DecodeAll(document, nil)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(text, &result)
	return result, err
}
