package iceberg

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kindred/kindred/connectors/location"
)

// metadata is what Kindred needs of a table's metadata file.
type metadata struct {
	FormatVersion     int        `json:"format-version"`
	Location          string     `json:"location"`
	Updated           int64      `json:"last-updated-ms"`
	Schemas           []schema   `json:"schemas"`
	CurrentSchemaID   int        `json:"current-schema-id"`
	Specs             []spec     `json:"partition-specs"`
	Snapshots         []snapshot `json:"snapshots"`
	CurrentSnapshotID *int64     `json:"current-snapshot-id"`
	Properties        struct {
		NameMapping string `json:"schema.name-mapping.default"`
	} `json:"properties"`
	// Format version 1 requires only these, in place of the lists.
	OnlySchema schema           `json:"schema"`
	OnlySpec   []partitionField `json:"partition-spec"`

	// folder is where the table was found; empty if a catalog vouches for Location.
	folder string
}

// upgrade fills in the lists that format version 1 may leave out, and puts the schemas in order.
func (m *metadata) upgrade() {
	if m.Schemas == nil {
		m.Schemas, m.CurrentSchemaID = []schema{m.OnlySchema}, m.OnlySchema.ID
	}
	if m.Specs == nil {
		m.Specs = []spec{{Fields: m.OnlySpec}}
	}
	slices.SortFunc(m.Schemas, func(a, b schema) int { return cmp.Compare(a.ID, b.ID) })
}

// snapshot leaves out the summary. Writers carry its counts forward, and some get them wrong.
type snapshot struct {
	ID           int64  `json:"snapshot-id"`
	SchemaID     *int   `json:"schema-id"`
	ManifestList string `json:"manifest-list"`
	KeyID        string `json:"key-id"`
}

var errEncrypted = errors.New("encrypted tables are not supported")

// snapshot returns the one with an id or, for nil, the current one, which a table
// that was never written to lacks.
func (m *metadata) snapshot(id *int64) (*snapshot, error) {
	if id == nil {
		if id = m.CurrentSnapshotID; id == nil || *id == -1 {
			return nil, nil
		}
	}
	at := slices.IndexFunc(m.Snapshots, func(s snapshot) bool { return s.ID == *id })
	switch {
	case at < 0:
		return nil, fmt.Errorf("there is no snapshot %d; it may have expired", *id)
	case m.Snapshots[at].KeyID != "":
		return nil, errEncrypted
	case m.Snapshots[at].ManifestList == "":
		return nil, errors.New("snapshots without a manifest list are not supported; rewrite the table's manifests")
	}
	return &m.Snapshots[at], nil
}

// resolve finds a file where the table is now. Its paths are absolute, and would
// lead a copy of it back to the original.
func (m *metadata) resolve(uri string) (string, error) {
	if inside, found := strings.CutPrefix(uri, strings.TrimSuffix(m.Location, "/")+"/"); found && m.folder != "" {
		return location.Join(m.folder, inside), nil
	}
	return location.Resolve(m.Location, uri)
}
