package parquet

import (
	"encoding/binary"
	"encoding/json"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/parquet-go/parquet-go/format"
)

// addPartitions adds a text column for each folder named key=value below the
// location, as Hive and Spark write them, unless the file stores that column.
func (p *part) addPartitions(location string) {
	given := strings.Split(filepath.ToSlash(filepath.Clean(location)), "/")
	folders := strings.Split(filepath.ToSlash(filepath.Dir(p.file.Path)), "/")
	for len(given) > 0 && len(folders) > 0 && given[0] == folders[0] {
		given, folders = given[1:], folders[1:]
	}
	for _, folder := range folders {
		key, value, found := strings.Cut(folder, "=")
		if key = unescape(key); !found || key == "" || p.named(key) != nil {
			continue
		}
		if value = unescape(value); value == "__HIVE_DEFAULT_PARTITION__" {
			value = ""
		}
		p.fields = append(p.fields, constantField(key, value))
	}
}

func unescape(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		return plain
	}
	return name
}

// constantField is a column with one text in every row. Empty text is null.
func constantField(name, value string) field {
	return field{name: name, physical: format.ByteArray, kind: text, constant: &value}
}

// rangeIndex is a pandas index of evenly spaced integers, which pandas describes
// in the footer and does not store.
type rangeIndex struct {
	Kind, Name        string
	Start, Stop, Step int64
}

// addRangeIndex makes a column of a range index that has a name, such as the one
// that set_index("id") leaves.
func (p *part) addRangeIndex(description string) {
	var pandas struct {
		Indexes []rangeIndex `json:"index_columns"`
	}
	// A stored index is listed by its name alone, and fails to decode.
	if json.Unmarshal([]byte(description), &pandas) != nil || len(pandas.Indexes) != 1 {
		return
	}
	index := pandas.Indexes[0]
	// A table that was filtered after it left pandas keeps a stale range.
	fits := index.Step != 0 && (index.Stop-index.Start+index.Step-max(-1, min(1, index.Step)))/index.Step == p.rows
	if index.Kind == "range" && index.Name != "" && fits && p.named(index.Name) == nil {
		p.fields = append(p.fields, field{name: index.Name, physical: format.Int64, width: 8, kind: signed, index: &index})
	}
}

func (f *field) isStored() bool { return f.constant == nil && f.index == nil }

// zeros are the indexes of a page of one value.
var zeros [minSpanRows]int32

// unstoredPage makes a page, from a row of the file on, of a column that the
// file does not store.
func (f *field) unstoredPage(first int64, rows int) (p page, dictionary values) {
	if f.constant != nil {
		return page{rows: rows, indexed: true, indexes: zeros[:rows]}, values{data: []byte(*f.constant), offsets: []uint32{0, uint32(len(*f.constant))}}
	}
	p = page{rows: rows, values: values{width: f.width}}
	for row := first; row < first+int64(rows); row++ {
		p.values.data = binary.LittleEndian.AppendUint64(p.values.data, uint64(f.index.Start+row*f.index.Step))
	}
	return p, values{}
}
