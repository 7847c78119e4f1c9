package text

import (
	"fmt"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// batchRows is a power of two, so that a mask can stand in for a bounds check.
const batchRows = 2048

// A file with more lines than this that are no rows is a compression bomb.
const mostSkipped, skippedPerRow = 1 << 24, 100

// A parser turns chunks into batches, for one worker.
type parser struct {
	request *connectors.Request
	worker  int
	sink    connectors.Sink
	offsets *offsets

	table *table
	steps []step
	roles []schemas.Role
	splitter
	screen screen

	// cells holds a batch by role, and unread takes the columns that have none.
	cells     [][batchRows]schemas.Cell
	unread    [batchRows]schemas.Cell
	lineSteps [batchRows]uint32
	times     []connectors.TimeReader
	batch     schemas.Batch
}

func newParser(request *connectors.Request, worker int, sink connectors.Sink, offsets *offsets) *parser {
	p := &parser{request: request, worker: worker, sink: sink, offsets: offsets, batch: request.NewBatch()}
	p.cells = make([][batchRows]schemas.Cell, len(request.Fields))
	for role := range schemas.Role(len(request.Fields)) {
		p.times = append(p.times, connectors.TimeReader{Rules: request.TimeRulesOf(role)})
	}
	return p
}

// parse hands a chunk's rows to the sink, from the offset room if that was
// reserved. The rows before a bad one go too: the sink may fault one of them.
func (p *parser) parse(table *table, cut chunk, room int64) error {
	if table != p.table {
		p.plan(table)
	}
	p.splitter = splitter{dialect: *table.dialect, text: cut.text, fields: p.fields}
	p.batch.Origin = schemas.Origin{Name: table.name, Part: table.part, Lines: true, First: cut.line}
	var done int64
	for p.more() {
		fault := p.readRows()
		if err := p.finish(); err != nil {
			fault = err
		}
		if rows := int64(p.batch.Rows); rows > 0 {
			if p.batch.Offset = room + done; room == unreserved {
				p.batch.Offset = p.offsets.claim(rows)
			}
			done += rows
			if err := p.sink(p.worker, &p.batch); err != nil {
				return err
			}
		}
		if fault != nil {
			return fault
		}
	}
	p.offsets.gaps.Add(cut.lines - done)
	if rows, skipped := table.rows.Add(done), table.skipped.Add(cut.lines-done); skipped > mostSkipped+skippedPerRow*rows {
		return fmt.Errorf("%s: the file is nearly all blank lines or comments, over 16 million of them", table.name)
	}
	return nil
}

// plan lists the steps for a table's records.
func (p *parser) plan(table *table) {
	p.table, p.screen, p.steps = table, *newScreen(table), make([]step, table.width)
	for column := range p.steps {
		p.steps[column] = step{next: &p.steps[(column+1)%table.width], cells: &p.unread, end: table.dialect.delimiter}
	}
	p.steps[0].isFirst, p.steps[table.width-1].end = true, '\n'
	p.roles = p.request.Decoded(table.layout)
	clear(p.batch.Columns)
	for _, role := range p.roles {
		if role != schemas.ID || !table.numbered {
			step := &p.steps[table.layout[role]]
			step.cells, step.isRead = &p.cells[role], true
		}
	}
}

// readRows fills the cells of a batch, up to any malformed record.
func (p *parser) readRows() (fault error) {
	lines := p.lineSteps[:]
	row := 0
	for fault == nil && p.more() && row < batchRows {
		if !p.table.splitsTimes {
			end := p.plainRows(row)
			for i := range lines[row:end] {
				lines[row+i] = uint32(p.lines + i)
			}
			if row, p.lines = end, p.lines+end-row; !p.more() || row == batchRows {
				break
			}
		}
		lines[row] = uint32(p.lines)
		if isRow, err := p.otherRow(row); err != nil {
			fault = p.table.errorAt(p.batch.Origin.First+int64(lines[row]), err)
		} else if isRow {
			row++
		}
	}
	p.batch.Rows, p.batch.Origin.Steps = row, lines[:row]
	return fault
}

// otherRow reads a record of any kind into the cells, if it is a row.
func (p *parser) otherRow(row int) (isRow bool, err error) {
	start, startLine := p.at, p.lines
	if err := p.record(); err != nil {
		return false, err
	}
	if isRow, err := p.checkRecord(p.text[start:p.at], p.lines-startLine); !isRow {
		return false, err
	}
	for column, step := range p.steps[:p.table.columns.Count] {
		field := p.fields[column]
		if column == p.table.layout[schemas.Time] && p.table.splitsTimes {
			field.to = p.fields[column+1].to
		}
		step.cells[row] = schemas.CellAt(p.text, int(field.from), int(field.to))
	}
	return true, nil
}

// finish checks the cells and makes them the batch's columns. It cuts the batch
// short before the first bad value, and returns what is wrong with that.
func (p *parser) finish() (fault error) {
	batch, table := &p.batch, p.table
	for _, role := range p.roles {
		column := schemas.Column{Cells: p.cells[role][:batch.Rows], Buffer: p.text}
		if good, err := p.finishColumn(role, &column); err != nil {
			fault = table.errorAt(batch.Origin.Position(good), fmt.Errorf("%s: %w", table.columnName(role), err))
			batch.Rows = good
		}
	}
	for _, role := range p.roles {
		if times := p.times[role].Column; p.request.Fields[role].Kind == schemas.Times {
			batch.Times[role] = schemas.TimeColumn{Ticks: times.Ticks[:batch.Rows], Scale: times.Scale}
		} else {
			batch.Columns[role] = schemas.Column{Cells: p.cells[role][:batch.Rows], Buffer: p.text}
		}
	}
	batch.Origin.Steps = batch.Origin.Steps[:batch.Rows]
	return fault
}

// finishColumn returns the number of rows before the first bad value.
func (p *parser) finishColumn(role schemas.Role, column *schemas.Column) (good int, err error) {
	table, good, kind := p.table, len(column.Cells), p.request.Fields[role].Kind
	switch {
	case kind == schemas.Times:
		p.times[role].Reset()
		return p.times[role].Cells(column)
	case role == schemas.EdgeType:
		return table.checkEdgeTypes(column)
	case role == schemas.ID && table.numbered:
		for row := range column.Cells {
			column.Cells[row] = schemas.Cell(p.batch.Origin.Position(row) - table.firstLine + table.firstID)
		}
		return good, nil
	}
	// Each check looks only at the rows that passed those before it.
	check := func(passed int, fault error) {
		if fault != nil {
			good, err, column.Cells = passed, fault, column.Cells[:passed]
		}
	}
	isID := kind == schemas.IDs
	if !schemas.AllNumbers(column.Cells) {
		check(mendCells(column, isID))
		if isID {
			check(refuseMissing(column, table.numeric[role], table.codes[role]))
		}
	}
	if isID && table.size != nil {
		check(table.size.checkIndexes(column, table.layout[role]))
	}
	if isID && table.countLine != nil {
		table.countLine.noteIDs(column)
	}
	return good, err
}
