package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/migrations"
	"github.com/kindred/kindred/schemas"
)

// cellsPerInsert spreads the cost of a statement over several rows.
const cellsPerInsert = 192

func (sqliteDialect) insert(tx *transaction, table schemas.Table, record *schemas.Record) error {
	if table.PackedSince > 0 {
		return insertPacked(tx, table, record)
	}
	table = table.Stored()
	return insertRows(tx, table.Name, table.FieldNames(), table.Rows(record))
}

func (sqliteDialect) removeFrom(table schemas.Table) string {
	if table.PackedSince > 0 {
		return migrations.PackingOf(table).Groups
	}
	return table.Name
}

// insertPacked writes the layout that package migrations describes.
func insertPacked(tx *transaction, table schemas.Table, record *schemas.Record) error {
	if record.Result == nil {
		return nil
	}
	packed := migrations.PackingOf(table)
	var first int64
	if err := tx.row(`select coalesce(max(number), 0) + 1 from ` + packed.Groups).Scan(&first); err != nil {
		return err
	}
	var groups []schemas.Row
	positions := map[string]int64{}
	position := func(name string, likely int64) int64 {
		if likely < int64(len(groups)) && groups[likely][1] == name {
			return likely
		}
		place, known := positions[name]
		if !known {
			place = int64(len(groups))
			positions[name], groups = place, append(groups, schemas.Row{record.Run.ID, name, first + place, place})
		}
		return place
	}
	// The rows come in this order, so those of a block come together.
	for _, group := range record.Result.Groups {
		position(group.Name, 0)
	}
	// The driver leaves garbage for each cell, which would pile up on that of the run's steps.
	bulk.Reclaim(2 * len(groups) * len(groups))
	columns := append([]string{"block"}, schemas.Table{Fields: packed.Fields()}.FieldNames()...)
	err := insertRows(tx, packed.Blocks, columns, func(yield func(schemas.Row) bool) {
		var source, target, filling int64
		cells := make(schemas.Row, len(columns))
		for row := range table.Rows(record) {
			source, target = position(row[0].(string), source), position(row[1].(string), target+1)
			if block := (first+source)*migrations.BlocksPerGroup + target/migrations.BlockPairs; block != filling {
				if filling != 0 && !yield(cells) {
					return
				}
				clear(cells)
				cells[0], filling = block, block
			}
			copy(cells[1+int(target%migrations.BlockPairs)*len(packed.Values):], row[2:])
		}
		if filling != 0 {
			yield(cells)
		}
	})
	if most := migrations.BlocksPerGroup * migrations.BlockPairs; len(groups) > most {
		return fmt.Errorf("it has %d groups, and holds at most %d", len(groups), most)
	} else if err != nil {
		return err
	}
	return insertRows(tx, packed.Groups, []string{"run_id", "group_name", "number", "position"}, slices.Values(groups))
}

func insertRows(tx *transaction, table string, columns []string, rows iter.Seq[schemas.Row]) (err error) {
	statement := func(cells int) string {
		row := ",(?" + strings.Repeat(",?", len(columns)-1) + ")"
		// "or fail" spares a journal for each statement; the transaction is the unit.
		return fmt.Sprintf("insert or fail into %s (%s) values %s", table, strings.Join(columns, ", "), strings.Repeat(row, cells/len(columns))[1:])
	}
	var full *sql.Stmt
	var cells []any
	for row := range rows {
		if cells = append(cells, row...); len(cells) < cellsPerInsert {
			continue
		}
		if full == nil {
			if full, err = tx.tx.PrepareContext(tx.ctx, statement(len(cells))); err != nil {
				return err
			}
			defer func() { _ = full.Close() }()
		}
		// The driver starts a goroutine for each statement that can be cancelled.
		if _, err := full.ExecContext(context.WithoutCancel(tx.ctx), cells...); err != nil {
			return cmp.Or(tx.ctx.Err(), err)
		}
		cells = cells[:0]
	}
	if len(cells) == 0 {
		return nil
	}
	return tx.exec(statement(len(cells)), cells...)
}
