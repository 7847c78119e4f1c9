package parquet

import "testing"

// A file that came from Hive may store a stale copy of its partition column.
func TestPartitionValueGoesBeforeAStoredName(t *testing.T) {
	file, err := FindFile(t.Context(), "testdata/duckdb.parquet")
	if err != nil {
		t.Fatal(err)
	}
	table := Table{Columns: []TableColumn{{Name: "src", StoredNames: []string{"src"}}, {Name: "dst", StoredNames: []string{"dst"}}}}
	p, err := table.readPart(t.Context(), file, &DataFile{Size: file.Size, Partition: map[string]string{"dst": "7"}})
	if err != nil {
		t.Fatal(err)
	}
	if src, dst := p.fields[0], p.fields[1]; !src.isStored() || dst.isStored() || *dst.constant != "7" {
		t.Errorf("got %+v", p.fields)
	}
}
