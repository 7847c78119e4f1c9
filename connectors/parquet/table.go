package parquet

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/location"
)

// Table is one version of a Delta or Iceberg table: which Parquet files hold its
// rows, and how their columns and rows map to its own.
type Table struct {
	// Name has no secret in it.
	Name string
	// Format reads like "Delta version 7".
	Format string
	// Version is what the setting of that name takes; nil if there is none yet.
	Version *int64
	Columns []TableColumn
	Files   []DataFile
}

// TableColumn is a column under its present name.
type TableColumn struct {
	Name string
	// ID, unless 0, finds the column in files that number theirs.
	ID int
	// StoredNames find it otherwise, in any letter case.
	StoredNames []string
	// Default is its text in files that lack it. Empty text is null.
	Default string
	// IsUUID holds even in files that store 16 bare bytes, as older writers do.
	IsUUID bool
}

// DataFile is a file of a [Table].
type DataFile struct {
	Path string
	// Size is what the table says it is.
	Size int64
	// Partition gives, by name, the text of the columns that the table is partitioned by.
	Partition map[string]string
	// Deleted holds the positions, from 0, of rows that no longer count; it may be nil.
	Deleted *roaring64.Bitmap
	// Vector, if there is one, takes the place of Deleted.
	Vector *DeletionVector
}

// OpenTable is [Open] for a table.
func OpenTable(ctx context.Context, request connectors.Request, table *Table) (connectors.Source, error) {
	files := slices.SortedFunc(slices.Values(table.Files), func(a, b DataFile) int { return strings.Compare(a.Path, b.Path) })
	parts, err := location.ReadEach(ctx, len(files), func(ctx context.Context, i int) (_ *part, err error) {
		if i > 0 && files[i].Path == files[i-1].Path {
			return nil, fmt.Errorf("%s: the table lists %s twice", table.Name, files[i].Path)
		}
		file, err := FindFile(ctx, files[i].Path)
		if err != nil {
			return nil, err
		}
		defer blame(file.Path, &err)
		return table.readPart(ctx, file, &files[i])
	})
	if err != nil {
		return nil, err
	}
	s := &source{request: &request, parts: parts}
	var names []string
	for _, column := range table.Columns {
		names = append(names, column.Name)
	}
	if s.info.Layout, s.info.Report, err = request.Choose(table.Name, connectors.Columns{Names: names, Count: len(names)}); err != nil {
		return nil, err
	}
	s.info.Report.Version = table.Version
	return s.finish(table.Format, names)
}

// FindFile finds a file that a table names.
func FindFile(ctx context.Context, path string) (location.File, error) {
	file, err := location.Stat(ctx, path)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w, though the table lists it; it may have been vacuumed or expired, or the table copied in part", err)
	}
	return file, err
}

func (t *Table) readPart(ctx context.Context, file location.File, listed *DataFile) (*part, error) {
	if file.Size != listed.Size {
		return nil, fmt.Errorf("the file has %d bytes, but the table lists it with %d", file.Size, listed.Size)
	}
	p, err := readPart(ctx, file)
	if err != nil {
		return nil, err
	}
	if p.deleted = listed.Deleted; listed.Vector != nil {
		if p.deleted, err = listed.Vector.read(ctx); err != nil {
			return nil, fmt.Errorf("its deletion vector: %w", err)
		}
	}
	if p.deleted != nil && !p.deleted.IsEmpty() && p.deleted.Maximum() >= uint64(p.rows) {
		return nil, fmt.Errorf("the table deletes position %d, but the file has %d rows", p.deleted.Maximum(), p.rows)
	}
	stored, found := p.fields, false
	isNumbered := slices.ContainsFunc(stored, func(f field) bool { return f.id != 0 })
	p.fields = nil
	for _, column := range t.Columns {
		value, isPartition := listed.Partition[column.Name]
		if !isPartition {
			value = column.Default
		}
		at := slices.IndexFunc(stored, func(f field) bool {
			if isNumbered && column.ID != 0 {
				return f.id == column.ID
			}
			return !isPartition && slices.ContainsFunc(column.StoredNames, func(name string) bool { return strings.EqualFold(name, f.name) })
		})
		field := constantField(column.Name, value)
		if at >= 0 {
			field, found = stored[at], true
			if field.name = column.Name; column.IsUUID && field.width == 16 {
				field.kind = uuid
			}
		}
		p.fields = append(p.fields, field)
	}
	if !found && !isNumbered && p.rows > 0 {
		return nil, errors.New("the file has no field ids, and none of the table's column names")
	}
	return p, nil
}
