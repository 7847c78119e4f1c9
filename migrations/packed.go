package migrations

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindred/kindred/schemas"
)

// A table with a row for each pair of groups can have a million rows for one run.
// SQLite would repeat three texts in each, and take seconds to write them. So there
// it is a view over two tables:
//
//	packed_NAME_groups(run_id, group_name, number, position)
//	packed_NAME(block, each other column once for each of the block's pairs)
//
// number counts the groups of all runs, and position those of one run. A pair has
// the place position mod BlockPairs in the block
//
//	the source's number · BlocksPerGroup + ⌊the target's position / BlockPairs⌋,
//
// and no row if its first column is NULL there.
const (
	BlockPairs     = 8
	BlocksPerGroup = 128
)

// Packed names what lies behind a packed table.
type Packed struct {
	Blocks, Groups string
	// Values are the table's fields after its key.
	Values []schemas.Field
}

// PackingOf takes one of [schemas.ResultTables].
func PackingOf(table schemas.Table) Packed {
	key := slices.Index(table.FieldNames(), "target_group") + 1
	return Packed{"packed_" + table.Name, "packed_" + table.Name + "_groups", table.Fields[key:]}
}

// Fields lists the columns that follow block, place by place.
func (p Packed) Fields() (fields []schemas.Field) {
	for place := range BlockPairs {
		for _, field := range p.Values {
			field.Name, field.Nullable = fmt.Sprint(field.Name, "_", place), true
			fields = append(fields, field)
		}
	}
	return fields
}

// changePacked takes over from changeTable, from the version that packs the table.
func (d dialect) changePacked(t table, version int) (statements []string) {
	p := PackingOf(t.Table)
	p.Values = slices.DeleteFunc(slices.Clone(p.Values), func(field schemas.Field) bool { return field.Since > version })
	blocks := table{Table: schemas.Table{Name: p.Blocks, Fields: p.Fields()}}
	if version > t.PackedSince {
		if statements = d.changeTable(blocks, version); statements == nil {
			return nil
		}
		return append(statements, "drop view "+t.Name, p.view(t.Name))
	}
	var columns, oldValues []string
	for i, field := range blocks.Fields {
		columns = append(columns, d.column(blocks, field))
		oldValues = append(oldValues, fmt.Sprintf("max(%s) filter (where t.position %% %d = %d)", p.Values[i%len(p.Values)].Name, BlockPairs, i/len(p.Values)))
	}
	return append(d.changeTable(t, version),
		fmt.Sprintf(`create table %s (run_id text not null, group_name text not null, number integer not null unique,
			position integer not null, primary key (run_id, group_name)) without rowid`, p.Groups),
		fmt.Sprintf(`create table %s (block integer primary key, %s)`, p.Blocks, strings.Join(columns, ", ")),
		fmt.Sprintf(`create trigger %s_removed after delete on %[1]s
			begin delete from %s where block >= old.number * %d and block < (old.number + 1) * %[3]d; end`, p.Groups, p.Blocks, BlocksPerGroup),
		fmt.Sprintf(`insert into %s select run_id, name, row_number() over (order by run_id, name), row_number() over (partition by run_id order by name) - 1
			from (select run_id, source_group as name from %s union select run_id, target_group from %[2]s)`, p.Groups, t.Name),
		fmt.Sprintf(`insert into %s select %s, %s from %s old
			cross join %s s on s.run_id = old.run_id and s.group_name = source_group
			cross join %[5]s t on t.run_id = old.run_id and t.group_name = target_group group by 1`,
			p.Blocks, blockOfPair, strings.Join(oldValues, ", "), t.Name, p.Groups),
		"drop table "+t.Name, p.view(t.Name))
}

var blockOfPair = fmt.Sprintf("s.number * %d + t.position / %d", BlocksPerGroup, BlockPairs)

func (p Packed) view(name string) string {
	var values []string
	for _, field := range p.Values {
		var choices strings.Builder
		for place := range BlockPairs {
			fmt.Fprintf(&choices, " when %d then %s_%[1]d", place, field.Name)
		}
		// The cast gives the column its type, by which drivers and comparisons go.
		values = append(values, fmt.Sprintf("cast(case t.position %% %d%s end as %s) as %s", BlockPairs, &choices, sqlite.typeOf(field), field.Name))
	}
	return fmt.Sprintf(`create view %s as select s.run_id, s.group_name as source_group, t.group_name as target_group, %s
		from %s s cross join %[3]s t on t.run_id = s.run_id cross join %s on block = %s where %s is not null`,
		name, strings.Join(values, ", "), p.Groups, p.Blocks, blockOfPair, p.Values[0].Name)
}
